"""The HTML file that browsers and bookmark services export."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser

from serialist.imports.dates import Dates
from serialist.imports.fields import Field, read_row
from serialist.imports.records import Record

_SIGNS = re.compile(r"<!doctype netscape-bookmark|<dt>\s*<a\s|\s(?:add_date|time_added)=", re.IGNORECASE)
_HREF = re.compile(r"""\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_CHUNK = 1 << 20


def is_bookmarks(text: str) -> bool:
    return _SIGNS.search(text, 0, _CHUNK) is not None


def read_bookmarks(text: str) -> Iterator[Record]:
    parser, dates = _Links(), Dates()
    for start in range(0, len(text), _CHUNK):
        parser.feed(text[start : start + _CHUNK])
        # The last link's title or description may go on in the next chunk.
        finished, parser.links = parser.links[:-1], parser.links[-1:]
        yield from (read_row(where, values, dates) for where, values in finished)
    parser.close()
    yield from (read_row(where, values, dates) for where, values in parser.links)


def _address(tag: str) -> str:
    """Python's parser would read `&section=3` as `§ion=3`. As in a browser, an entity here needs its semicolon."""
    found = _HREF.search(tag)
    return _ENTITY.sub(lambda entity: unescape(entity[0]), "".join(found.groups(""))) if found else ""


class _Links(HTMLParser):
    """The format leaves its tags open, so it is read as a stream of tags and never as a tree."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[tuple[str, dict[Field, str]]] = []
        self._filling: Field | None = None
        self._after_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: value or "" for name, value in attrs}
        if tag == "a" and "href" in named:
            time = named.get("add_date") or named.get("time_added", "")
            self.links.append(
                (f"line {self.getpos()[0]}", {"url": _address(self.get_starttag_text() or ""), "time": time})
            )
            self._filling, self._after_link = "title", True
        elif tag == "dd":
            self._filling = "note" if self._after_link else None
        elif tag in ("dt", "dl", "h3", "hr", "li"):
            self._filling, self._after_link = None, False

    def handle_endtag(self, tag: str) -> None:
        if tag in ("a", "dd", "dl"):
            self._filling = None

    def handle_data(self, data: str) -> None:
        if self._filling:
            values = self.links[-1][1]
            values[self._filling] = values.get(self._filling, "") + data
