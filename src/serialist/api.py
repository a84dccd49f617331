"""The public Python API. Its types mirror the commands' JSON, and are apart from the inner ones, which may change."""

import builtins
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from serialist.library.context import Context
from serialist.library.opening import open_context
from serialist.library.reading import places, shelf
from serialist.library.works import doubts, following, repairs, trash
from serialist.model import works as inner
from serialist.model.doubts import Doubt
from serialist.model.errors import InputError, SerialistError, SerialistWarning, StorageError
from serialist.model.exports import FORMATS, ExportOptions, Format, destination
from serialist.model.pages import PageKind, Source
from serialist.model.secrets.full_addresses import hidden_in
from serialist.model.text import counted
from serialist.model.urls import typed_url
from serialist.model.works import ChapterState, Gap

AnyPath = str | os.PathLike[str]
if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())  # Before Python 3.12, only the platform's own class can be extended.
_GAPS_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Result:
    """What `get` or `update` did for one work. It is complete when `missing` and `doubts` are empty."""

    work: str
    title: str
    chapters: int
    new: int
    edited: int
    removed: int
    missing: tuple[Gap, ...]
    warnings: tuple[str, ...]
    file: Path | None
    doubts: tuple[Doubt, ...] = ()
    """Each one's message is in `warnings` too, and likely loss in `missing`."""


