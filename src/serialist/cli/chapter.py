"""`chapter hide`, `unhide`, `rename` and `move`."""

from collections.abc import Callable

import click

from serialist.cli import shell
from serialist.library.works import repairs
from serialist.library.works.repairs import Outcome
from serialist.model.errors import InputError
from serialist.model.works import Chapter

_MOST_SHOWN = 20
_chapters = click.argument("names", metavar="N...", nargs=-1, required=True)


def repair_keys(listed: Chapter) -> dict[str, object]:
    return {"hidden": listed.hidden, "moved": listed.moved, "site_title": listed.site_title}


@click.group(cls=shell.Group)
def chapter() -> None:
    """Repair a book: hide, rename or move chapters. Repairs outlast updates, and sync.

    N is a number from `serialist show`, a range such as 5-8, a chapter's URL, or part of its title.
    """


@chapter.command()
@click.argument("work")
@_chapters
def hide(work: str, names: tuple[str, ...]) -> None:
    """Leave chapters out of the book. They stay in the archive, and keep their numbers."""
    done = repairs.hide(shell.library(), work, names)
    _report(done, "is hidden already", lambda number, each: f"Hid {number}, “{each.title}”.")


@chapter.command()
@click.argument("work")
@_chapters
def unhide(work: str, names: tuple[str, ...]) -> None:
    """Put hidden chapters back in the book."""
    done = repairs.unhide(shell.library(), work, names)
    _report(done, "is not hidden", lambda number, each: f"{number}, “{each.title}”, is in the book.")


@chapter.command()
@click.argument("work")
@click.argument("name", metavar="N")
@click.argument("title", required=False)
@click.option("--reset", is_flag=True, help="Go back to the site's title, as an empty TITLE does.")
def rename(work: str, name: str, title: str | None, reset: bool) -> None:
    """Give a chapter your own title."""
    if reset == (title is not None):
        raise InputError("Give either a TITLE, or --reset for the site's title.")
    done = repairs.rename(shell.library(), work, name, title or "")
    _report(done, "has that title already", lambda number, each: f"{number} is now “{each.title}”.")


@chapter.command()
@click.argument("work")
@_chapters
@click.option("--after", metavar="M", help="The chapter that they are to follow, as numbered now. 0 is the front.")
@click.option("--reset", is_flag=True, help="Go back to where the site has them.")
def move(work: str, names: tuple[str, ...], after: str | None, reset: bool) -> None:
    """Move chapters, in the order given, to another place in the book."""
    if reset == (after is not None):
        raise InputError("Give either --after M (0 is the front), or --reset for the site's order.")
    context = shell.library()
    done = repairs.move_back(context, work, names) if after is None else repairs.move(context, work, names, after)
    unchanged = "has not been moved" if reset else "is there already"
    _report(done, unchanged, lambda number, each: f"“{each.title}” is now number {number}.")


def _report(done: Outcome, unchanged: str, changed: Callable[[int, Chapter], str]) -> None:
    lines = [
        changed(number, each) if done.has_changed else f"{number}, “{each.title}”, {unchanged}."
        for number, each in done.chapters[:_MOST_SHOWN]
    ]
    if more := len(done.chapters[_MOST_SHOWN:]):
        lines.append(f"…and {more:,} more.")
    if done.file and done.has_changed:
        lines.append(f"Rewrote {done.file}")
    listed = [
        {"number": number, "id": each.id, "title": each.title, "url": each.url} | repair_keys(each)
        for number, each in done.chapters
    ]
    document = {"work": done.work.id, "title": done.work.title, "chapters": listed, "file": done.file}
    shell.answer(document | {"changed": done.has_changed}, "\n".join(lines))
    if done.warning:
        shell.warn(done.warning)
        shell.finish(shell.INCOMPLETE)
