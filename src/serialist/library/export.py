"""Writing books from the archive, offline, and keeping them current."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from serialist.books import files, formats
from serialist.books.book import Book
from serialist.books.names import free_path, safe_stem
from serialist.library.binding import bind, fingerprint, identifiers
from serialist.library.context import Context
from serialist.library.lookup import all_chapters, resolve
from serialist.model.errors import InputError, StorageError
from serialist.model.exports import FORMATS, Exported, ExportOptions, Format
from serialist.model.works import Gap, Work
from serialist.store import books, overview, works
from serialist.store.books import Copy, Role
from serialist.store.transaction import Tx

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
    with context.read() as tx:
        book = bind(tx, resolve(tx, work), options)
        folder, stem = (named.parent, named.stem) if named else (target or Path(), safe_stem(book.title))
        if options.split_bytes is None:
            path = named or _path_in(folder, stem, kind, [book.identifier])
            written = [(path, formats.save(book, kind, path))]
        else:

            def part_path(number: int, identifier: str) -> Path:
                return _path_in(folder, f"{stem} - part {number:02}", kind, [identifier])

            written = list(formats.save_parts(book, kind, options.split_bytes, part_path))
    gaps = tuple(Gap(chapter.url, chapter.gap) for chapter in book.chapters if chapter.gap is not None)
    images = dict.fromkeys(gap for _, left_out in written for gap in left_out)
    return Exported(tuple(path.absolute() for path, _ in written), gaps, tuple(images))


def export_notes(context: Context, work: str, target: Path | None, *, is_folder: bool = False) -> Exported:
    """The reader's notes on a work, as Markdown, in reading order."""
    from serialist.books.markdown import write_notes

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
    path = named or _path_in(target or Path(), f"{safe_stem(found.title)} - notes", "md", [identifier])
    with files.replacing(path) as file:
        write_notes(identifier, found.title, notes, file)
    return Exported((path.absolute(),))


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
    with context.read() as tx:
        work = resolve(tx, work_id)
        book, known = bind(tx, work, _WHOLE), identifiers(tx, work)
        path = named or _own_path(target or Path(), book, known, books.copies(tx, work.pk).get("got"))
        left_out = _save_edition(book, known, path)
    _remember(context, work, {"got": Copy(path.absolute(), fingerprint(book))})
    if on_missing_image:
        for gap in left_out:
            on_missing_image(gap)
    return path.absolute()


def keep_current(context: Context, work_id: str) -> Path | None:
    """Rewrites, if they are behind, the work's EPUB in the books folder and the one that `get` left; returns one."""
    folder = context.settings.books_folder
    if context.shared:
        return None
    with context.read() as tx:
        work = resolve(tx, work_id)
        before = books.copies(tx, work.pk)
        if not (before or folder):
            return None
        after, failure = _refresh(tx, work, folder, before)
    _remember(context, work, {role: copy for role, copy in after.items() if copy != before.get(role)})
    if failure:
        raise failure
    return next((copy.path for copy in after.values()), None)


def left_behind(context: Context) -> set[str]:
    """The works that changed after their kept EPUB was written, as when a run was cut off. One query for all."""
    with context.read() as tx:
        return books.left_behind(tx)


def _refresh(
    tx: Tx, work: Work, folder: Path | None, before: dict[Role, Copy]
) -> tuple[dict[Role, Copy], StorageError | None]:
    """One copy that can't be written does not hold the other back."""
    try:
        book = bind(tx, work, _WHOLE)
    except InputError:
        return {}, None
    known, current = identifiers(tx, work), fingerprint(book)
    after: dict[Role, Copy] = {}
    failure = None
    roles: tuple[Role, ...] = ("got", "folder")
    for role in roles:
        try:
            old = before.get(role)
            if role == "folder" and folder:
                path = _own_path(folder, book, known, old).absolute()
            elif role == "got" and old and _identifier_of(old.path, "epub", known):
                path = old.path
            else:
                continue
            copy = Copy(path, current)
            if not (copy in (*before.values(), *after.values()) and path.exists()):
                _save_edition(book, known, path)
            after[role] = copy
        except StorageError as error:
            failure = error
    return after, failure


def _remember(context: Context, work: Work, copies: dict[Role, Copy]) -> None:
    if copies:
        with context.write(durable=False) as tx:
            if works.by_id(tx, work.id, hidden_too=True):
                for role, copy in copies.items():
                    books.remember_copy(tx, work.pk, role, copy)


def _save_edition(book: Book, known: Sequence[str], path: Path) -> list[Gap]:
    """A file keeps the identifier that it has, and so an e-reader keeps its place."""
    return formats.save(replace(book, identifier=_identifier_of(path, "epub", known) or book.identifier), "epub", path)


def _identifier_of(path: Path, kind: Format, known: Sequence[str]) -> str | None:
    return next((identifier for identifier in known if formats.is_edition(path, identifier, kind)), None)


def _own_path(folder: Path, book: Book, known: Sequence[str], old: Copy | None) -> Path:
    """The earlier file is kept even when the title has changed, so that a watched folder gets no duplicate."""
    if old and old.path.parent == folder.absolute() and _identifier_of(old.path, "epub", known):
        return old.path
    return _path_in(folder, safe_stem(book.title), "epub", known)


def _path_in(folder: Path, stem: str, kind: Format, known: Sequence[str]) -> Path:
    files.make_folder(folder)
    try:
        return free_path(folder, stem, kind, lambda path: _identifier_of(path, kind, known) is not None)
    except OSError as error:
        raise files.write_failure(folder, error) from error


def _is_folder(target: Path | None, is_folder: bool) -> bool:
    try:
        return target is None or is_folder or target.is_dir()
    except OSError:
        return False


def _named_file(context: Context, target: Path | None, is_folder: bool) -> Path | None:
    if target is None or _is_folder(target, is_folder):
        return None
    if context.database.path and target.resolve() == context.database.path.resolve():
        raise InputError(f"{target} is the library itself. Choose another name.")
    return target
