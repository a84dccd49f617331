"""Hostile answers, each fetched by a fresh process under a cap on memory and time, and then an ordinary page.

The trickle takes the whole 60 s deadline. Linux only.
"""

import itertools
import resource
import subprocess
import sys
import time
import zlib

from tests.support.asking import get, raw_server
from tests.support.site import Site

MEMORY_CAP = 300 * 2**20
TIME_CAP = 70
OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\n"


def bomb():
    """Unpacks to 4 GiB."""
    yield OK + b"Content-Encoding: gzip\r\n\r\n"
    packer = zlib.compressobj(9, wbits=31)
    for _ in range(64):
        yield packer.compress(bytes(2**26)) + packer.flush(zlib.Z_SYNC_FLUSH)


def endless(start=OK + b"\r\n", piece=b"x" * 2**16):
    yield start
    yield from itertools.repeat(piece, 2**16)


def trickle():
    yield OK + b"\r\n"
    for _ in range(TIME_CAP):
        time.sleep(1)
        yield b"."


ANSWERS = {
    "compression bomb": bomb,
    "endless body": endless,
    "endless image": endless,
    "endless headers": lambda: endless(OK, b"X-More: yes\r\n" * 5_000),
    "redirect loop": lambda: [b"HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: /\r\n\r\n"],
    "trickling body": trickle,
}
ROBOTS = {
    "one pattern of 200,000 wildcards": "Disallow: /" + "*a" * 200_000 + "*b$\n",
    "25,000 near-miss patterns": "".join(f"Disallow: /*aa{number}\n" for number in range(25_000)),
    "250 patterns of 1,000 wildcards": ("Disallow: /" + "*a" * 1_000 + "*b\n") * 250,
}


def fetch_under_cap(name, url, ordinary):
    from serialist.fetch.fetcher import Fetcher
    from serialist.fetch.options import FetchOptions

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with Fetcher(FetchOptions(max_wait=0)) as fetcher:
        started = time.monotonic()
        outcome = get(fetcher, url, purpose="image" if "image" in name else "page")
        took = time.monotonic() - started
        following = get(fetcher, ordinary).status
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{name}: {getattr(outcome, 'kind', 'answered')} in {took:.2f} s, {peak} MB; the next page: {following}")


def main():
    def measure(name, url):
        command = [sys.executable, "-m", __spec__.name, name, url, site.put("/ordinary", "text")]
        subprocess.run(command, timeout=TIME_CAP, check=True)

    with Site() as site:
        for name, rules in ROBOTS.items():
            site.robots(f"User-agent: *\n{rules}")
            measure(f"robots.txt, {name}", site.url("/" + "a" * 8_000))
        for name, answer in ANSWERS.items():
            with raw_server(lambda _, answer=answer: answer()) as port:
                measure(name, f"http://localhost:{port}/")


if __name__ == "__main__":
    fetch_under_cap(*sys.argv[1:]) if sys.argv[1:] else main()
