"""`follow`, `unfollow` and `move`."""

from pathlib import Path

import click

from serialist.cli import shell
from serialist.library.works import following
from serialist.model.errors import InputError


@shell.command()
@click.argument("names", metavar="[URL|WORK|FILE]...", nargs=-1)
@click.option("--file", "-f", "files", multiple=True, type=click.Path(path_type=Path), help="A file of URLs.")
def follow(names: tuple[str, ...], files: tuple[Path, ...]) -> None:
    """Follow works. `update`, `watch` or `serve` then fetches them."""
    if not names and not files:
        raise click.UsageError("Give a URL, a work of the library, or a file of URLs.")
    context = shell.library()
    named_files = [name for name in names if "://" not in name and len(name) < 250 and Path(name).is_file()]
    followed, skipped = following.follow_all(
        context, [name for name in names if name not in named_files], [*map(Path, named_files), *files]
    )
    if not followed:
        raise InputError("; ".join(f"{where}: {reason}" for where, reason in skipped[:3]) or "There is no URL in it.")
    lines = [f"{'Following' if is_new else 'Already following'} {work.title}" for work, is_new in followed]
    document = {
        "works": [{"work": work.id, "title": work.title, "url": work.url} for work, _ in followed],
        "skipped": [{"where": where, "reason": reason} for where, reason in skipped],
    }
    shell.answer(document, "\n".join([*lines, "Run `serialist update` to fetch now."]))
    for where, reason in skipped:
        shell.warn(f"Skipped {where}: {reason}")
    shell.finish(shell.INCOMPLETE if skipped else 0)


@shell.command()
@click.argument("names", metavar="WORK...", nargs=-1, required=True)
def unfollow(names: tuple[str, ...]) -> None:
    """Stop checking works for new chapters. What is stored stays."""
    found = following.unfollow(shell.library(), names)
    lines = "\n".join(f"No longer following {work.title}." for work in found)
    shell.answer({"works": [{"work": work.id, "title": work.title} for work in found]}, lines)


@shell.command()
@click.argument("work")
@click.argument("url")
def move(work: str, url: str) -> None:
    """Say that WORK now lives at URL. Its chapters, position and notes go with it."""
    moved = following.move(shell.library(), work, url)
    shell.answer({"work": moved.id, "url": moved.url}, f"{moved.title} is now at {moved.host}. Run `serialist update`.")
