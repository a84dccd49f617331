"""One address a line, with its title if it has one. OneTab writes `URL | title`."""

import re
from collections.abc import Iterator
from itertools import islice

from serialist.imports.dates import Dates
from serialist.imports.fields import Field, looks_like_url, read_row
from serialist.imports.lines import filled_lines
from serialist.imports.records import Record

_SAMPLE_LINES = 200
_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")
_URL_FIRST = re.compile(r"(?P<url>\S+)(?:\s+(?:[|–—-](?:\s+|$))?(?P<title>.*))?")
_MARKDOWN = re.compile(r"\[(?P<title>.*)\]\((?P<url>\S+)\)")


def is_plainly_a_list(text: str) -> bool:
    """True when no table could be meant, though the addresses or titles may hold commas."""
    lines = [line for line in _sample(text) if looks_like_url(line)]
    bare = all(len(line.split()) == 1 for line in lines) and not all(re.search("[,;|]", line) for line in lines)
    return bool(lines) and (bare or 2 * sum(line.split()[1:2] == ["|"] for line in lines) > len(lines))


def holds_urls(text: str) -> bool:
    return any(looks_like_url(_split(line)["url"]) for line in _sample(text))


def read_url_list(text: str) -> Iterator[Record]:
    dates = Dates()
    for number, line in filled_lines(text):
        yield read_row(f"line {number}", _split(line), dates)


def _sample(text: str) -> list[str]:
    return [line for _, line in islice(filled_lines(text), _SAMPLE_LINES)]


def _split(line: str) -> dict[Field, str]:
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if (parts := _MARKDOWN.fullmatch(line)) or ((parts := _URL_FIRST.fullmatch(line)) and looks_like_url(parts["url"])):
        return {"url": parts["url"], "title": parts["title"] or ""}
    *before, last = line.rsplit(maxsplit=1)
    if before and looks_like_url(last):
        return {"url": last, "title": before[0].rstrip(" |:–—-")}
    return {"url": line}
