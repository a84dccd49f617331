"""Writes books from the archive, offline."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from serialist.books import files, formats
from serialist.books.book import Book, Style
from serialist.books.epub import Additions, write_edition
from serialist.books.epub_reuse import UNREADABLE
from serialist.books.names import safe_stem
from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.library.export.assemble import bind, fingerprint, identifiers, with_damage_as_gaps
from serialist.library.export.earlier_book import loss_of, read_earlier
from serialist.library.export.replacing import (
    ANOTHER_FILE,
    InFolder,
    Made,
    Placed,
    one_writer,
    place,
    refuse_the_library,
    remember,
    remember_in,
    stamp_of,
)
from serialist.model.errors import DamagedError, InputError
from serialist.model.exports import FORMATS, Exported, ExportOptions, Format
from serialist.model.works import Gap, Work
from serialist.store.archive import books
from serialist.store.archive.books import Copy, Role
from serialist.store.transaction import Tx

_T = TypeVar("_T")
_BUFFER = 1 << 18
SMALLEST_PART = 50_000
WHOLE = ExportOptions()
_EXTENSIONS: dict[str, Format] = {f".{kind}": kind for kind in FORMATS} | {".htm": "html", ".markdown": "md"}


def check_target(target: Path | None, *, is_folder: bool) -> None:
    """Fails now, and not after the download, if the book could not be written there."""
    files.check_writable(target or Path(), is_folder=_is_folder(target, is_folder))


def export(
    context: Context, work: str, target: Path | None, options: ExportOptions = WHOLE, *, is_folder: bool = False
) -> Exported:
    """Writes a work's book. In a folder (None: the current one) it has the title's name, and replaces only itself."""
    if options.split_bytes is not None and options.split_bytes < SMALLEST_PART:
        raise InputError(f"Parts can't be smaller than {SMALLEST_PART // 1000} KB.")
    named = named_file(context, target, is_folder)
    kind = options.format or _EXTENSIONS.get(named.suffix.lower() if named else "", "epub")
    if kind == "cbz" and not options.images:
        raise InputError("A CBZ holds nothing but images, so they can't be left out.")
    with _writing(context, work) as found:
        with context.read() as tx:
            found = resolve(tx, found.id)
            book, kept = bind(tx, found, options), books.copies(tx, found.pk)
            save = partial(_export, context, tx, found, kind, named, target or Path(), options.split_bytes)
            book, written = _despite_damage(book, save)
        # The next update puts back whatever this export has left out of a kept book.
        paths = {each.path.resolve() for each in written}
        made = fingerprint(book) if kept and kind == "epub" and replace(options, format=None) == WHOLE else ""
        if copies := {role: Copy(copy.path, made) for role, copy in kept.items() if copy.path.resolve() in paths}:
            remember_copies(context, found, written, copies)
        else:
            remember(context, written, found)
    images = dict.fromkeys(gap for each in written for gap in each.omissions)
    return Exported(tuple(each.path for each in written), _gaps(book), tuple(images))


def export_once(context: Context, work: str, folder: Path, kind: Format) -> Path:
    """Writes the whole book into an empty, temporary folder, so there is no file to spare or to remember."""
    with context.read() as tx:
        found = resolve(tx, work)
        save = partial(_export, context, tx, found, kind, None, folder, None)
        return _despite_damage(bind(tx, found, WHOLE), save)[1][0].path


def _despite_damage(book: Book, save: Callable[[Book], _T]) -> tuple[Book, _T]:
    """Saves the book, with gaps in place of any chapters that turn out damaged. Also returns the book as saved."""
    try:
        return book, save(book)
    except DamagedError:
        return (mended := with_damage_as_gaps(book)), save(mended)


def _export(
    context: Context, tx: Tx, work: Work, kind: Format, named: Path | None, folder: Path, split: int | None, book: Book
) -> list[Placed]:
    folder, stem = (named.parent, named.stem) if named else (folder, safe_stem(book.title))
    if split is not None:

        def save_part(part: Book, number: int, limit: int | None) -> Placed:
            spot = in_folder(folder, f"{stem} - part {number:02}", kind, [part.identifier])
            return place(context, spot, partial(make_book, tx, work, part, kind, limit=limit))

        return list(formats.save_parts(book, kind, split, save_part))
    known = identifiers(tx, work)
    known = known if book.identifier in known else [book.identifier]
    kept = [copy.path for copy in books.copies(tx, work.pk).values() if kind == "epub"]
    spot = in_folder(folder, stem, kind, known, kept)
    if book.style != Style() and any(path.resolve().parent == folder.resolve() and spot.is_same(path) for path in kept):
        spot = in_folder(folder, f"{stem} ({_words_for(book.style)})", kind, known)
    return [save_book(context, tx, work, book, kind, known, named or spot)]


def _words_for(style: Style) -> str:
    words = {"no images": not style.images, "no author's notes": not style.author_notes, "e-ink": style.eink}
    return ", ".join(word for word, applies in words.items() if applies)


def _gaps(book: Book) -> tuple[Gap, ...]:
    return tuple(Gap(chapter.url, chapter.gap) for chapter in book.chapters if chapter.gap is not None)


def write_book(
    context: Context,
    work_id: str,
    target: Path | None,
    *,
    is_folder: bool,
    on_missing_image: Callable[[Gap], None] | None = None,
) -> Path:
    """Writes the EPUB that `get` leaves. Updates keep it current for as long as it stays there."""
    named = named_file(context, target, is_folder)
    with _writing(context, work_id) as work:
        with context.read() as tx:
            work = resolve(tx, work.id)
            book, known = bind(tx, work, WHOLE), identifiers(tx, work)
            kept = [copy.path for _, copy in sorted(books.copies(tx, work.pk).items(), reverse=True)]
            spot = named or in_folder(target or Path(), safe_stem(book.title), "epub", known, kept)
            before = set(_gaps(book))
            book, placed = _despite_damage(book, lambda each: save_book(context, tx, work, each, "epub", known, spot))
            damaged = [gap for gap in _gaps(book) if gap not in before]
        remember_copies(context, work, [placed], {"got": Copy(placed.path, "" if damaged else fingerprint(book))})
    if on_missing_image:
        for gap in (*damaged, *placed.omissions):
            on_missing_image(gap)
    return placed.path


@contextmanager
def _writing(context: Context, name: str) -> Iterator[Work]:
    with context.read() as tx:
        work = resolve(tx, name)
    with one_writer(context, work.pk):
        yield work


def remember_copies(context: Context, work: Work, written: Sequence[Placed], copies: dict[Role, Copy]) -> None:
    if written or copies:
        with context.write(durable=False) as tx:
            if remember_in(tx, written, work):
                for role, copy in copies.items():
                    books.remember_copy(tx, work.pk, role, copy)


def save_book(
    context: Context, tx: Tx, work: Work, book: Book, kind: Format, known: Sequence[str], spot: Path | InFolder
) -> Placed:
    """Writes the book to `spot`. A file keeps the identifier that it has, so that an e-reader keeps its place."""

    def make(draft: Path, earlier: Path | None) -> Made:
        identifier = (earlier and identifier_of(earlier, kind, known)) or book.identifier
        return make_book(tx, work, replace(book, identifier=identifier), kind, draft, earlier)

    return place(context, spot, make)


def identifier_of(path: Path, kind: Format, known: Sequence[str]) -> str | None:
    return next((identifier for identifier in known if formats.is_edition(path, identifier, kind)), None)


def in_folder(folder: Path, stem: str, kind: Format, known: Sequence[str], kept: Sequence[Path] = ()) -> InFolder:
    return InFolder(folder, stem, kind, lambda path: identifier_of(path, kind, known) is not None, kept)


def _is_folder(target: Path | None, is_folder: bool) -> bool:
    try:
        return target is None or is_folder or target.is_dir()
    except OSError:
        return False


def named_file(context: Context, target: Path | None, is_folder: bool) -> Path | None:
    if target is None or _is_folder(target, is_folder):
        return None
    refuse_the_library(context, target)
    return target


def make_book(
    tx: Tx, work: Work, book: Book, kind: Format, draft: Path, path: Path | None, limit: int | None = None
) -> Made:
    """Writes the book into the draft, and says what replacing would lose. `path` is the file that it is to replace."""
    with ExitStack() as stack:
        earlier = None
        if path:
            with suppress(*UNREADABLE, TypeError):
                earlier = read_earlier(tx, work, book, path, stack.enter_context(path.open("rb", buffering=_BUFFER)))
        added = earlier.additions if earlier and earlier.carries_into(kind) else Additions()
        checksums: dict[str, int] = {}
        stamp = None
        with draft.open("wb", buffering=_BUFFER) as file:
            if kind == "epub":
                previous = earlier.file if earlier and earlier.epub else None
                omissions, checksums, inventory = write_edition(book, file, previous, added)
                stamp = sha256(inventory).hexdigest()
            else:
                omissions = formats.write(book, kind, file, added)
            if limit is not None and file.tell() > limit:
                raise formats.OversizeError(file.tell())
        if stamp is None and not added.entries:
            stamp = stamp_of(draft)
        if earlier is None:
            return Made(ANOTHER_FILE if path and stamp_of(draft) != _stamp_or_none(path) else None, stamp, omissions)
        return Made(loss_of(earlier, book, kind, draft, checksums), stamp, omissions)


def _stamp_or_none(path: Path) -> str | None:
    with suppress(OSError):
        return stamp_of(path)
    return None
