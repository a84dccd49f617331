"""Bringing in history, bookmarks, lists, subscriptions and books from other tools. No network is used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path

from serialist.imports.dates import DateOrder
from serialist.imports.epubs import Book
from serialist.imports.formats import open_file
from serialist.imports.records import RecordFile, Skipped, Subscription, UnreadableFileError
from serialist.imports.serial_sites import SiteVerdict, host_in, is_personal, judge_sites
from serialist.imports.spool import Row, spooled
from serialist.library.captures.recording import add_captures
from serialist.library.context import Context
from serialist.library.works import trash
from serialist.library.works.following import follow_each
from serialist.model.captures import NewCapture
from serialist.model.ids import id_from
from serialist.model.urls import host_of, page_key, typed_url
from serialist.store import trash as removals

_ROWS_AT_ONCE = 5000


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
    kept_sites: list[SiteVerdict] = field(default_factory=list)
    other_sites: list[SiteVerdict] = field(default_factory=list)
    """A history's sites that were left out."""


def import_files(context: Context, paths: Sequence[Path], options: ImportOptions) -> list[FileReport]:
    """Imports the files, and reports on each. Each goes in whole or not at all, and a bad one stops no other."""
    hosts = [
        host_of(typed_url(host if "/" in host else f"http://{host}")).removeprefix("www.") for host in options.hosts
    ]
    reports = []
    for path in paths:
        try:
            with open_file(path, options.dates, options.encoding) as file:
                if isinstance(file, Book):
                    reports.append(_import_book(context, path, file, hosts, options.dry_run))
                else:
                    reports.append(_import_records(context, path, file, hosts, options))
        except UnreadableFileError as error:
            reports.append(FileReport(path, unreadable=str(error)))
    return reports


def _is_among(host: str, hosts: Sequence[str]) -> bool:
    return not hosts or any(host == wanted or host.endswith(f".{wanted}") for wanted in hosts)


def _import_records(
    context: Context, path: Path, file: RecordFile, hosts: Sequence[str], options: ImportOptions
) -> FileReport:
    report = FileReport(path, file.format)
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

    def captures() -> Iterator[Row]:
        for record in file.records():
            if isinstance(record, Skipped):
                # The reason quotes the row, and most of a history is private.
                if not file.is_history or record.is_broken or is_wanted(record.url):
                    report.skipped.append(record)
            elif is_wanted(record.url):
                report.found += 1
                report.untitled += not record.title
                if isinstance(record, Subscription):
                    subscriptions.append(record)
                elif forgotten and (record.time or 0) <= forgotten.get(id_from(page_key(record.url)), -1):
                    report.removed += 1
                else:
                    yield record.url, record.title, record.time, record.note, record.rating

    if options.dry_run:
        for _ in captures():
            pass
    else:
        with spooled(captures(), _ROWS_AT_ONCE) as rows:
            report.imported = add_captures(context, starmap(NewCapture, rows))
        report.imported += _follow_all(context, subscriptions, report, options) if subscriptions else 0
    return report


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


def _import_book(context: Context, path: Path, book: Book, hosts: Sequence[str], dry_run: bool) -> FileReport:
    from serialist.library.captures.importing_books import adopt_book  # Heavy: the page reader.

    report = FileReport(path, "EPUB")
    if _is_among(host_of(book.url), hosts):
        adopted = adopt_book(context, book, dry_run=dry_run)
        report.found, report.imported, report.skipped = adopted.found, adopted.new, adopted.skipped
    return report
