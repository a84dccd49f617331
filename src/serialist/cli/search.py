"""`search`."""

import sys
from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.library.reading import search as searching
from serialist.model.text import printable


def _show_progress(done: int, total: int) -> None:
    if total > 500 and sys.stderr.isatty():
        click.echo(f"Indexing new chapters: {done:,} of {total:,}\r", nl=False, err=True)


@shell.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--work", metavar="WORK", help="Search only this work.")
@click.option("--limit", type=click.IntRange(1, 1_000_000), metavar="N", default=20, show_default=True)
def search(words: tuple[str, ...], work: str | None, limit: int) -> None:
    """Search chapters and your notes. All WORDS must occur; for a phrase, write '"these words"'."""
    found = searching.search(shell.library(), " ".join(words), work, limit=limit + 1, on_progress=_show_progress)
    hits = found[:limit]
    if sys.stderr.isatty():
        click.echo("\x1b[K", nl=False, err=True)

    def for_people() -> None:
        for hit in hits:
            shell.say(f"{hit.work_title}: {hit.title}{' (your note)' if hit.kind == 'note' else ''}", bold=True)
            before, match, after = map(printable, (hit.snippet.before, hit.snippet.match, hit.snippet.after))
            click.echo(f"  {before}{click.style(match, fg='yellow')}{after}")
            shell.say(f"  {hit.url}", dim=True)

    document = [asdict(hit) | {"snippet": hit.snippet.before + hit.snippet.match + hit.snippet.after} for hit in hits]
    shell.answer(document, for_people if hits else "Nothing matches.")
    if len(found) > limit:
        shell.warn(f"These are the first {limit:,}. Raise --limit, or name a --work.")
