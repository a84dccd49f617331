"""Hostile answers, each fetched by a fresh process under a cap on memory and time, and then an ordinary page.

The trickle takes the whole 60 s deadline. Linux only.
"""

import itertools
import json
import sys
import time
import zlib

from benchmarks.figures import RUNS, measure, show
from tests.support.asking import get, raw_server
from tests.support.site import Site

MEGABYTES = 300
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

    with Fetcher(FetchOptions(max_wait=0)) as fetcher:
        started = time.monotonic()
        outcome = get(fetcher, url, purpose="image" if "image" in name else "page")
        took = time.monotonic() - started
        following = get(fetcher, ordinary).status
    print(json.dumps([getattr(outcome, "kind", "answered"), took, following]))


def main():
    def report(name, url):
        ordinary = site.put("/ordinary", "text")
        costs = [measure(__file__, name, url, ordinary, caps=(TIME_CAP, MEGABYTES)) for _ in range(RUNS)]
        kinds, seconds, following = zip(*(json.loads(each.output) for each in costs), strict=True)
        assert set(following) == {200}, name
        show(f"{name}: {' or '.join(sorted(set(kinds)))}", seconds, "s")
        show("  memory", (each.megabytes for each in costs), "MB", MEGABYTES)

    with Site() as site:
        for name, rules in ROBOTS.items():
            site.robots(f"User-agent: *\n{rules}")
            report(f"robots.txt, {name}", site.url("/" + "a" * 8_000))
        for name, answer in ANSWERS.items():
            with raw_server(lambda _, answer=answer: answer()) as port:
                report(name, f"http://localhost:{port}/")


if __name__ == "__main__":
    fetch_under_cap(*sys.argv[1:]) if sys.argv[1:] else main()
