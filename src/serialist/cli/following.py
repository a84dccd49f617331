"""`follow`, `unfollow` and `move`."""

from functools import partial
from pathlib import Path

import click

from serialist.cli import several_works, shell
from serialist.library.context import Context
from serialist.library.works import following
from serialist.model.errors import InputError
from serialist.model.works import Result


@shell.command()
@click.argument("names", metavar="[URL|WORK|FILE]...", nargs=-1)
@click.option("--file", "-f", "files", multiple=True, type=click.Path(path_type=Path), help="A file of URLs.")
@several_works.ALL
def follow(names: tuple[str, ...], files: tuple[Path, ...], takes_all: bool) -> None:
    """Follow works. `update`, `watch` or `serve` then fetches them. With --all, they are fetched now."""
    if not names and not files:
        raise click.UsageError("Give a URL, a work of the library, or a file of URLs.")
    context = shell.library()
    if takes_all:
        if files:
            raise click.UsageError("--all takes the addresses of lists, and no file.")
        _follow_listed(context, list(names))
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


def _follow_listed(context: Context, urls: list[str]) -> None:
    from serialist.cli.get import report  # Heavy: the progress display and the downloader.
    from serialist.cli.progress import Display
    from serialist.library.download.get import get_works

    def fetch(wanted: list[str], *, is_listed: bool = False) -> list[Result]:
        with Display() as display:
            return get_works(context, wanted, write=False, is_listed=is_listed, **display.callbacks())

    report(several_works.with_listed(fetch(urls), partial(fetch, is_listed=True), takes_all=True))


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
