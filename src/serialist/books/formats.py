"""Writing a book in any format, whole or in parts of a given size."""

import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, TypeVar

from serialist.books import fragments
from serialist.books.book import Book, Chapter, Picture
from serialist.books.cbz import write_cbz
from serialist.books.epub import Additions, write_edition
from serialist.books.epub_reuse import has_identifier
from serialist.books.pictures import picture_at
from serialist.books.plain_text import write_text
from serialist.books.single_page import write_html
from serialist.model.exports import Format
from serialist.model.works import Gap

_T = TypeVar("_T")
_NAMESPACE = uuid.UUID("5d1b6c0e-8a53-4b0f-9c57-7e2f0a4c9d31")
_MARK_WITHIN = 8192
_LISTING_BYTES = 400
"""What a chapter costs besides its text: headers, and its lines in the contents."""


class OversizeError(Exception):
    def __init__(self, size: int) -> None:
        self.size = size


def identifier_for(name: str) -> str:
    return uuid.uuid5(_NAMESPACE, name).urn


def is_edition(path: Path, identifier: str, kind: Format) -> bool:
    """Whether we wrote this file, for this book. The other formats name the book near their start or their end."""
    if kind == "epub":
        return has_identifier(path, identifier)
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - _MARK_WITHIN) if kind == "cbz" else 0)
                return identifier.encode() in file.read(_MARK_WITHIN)
    return False


def write(book: Book, kind: Format, file: BinaryIO, additions: Additions | None = None) -> list[Gap]:
    match kind:
        case "epub" | "kepub":
            return write_edition(book, file).omissions
        case "html":
            return write_html(book, file)
        case "md":
            from serialist.books.markdown import write_markdown  # Heavy: markdownify and Beautiful Soup.

            return write_markdown(book, file)
        case "txt":
            return write_text(book, file)
        case "cbz":
            return write_cbz(book, file, additions.entries if additions else None)


def _weight(book: Book, chapter: Chapter, kind: Format) -> int:
    html = fragments.body_of(book, chapter)
    urls = set(fragments.images_in(html)) if book.style.images and kind != "txt" else ()
    pictures = sum(len(found.data) for url in urls if isinstance(found := picture_at(book, url), Picture))
    if kind == "cbz":
        return pictures and pictures + _LISTING_BYTES
    text = html.encode(errors="replace")
    return _LISTING_BYTES + (
        len(zlib.compress(text, 1)) + pictures if kind == "epub" else len(text) + pictures * 4 // 3
    )


def _fitting(weights: Sequence[int], room: float) -> int:
    """How many of the leading chapters fit; at least up to the first that holds anything."""
    total = 0
    for count, weight in enumerate(weights):
        if total and weight and total + weight > room:
            return count
        total += weight
    return len(weights)


def save_parts(book: Book, kind: Format, limit: int, save: Callable[[Book, int, int | None], _T]) -> Iterator[_T]:
    """No part is over the limit, unless it is one chapter.

    `save` gets a part, its number, and the size over which it is to raise `OversizeError`.
    """
    weights = [_weight(book, chapter, kind) for chapter in book.chapters]
    start, number = 0, 1
    while start < len(weights):
        identifier = identifier_for(f"{book.identifier} part {number}")
        rest, room = weights[start:], limit * 0.97
        while True:
            count = _fitting(rest, room)
            chapters = book.chapters[start : start + count]
            part = replace(book, identifier=identifier, title=f"{book.title}, part {number}", chapters=chapters)
            try:
                saved = save(part, number, limit if count > _fitting(rest, 0) else None)
                break
            except OversizeError as oversize:
                room = sum(rest[:count]) - (oversize.size - limit)
        yield saved
        start, number = start + count, number + 1
