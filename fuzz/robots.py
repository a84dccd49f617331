"""python -m fuzz.robots -max_total_time=60 (needs atheris). The input is a path, a NUL, and a robots.txt."""

import sys

import atheris

with atheris.instrument_imports(include=["serialist"]):
    from serialist.core.frontier.robots import parse_robots

# The parser's words hide inside regexes, where the fuzzer can't learn them.
WORDS = [b"\nUser-agent: ", b"\nDisallow: /", b"\nAllow: /", b"\nCrawl-delay: ", b"serialist"]


def check(data):
    path, _, body = data.partition(b"\0")
    for number, word in enumerate(WORDS, 1):
        body = body.replace(bytes([number]), word)
    body = b"User-agent: *\n" + body
    rules = parse_robots(body, ["Serialist"])
    assert rules.crawl_delay >= 0
    line = rules.forbidding("/" + path.decode(errors="replace"))
    assert line is None or (line in body.decode(errors="replace") and line.lower().startswith("disallow"))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
