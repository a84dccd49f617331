"""A book, or the reader's notes on it, as one Markdown file."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from markdownify import MarkdownConverter

from serialist.books import fragments
from serialist.books.book import Book, Picture
from serialist.books.epub import chapter_name
from serialist.books.markup import escape, one_line
from serialist.books.pictures import omission, picture_at
from serialist.books.single_page import data_url
from serialist.model.urls import strict_url
from serialist.model.works import Gap

_INLINE_SYNTAX = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)")
_BLOCK_SYNTAX = re.compile(r"^(\s*(?:\d+(?=[.)](?:\s|$)))?)([#+=.)-])", re.MULTILINE)


def _literal(text: str) -> str:
    """Prose such as `<Skill>` or `1. Run` must not turn into markup."""

    def block(found: re.Match[str]) -> str:
        is_prose = found[2] in ".)" and not found[1].strip()
        return found[0] if is_prose else f"{found[1]}\\{found[2]}"

    return _BLOCK_SYNTAX.sub(block, _INLINE_SYNTAX.sub(r"\\\g<0>", text))


def _heading(level: int, text: str) -> str:
    return f"{'#' * level} {_literal(one_line(text)) or 'Untitled'}\n\n"


def _address(url: str) -> str:
    strict = strict_url(url)
    return f"<{strict}>" if strict else _literal(one_line(url))


def _stars_work(edge: str, neighbour: Any, side: int) -> bool:
    """Stars don't count between a letter outside and punctuation inside, and run together with a neighbour's."""
    if edge.isspace() or neighbour is None:
        return True
    return isinstance(neighbour, str) and (edge.isalnum() or not neighbour[side].isalnum())


def _emphasis(element: Any, text: str, stars: str, tag: str, parent_tags: Any) -> str:
    words = text.strip()
    if not words or "_noformat" in parent_tags:
        return text
    is_plain = "*" not in words and "\n" not in words
    is_plain &= _stars_work(text[0], element.previous_sibling, -1) and _stars_work(text[-1], element.next_sibling, 0)
    return text.replace(words, f"{stars}{words}{stars}" if is_plain else f"<{tag}>{words}</{tag}>", 1)


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any = None) -> str:
        return _literal(text)

    def convert_em(self, el: Any, text: str, parent_tags: Any) -> str:
        return _emphasis(el, text, "*", "em", parent_tags)

    def convert_strong(self, el: Any, text: str, parent_tags: Any) -> str:
        return _emphasis(el, text, "**", "strong", parent_tags)

    convert_i, convert_b = convert_em, convert_strong

    def convert_img(self, el: Any, text: str, parent_tags: Any) -> str:
        words = one_line(el.get("alt") or el.get("title") or "")
        return f"![{_literal(words)}][{el['src']}]"

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        href = el.get("href", "")
        if el.get("role") == "doc-noteref":
            return f"[^{href[1:]}]"
        return f"[{text}](<{href}>)" if href.startswith("http") and text.strip() and "pre" not in parent_tags else text

    def convert_aside(self, el: Any, text: str, parent_tags: Any) -> str:
        lines = text.strip().splitlines()
        if el.get("role") == "doc-footnote":
            return f"\n\n[^{el.get('id')}]: " + "\n    ".join(lines) + "\n\n"
        if "author-note" in el.get("class", ()):
            lines = ["**Author's note**", "", *lines]
        return "\n\n" + "\n".join(f"> {line}".rstrip() for line in lines) + "\n\n"

    def convert_div(self, el: Any, text: str, parent_tags: Any) -> str:
        return (
            self.convert_aside(el, text, parent_tags) if "boxed" in el.get("class", ()) else f"\n\n{text.strip()}\n\n"
        )

    def convert_span(self, el: Any, text: str, parent_tags: Any) -> str:
        """Markdown has no colours or small capitals of its own."""
        style = el.get("style")
        return f'<span style="{escape(style)}">{text}</span>' if style and "_noformat" not in parent_tags else text

    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return "\n\n" + "\n".join((fence, text.strip("\n"), fence)) + "\n\n"

    def convert_rt(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"({text})"

    def convert_rp(self, el: Any, text: str, parent_tags: Any) -> str:
        return ""


def _front(book: Book) -> str:
    lines = [book.author or "", *(book.description or "").splitlines()]
    paragraphs = [*(_literal(one_line(line)) for line in lines), _address(book.source or "")]
    about = "".join(f"{text}\n\n" for text in paragraphs if text)
    return f"{_heading(1, book.title)}<!-- {book.identifier} -->\n\n{about}"


def write_markdown(book: Book, file: BinaryIO) -> list[Gap]:
    """Images are defined at the end, so the text stays readable and the book stays one file."""
    converter = _Converter(heading_style="atx", bullets="-", table_infer_header=True)
    omissions: list[Gap] = []
    references: dict[str, str | None] = {}

    def refer(url: str) -> str | None:
        if book.style.images and url not in references:
            picture = picture_at(book, url)
            references[url] = f"image-{len(references) + 1}" if isinstance(picture, Picture) else None
            if not isinstance(picture, Picture):
                omissions.append(omission(url, picture.reason))
        return references.get(url)

    file.write(_front(book).encode())
    volume = None
    for chapter in book.chapters:
        if chapter.volume and chapter.volume != volume:
            file.write(_heading(2, chapter.volume).encode())
        volume = chapter.volume
        html = fragments.with_id_prefix(fragments.body_of(book, chapter), f"{chapter_name(chapter)[:9]}-")
        html = fragments.with_images(fragments.with_links(fragments.with_plain_formulas(html), lambda _: None), refer)
        text = f"{_heading(3 if volume else 2, chapter.title)}{converter.convert(html).strip()}\n\n"
        file.write(text.encode(errors="replace"))
    for url, reference in references.items():
        if reference and isinstance(picture := picture_at(book, url), Picture):
            file.write(f"[{reference}]: {data_url(picture)}\n".encode())
    return omissions


def write_notes(identifier: str, title: str, notes: Iterable[tuple[str, str, str]], file: BinaryIO) -> None:
    """Each note is its chapter's title and address, and the reader's text, which is taken to be Markdown already."""
    file.write(f"{_heading(1, f'Notes on {title}')}<!-- {identifier} -->\n\n".encode())
    for chapter_title, url, text in notes:
        file.write(f"{_heading(2, chapter_title)}{_address(url)}\n\n{text.strip()}\n\n".encode(errors="replace"))
