"""`serialist import`."""

from pathlib import Path
from typing import Literal

import click

from serialist.cli import shell
from serialist.library.captures.importing import FileReport, ImportOptions, import_files
from serialist.model.errors import InputError
from serialist.model.text import counted

_SKIPS_SHOWN = 50


@shell.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--host", "hosts", metavar="HOST", multiple=True, help="Take only this site. May be repeated.")
@click.option("--dry-run", is_flag=True, help="Show what would be taken, and change nothing.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read a date like 01/02/03.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding, if it is guessed wrongly.")
@click.option("--removed-too", is_flag=True, help="Also take the works that you have removed.")
def import_command(
    files: tuple[Path, ...],
    hosts: tuple[str, ...],
    dry_run: bool,
    dates: Literal["dmy", "mdy", "ymd"] | None,
    encoding: str | None,
    removed_too: bool,
) -> None:
    """Import history, bookmarks, lists and books, with no network.

    FILE is a browser's history (its database, or an export as JSON, CSV or zip), bookmarks HTML, OPML, CSV, TSV,
    JSON Lines, a list of URLs, or an EPUB from FanFicFare, WebToEpub or lightnovel-crawler. From a history, only
    sites that look like serials are kept.
    """
    shell.expect_many_rows()
    reports = import_files(shell.library(), files, ImportOptions(hosts, dry_run, dates, encoding, removed_too))
    if all(report.unreadable for report in reports):
        raise InputError("\n".join(f"Nothing was imported from {each.path}: {each.unreadable}." for each in reports))
    skipped = [entry for report in reports for entry in _skipped(report)]
    for entry in skipped[:_SKIPS_SHOWN]:
        shell.warn(f"Skipped {entry['where']}: {entry['reason']}.")
    if len(skipped) > _SKIPS_SHOWN:
        shell.warn(f"And {len(skipped) - _SKIPS_SHOWN:,} more, which --json lists.")
    for report in reports:
        if report.removed:
            shell.warn(
                f"Left out {report.removed:,} in {report.path} of works that you removed. --removed-too takes them."
            )
        if report.untitled == report.found > 0 and report.format in ("CSV", "TSV", "JSON"):
            shell.warn(f"No row of {report.path} has a title. If it holds titles, name their column or key `title`.")
    if hosts and not any(report.found for report in reports):
        shell.warn(f"Nothing in these files is from {' or '.join(hosts)}.")
    document = {
        "imported": sum(report.imported for report in reports),
        "found": sum(report.found for report in reports),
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
    for report in reports:
        if report.unreadable:
            continue
        outcome = "" if dry_run else f", {report.imported:,} new"
        unit = {"EPUB": "chapter", "OPML": "link"}.get(report.format or "", "page")
        shell.say(f"{report.path} ({report.format}): {counted(report.found, unit)}{outcome}.")
        if report.kept_sites:
            shell.table(["Site", "Visits"], [(site.host, site.visits) for site in report.kept_sites])
        if report.other_sites:
            shell.say(f"Left out: {counted(len(report.other_sites), 'other site')}. To take one, add --host HOST.")
    if dry_run:
        shell.say("This was a dry run, and nothing was changed.")
    elif any(report.imported and report.format not in ("EPUB", "OPML") for report in reports):
        shell.say("To sort these pages into works, run: serialist rules suggest --all")
    elif any(report.imported for report in reports):
        shell.say("To fetch what is new, run: serialist update")
