"""Bringing in history, bookmarks, lists, subscriptions and books from other tools. No network is used."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from serialist.imports.dates import DateOrder
from serialist.imports.epubs import Book
from serialist.imports.folders import files_in, is_book
from serialist.imports.formats import URL_LIST, open_file
from serialist.imports.records import PartlyRead, RecordFile, Skipped, Subscription, UnreadableFileError
from serialist.imports.serial_sites import SiteVerdict, host_in, is_personal, judge_sites
from serialist.imports.spool import read_once
from serialist.library.captures.recording import add_captures
from serialist.library.context import Context
from serialist.library.works import trash
from serialist.library.works.following import follow_each
from serialist.model.captures import NewCapture
from serialist.model.labels.chapters import chapter_number
from serialist.model.urls import host_of, page_key, typed_url
from serialist.store import trash as removals

_CHAPTER_ADDRESS = re.compile(r"(?<![a-z])(?:chapters?|chap|ch|episode|ep)[-_/=]?\d", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ImportOptions:
    hosts: Sequence[str] = ()
    """Only these sites and their subdomains, whatever they look like."""
    dry_run: bool = False
    dates: DateOrder | None = None
    encoding: str | None = None
    removed_too: bool = False


@dataclass(slots=True)
class FileReport:
    path: Path
    format: str | None = None
    unreadable: str | None = None
    """Why nothing was imported from this file."""
    found: int = 0
    imported: int = 0
    """How many of those found were new to the library."""
    untitled: int = 0
    removed: int = 0
    """How many were left out, since they belong to works that the reader has removed."""
    skipped: list[Skipped] = field(default_factory=list)
    ignored: Sequence[str] = ()
    """The columns that were not read."""
    has_place: bool = False
    works: list[tuple[str, str]] = field(default_factory=list)
    """The addresses and titles of a plain list that seems to be of works, and not of chapters."""
    kept_sites: list[SiteVerdict] = field(default_factory=list)
    other_sites: list[SiteVerdict] = field(default_factory=list)
    """A history's sites that were left out."""


