"""`backup`, `restore` and `check`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from serialist.cli import shell
from serialist.library.upkeep import backup as backups
from serialist.library.upkeep import verify as checking
from serialist.model.text import counted
from serialist.model.works import Damage


def _listed(damage: Sequence[Damage]) -> list[dict[str, str]]:
    return [{"work": item.work, "url": item.url, "part": item.part} for item in damage]


def _end_if_damaged(damage: Sequence[Damage], advice: str) -> None:
    for item in damage:
        shell.warn(f"Damaged in {item.title}: the {item.part} of {item.url}")
    if damage:
        shell.warn(advice)
        shell.finish(shell.INCOMPLETE)


@shell.command()
@click.argument("path", required=False)
@click.option("--output", "-o", metavar="PATH", help="The same as PATH.")
@click.option("--even-if-damaged", is_flag=True, help="Save what `check` can't mend too, and keep the earlier backup.")
def backup(path: str | None, output: str | None, even_if_damaged: bool) -> None:
    """Write the whole library to one file, even while it is in use. PATH is a file or a folder.

    It replaces nothing but an earlier backup.
    """
    if path and output:
        raise click.UsageError("Give PATH or -o, not both.")
    chosen = path or output or "./"
    context, is_folder = shell.library(is_checked=True), chosen.endswith(("/", os.sep))
    done = backups.backup(context, Path(chosen).expanduser(), is_folder=is_folder, even_if_damaged=even_if_damaged)
    shell.answer(
        {"file": str(done.file), "works": done.works, "chapters": done.chapters},
        f"Backed up {counted(done.works, 'work')} and {counted(done.chapters, 'chapter')} to {done.file}",
    )


@shell.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Replace a library that is not empty, without asking.")
def restore(file: Path, yes: bool) -> None:
    """Make the library what a backup holds. What it held before is kept in its folder."""
    question = "Replace the library with this backup? A copy of what it holds now is kept."
    done = backups.restore(file, lambda: shell.confirm(question, yes=yes), flags=shell.flags())
    earlier = done.earlier and str(done.earlier)
    shell.answer(
        {"works": done.works, "chapters": done.chapters, "earlier": earlier, "damaged": _listed(done.damage)},
        f"Restored {counted(done.works, 'work')} and {counted(done.chapters, 'chapter')}."
        + (f" The earlier library is in {earlier}" if earlier else ""),
    )
    if done.sync_advice:
        shell.warn(done.sync_advice)
    _end_if_damaged(done.damage, "The backup was damaged there. `serialist check` mends what it can.")


@shell.command()
def check() -> None:
    """Verify every stored page, text and image, and rebuild what is derived from them. Offline."""
    done = checking.check(shell.library(is_checked=True))
    for warning in done.warnings:
        shell.warn(warning)
    lines = [f"Mended in {item.title}: the {item.part} of {item.url}" for item in done.mended]
    verdict = f"{len(done.damaged):,} damaged" if done.damaged else "all whole"
    lines.append(f"Checked {counted(done.works, 'work')} and {counted(done.chapters, 'chapter')}: {verdict}.")
    found = {"mended": _listed(done.mended), "damaged": _listed(done.damaged), "warnings": done.warnings}
    shell.answer({"works": done.works, "chapters": done.chapters, **found}, "\n".join(lines))
    _end_if_damaged(done.damaged, "`serialist update` fetches images again. For the rest, restore a backup.")
    if done.warnings:
        shell.finish(shell.INCOMPLETE)
