"""`diff` and `revert`."""

from dataclasses import asdict

import click

from serialist.cli import shell
from serialist.library.works import versions

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@shell.command()
@click.argument("work")
@click.argument("chapter", required=False)
@click.option(
    "--from", "old", type=click.IntRange(1), metavar="N", help="The older version (default: the last but one)."
)
@click.option("--to", "new", type=click.IntRange(1), metavar="N", help="The newer version (default: the last).")
def diff(work: str, chapter: str | None, old: int | None, new: int | None) -> None:
    """Show how CHAPTER, or every edited chapter, has changed. CHAPTER is a number, a URL or part of a title."""
    context = shell.library()
    names = [chapter] if chapter else [each.id for each in versions.edited(context, work)]
    found = [(versions.diff(context, work, name, old, new), versions.history(context, work, name)) for name in names]

    def for_people() -> None:
        for difference, history in found:
            shell.say(difference.chapter.title, bold=True)
            for version in history:
                marks = ", shown" * version.is_shown + ", a stub" * version.is_stub
                shell.say(
                    f"  version {version.number}: {shell.when(version.fetched_at)}, {version.words:,} words{marks}"
                )
            for line in difference.lines:
                shell.say(line, fg=_COLOURS.get(line[0]))
        if not any(difference.lines for difference, _ in found):
            shell.say("No edit has been seen. `serialist update --recheck` looks for them.")

    documents = [
        {"url": each.chapter.url, "title": each.chapter.title, "from": each.old, "to": each.new, "lines": each.lines}
        | {"versions": [asdict(version) for version in history]}
        for each, history in found
    ]
    shell.answer(documents, for_people)


@shell.command()
@click.argument("work")
@click.argument("chapter")
@click.option("--to", "number", type=click.IntRange(1), metavar="N", help="The version (default: the one before).")
def revert(work: str, chapter: str, number: int | None) -> None:
    """Restore another version of a chapter. No version is deleted."""
    version = versions.revert(shell.library(), work, chapter, number)
    shell.answer({"version": version.number}, f"{version.title} now shows version {version.number}.")