class ExportedFile(_Path):
    """The `Path` that `export` wrote. The book is complete when `missing` and `doubts` are empty."""

    missing: tuple[Gap, ...] = ()
    """Chapters and images."""
    doubts: tuple[Doubt, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Summary:
    work: str
    title: str
    host: str
    chapters: int
    unread: int


@dataclass(frozen=True, kw_only=True)
class Chapter:
    title: str
    url: str
    state: ChapterState
    reason: str | None
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class Note:
    url: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Work:
    work: str
    title: str
    author: str | None
    position: str | None
    """The URL of the chapter where the reader stopped."""
    chapters: tuple[Chapter, ...]
    notes: tuple[Note, ...]
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Inspection:
    kind: PageKind
    title: str
    work_title: str | None
    text: str
    images: tuple[str, ...]
    next: str | None
    chapters: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Imported:
    found: int
    imported: int
    """How many of those found were new."""
    skipped: tuple[str, ...]
    """Each file or row that was not taken whole, with the reason."""


@dataclass(frozen=True, kw_only=True)
class Hit:
    kind: Literal["chapter", "note"]
    work: str | None
    title: str
    url: str
    snippet: str


@dataclass(frozen=True, kw_only=True)
class Place:
    url: str
    title: str
    paragraph: int
    """From 0. It is past the last one where the chapter was read to its end."""


class Library:
    """Made by `open_library`. Wherever a method takes a work, that is its id, one of its URLs, or part of its title."""

    def __init__(self, _context: Context) -> None:
        self._context = _context.warning_to(_warn)

    def get(
        self, url: str, *, output: AnyPath | None = None, max_wait: float | None = None, chapters: str | None = None
    ) -> Result:
        """Follows the work and fetches what it lacks. With `output`, a file or a folder, also writes the EPUB."""
        from serialist.library.download.get import get_works  # Heavy: the downloader.

        target, is_folder = destination(output)
        [result] = get_works(
            self._context,
            [url],
            target=target,
            is_folder=is_folder,
            write=output is not None,
            chapters=chapters,
            max_wait=max_wait,
        )
        if result.error:
            raise (InputError if result.bad_input else SerialistError)(result.error)
        return _result(result)

    def update(self, *work: str, recheck: bool = False, max_wait: float | None = None) -> builtins.list[Result]:
        """Looks for new chapters of these works, or of all that are followed. A failed check is named in `missing`."""
        from serialist.library.download.get import update_works  # Heavy: the downloader.

        return [_result(each) for each in update_works(self._context, work, recheck=recheck, max_wait=max_wait)]

    def export(self, work: str, output: AnyPath, *, format: Format | None = None) -> ExportedFile:  # noqa: A002
        """Writes the book from the archive, offline. The format follows the file's extension unless it is given.

        A gap, or an earlier file that had to be kept, is also a `SerialistWarning`.
        """
        from serialist.library.export.export import export  # Heavy: the book writers.

        if format not in (None, *FORMATS):
            raise InputError(f"{format!r} is not a format. Choose from {', '.join(FORMATS)}.")
        target, is_folder = destination(output)
        said: builtins.list[str] = []
        context = self._context.warning_to(said.append)
        done = export(context, work, target, ExportOptions(format=format), is_folder=is_folder)
        file = ExportedFile(done.files[0])
        file.missing = done.missing + done.missing_images
        file.doubts = tuple(doubt for _, listed in doubts.doubted_works(context, work) for doubt in listed)
        if file.missing:
            named = "; ".join(f"{gap.url}: {gap.reason.rstrip('.')}" for gap in file.missing[:_GAPS_NAMED])
            said.append(f"{file.name} has {counted(len(file.missing), 'gap')}. Not in the book: {named}.")
        file.warnings = (*said, *(doubt.message for doubt in file.doubts))
        for message in (*said, *(doubt.message for doubt in file.doubts if doubt.is_loss)):
            _warn(message)
        return file

    def import_files(self, *path: AnyPath, hosts: Sequence[str] = (), dry_run: bool = False) -> Imported:
        """Imports files and folders, as the command `import` does."""
        from serialist.library.captures.importing import ImportOptions, import_files  # Heavy: the file readers.

        paths = [Path(each).expanduser() for each in path]
        reports = import_files(self._context, paths, ImportOptions(hosts, dry_run))
        skipped = [f"{each.path}: {each.unreadable}" for each in reports if each.unreadable]
        if len(skipped) == len(reports):
            raise InputError(f"Nothing was imported. {'; '.join(skipped) or 'Give a file or a folder'}.")
        skipped += [f"{each.path}, {row.where}: {row.reason}" for each in reports for row in each.skipped]
        found, new = sum(each.found for each in reports), sum(each.imported for each in reports)
        return Imported(found=found, imported=new, skipped=tuple(skipped))

    def follow(self, url: str) -> str:
        """Follows a work without fetching it now, and returns its id."""
        return following.follow(self._context, url)[0].id

    def unfollow(self, *work: str) -> None:
        following.unfollow(self._context, work)

    def search(self, query: str, work: str | None = None, *, limit: int = 50) -> builtins.list[Hit]:
        """Finds words in notes, and then in chapters."""
        from serialist.library.reading.search import search  # Heavy: the index.

        return [
            Hit(
                kind=hit.kind,
                work=hit.work,
                title=hit.title,
                url=hit.url,
                snippet=hit.snippet.before + hit.snippet.match + hit.snippet.after,
            )
            for hit in search(self._context, query, work, limit=limit)
        ]

    def place(self, work: str) -> Place | None:
        """Where the reader stopped."""
        found = shelf.entry(self._context, work).position
        return Place(url=found.url, title=found.title, paragraph=found.paragraph) if found else None

    def set_place(self, work: str, chapter: int | str, paragraph: int = 0) -> None:
        opened = shelf.open_chapter(self._context, work, str(chapter))
        places.move(self._context, opened.chapter, paragraph)

    def mark_read(self, *work: str, to: int | str | None = None) -> None:
        """Moves each work's place to the end of the chapter `to`, or of its last."""
        places.mark_read(self._context, work, None if to is None else str(to))

    def list(self) -> builtins.list[Summary]:
        return [
            Summary(work=e.work.id, title=e.work.title, host=e.work.host, chapters=e.chapters, unread=e.unread)
            for e in shelf.shelf(self._context)
        ]

    def show(self, work: str) -> Work:
        entry = shelf.entry(self._context, work)
        chapters, _ = shelf.chapter_list(self._context, entry.work.id)
        return Work(
            work=entry.work.id,
            title=entry.work.title,
            author=entry.work.author,
            position=entry.position.url if entry.position else None,
            chapters=tuple(
                Chapter(title=c.title, url=c.url, state=c.state, reason=c.reason, hidden=c.hidden) for c in chapters
            ),
            notes=tuple(Note(url=note.url, text=note.text) for note in places.notes(self._context, entry.work.id)),
            doubts=tuple(doubts.of_work(self._context, entry.work)),
        )

    def hide_chapters(self, work: str, *chapter: int | str) -> None:
        """Leaves chapters out of the book. Each is its number in `show`, from 1, its URL or part of its title."""
        _repaired(repairs.hide(self._context, work, [str(each) for each in chapter]))

    def unhide_chapters(self, work: str, *chapter: int | str) -> None:
        _repaired(repairs.unhide(self._context, work, [str(each) for each in chapter]))

    def rename_chapter(self, work: str, chapter: int | str, title: str | None) -> None:
        """None goes back to the site's title."""
        _repaired(repairs.rename(self._context, work, str(chapter), title or ""))

    def move_chapter(self, work: str, chapter: int | str, *, after: int | str | None) -> None:
        """`after=0` is the front. None goes back to where the site has it."""
        if after is None:
            _repaired(repairs.move_back(self._context, work, [str(chapter)]))
        else:
            _repaired(repairs.move(self._context, work, [str(chapter)], str(after)))

    def remove(self, *work: str, forever: bool = False) -> None:
        """Moves works to the trash for 30 days, or deletes them with their notes. It acts on all synced devices."""
        trash.remove(self._context, work, forever=forever)

    def restore(self, *work: str) -> None:
        """Takes works out of the trash."""
        trash.restore(self._context, work)

    def close(self) -> None:
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_library(home: AnyPath | None = None, **settings: object) -> Library:
    """Opens the library in this folder, or the user's own, creating it if need be. Keywords override settings."""
    return Library(open_context(Path(home).expanduser() if home is not None else None, settings))


def inspect_page(page: bytes | str, url: str) -> Inspection:
    """What Serialist sees in a page's HTML. It needs no library and no network."""
    from serialist.pages.read import read_page  # Heavy: the page reader.

    body, kind = (page.encode("utf-8", "replace"), "text/html; charset=utf-8") if isinstance(page, str) else (page, "")
    seen = read_page(hidden_in(Source(typed_url(url), body, kind)))
    return Inspection(
        kind=seen.kind,
        title=seen.title,
        work_title=seen.work_title,
        text=seen.text,
        images=seen.images,
        next=seen.next,
        chapters=tuple(link.url for link in seen.chapters),
        doubts=seen.doubts,
    )


def _warn(message: str) -> None:
    warnings.warn(message, SerialistWarning, stacklevel=3)


def _repaired(outcome: repairs.Outcome) -> None:
    if outcome.warning:
        raise StorageError(outcome.warning)


def _result(result: inner.Result) -> Result:
    failure = (Gap(result.url, result.error),) if result.error else ()
    return Result(
        work=result.work or "",
        title=result.title,
        chapters=result.chapters,
        new=result.new,
        edited=result.edited,
        removed=result.removed,
        missing=result.missing + failure,
        warnings=result.warnings,
        file=Path(result.file) if result.file else None,
        doubts=result.doubts,
    )
