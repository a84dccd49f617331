"""Writing books from the archive, offline, and keeping them current."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from serialist.books import files, formats
from serialist.books.book import Book, Style
from serialist.books.names import safe_stem
from serialist.library.catalogue.lookup import all_chapters, resolve
from serialist.library.context import Context
from serialist.library.export.assemble import bind, fingerprint, identifiers, with_damage_as_gaps
from serialist.library.export.book_files import make_book
from serialist.library.export.replacing import (
    InFolder,
    Made,
    Placed,
    one_writer,
    place,
    refuse_the_library,
    remember,
    remember_in,
)
from serialist.model.errors import DamagedError, InputError, StorageError
from serialist.model.exports import FORMATS, Exported, ExportOptions, Format
from serialist.model.works import Gap, Work
from serialist.store.archive import books
from serialist.store.archive.books import Copy, Role
from serialist.store.transaction import Tx
from serialist.store.web import overview

SMALLEST_PART = 50_000
_WHOLE = ExportOptions()
_EXTENSIONS: dict[str, Format] = {f".{kind}": kind for kind in FORMATS} | {".htm": "html", ".markdown": "md"}


def check_target(target: Path | None, *, is_folder: bool) -> None:
    """Fails now, and not after the download, if the book could not be written there."""
    files.check_writable(target or Path(), is_folder=_is_folder(target, is_folder))


def export(
    context: Context, work: str, target: Path | None, options: ExportOptions = _WHOLE, *, is_folder: bool = False
) -> Exported:
    """In a folder (None is the current one) the file is named after the title, and replaces only this same book."""
    if options.split_bytes is not None and options.split_bytes < SMALLEST_PART:
        raise InputError(f"Parts can't be smaller than {SMALLEST_PART // 1000} KB.")
    named = _named_file(context, target, is_folder)
    kind = options.format or _EXTENSIONS.get(named.suffix.lower() if named else "", "epub")
    if kind == "cbz" and not options.images:
        raise InputError("A CBZ holds nothing but images, so they can't be left out.")
    with _writing(context, work) as found:
        with context.read() as tx:
            found = resolve(tx, found.id)
            book, kept = bind(tx, found, options), books.copies(tx, found.pk)
            save = partial(_export, context, tx, found, kind, named, target or Path(), options.split_bytes)
            try:
                written = save(book)
            except DamagedError:
                written = save(book := with_damage_as_gaps(book))
        # The next update puts back whatever this export has left out of a kept book.
        paths = {each.path.resolve() for each in written}
        made = fingerprint(book) if kept and kind == "epub" and replace(options, format=None) == _WHOLE else ""
        if copies := {role: Copy(copy.path, made) for role, copy in kept.items() if copy.path.resolve() in paths}:
            _remember(context, found, written, copies)
        else:
            remember(context, written, found)
    images = dict.fromkeys(gap for each in written for gap in each.omissions)
    return Exported(tuple(each.path for each in written), _gaps(book), tuple(images))


def export_once(context: Context, work: str, folder: Path, kind: Format) -> Path:
    """Into an empty folder that is about to be thrown away, so there is nothing to spare or to remember."""
    with context.read() as tx:
        found = resolve(tx, work)
        book = bind(tx, found, _WHOLE)
        try:
            return _export(context, tx, found, kind, None, folder, None, book)[0].path
        except DamagedError:
            return _export(context, tx, found, kind, None, folder, None, with_damage_as_gaps(book))[0].path


def _export(
    context: Context, tx: Tx, work: Work, kind: Format, named: Path | None, folder: Path, split: int | None, book: Book
) -> list[Placed]:
    folder, stem = (named.parent, named.stem) if named else (folder, safe_stem(book.title))
    if split is not None:

        def save_part(part: Book, number: int, limit: int | None) -> Placed:
            spot = _in_folder(folder, f"{stem} - part {number:02}", kind, [part.identifier])
            return place(context, spot, partial(make_book, tx, work, part, kind, limit=limit))

        return list(formats.save_parts(book, kind, split, save_part))
    known = identifiers(tx, work)
    known = known if book.identifier in known else [book.identifier]
    kept = [copy.path for copy in books.copies(tx, work.pk).values() if kind == "epub"]
    spot = _in_folder(folder, stem, kind, known, kept)
    if book.style != Style() and any(path.resolve().parent == folder.resolve() and spot.is_same(path) for path in kept):
        spot = _in_folder(folder, f"{stem} ({_words_for(book.style)})", kind, known)
    return [_save(context, tx, work, book, kind, known, named or spot)]


def _words_for(style: Style) -> str:
    words = {"no images": not style.images, "no author's notes": not style.author_notes, "e-ink": style.eink}
    return ", ".join(word for word, applies in words.items() if applies)


def _gaps(book: Book) -> tuple[Gap, ...]:
    return tuple(Gap(chapter.url, chapter.gap) for chapter in book.chapters if chapter.gap is not None)


def export_notes(context: Context, work: str, target: Path | None, *, is_folder: bool = False) -> Exported:
    """The reader's notes on a work, as Markdown, in reading order."""
    from serialist.library.export.note_files import make_notes

    named = _named_file(context, target, is_folder)
    with context.read() as tx:
        found = resolve(tx, work)
        listed = all_chapters(tx, found.pk)
        texts: dict[str, list[str]] = {}
        for each in overview.notes_on(tx, found.pk):
            texts.setdefault(each.chapter, []).append(each.note.text.strip())
    if not texts:
        raise InputError(f"You have no notes on {found.title}, so nothing was written.")
    notes = [(chapter.title, chapter.url, "\n\n".join(texts[chapter.id])) for chapter in listed if chapter.id in texts]
    identifier = formats.identifier_for(f"{found.id} notes")
    spot = named or _in_folder(target or Path(), f"{safe_stem(found.title)} - notes", "md", [identifier])
    placed = place(context, spot, partial(make_notes, context, found, identifier, notes))
    remember(context, [placed], found)
    return Exported((placed.path,))