def import_files(
    context: Context,
    paths: Sequence[Path],
    options: ImportOptions,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[FileReport]:
    """Imports the files, and all that can be read in the folders. Each goes in whole or not at all."""
    hosts = [
        host_of(typed_url(host if "/" in host else f"http://{host}")).removeprefix("www.") for host in options.hosts
    ]
    reports: list[FileReport] = []

    def note_loss(folder: Path, why: str) -> None:
        reports.append(FileReport(folder, unreadable=why))

    found = {path: list(files_in(path, note_loss)) if path.is_dir() else [path] for path in paths}
    total, done = sum(map(len, found.values())), count(1)
    for named, files in found.items():
        before = len(reports)
        for path in files:
            if path == named or is_book(path) or _is_a_list(context, path, hosts, options):
                # To name a book is to ask for it.
                chosen = replace(options, removed_too=True) if path == named and is_book(path) else options
                reports.append(_import_file(context, path, hosts, chosen))
            if on_progress:
                on_progress(next(done), total)
        if len(reports) == before:
            reports.append(FileReport(named, unreadable="the folder holds no EPUB, and no other file that can be read"))
    return reports


def _import_file(context: Context, path: Path, hosts: Sequence[str], options: ImportOptions) -> FileReport:
    try:
        with open_file(path, options.dates, options.encoding) as file:
            if isinstance(file, Book):
                return _import_book(context, path, file, hosts, options)
            with read_once(file) as records:
                return _import_records(context, path, records, hosts, options)
    except UnreadableFileError as error:
        return FileReport(path, unreadable=str(error))


def _is_a_list(context: Context, path: Path, hosts: Sequence[str], options: ImportOptions) -> bool:
    """A folder holds much that was never meant for import, such as a novel in plain text with one address in it."""
    trial = _import_file(context, path, hosts, replace(options, dry_run=True))
    return trial.found + sum(each.url is not None for each in trial.skipped) > len(trial.skipped)


def _is_among(host: str, hosts: Sequence[str]) -> bool:
    return not hosts or any(host == wanted or host.endswith(f".{wanted}") for wanted in hosts)


def _import_records(
    context: Context, path: Path, file: RecordFile, hosts: Sequence[str], options: ImportOptions
) -> FileReport:
    report = FileReport(path, file.format, ignored=file.ignored)
    if file.is_history:
        for site in judge_sites(_visits(file)):
            is_kept = _is_among(site.host, hosts) if hosts else site.is_serial
            (report.kept_sites if is_kept else report.other_sites).append(site)
    kept = {site.host for site in report.kept_sites}
    subscriptions: list[Subscription] = []
    with context.read() as tx:
        forgotten = {} if options.removed_too else removals.forgotten(tx)

    def is_wanted(url: str | None) -> bool:
        if url is None:
            return False
        if file.is_history and not hosts:
            return host_in(url) in kept and not is_personal(url)
        return _is_among(host_in(url), hosts)

    def captures() -> Iterator[NewCapture]:
        for record in file.records():
            if isinstance(record, Skipped):
                # The reason quotes the row, and most of a history is private.
                if not file.is_history or record.is_broken or is_wanted(record.url):
                    report.skipped.append(record)
            elif is_wanted(record.url):
                report.found += 1
                report.untitled += not record.title
                if isinstance(record, PartlyRead):
                    report.skipped.append(record.lost)
                if file.format == URL_LIST and not _looks_like_a_chapter(record):
                    report.works.append((record.url, record.title))
                if isinstance(record, Subscription):
                    subscriptions.append(record)
                elif forgotten and (record.time or 0) <= forgotten.get(removals.page_hash(page_key(record.url)), -1):
                    report.removed += 1
                else:
                    yield record

    if options.dry_run:
        for _ in captures():
            pass
    else:
        report.imported = add_captures(context, captures())
        report.imported += _follow_all(context, subscriptions, report, options) if subscriptions else 0
    if 2 * len(report.works) <= report.found:
        report.works = []
    return report


def _looks_like_a_chapter(record: NewCapture | Subscription) -> bool:
    return bool(_CHAPTER_ADDRESS.search(record.url) or chapter_number(record.title) is not None)


def follow_listed(context: Context, listed: Sequence[tuple[str, str]]) -> int:
    """Follows the works at these addresses, each with any title, and says how many are new."""
    with context.write() as tx:
        return sum(is_new for _, is_new in follow_each(tx, listed, context.now()))


def _visits(history: RecordFile) -> Iterator[NewCapture]:
    """Yields a history's visits oldest first, which few exports are. A row with a bad date still counts."""
    rows = (NewCapture(each.url) if isinstance(each, Skipped) and each.url else each for each in history.records())
    visits = (row for row in rows if isinstance(row, NewCapture))
    yield from visits if history.is_in_order else sorted(visits, key=lambda visit: visit.time or 0)


def _follow_all(
    context: Context, subscriptions: Sequence[Subscription], report: FileReport, options: ImportOptions
) -> int:
    with context.write() as tx:
        is_choosy = not options.removed_too and (removals.ids(tx) or removals.deletions(tx))
        wanted = [each for each in subscriptions if not (is_choosy and trash.was_removed(tx, each.url))]
        report.removed += len(subscriptions) - len(wanted)
        followed = follow_each(tx, [(each.url, each.title) for each in wanted], context.now())
        return sum(is_new for _, is_new in followed)


def _import_book(context: Context, path: Path, book: Book, hosts: Sequence[str], options: ImportOptions) -> FileReport:
    from serialist.library.captures.importing_books import adopt_book  # Heavy: the page reader.

    report = FileReport(path, "EPUB")
    with context.read() as tx:
        report.removed = int(not options.removed_too and trash.was_removed(tx, book.url))
    if _is_among(host_of(book.url), hosts) and not report.removed:
        adopted = adopt_book(context, book, path, dry_run=options.dry_run)
        report.has_place = adopted.has_place
        report.found, report.imported, report.skipped = adopted.found, adopted.new, adopted.skipped
    return report
