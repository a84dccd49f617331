"""One address a line, with its title if it has one. OneTab writes `URL | title`."""

import re
from collections.abc import Iterator
from itertools import islice

from serialist.imports.dates import Dates
from serialist.imports.fields import Field, looks_like_url, read_row
from serialist.imports.lines import filled_lines
from serialist.imports.records import Record

_SAMPLE_LINES = 200
_BULLET = re.compile(r"(?:(?:[-*+•]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_URL_FIRST = re.compile(r"(?P<url>\S+)(?:\s+(?:[|–—-](?:\s+|$))?(?P<title>.*))?")
_MARKDOWN = re.compile(r"\[(?P<title>.*)\]\((?P<url>\S+)\)[,;]?")
_BETWEEN_URLS = re.compile(r"[,;]?\s+|[,;](?=[<\"']?https?://)")
_QUOTED = re.compile(r"\"(.*)\"|'(.*)'|<(.*)>")


def is_plainly_a_list(text: str) -> bool:
    """True when no table could be meant, though the addresses or titles may hold commas."""
    lines = [line for line in _sample(text) if looks_like_url(line)]
    bare = all(len(line.split()) == 1 for line in lines) and not all(re.search("[,;|]", line) for line in lines)
    return bool(lines) and (bare or 2 * sum(line.split()[1:2] == ["|"] for line in lines) > len(lines))


def holds_urls(text: str) -> bool:
    return any(looks_like_url(row["url"]) for line in _sample(text) for row in _rows(line))


def read_url_list(text: str) -> Iterator[Record]:
    dates = Dates()
    for number, line in filled_lines(text):
        yield from (read_row(f"line {number}", row, dates) for row in _rows(line))


def _sample(text: str) -> list[str]:
    return [line for _, line in islice(filled_lines(text), _SAMPLE_LINES)]


def _rows(line: str) -> list[dict[Field, str]]:
    line = _BULLET.sub("", line, count=1)
    # In `?urls=https://a,https://b`, the comma is the address's own.
    words = line.split() if "=http" in line else _BETWEEN_URLS.split(line)
    if all(map(looks_like_url, words)):
        return [{"url": _bare(word)} for word in words]
    if (parts := _MARKDOWN.fullmatch(line)) or ((parts := _URL_FIRST.fullmatch(line)) and looks_like_url(parts["url"])):
        return [{"url": _bare(parts["url"]), "title": (parts["title"] or "").lstrip(",;")}]
    *before, last = line.rsplit(maxsplit=1)
    if before and looks_like_url(last):
        return [{"url": _bare(last), "title": before[0].rstrip(" |:–—-")}]
    return [{"url": line}]


def _bare(url: str) -> str:
    """The address without the marks of the list that it stood in."""
    url = url.rstrip(",;")
    return url[1:-1] if _QUOTED.fullmatch(url) else url
