"""The XML documents of an EPUB."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from serialist.books.book import Book
from serialist.books.fragments import web_link
from serialist.books.markup import XML_DECLARATION, escape, label, language_tag, root_attributes, runs_right_to_left
from serialist.books.navigation import Section, contents_list, ncx_points
from serialist.books.pictures import MEDIA_TYPES

FOLDER = "EPUB/"
PACKAGE = f"{FOLDER}package.opf"
CONTAINER = (
    f'{XML_DECLARATION}<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    f'<rootfile full-path="{PACKAGE}" media-type="application/oebps-package+xml"/></rootfiles></container>'
)
_XHTML = 'media-type="application/xhtml+xml"'


def document_start(book: Book) -> str:
    return (
        f'{XML_DECLARATION}<!DOCTYPE html>\n<html xmlns="http://www.w3.org/1999/xhtml" '
        f'xmlns:epub="http://www.idpf.org/2007/ops" xml:lang="{language_tag(book)}" {root_attributes(book)}>\n'
    )


def document(start: str, title: str, body: str) -> str:
    return (
        f'{start}<head><title>{title}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>\n'
        f"<body>\n{body}\n</body>\n</html>\n"
    )


def title_block(book: Book) -> str:
    lines = [
        escape(book.author or ""),
        *map(escape, (book.description or "").splitlines()),
        web_link(book.source or ""),
    ]
    paragraphs = "".join(f"<p>{line}</p>" for line in lines if line)
    return f'<div class="title-page"><h1>{label(book.title)}</h1>{paragraphs}</div>'


def cover_page(book: Book, cover: str) -> str:
    body = f'<div class="cover"><img src="{cover}" alt="{label(book.title)}"/></div>'
    return document(document_start(book), label(book.title), body)


def nav(book: Book, sections: list[Section]) -> str:
    body = (
        f'<nav epub:type="toc" role="doc-toc" id="toc"><h1>{label(book.title)}</h1>{contents_list(sections)}</nav>\n'
        '<nav epub:type="landmarks" hidden="hidden"><ol><li><a epub:type="cover" href="cover.xhtml">Cover</a></li>'
        f'<li><a epub:type="bodymatter" href="{sections[0].entries[0][0]}">Start</a></li></ol></nav>'
    )
    return document(document_start(book), label(book.title), body)


def ncx(book: Book, sections: list[Section]) -> str:
    depth = 2 if any(section.volume for section in sections) else 1
    return (
        f'{XML_DECLARATION}<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1"><head>'
        f'<meta name="dtb:uid" content="{escape(book.identifier)}"/><meta name="dtb:depth" content="{depth}"/>'
        '<meta name="dtb:totalPageCount" content="0"/><meta name="dtb:maxPageNumber" content="0"/></head>'
        f"<docTitle><text>{label(book.title)}</text></docTitle><navMap>\n{ncx_points(sections)}</navMap></ncx>\n"
    )


def identifier_element(identifier: str) -> str:
    return f'<dc:identifier id="book-id">{escape(identifier)}</dc:identifier>'


def _metadata(book: Book) -> str:
    optional = {"creator": book.author, "description": book.description, "source": book.source}
    modified = datetime.fromtimestamp(int(book.modified), UTC)
    return (
        f'<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">{identifier_element(book.identifier)}'
        f"<dc:title>{label(book.title)}</dc:title><dc:language>{language_tag(book)}</dc:language>"
        + "".join(f"<dc:{name}>{text}</dc:{name}>" for name, value in optional.items() if (text := escape(value or "")))
        + f'<meta property="dcterms:modified">{modified:%Y-%m-%dT%H:%M:%SZ}</meta>'
        '<meta name="cover" content="cover-image"/></metadata>\n'
    )


def _media_type(name: str) -> str:
    return f'media-type="{MEDIA_TYPES[name.rpartition(".")[2]]}"'


def package(book: Book, cover: str, chapters: Sequence[tuple[str, str]], images: Iterable[str]) -> str:
    """`chapters` holds each file's name and its manifest properties."""
    items = [
        f'<item id="{name[:-6]}" href="{name}" {_XHTML}' + (f' properties="{properties}"/>\n' if properties else "/>\n")
        for name, properties in chapters
    ]
    items += [f'<item id="{name}" href="{name}" {_media_type(name)}/>\n' for name in images]
    spine = "".join([f'<itemref idref="{name[:-6]}"/>\n' for name, _ in chapters])
    direction = ' page-progression-direction="rtl"' if runs_right_to_left(book) else ""
    return (
        f'{XML_DECLARATION}<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="book-id">\n'
        f'{_metadata(book)}<manifest>\n<item id="nav" href="nav.xhtml" {_XHTML} properties="nav"/>\n'
        '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>\n'
        '<item id="style" href="style.css" media-type="text/css"/>\n'
        f'<item id="cover-image" href="{cover}" {_media_type(cover)} properties="cover-image"/>\n'
        f'<item id="cover" href="cover.xhtml" {_XHTML}/>\n<item id="title" href="title.xhtml" {_XHTML}/>\n'
        f'{"".join(items)}</manifest>\n<spine toc="ncx"{direction}>\n<itemref idref="cover"/><itemref idref="title"/>\n'
        f'{spine}</spine>\n<guide><reference type="cover" title="Cover" href="cover.xhtml"/></guide></package>\n'
    )
