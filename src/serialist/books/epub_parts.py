"""The XML documents of an EPUB."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from serialist.books.book import Book
from serialist.books.fragments import web_link
from serialist.books.markup import (
    XML_DECLARATION,
    escape,
    label,
    language_tag,
    one_line,
    root_attributes,
    runs_right_to_left,
)
from serialist.books.navigation import Section, contents_list, ncx_points
from serialist.books.pictures import MEDIA_TYPES

FACT_ID = "serialist-"
DUBLIN_CORE = "http://purl.org/dc/elements/1.1/"
FOLDER = "EPUB/"
PACKAGE = f"{FOLDER}package.opf"
STYLE = f"{FOLDER}style.css"
CONTAINER = (
    f'{XML_DECLARATION}<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    f'<rootfile full-path="{PACKAGE}" media-type="application/oebps-package+xml"/></rootfiles></container>'
)
_XHTML = 'media-type="application/xhtml+xml"'


class PackageAdditions(NamedTuple):
    """What another program put into the package document, as XML."""

    attributes: str = ' unique-identifier="book-id"'
    metadata: str | None = None
    """The whole element, with ours merged in."""
    items: str = ""
    spine: Mapping[str, str] = {}
    """By the id of our page that they follow; "" is the front."""
    references: str = ""
    rest: str = ""
    has_cover: bool = False
    """One of `items` is the cover."""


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


def stated(book: Book) -> dict[str, str | None]:
    """The book's Dublin Core elements, as plain text."""
    optional = {"creator": book.author, "description": book.description, "source": book.source}
    always = {
        "identifier": book.identifier,
        "title": one_line(book.title) or "Untitled",
        "language": language_tag(book),
    }
    return {**always, **{name: one_line(value or "") or None for name, value in optional.items()}}


def described(book: Book) -> dict[str, str]:
    """The elements for the book's facts, by kind. Their ids tell them from those that another program has written."""
    facts, series = book.facts, f"{FACT_ID}series"

    def element(tag: str, name: str, value: object, attributes: str = "") -> str:
        return f'<{tag} id="{FACT_ID}{name}"{attributes}>{escape(str(value))}</{tag}>' if value else ""

    kind, index = (("collection-type", "series"), ("group-position", facts.series_index))
    refined = (element("meta", name, value, f' refines="#{series}" property="{name}"') for name, value in (kind, index))
    further = {"creativeWorkStatus": facts.status, "wordCount": facts.words, "dateModified": facts.updated}
    return {
        "subject": "".join(element("dc:subject", f"tag-{at}", tag) for at, tag in enumerate(facts.tags)),
        "date": element("dc:date", "date", facts.published),
        "belongs-to-collection": element("meta", "series", facts.series, ' property="belongs-to-collection"')
        + ("".join(refined) if facts.series else ""),
        **{
            f"schema:{name}": element("meta", name, value, f' property="schema:{name}"')
            for name, value in further.items()
        },
    }


def modified(book: Book) -> str:
    return f"{datetime.fromtimestamp(int(book.modified), UTC):%Y-%m-%dT%H:%M:%SZ}"


def _metadata(book: Book) -> str:
    elements = "".join(f"<dc:{name}>{escape(text)}</dc:{name}>" for name, text in stated(book).items() if text)
    return (
        f'<metadata xmlns:dc="{DUBLIN_CORE}">'
        + elements.replace("<dc:identifier>", '<dc:identifier id="book-id">', 1)
        + "".join(described(book).values())
        + f'<meta property="dcterms:modified">{modified(book)}</meta>'
        '<meta name="cover" content="cover-image"/></metadata>'
    )


def media_type(name: str) -> str:
    return f'media-type="{MEDIA_TYPES[name.rpartition(".")[2]]}"'


def package(
    book: Book, cover: str, chapters: Sequence[tuple[str, str]], images: Iterable[str], added: PackageAdditions
) -> str:
    """`chapters` holds each file's name and its manifest properties."""
    items = [
        f'<item id="{name[:-6]}" href="{name}" {_XHTML}' + (f' properties="{properties}"/>\n' if properties else "/>\n")
        for name, properties in chapters
    ]
    items += [f'<item id="{name}" href="{name}" {media_type(name)}/>\n' for name in images]
    pages, after = ["cover", "title", *(name[:-6] for name, _ in chapters)], dict(added.spine)
    spine = after.pop("", "") + "".join([f'<itemref idref="{page}"/>{after.pop(page, "")}\n' for page in pages])
    spine += "".join(after.values())
    is_cover = "" if added.has_cover else ' properties="cover-image"'
    direction = ' page-progression-direction="rtl"' if runs_right_to_left(book) else ""
    return (
        f'{XML_DECLARATION}<package xmlns="http://www.idpf.org/2007/opf" version="3.0"{added.attributes}>\n'
        f"{added.metadata or _metadata(book)}\n"
        f'<manifest>\n<item id="nav" href="nav.xhtml" {_XHTML} properties="nav"/>\n'
        '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>\n'
        '<item id="style" href="style.css" media-type="text/css"/>\n'
        f'<item id="cover-image" href="{cover}" {media_type(cover)}{is_cover}/>\n'
        f'<item id="cover" href="cover.xhtml" {_XHTML}/>\n<item id="title" href="title.xhtml" {_XHTML}/>\n'
        f'{"".join(items)}{added.items}</manifest>\n<spine toc="ncx"{direction}>\n{spine}</spine>\n'
        f'<guide><reference type="cover" title="Cover" href="cover.xhtml"/>{added.references}</guide>'
        f"{added.rest}</package>\n"
    )
