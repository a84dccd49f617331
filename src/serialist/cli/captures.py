"""`capture` and `captures`."""

import click

from serialist.cli import shell
from serialist.library.captures import recording
from serialist.library.captures.recording import CapturedPage
from serialist.model.text import counted
from serialist.model.urls import host_of


@shell.command()
@click.argument("url")
@click.option("--title", required=True, help="The page's title, as the browser shows it.")
@click.option("--note", help="A note on this page.")
@click.option("--rating", type=click.IntRange(1, 5), help="1 to 5 stars.")
def capture(url: str, title: str, note: str | None, rating: int | None) -> None:
    """Record that a page was read, and move the position there. Nothing is fetched."""
    page = recording.capture(shell.library(), url, title, note=note, rating=rating)
    placed = f"Captured {page.chapter} of {page.work_title}." if page.chapter else f"Captured {page.work_title}."
    unplaced = f"Captured, but no rule places it in a work. Try `serialist rules suggest {host_of(page.url)}`."
    shell.answer(_document(page, page.url, page.title, page.last_read), placed if page.work else unplaced)


@shell.command("captures")
@click.option("--host", help="Only this site's pages.")
def list_captures(host: str | None) -> None:
    """List the captures, as the rules read them. The table has one row for a page, however often it was read."""
    context = shell.library()

    def for_people() -> None:
        if not (pages := recording.captures(context, host)):
            shell.say("No page has been captured. Add some with `serialist capture` or `serialist import`.")
            return
        rows = (
            (p.work_title, p.rank, p.chapter or p.title, p.visits, p.last_read and shell.when(p.last_read), p.url)
            for p in pages
        )
        shell.table(["Work", "#", "Chapter", "Reads", "Last read", "Address"], rows)
        if unplaced := sum(page.work is None for page in pages):
            shell.say(f"\n{counted(unplaced, 'page')} in no work. `serialist rules suggest --all` may place more.")

    every = recording.readings(context, host) if shell.wants_json() else []
    shell.answer([_document(page, each.url, each.title, each.time) for each, page in every], for_people)


def _document(page: CapturedPage, url: str, title: str, time: float | None) -> dict[str, object]:
    return {
        "url": url,
        "title": title,
        "time": time,
        "work": page.work,
        "work_title": page.work_title,
        "chapter": page.chapter,
        "rank": page.rank,
        "visits": page.visits,
        "last_read": page.last_read,
    }
