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
from serialist.library.reading import overview, shelf
from serialist.library.reading.koreader import editions
from serialist.library.reading.koreader.editions import WrittenEpub
from serialist.model.errors import DamagedError, InputError
from serialist.model.exports import FORMATS, Exported, ExportOptions, Format
from serialist.model.text import word_set
from serialist.model.works import Gap, Work
from serialist.store.archive import books
from serialist.store.archive.books import Copy, Role
from serialist.store.transaction import Tx

_T = TypeVar("_T")
_BUFFER = 1 << 18
SMALLEST_PART = 50_000
WHOLE = ExportOptions()
_FOR_KINDLE, _OTHER_FORMATS = word_set("azw azw3 mobi kfx"), word_set("pdf fb2 doc docx odt rtf djvu lit cbr")
_EXTENSIONS: dict[str, Format] = {f".{kind}": kind for kind in FORMATS} | {".htm": "html", ".markdown": "md"}


def check_target(target: Path | None, *, is_folder: bool) -> None:
    """Fails now, and not after the download, if the book could not be written there."""
    if target and not _is_folder(target, is_folder):
        _refuse_other_formats(target)
    files.check_writable(target or Path(), is_folder=_is_folder(target, is_folder))


def export(
    context: Context, work: str, target: Path | None, options: ExportOptions = WHOLE, *, is_folder: bool = False
) -> Exported:
    """Writes a work's book. In a folder (None: the current one) it has the title's name, and replaces only itself."""
    if options.split_bytes is not None and options.split_bytes < SMALLEST_PART:
        raise InputError(f"Parts can't be smaller than {SMALLEST_PART // 1000} KB.")
    named = named_file(context, target, is_folder)
    options = replace(options, format=options.format or _format_of(named))
    kind = kind_for(options.format or "epub")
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
        made = fingerprint(book) if kept and options == replace(WHOLE, format="epub") else ""
        if copies := {role: Copy(copy.path, made) for role, copy in kept.items() if copy.path.resolve() in paths}:
            remember_copies(context, found, written, copies)
        else:
            remember(context, written, found)
    images = dict.fromkeys(gap for each in written for gap in each.omissions)
    return Exported(tuple(each.path for each in written), gaps_of(book), tuple(images))


def kind_for(kind: Format) -> Format:
    """A kepub is an EPUB in another style."""
    return "epub" if kind == "kepub" else kind


def extension_of(kind: Format) -> str:
    return "kepub.epub" if kind == "kepub" else kind


def written_epub(book: Book, path: Path) -> WrittenEpub:
    return WrittenEpub(editions.partial_md5(path), [None, None, *(each.id for each in book.chapters)], book.style.kobo)


def with_something_to_export(context: Context, *, only_unread: bool) -> list[Work]:
    stored = overview.with_text(context)
    return [each.work for each in shelf.shelf(context) if each.work.pk in stored and (each.unread or not only_unread)]


def _format_of(named: Path | None) -> Format:
    name = named.name.lower() if named else ""
    return "kepub" if name.endswith(".kepub.epub") else _EXTENSIONS.get(Path(name).suffix, "epub")


def _despite_damage(book: Book, save: Callable[[Book], _T]) -> tuple[Book, _T]:
    """Saves the book, with gaps in place of any chapters that turn out damaged. Also returns the book as saved."""
    try:
        return book, save(book)
    except DamagedError:
        return (mended := with_damage_as_gaps(book)), save(mended)


def _export(
    context: Context, tx: Tx, work: Work, kind: Format, named: Path | None, folder: Path, split: int | None, book: Book
) -> list[Placed]:
    folder, stem = (named.parent, named.stem.removesuffix(".kepub")) if named else (folder, safe_stem(book.title))
    styled: Format = "kepub" if book.style.kobo else kind
    if split is not None:

        def save_part(part: Book, number: int, limit: int | None) -> Placed:
            spot = in_folder(folder, f"{stem} - part {number:02}", styled, [part.identifier])
            return place(context, spot, partial(make_book, tx, work, part, kind, limit=limit))

        return list(formats.save_parts(book, kind, split, save_part))
    known = identifiers(tx, work)
    known = known if book.identifier in known else [book.identifier]
    kept = [copy.path for copy in books.copies(tx, work.pk).values() if styled == "epub"]
    spot = in_folder(folder, stem, styled, known, kept)
    if book.style != Style() and any(path.resolve().parent == folder.resolve() and spot.is_same(path) for path in kept):
        spot = in_folder(folder, f"{stem} ({_words_for(book.style)})", kind, known)
    return [save_book(context, tx, work, book, kind, known, named or spot)]


def _words_for(style: Style) -> str:
    words = {"no images": not style.images, "no author's notes": not style.author_notes, "e-ink": style.eink}
    return ", ".join(word for word, applies in words.items() if applies)


def gaps_of(book: Book) -> tuple[Gap, ...]:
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
            before = set(gaps_of(book))
            book, placed = _despite_damage(book, lambda each: save_book(context, tx, work, each, "epub", known, spot))
            damaged = [gap for gap in gaps_of(book) if gap not in before]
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
            if remember_in(tx, written, work, context.now()):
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
    return InFolder(
        folder, stem, extension_of(kind), lambda path: identifier_of(path, kind_for(kind), known) is not None, kept
    )


def _is_folder(target: Path | None, is_folder: bool) -> bool:
    try:
        return target is None or is_folder or target.is_dir()
    except OSError:
        return False


def named_file(context: Context, target: Path | None, is_folder: bool) -> Path | None:
    if target is None or _is_folder(target, is_folder):
        return None
    refuse_the_library(context, target)
    _refuse_other_formats(target)
    return target


def _refuse_other_formats(target: Path) -> None:
    if (extension := target.suffix.lower()[1:]) in _FOR_KINDLE | _OTHER_FORMATS:
        advice = (
            "A Kindle takes that by mail, which `serialist send` does. Or convert"
            if extension in _FOR_KINDLE
            else "Convert"
        )
        raise InputError(f"Serialist doesn't write .{extension}. Write an .epub. {advice} it with Calibre.")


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
        epubs = editions.unless_known(tx, work, path) if path and earlier and earlier.epub else []
        if kind == "epub":
            epub, has_added_pages = written_epub(book, draft), added.package and added.package.spine
            epubs.append(epub._replace(spine=editions.spine_of(tx, work.pk, draft)) if has_added_pages else epub)
        if earlier is None:
            loss = ANOTHER_FILE if path and stamp_of(draft) != _stamp_or_none(path) else None
        else:
            loss = loss_of(earlier, book, kind, draft, checksums)
        return Made(loss, stamp, omissions, epubs)


def _stamp_or_none(path: Path) -> str | None:
    with suppress(OSError):
        return stamp_of(path)
    return None
