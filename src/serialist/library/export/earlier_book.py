"""Reads the file that a new book is to replace, and finds what replacing it would lose."""

import zipfile
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple, cast

from serialist.books import formats, pieces
from serialist.books.book import Book
from serialist.books.epub import Additions
from serialist.books.epub_earlier import EarlierEpub, is_epub
from serialist.books.epub_reuse import UNREADABLE
from serialist.library.export.assemble import identifiers
from serialist.library.export.library_copies import LibraryCopies
from serialist.library.export.replacing import stamp_of
from serialist.model.errors import InputError
from serialist.model.exports import Format
from serialist.model.text import counted
from serialist.model.works import Work
from serialist.store import works
from serialist.store.archive import books
from serialist.store.transaction import Tx

_EDITED = "was changed by another program"


class _Earlier(NamedTuple):
    file: BinaryIO
    kind: Format
    epub: EarlierEpub | None
    copies: LibraryCopies
    is_same_work: bool
    is_from_here: bool
    """This library wrote it, from a work that is still on the shelf."""
    additions: Additions

    def carries_into(self, kind: Format) -> bool:
        """Whether a new book of this kind takes over what other programs added."""
        return self.kind == kind and self.is_same_work


def loss_of(earlier: _Earlier, book: Book, kind: Format, draft: Path, checksums: dict[str, int]) -> str | None:
    """What only the earlier file has, in words, or None if the draft may replace it."""
    if not earlier.carries_into(kind) and earlier.additions != Additions():
        return _EDITED
    try:
        return _lost_from_epub(earlier, book, checksums) if earlier.epub else _lost(earlier, book, kind, draft)
    except UNREADABLE:
        return "can't be read to its end"


def read_earlier(tx: Tx, work: Work, book: Book, path: Path, file: BinaryIO) -> _Earlier | None:
    """Reads the file that `book` is to replace. None if it is no book of ours."""
    epub = None
    kind: Format
    if is_epub(file):
        epub = EarlierEpub(file)
        kind, identifier, stamp = "epub", epub.identifier, sha256(epub.inventory or b"").hexdigest()
    else:
        if not (found := pieces.kind_of(file)):
            return None
        (kind, identifier), stamp = found, stamp_of(path)
    written = books.written(tx, path)
    writer = None
    if written and written.stamp == stamp:
        writer = work if written.work_pk == work.pk else _on_shelf(tx, written.work_pk)
    is_same_work = writer is work or identifier == book.identifier or identifier in identifiers(tx, work)
    owners = [work]
    if not is_same_work:
        owners += [writer] if writer else [each for each in works.on_shelf(tx) if identifier in identifiers(tx, each)]
    copies = LibraryCopies(tx, owners)
    additions = Additions()
    if epub:
        covers = (name for each in owners for name in (each.cover, works.site_cover(tx, each.pk)))
        additions = epub.additions(book, covers, copies.has_blob)
    elif kind == "cbz":
        archive = zipfile.ZipFile(file)
        additions = Additions({name: partial(archive.read, name) for name in pieces.added_to_comic(archive)})
    return _Earlier(file, kind, epub, copies, is_same_work, writer is not None, additions)


def _on_shelf(tx: Tx, work_pk: int | None) -> Work | None:
    return next((each for each in works.on_shelf(tx) if each.pk == work_pk), None)


def _lost_from_epub(earlier: _Earlier, book: Book, checksums: dict[str, int]) -> str | None:
    assert earlier.epub
    dropped, copies = earlier.epub.dropped(book, checksums), earlier.copies
    if dropped.is_edited:
        return _EDITED
    chapters = sum(
        not copies.has_story(name, earlier.epub.story_of(name))
        for name in dropped.chapters
        if not (earlier.is_from_here and copies.has_chapter(name))
    )
    images = sum(not copies.has_image(key) for key in dropped.images)
    lost = [counted(count, noun) for count, noun in ((chapters, "chapter"), (images, "picture")) if count]
    return f"has {' and '.join(lost)} that this library lacks" if lost else None


def _lost(earlier: _Earlier, book: Book, kind: Format, draft: Path) -> str | None:
    """Says if the earlier file has a line or picture that is in neither the draft nor any book from the library."""
    if earlier.is_from_here and earlier.copies.is_whole():
        return None
    lacking = pieces.pieces(earlier.file, earlier.kind)
    if kind == earlier.kind:
        with draft.open("rb") as file:
            lacking -= pieces.pieces(file, kind)
    for other in earlier.copies.as_books(book) if lacking else ():
        with TemporaryFile(dir=draft.parent) as opened, suppress(InputError):  # A comic may have no pictures left.
            scratch = cast(BinaryIO, opened)  # On Windows it is a wrapper.
            formats.write(other, earlier.kind, scratch)
            lacking -= pieces.pieces(scratch, earlier.kind)
        if not lacking:
            break
    return "has text or pictures that this library lacks" if lacking else None