def write_book(
    context: Context,
    work_id: str,
    target: Path | None,
    *,
    is_folder: bool,
    on_missing_image: Callable[[Gap], None] | None = None,
) -> Path:
    """The EPUB that `get` leaves. Updates keep it current for as long as it stays there."""
    named = _named_file(context, target, is_folder)
    with _writing(context, work_id) as work:
        with context.read() as tx:
            work = resolve(tx, work.id)
            book, known = bind(tx, work, _WHOLE), identifiers(tx, work)
            kept = [copy.path for _, copy in sorted(books.copies(tx, work.pk).items(), reverse=True)]
            spot = named or _in_folder(target or Path(), safe_stem(book.title), "epub", known, kept)
            try:
                placed, damaged = _save(context, tx, work, book, "epub", known, spot), []
            except DamagedError:
                before, book = _gaps(book), with_damage_as_gaps(book)
                placed = _save(context, tx, work, book, "epub", known, spot)
                damaged = [gap for gap in _gaps(book) if gap not in before]
        _remember(context, work, [placed], {"got": Copy(placed.path, "" if damaged else fingerprint(book))})
    if on_missing_image:
        for gap in (*damaged, *placed.omissions):
            on_missing_image(gap)
    return placed.path


def keep_current(context: Context, work_id: str) -> Path | None:
    """Rewrites, if they are behind, the work's EPUB in the books folder and the one that `get` left; returns one."""
    folder = context.settings.books_folder
    if context.shared:
        return None
    with context.read() as tx:
        work = resolve(tx, work_id)
        if not (folder or any(os.path.exists(copy.path) for copy in books.copies(tx, work.pk).values())):  # noqa: PTH110
            return None
    with one_writer(context, work.pk):
        with context.read() as tx:
            work = resolve(tx, work.id)
            before = books.copies(tx, work.pk)
            after, written, failure = _refresh(context, tx, work, before)
        _remember(context, work, written, {role: copy for role, copy in after.items() if copy != before.get(role)})
    if failure:
        raise failure
    return next((copy.path for copy in after.values()), None)


def left_behind(context: Context) -> set[str]:
    """The works that changed after their kept EPUB was written, as when a run was cut off. One query for all."""
    with context.read() as tx:
        return books.left_behind(tx)


def _refresh(
    context: Context, tx: Tx, work: Work, before: dict[Role, Copy]
) -> tuple[dict[Role, Copy], list[Placed], StorageError | None]:
    """One copy that can't be written does not hold the other back."""
    try:
        book = bind(tx, work, _WHOLE)
    except InputError:
        return {}, [], None
    known, current, folder = identifiers(tx, work), fingerprint(book), context.settings.books_folder
    after: dict[Role, Copy] = {}
    written: dict[Path | None, Placed] = {}
    failure = None
    roles: tuple[Role, ...] = ("got", "folder")
    for role in roles:
        # The earlier file is kept even when the title has changed, so that a watched folder gets no duplicate.
        old = before.get(role)
        path = old.path if old and _identifier_of(old.path, "epub", known) else None
        if role == "folder" and folder:
            got = [after["got"].path] if "got" in after else []
            path = next((each for each in (path, *got) if each and each.parent == folder.absolute()), None)
            spot = _in_folder(folder, safe_stem(book.title), "epub", known, [path] if path else [])
        elif role == "got" and path:
            spot = _in_folder(path.parent, re.sub(r" \(\d{1,2}\)$", "", path.stem), "epub", known, [path])
        else:
            continue
        try:
            if not (path and (path in written or Copy(path, current) in (*before.values(), *after.values()))):
                written[path] = _save(context, tx, work, book, "epub", known, spot)
            after[role] = Copy(written[path].path if path is None or path in written else path, current)
        except StorageError as error:
            failure = error
    return after, list(written.values()), failure


@contextmanager
def _writing(context: Context, name: str) -> Iterator[Work]:
    with context.read() as tx:
        work = resolve(tx, name)
    with one_writer(context, work.pk):
        yield work


def _remember(context: Context, work: Work, written: Sequence[Placed], copies: dict[Role, Copy]) -> None:
    if written or copies:
        with context.write(durable=False) as tx:
            if remember_in(tx, written, work):
                for role, copy in copies.items():
                    books.remember_copy(tx, work.pk, role, copy)


def _save(
    context: Context, tx: Tx, work: Work, book: Book, kind: Format, known: Sequence[str], spot: Path | InFolder
) -> Placed:
    """A file keeps the identifier that it has, and so an e-reader keeps its place."""

    def make(draft: Path, earlier: Path | None) -> Made:
        identifier = (earlier and _identifier_of(earlier, kind, known)) or book.identifier
        return make_book(tx, work, replace(book, identifier=identifier), kind, draft, earlier)

    return place(context, spot, make)


def _identifier_of(path: Path, kind: Format, known: Sequence[str]) -> str | None:
    return next((identifier for identifier in known if formats.is_edition(path, identifier, kind)), None)


def _in_folder(folder: Path, stem: str, kind: Format, known: Sequence[str], kept: Sequence[Path] = ()) -> InFolder:
    return InFolder(folder, stem, kind, lambda path: _identifier_of(path, kind, known) is not None, kept)


def _is_folder(target: Path | None, is_folder: bool) -> bool:
    try:
        return target is None or is_folder or target.is_dir()
    except OSError:
        return False


def _named_file(context: Context, target: Path | None, is_folder: bool) -> Path | None:
    if target is None or _is_folder(target, is_folder):
        return None
    refuse_the_library(context, target)
    return target
