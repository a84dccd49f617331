"""`capture` and `captures`."""

from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.model.text import counted


@click.command()
@shell.common
@click.argument("url")
@click.option("--title", required=True, help="The page's title, as the browser shows it.")
@click.option("--note", help="A note on this page.")
@click.option("--rating", type=click.IntRange(1, 5), help="1 to 5 stars.")
def capture(url: str, title: str, note: str | None, rating: int | None) -> None:
    """Record that a page was read, and move the position there. Nothing is fetched."""
    from serialist.library import captures
    from serialist.model.urls import host_of

    page = captures.capture(shell.library(), url, title, note=note, rating=rating)
    placed = f"Captured {page.chapter} of {page.work_title}." if page.chapter else f"Captured {page.work_title}."
    unplaced = f"Captured, but no rule places it in a work. Try `serialist rules suggest {host_of(page.url)}`."
    shell.answer(asdict(page), placed if page.work else unplaced)


@click.command("captures")
@shell.common
@click.option("--host", help="Only this site's pages.")
def list_captures(host: str | None) -> None:
    """List the captured pages, as the rules read them. A page that was read again is listed once."""
    from serialist.library import captures

    pages = captures.captures(shell.library(), host)

    def for_people() -> None:
        if not pages:
            shell.say("No page has been captured. Add some with `serialist capture` or `serialist import`.")
            return
        rows = (
            (p.work_title, p.rank, p.chapter or p.title, p.last_read and shell.when(p.last_read), p.url) for p in pages
        )
        shell.table(["Work", "#", "Chapter", "Last read", "Address"], rows)
        if unplaced := sum(page.work is None for page in pages):
            shell.say(f"\n{counted(unplaced, 'page')} in no work. `serialist rules suggest --all` may place more.")

    names = captures.CapturedPage.__slots__
    shell.answer([{name: getattr(page, name) for name in names} for page in pages], for_people)
