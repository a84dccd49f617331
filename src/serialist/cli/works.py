"""`show`, `edit` and `queue`."""

from pathlib import Path

import click

from serialist.cli import doubts, shell
from serialist.cli.chapter import repair_keys
from serialist.library.reading import overview, places, shelf
from serialist.library.works import corrections, shelves
from serialist.library.works.doubts import of_work
from serialist.model.text import counted
from serialist.model.works import Chapter


@shell.command()
@click.argument("work")
def show(work: str) -> None:
    """Show a work's chapters, position and notes. WORK is its id, one of its URLs, or part of its title."""
    context = shell.library()
    entry = shelf.entry(context, work)
    found, position = entry.work, entry.position
    chapters, _ = shelf.chapter_list(context, found.id)
    notes, ratings = places.notes(context, found.id), places.ratings(context, found.id)
    doubted, sources = of_work(context, found), shelf.further_sources(context, found)
    facts, length, shelved = found.facts, overview.words(context, found), shelves.of_work(context, found)

    def for_people() -> None:
        shell.say(f"{found.title}, by {found.author}" if found.author else found.title, bold=True)
        shell.say(f"{found.contents_url or found.url} ({found.id})")
        for url in sources:
            shell.say(f"Also at {url}")
        said = {
            "Status": facts.status,
            "Series": facts.series and facts.series + (f", number {facts.series_index}" if facts.series_index else ""),
            "Published": facts.published,
            "Updated": facts.updated,
            "Length": length and counted(length, "word"),
            "Tags": ", ".join(facts.tags),
            "Shelves": ", ".join(shelved),
            "Summary": found.description,
        }
        for name in filter(said.get, said):
            shell.say(f"{name}: {said[name]}")
        place = f"you stopped at {position.title}" if position else "not begun"
        hidden = f" and {count:,} hidden" if (count := sum(c.hidden for c in chapters)) else ""
        shell.say(f"{counted(entry.chapters, 'chapter')}{hidden}, {entry.unread:,} unread; {place}.\n")
        rows = [
            (number, f"{c.volume}: {c.title}" if c.volume else c.title, _state(c))
            for number, c in enumerate(chapters, 1)
        ]
        shell.table(["#", "Chapter", "State"], rows)
        for note in notes:
            shell.say(f"\nNote on {note.url} ({shell.when(note.at)}):\n{note.text}")
        if doubted:
            shell.say("")
            doubts.show(found.title, doubted, found.id)

    document = {
        "work": found.id,
        "title": found.title,
        "author": found.author,
        "language": found.language,
        "summary": found.description,
        "tags": facts.tags,
        "status": facts.status,
        "series": facts.series,
        "series_index": facts.series_index,
        "words": length,
        "published": facts.published,
        "updated": facts.updated,
        "shelves": shelved,
        "url": found.contents_url or found.url,
        "sources": sources,
        "following": found.following,
        "position": position and position.url,
        "chapters": [
            {"id": c.id, "title": c.title, "url": c.url, "state": c.state, "reason": c.reason, "volume": c.volume}
            | repair_keys(c)
            for c in chapters
        ],
        "notes": [{"id": note.id, "url": note.url, "text": note.text} for note in notes],
        "ratings": [{"url": rating.url, "stars": rating.stars} for rating in ratings],
        "doubts": doubts.documents(doubted),
    }
    shell.answer(document, for_people)


def _state(chapter: Chapter) -> str:
    repairs = {"hidden": chapter.hidden, "renamed": chapter.site_title is not None, "moved": chapter.moved}
    state = f"{chapter.state}: {chapter.reason}" if chapter.reason else chapter.state
    return ", ".join([*(word for word, is_so in repairs.items() if is_so), state])


@shell.command()
@click.argument("work")
@click.option("--title", help="Rename the work. Empty goes back to the site's title.")
@click.option("--author", help="Empty goes back to the site's.")
@click.option("--cover", metavar="FILE", help="A picture. Empty goes back to the site's.")
def edit(work: str, title: str | None, author: str | None, cover: str | None) -> None:
    """Correct a work's title, author or cover. Corrections survive updates."""
    if title is None and author is None and cover is None:
        raise click.UsageError("Give --title, --author or --cover.")
    try:
        picture = None if cover is None else Path(cover).read_bytes() if cover else b""
    except OSError as error:
        raise click.BadParameter(f"can't read {cover!r}: {error.strerror}", param_hint="--cover") from error
    found = corrections.correct(shell.library(), work, title=title, author=author, cover=picture)
    shell.answer({"work": found.id, "title": found.title, "author": found.author}, f"Saved: {found.title}.")


@shell.command()
@click.argument("work", required=False)
@click.option("--at", type=click.IntRange(1), metavar="N", help="Put WORK in this place, not last.")
@click.option("--remove", "take_out", is_flag=True, help="Take WORK out of the queue.")
def queue(work: str | None, at: int | None, take_out: bool) -> None:
    """Show what to read next, or add WORK to that queue."""
    if work is None and (at or take_out):
        raise click.UsageError("Say which WORK.")
    context = shell.library()
    if work is not None and take_out:
        places.dequeue(context, work)
    elif work is not None:
        places.enqueue(context, work, at and at - 1)
    order = places.queue(context)
    lines = "\n".join(f"{number}. {queued.title}" for number, queued in enumerate(order, 1))
    shell.answer([{"work": queued.id, "title": queued.title} for queued in order], lines or "The queue is empty.")


@shell.command("mark-read")
@click.argument("names", metavar="[WORK...]", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every work.")
@click.option("--to", metavar="N", help="As far as this chapter, by its number in `show`. Default: the last.")
def mark_read(names: tuple[str, ...], everything: bool, to: str | None) -> None:
    """Say that you are caught up: your place moves to the end of the chapter."""
    if everything == bool(names):
        raise click.UsageError("Give a WORK, or --all.")
    context = shell.library()
    marked = places.mark_read(context, names or [work.id for work in shelf.titles(context)], to)
    document = [{"work": work.id, "title": work.title, "position": last and last.url} for work, last in marked]
    lines = [
        f"{work.title}: {f'read to the end of {last.title}' if last else 'no chapter yet'}." for work, last in marked
    ]
    shell.answer({"works": document}, "\n".join(lines) or "The library is empty.")
