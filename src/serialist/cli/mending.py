"""`override` and `reextract`."""

from dataclasses import asdict, replace

import click

from serialist.cli import shell
from serialist.library.catalogue import overrides
from serialist.model.pages import Overrides
from serialist.model.text import counted
from serialist.model.urls import host_of, typed_url


@shell.command()
@click.argument("site", metavar="HOST")
@click.option("--contents", metavar="URL", help="The contents page.")
@click.option("--body", metavar="SELECTOR", help="The element that holds the story.")
@click.option("--next", "next_link", metavar="SELECTOR", help="The link to the next chapter.")
@click.option("--drop", metavar="SELECTOR", multiple=True, help="What to leave out. Repeat it for several.")
@click.option("--keep", metavar="SELECTOR", multiple=True, help="What to add to the story. Repeat it for several.")
@click.option("--keep-repeated/--drop-repeated", default=None, help="Keep lines that recur, which look like adverts.")
@click.option("--clear", is_flag=True, help="Forget this site's overrides.")
def override(
    site: str,
    contents: str | None,
    body: str | None,
    next_link: str | None,
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    keep_repeated: bool | None,
    clear: bool,
) -> None:
    """Show or set where a site keeps its text and links. Selectors are CSS; an empty one clears that override."""
    context, host = shell.library(), host_of(typed_url(site))
    before = overrides.of_host(context, host)
    chosen = Overrides() if clear else before
    chosen = replace(
        chosen,
        contents_url=chosen.contents_url if contents is None else contents or None,
        body=chosen.body if body is None else body or None,
        next=chosen.next if next_link is None else next_link or None,
        drop=tuple(filter(None, drop)) if drop else chosen.drop,
        keep=tuple(filter(None, keep)) if keep else chosen.keep,
        keep_repeated=chosen.keep_repeated if keep_repeated is None else keep_repeated,
    )
    if is_new := chosen != before:
        overrides.save(context, host, chosen)
        chosen = overrides.of_host(context, host)
    lines = [f"{name}: {', '.join(v) if isinstance(v, tuple) else v}" for name, v in asdict(chosen).items() if v]
    lines = lines or [f"{host} has no overrides."]
    if is_new:
        lines.append("`serialist reextract` applies this to stored chapters, and `update` to the links.")
    shell.answer({"host": host, **asdict(chosen)}, "\n".join(lines))


@shell.command()
@click.argument("names", metavar="[WORK...]", nargs=-1)
def reextract(names: tuple[str, ...]) -> None:
    """Read the archived pages of these works, or of all, again. It needs no network."""
    from serialist.library.works.reextract import reextract  # Heavy: the page reader.

    results = reextract(shell.library(), names)
    documents = [{"work": r.work, "title": r.title, "chapters": r.chapters, "changed": r.edited} for r in results]
    lines = [f"{r.title}: {r.edited:,} of {counted(r.chapters, 'chapter')} changed." for r in results]
    shell.answer({"works": documents}, "\n".join(lines) or "The library is empty.")
    for warning in (warnings := [warning for result in results for warning in result.warnings]):
        shell.warn(warning)
    shell.finish(shell.INCOMPLETE if warnings else 0)
