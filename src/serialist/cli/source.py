"""`source add` and `source remove`."""

import click

from serialist.cli import doubts, shell
from serialist.cli.progress import Display
from serialist.model.secrets.url_parts import without_secrets
from serialist.model.text import counted
from serialist.model.works import Result


@click.group(cls=shell.Group)
def source() -> None:
    """Read one work from several sites. Each fills the others' gaps, and the book follows whichever is ahead."""


@source.command()
@click.argument("work")
@click.argument("url")
def add(work: str, url: str) -> None:
    """Say that another site carries this work too. URL is any of its chapters there, or its contents."""
    from serialist.library.download import sources  # Heavy: the downloader.

    with Display() as display:
        result = sources.add(shell.library(), work, url, **display.callbacks())
    then = "" if result.chapters else f" `serialist update {result.work}` reads it."
    report(result, f"{result.title} is now followed at {without_secrets(url)} too.{then}")


@source.command()
@click.argument("work")
@click.argument("url")
@click.option("--yes", "-y", is_flag=True, help="Don't ask before deleting its chapters that are not in the book.")
def remove(work: str, url: str, yes: bool) -> None:
    """Stop reading a site for this work. The book keeps every chapter.

    If it is the site that the work first came from, the next source takes its place.
    """
    from serialist.library.download import sources  # Heavy: the downloader.

    found = sources.remove(shell.library(), work, url, lambda question: shell.confirm(question, yes=yes))
    shell.answer(
        {"work": found.id, "title": found.title}, f"{found.title} is no longer followed at {without_secrets(url)}."
    )


def report(result: Result, said: str) -> None:
    said += f" It gained {counted(result.new, 'chapter')}." if result.new else ""
    document = {"work": result.work, "title": result.title, "new": result.new}
    shell.answer(document | {"doubts": doubts.documents(result.doubts)}, said)
    doubts.show(result.title, result.doubts, result.work, err=True)
