"""`serialist import`."""

import sys
from pathlib import Path
from typing import Literal

import click

from serialist.cli import shell
from serialist.cli.progress import counting
from serialist.library.captures.importing import FileReport, ImportOptions, follow_listed, import_files
from serialist.model.errors import InputError
from serialist.model.text import counted

_SKIPS_SHOWN = 50


@shell.command("import")
@click.argument("files", metavar="FILE|FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--host", "hosts", metavar="HOST", multiple=True, help="Take only this site. May be repeated.")
@click.option("--dry-run", is_flag=True, help="Show what would be taken, and change nothing.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read a date like 01/02/03.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding, if it is guessed wrongly.")
@click.option("--removed-too", is_flag=True, help="Also take the works that you have removed.")
@click.option("--follow", is_flag=True, help="Follow the works of a plain list of addresses, without asking.")
def import_command(
    files: tuple[Path, ...],
    hosts: tuple[str, ...],
    dry_run: bool,
    dates: Literal["dmy", "mdy", "ymd"] | None,
    encoding: str | None,
    removed_too: bool,
    follow: bool,
) -> None:
    """Import history, bookmarks, lists and books, with no network.

    FILE is a browser's history (its database, or an export as JSON, CSV or zip), bookmarks HTML, OPML, CSV, TSV,
    JSON Lines, a list of URLs, or an EPUB from FanFicFare, WebToEpub or lightnovel-crawler. From a history, only
    sites that look like serials are kept. FOLDER is a Calibre library, an e-reader or any other; places, tags and
    series come along.
    """
    shell.expect_many_rows()
    context = shell.library()
    with counting("Importing") as advance:
        reports = import_files(context, files, ImportOptions(hosts, dry_run, dates, encoding, removed_too), advance)
    if all(report.unreadable for report in reports):
        raise InputError("\n".join(f"Nothing was imported from {each.path}: {each.unreadable}." for each in reports))
    skipped = [entry for report in reports for entry in _skipped(report)]
    for entry in skipped[:_SKIPS_SHOWN]:
        shell.warn(f"Skipped {entry['where']}: {entry['reason']}.")
    if len(skipped) > _SKIPS_SHOWN:
        shell.warn(f"And {len(skipped) - _SKIPS_SHOWN:,} more, which --json lists.")
    for report in reports:
        if report.ignored:
            shell.warn(f"These columns of {report.path} are not read: {', '.join(report.ignored[:30])}.")
        if report.removed:
            shell.warn(
                f"Left out {report.removed:,} in {report.path} of works that you removed. --removed-too takes them."
            )
        if report.untitled == report.found > 0 and report.format in ("CSV", "TSV", "JSON"):
            shell.warn(f"No row of {report.path} has a title. If it holds titles, name their column or key `title`.")
    if hosts and not any(report.found for report in reports):
        shell.warn(f"Nothing in these files is from {' or '.join(hosts)}.")
    listed = [] if dry_run else [each for report in reports for each in report.works]
    question = f"The list seems to be of works. Follow all {len(listed):,}?"
    may_ask = sys.stdin.isatty() and sys.stderr.isatty() and not shell.wants_json()
    if listed and (follow or (may_ask and click.confirm(question, default=True, err=True))):
        followed = follow_listed(context, listed)
        shell.warn(f"Following {counted(followed, 'new work')}. `serialist update` fetches them.")
    elif listed:
        shell.warn("The list seems to be of works. To follow them, add --follow, or use `serialist follow FILE`.")
    document = {
        "imported": sum(report.imported for report in reports),
        "found": sum(report.found for report in reports),
        "books": sum(report.format == "EPUB" and report.found > 0 for report in reports),
        "places": sum(report.has_place for report in reports),
        "ignored": [name for report in reports for name in report.ignored],
        "skipped": skipped,
        "sites": [{"host": site.host, "visits": site.visits} for report in reports for site in report.kept_sites],
    }
    shell.answer(document, lambda: _describe(reports, dry_run))
    if skipped:
        shell.finish(shell.INCOMPLETE)


def _skipped(report: FileReport) -> list[dict[str, str]]:
    if report.unreadable:
        return [{"where": str(report.path), "reason": report.unreadable}]
    return [{"where": f"{report.path}, {row.where}", "reason": row.reason} for row in report.skipped]


def _describe(reports: list[FileReport], dry_run: bool) -> None:
    books = [report for report in reports if report.format == "EPUB"]
    for report in reports:
        if report.unreadable or (report.format == "EPUB" and len(books) > 1):
            continue
        outcome = "" if dry_run else f", {report.imported:,} new"
        unit = {"EPUB": "chapter", "OPML": "link"}.get(report.format or "", "page")
        shell.say(f"{report.path} ({report.format}): {counted(report.found, unit)}{outcome}.")
        if report.kept_sites:
            shell.table(["Site", "Visits"], [(site.host, site.visits) for site in report.kept_sites])
        if report.other_sites:
            shell.say(f"Left out: {counted(len(report.other_sites), 'other site')}. To take one, add --host HOST.")
    if len(books) > 1:
        found, new = sum(each.found for each in books), sum(each.imported for each in books)
        shell.say(f"{counted(len(books), 'book')}: {counted(found, 'chapter')}{'' if dry_run else f', {new:,} new'}.")
    if placed := sum(each.has_place for each in books):
        shell.say(f"Your place came along in {counted(placed, 'book')}. `serialist mark-read` sets it in others.")
    if dry_run:
        shell.say("This was a dry run, and nothing was changed.")
    elif any(report.imported and report.format not in ("EPUB", "OPML") for report in reports):
        shell.say("To sort these pages into works, run: serialist rules suggest --all")
    elif any(report.imported for report in reports):
        shell.say("To fetch what is new, run: serialist update")
