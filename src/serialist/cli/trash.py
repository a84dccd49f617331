"""`remove` and `trash`."""

import click

from serialist.cli import shell
from serialist.library.context import Context
from serialist.library.works import trash
from serialist.model.text import counted

_YES = click.option("--yes", "-y", is_flag=True, help="Don't ask first.")


@shell.command()
@click.argument("names", metavar="WORK...", nargs=-1, required=True)
@click.option("--forever", is_flag=True, help="Delete them now, with their chapters, captures and notes.")
@_YES
def remove(names: tuple[str, ...], forever: bool, yes: bool) -> None:
    """Move works to the trash, on all synced devices. For 30 days, `trash restore` undoes it. Exported books stay."""
    context = shell.library()
    found = trash.to_remove(context, names, forever=forever)
    titles = ", ".join(work.title for work in found)
    if forever:
        _confirm(context, f"Delete {titles} for ever, with all stored chapters, captures and notes?", yes=yes)
    else:
        _confirm(context, f"Move {titles} to the trash, for {trash.KEPT_DAYS} days?", yes=yes)
    removed = [work.id for work in trash.remove(context, [work.id for work in found], forever=forever)]
    undo = f"Removed {titles}. `serialist trash restore {' '.join(removed)}` undoes it."
    shell.answer({"removed": removed}, f"Deleted {titles}." if forever else undo)


@click.group("trash", invoke_without_command=True, cls=shell.Group)
def trash_group() -> None:
    """List the removed works. Each is kept for 30 days, with its chapters, place and notes."""
    if click.get_current_context().invoked_subcommand:
        return
    found = trash.contents(shell.library())
    rows = [(each.work.id, each.work.title, each.chapters, shell.when(each.until)) for each in found]
    shell.answer(
        [{"work": each.work.id, "title": each.work.title} for each in found],
        (lambda: shell.table(["Work", "Title", "Chapters", "Kept until"], rows)) if rows else "The trash is empty.",
    )


@trash_group.command("restore")
@click.argument("names", metavar="WORK...", nargs=-1, required=True)
def restore_works(names: tuple[str, ...]) -> None:
    """Put works back on the shelf, as they were."""
    found = trash.restore(shell.library(), names)
    shell.answer({"restored": [work.id for work in found]}, f"Restored {', '.join(work.title for work in found)}.")


@trash_group.command()
@_YES
def empty(yes: bool) -> None:
    """Delete all that is in the trash for ever, on all synced devices."""
    context = shell.library()
    if found := [each.work for each in trash.contents(context, expired_too=True)]:
        titles = ", ".join(work.title for work in found)
        _confirm(context, f"Delete {titles} for ever, with all stored chapters, captures and notes?", yes=yes)
    deleted = [work.id for work in trash.empty(context, [work.id for work in found])]
    shell.answer({"deleted": deleted}, f"Deleted {counted(len(deleted), 'work')}.")


def _confirm(context: Context, question: str, *, yes: bool) -> None:
    reach = "This acts on all synced devices." if trash.is_synced(context) else ""
    if yes and reach:
        shell.warn(reach)
    shell.confirm(f"{reach} {question}".strip(), yes=yes)
