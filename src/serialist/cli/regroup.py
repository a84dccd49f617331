"""`merge` and `split`."""

import click

from serialist.cli import shell
from serialist.cli.source import report
from serialist.library.captures import merging


@shell.command()
@click.argument("works", nargs=-1, required=True)
def merge(works: tuple[str, ...]) -> None:
    """Make several works one, even across sites. Their later captures join it too.

    It keeps the name of the first that is downloaded, or else of the first. Another downloaded copy becomes one of its
    sources. `serialist split WORK` takes a merge of captures back.
    """
    result = merging.merge(shell.library(), works)
    report(result, f"Merged into {result.title} ({result.work}).")


@shell.command()
@click.argument("work")
@click.argument("chapters", nargs=-1)
@click.option("--title", help="The new work's title.")
@click.option("--onward", is_flag=True, help="Move every later chapter too.")
def split(work: str, chapters: tuple[str, ...], title: str | None, onward: bool) -> None:
    """Move captured chapters into a new work. A chapter is its number in `show`, its URL or part of its title.

    With no chapters, take back the merge or the split that made WORK.
    """
    context = shell.library()
    if chapters or title or onward:
        found = [merging.split(context, work, chapters, title or "", onward=onward)]
    else:
        found = merging.unmerge(context, work)
    shell.answer(
        {"works": [{"work": each.id, "title": each.title} for each in found]},
        f"The pages are now in {', '.join(f'{each.title} ({each.id})' for each in found) or 'no work'}.",
    )
