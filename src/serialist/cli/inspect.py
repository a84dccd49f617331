"""`inspect`."""

from pathlib import Path

import click

from serialist.cli import doubts, shell
from serialist.model.errors import InputError
from serialist.model.pages import Overrides, Page
from serialist.model.text import counted

_SHOWN = 300


@shell.command("inspect")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--url", "urls", metavar="URL", multiple=True, required=True, help="Its address; one for each file.")
@click.option("--body", metavar="SELECTOR", help="Try this CSS selector for the story.")
@click.option("--next", "next_link", metavar="SELECTOR", help="Try this one for the next link.")
@click.option("--drop", metavar="SELECTOR", multiple=True, help="Try leaving out what this one matches.")
def inspect(
    files: tuple[Path, ...], urls: tuple[str, ...], body: str | None, next_link: str | None, drop: tuple[str, ...]
) -> None:
    """Show what Serialist sees in saved pages, and why. Each page is judged alone, offline.

    Once a selector gives the right result, keep it with `serialist override`.
    """
    from serialist.library.download.inspection import inspect_file  # Heavy: the page reader.

    if len(files) != len(urls):
        raise InputError(
            f"{counted(len(files), 'file')} and {counted(len(urls), 'URL')}: give one --url for each file, in order."
        )
    overrides = Overrides(body=body, next=next_link, drop=drop)
    pages = [inspect_file(file, url, overrides) for file, url in zip(files, urls, strict=True)]

    def for_people() -> None:
        for index, (file, page) in enumerate(zip(files, pages, strict=True)):
            shell.say(("\n" if index else "") + str(file), bold=True)
            _describe(page)

    shell.answer([_document(page) for page in pages], for_people)


def _document(page: Page) -> dict[str, object]:
    return {
        "kind": page.kind,
        "obstacle": page.obstacle,
        "title": page.title,
        "work_title": page.work_title,
        "author": page.author,
        "language": page.language,
        "cover": page.cover,
        "text": page.text,
        "images": page.images,
        "next": page.next and page.next + page.next_fragment,
        "next_is_part": page.next_is_part,
        "previous": page.previous,
        "contents": page.contents,
        "chapters": [link.url + link.fragment for link in page.chapters],
        "reasons": page.reasons,
        "doubts": doubts.documents(page.doubts),
    }


def _describe(page: Page) -> None:
    chapters = page.chapters
    text = " ".join(page.text.split())
    facts = {
        "Kind": f"{page.kind} ({page.obstacle.replace('_', ' ')})" if page.obstacle else page.kind,
        "Title": page.title,
        "Work": page.work_title,
        "Author": page.author,
        "Language": page.language,
        "Previous": page.previous,
        "Next": page.next,
        "Contents": page.contents[0] if page.contents else None,
        "Chapters": chapters and f"{len(chapters):,}, from {chapters[0].title!r} to {chapters[-1].title!r}",
        "Images": page.images and f"{len(page.images):,}, from {page.images[0]}",
        "Starts": text[:_SHOWN] + "…" * (len(text) > _SHOWN),
        "Ends": "…" + text[-_SHOWN:] if len(text) > _SHOWN else None,
    }
    for name, value in facts.items():
        if value:
            shell.say(f"  {name:<10}{value}")
    for index, reason in enumerate(page.reasons):
        shell.say(f"  {'' if index else 'Why':<10}{reason}")
    for doubt in page.doubts:
        shell.say(f"  {'Doubt':<10}{doubt.message} ({doubt.code})", fg="yellow")
