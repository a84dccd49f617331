"""Where KOReader or Calibre's viewer left off in a book."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from serialist.model import xpointers

CALIBRE_BOOKMARKS = "META-INF/calibre_bookmarks.txt"
END = 1 << 30
_MOST_BYTES = 16 << 20
_ENCODED = "encoding=json+base64:"
_BEFORE_CALIBRE_4 = re.compile(r"^(.*)\*\|!\|\?\|\*(\d{1,7})\*\|!\|\?\|\*(.*)$", re.MULTILINE)


class BookPlace(NamedTuple):
    document: int
    """Its index in the spine, or `END` for a book that was finished."""
    steps: xpointers.Path = ()
    """From the body down. A step with no tag counts elements of any kind."""

    def element_in(self, body: LexborNode) -> LexborNode:
        """The element that the steps lead to, as far as they can be followed."""
        for tag, number in self.steps:
            children = [child for child in body.iter() if child.is_element_node and tag in ("", child.tag)]
            body = children[number - 1] if 0 < number <= len(children) else body
        return body


def koreader_places(book: Path) -> Iterator[BookPlace]:
    """Its settings are a Lua table, which is searched and never run."""
    with suppress(OSError), (book.with_suffix(".sdr") / f"metadata{book.suffix}.lua").open("rb") as file:
        settings = file.read(_MOST_BYTES).decode(errors="replace")
        if re.search(r'\["status"\]\s*=\s*"complete"', settings):
            yield BookPlace(END)
        if (last := re.search(r'\["last_xpointer"\]\s*=\s*"([^"]*)"', settings)) and (read := xpointers.parse(last[1])):
            yield BookPlace(*read)


def calibre_places(bookmarks: str, annotations: list[str]) -> list[BookPlace]:
    """The last-read place or, failing that, the bookmarks. `annotations` are those of the library's `metadata.opf`."""
    entries: list[object] = []
    with suppress(ValueError, TypeError, RecursionError):
        entries += json.loads(base64.b64decode(bookmarks[len(_ENCODED) :])) if bookmarks.startswith(_ENCODED) else []
    for title, index, rest in _BEFORE_CALIBRE_4.findall(bookmarks):
        kind = "last-read" if title == "calibre_current_page_bookmark" else "bookmark"
        entries.append({"type": kind, "pos": f"epubcfi(/{2 * int(index) + 2}{rest})"})
    for text in annotations:
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            entries.append(json.loads(text)["annotation"])
    stated = [(each.get("type"), _from_cfi(str(each.get("pos")))) for each in entries if isinstance(each, dict)]
    last, marked = ([place for kind, place in stated if place and kind == each] for each in ("last-read", "bookmark"))
    return last or marked


def _from_cfi(cfi: str) -> BookPlace | None:
    """Calibre's steps are the spine's item, `html`, `body`, and on down. Even numbers count elements."""
    numbers = [int(number) for number in re.findall(r"/(\d{1,7})", re.sub(r"\[.*?\]", "", cfi))]
    if not (cfi.startswith("epubcfi(") and numbers):
        return None
    return BookPlace(numbers[0] // 2 - 1, tuple(("", number // 2) for number in numbers[3:] if number % 2 == 0))
