"""`shelf`."""

import click

from serialist.cli import shell
from serialist.library.reading import shelf
from serialist.library.works import shelves
from serialist.model.works import Work

_WORKS = click.argument("works", metavar="WORK...", nargs=-1, required=True)


@click.group("shelf", invoke_without_command=True, cls=shell.Group)
def shelf_group() -> None:
    """List your shelves. `list --shelf NAME` shows what is on one."""
    if click.get_current_context().invoked_subcommand:
        return
    context = shell.library()
    shown = {entry.work.id for entry in shelf.shelf(context)}
    rows = [(name, len(ids & shown)) for name, ids in shelves.everything(context).items() if ids & shown]
    shell.answer(
        [{"shelf": name, "works": count} for name, count in rows],
        (lambda: shell.table(["Shelf", "Works"], rows)) if rows else "There is none. `serialist shelf add` makes one.",
    )


@shelf_group.command()
@click.argument("name")
@_WORKS
def add(name: str, works: tuple[str, ...]) -> None:
    """Put works on a shelf, which is made if it is new."""
    _report("Put on", *shelves.add(shell.library(), name, works))


@shelf_group.command()
@click.argument("name")
@_WORKS
def remove(name: str, works: tuple[str, ...]) -> None:
    """Take works off a shelf. They stay in the library."""
    _report("Taken off", *shelves.remove(shell.library(), name, works))


def _report(done: str, name: str, works: list[Work]) -> None:
    titles = ", ".join(work.title for work in works)
    shell.answer({"shelf": name, "works": [work.id for work in works]}, f"{done} {name}: {titles}.")
