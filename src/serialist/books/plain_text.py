"""A book as plain UTF-8 text."""

import re
from html.parser import HTMLParser
from typing import BinaryIO

from serialist.books import fragments
from serialist.books.book import Book
from serialist.books.markup import one_line
from serialist.model.patterns import lazy_pattern
from serialist.model.works import Gap

_PARAGRAPHS = lazy_pattern(r"p|div|h[1-6]|blockquote|pre|[uod]l|table|aside|section|figure|figcaption|details|summary")
_LINES = ("li", "tr", "dt", "dd", "caption")


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._breaks = 0
        self._label = ""
        self._open: list[tuple[str, str]] = []
        self._item_numbers: list[int | None] = []

    def _break_for(self, tag: str) -> None:
        if any(name in ("td", "th") for name, _ in self._open):
            if tag == "p":
                self.handle_data(" ")
        elif not self._label:
            self._breaks = max(self._breaks, 2 if _PARAGRAPHS.fullmatch(tag) else 1 if tag in _LINES else 0)

    def _write(self, text: str) -> None:
        if self._breaks and self.parts:
            self.parts[-1] = self.parts[-1].rstrip(" ")
            self.parts.append("\n" * self._breaks)
        self.parts.append(self._label + text)
        self._breaks, self._label = 0, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break_for(tag)
        closing = ""
        if tag == "br":
            self._breaks += 1
        elif tag == "hr":
            self._breaks = 2
            self._write("* * *")
            self._breaks = 2
        elif tag in ("ul", "ol"):
            self._item_numbers.append(0 if tag == "ol" else None)
        elif tag == "li" and self._item_numbers:
            number = self._item_numbers[-1]
            self._item_numbers[-1] = None if number is None else number + 1
            self._label = "  " * (len(self._item_numbers) - 1) + ("- " if number is None else f"{number + 1}. ")
        elif tag in ("td", "th") and not self._breaks:
            self._write("\t")
        elif tag == "rt":
            self._write("(")
            closing = ")"
        elif ("class", "author-note") in attrs:
            self._label, closing = "[Author's note: ", "]"
        elif ("role", "doc-footnote") in attrs:
            self._label, closing = "[Note: ", "]"
        self._open.append((tag, closing))

    def handle_endtag(self, tag: str) -> None:
        closing = self._open.pop()[1] if self._open else ""
        if tag in ("ul", "ol") and self._item_numbers:
            self._item_numbers.pop()
        if tag in ("li", "aside") and self._label:
            self._label = ""
        elif closing:
            self.parts.append(closing)
        self._break_for(tag)

    def handle_data(self, data: str) -> None:
        inside = {name for name, _ in self._open}
        if "pre" not in inside:
            data = re.sub(r"[ \t\r\n]+", " ", data)
            if self._breaks or self._label or not self.parts or self.parts[-1].endswith((" ", "\t")):
                data = data.lstrip(" ")
        if data and "rp" not in inside:
            self._write(data)


def text_of(html: str) -> str:
    reader = _TextReader()
    reader.feed(fragments.with_images(fragments.with_plain_formulas(html), lambda _: None))
    reader.close()
    return "".join(reader.parts).rstrip()


def write_text(book: Book, file: BinaryIO) -> list[Gap]:
    front = (book.title, book.author, book.source, book.identifier)
    file.write("".join(f"{one_line(line)}\n" for line in front if line).encode())
    volume = None
    for chapter in book.chapters:
        if chapter.volume and chapter.volume != volume:
            file.write(f"\n\n{one_line(chapter.volume)}\n{'=' * 40}\n".encode())
        volume = chapter.volume
        text = text_of(fragments.body_of(book, chapter))
        file.write(f"\n\n{one_line(chapter.title)}\n{'-' * 40}\n\n{text}\n".encode(errors="replace"))
    return []
