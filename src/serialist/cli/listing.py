"""`list`."""

from serialist.cli import shell
from serialist.library.reading import shelf


@shell.command("list")
def list_works() -> None:
    """List the library."""
    entries = shelf.shelf(shell.library())
    rows = [(entry.work.id, entry.work.title, entry.work.host, entry.chapters, entry.unread) for entry in entries]
    keys = ("work", "title", "host", "chapters", "unread")
    shell.answer(
        [dict(zip(keys, row, strict=True), following=e.work.following) for row, e in zip(rows, entries, strict=True)],
        (lambda: shell.table([key.title() for key in keys], rows))
        if rows
        else "The library is empty. Add a serial with `serialist get URL`.",
    )
