"""`list`."""

import click

from serialist.cli import shell
from serialist.library.reading import shelf
from serialist.library.works import shelves


@shell.command("list")
@click.option("--shelf", "shelf_name", metavar="NAME", help="Only the works on this shelf of yours.")
@click.option("--tag", metavar="TAG", help="Only the works to which their site gives this tag.")
def list_works(shelf_name: str | None, tag: str | None) -> None:
    """List the library."""
    context = shell.library()
    entries = [entry for entry in shelf.shelf(context) if tag is None or entry.work.facts.has_tag(tag)]
    if shelf_name is not None:
        held = shelves.holding(context, shelf_name)
        entries = [entry for entry in entries if entry.work.id in held]
    rows = [(entry.work.id, entry.work.title, entry.work.host, entry.chapters, entry.unread) for entry in entries]
    keys = ("work", "title", "host", "chapters", "unread")
    shell.answer(
        [dict(zip(keys, row, strict=True), following=e.work.following) for row, e in zip(rows, entries, strict=True)],
        (lambda: shell.table([key.title() for key in keys], rows))
        if rows
        else "No work fits. `serialist shelf` lists your shelves, and `show` a work's tags."
        if shelf_name or tag
        else "The library is empty. Add a serial with `serialist get URL`.",
    )
