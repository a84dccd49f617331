"""A comic as CBZ: its pictures in reading order, with the ComicInfo.xml that comic readers use."""

from collections.abc import Callable, Mapping
from typing import BinaryIO

from serialist.books import fragments
from serialist.books.book import Book, Picture
from serialist.books.markup import XML_DECLARATION, escape, language_tag, runs_right_to_left
from serialist.books.pictures import omission, picture_at
from serialist.books.zipstream import ZipStream
from serialist.model.errors import InputError
from serialist.model.works import Gap


def write_cbz(book: Book, file: BinaryIO, added: Mapping[str, Callable[[], bytes]] | None = None) -> list[Gap]:
    """`added` has the entries that another program put into the earlier edition."""
    stream = ZipStream(file)
    omissions: list[Gap] = []
    bookmarks: list[str] = []
    pages = 0
    for chapter in book.chapters:
        first_page = pages
        for url in fragments.images_in(fragments.body_of(book, chapter)):
            picture = picture_at(book, url)
            if not isinstance(picture, Picture):
                omissions.append(omission(url, picture.reason))
            elif picture.extension == "svg":
                omissions.append(omission(url, "comic readers can't show SVG; an EPUB keeps it"))
            else:
                pages += 1
                stream.add(f"{pages:06}.{picture.extension}", picture.data, compress=False)
        if pages > first_page:
            bookmarks.append(f'<Page Image="{first_page}" Bookmark="{escape(chapter.title)}"/>')
    if not pages:
        raise InputError("These chapters have no pictures, and a CBZ holds nothing else. Choose another format.")
    stream.add("ComicInfo.xml", _comic_info(book, pages, bookmarks).encode())
    for name, read in (added or {}).items():
        stream.add(name, read())
    stream.finish(book.identifier.encode())
    return omissions


def _comic_info(book: Book, pages: int, bookmarks: list[str]) -> str:
    fields = {  # In the schema's order.
        "Title": book.title,
        "Series": book.title,
        "Summary": book.description,
        "Writer": book.author,
        "Web": book.source,
        "PageCount": str(pages),
        "LanguageISO": language_tag(book) if book.language else None,
        "Manga": "YesAndRightToLeft" if runs_right_to_left(book) else None,
    }
    about = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)
    return f"{XML_DECLARATION}<ComicInfo>{about}<Pages>{''.join(bookmarks)}</Pages></ComicInfo>\n"
