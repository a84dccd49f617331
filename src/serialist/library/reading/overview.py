"""What the reading app's pages show, gathered without loading every work or every chapter."""

from collections import Counter
from dataclasses import dataclass

from serialist.library.catalogue.repaired_book import own_titles, repaired_book, repaired_books
from serialist.library.context import Context
from serialist.model.ids import id_from
from serialist.model.works import Chapter, ShelfEntry, Work
from serialist.store import checks, reading
from serialist.store.archive import chapters
from serialist.store.web import overview as stored
from serialist.store.web.overview import Arrival, PlacedNote

FEED_LENGTH = 100
FEED_CHAPTERS_A_WORK = 20


@dataclass(frozen=True, slots=True)
class Remarks:
    notes: list[PlacedNote]
    stars: dict[str, int]
    """Each rating, by chapter id."""


@dataclass(frozen=True, slots=True)
class Overview:
    listed: int
    first: Chapter | None
    place_index: int
    """How many chapters come before the reader's place."""
    states: dict[str, int]
    """How many chapters are in each state, or else "hidden"."""


def stamps(context: Context) -> tuple[str, str]:
    """Two texts: one changes with the library's chapters and places, and the other with all that its page shows."""
    with context.read() as tx:
        figures = stored.stamp(tx)
    return id_from(repr(figures[:3])), id_from(repr(figures))


def words(context: Context, work: Work) -> int | None:
    """The work's length as its site states it, or else as counted in its stored chapters."""
    with context.read() as tx:
        return work.facts.words or stored.words(tx, work.pk) or None


def last_check(context: Context, work: Work) -> tuple[float | None, str | None]:
    """When a check last got through, and why the latest failed, if it did."""
    with context.read() as tx:
        check = checks.of_work(tx, work.pk)
    return (check.rhythm.last_success, check.failure) if check else (None, None)


def overview(context: Context, entry: ShelfEntry) -> Overview:
    pk, position = entry.work.pk, entry.position
    with context.read() as tx:
        book, captured = repaired_book(tx, pk), chapters.captured(tx, pk)
        states = Counter(stored.states(tx, pk))
        if book:
            states -= Counter(each.state for each in book.load(list(book.hidden)))
            states += Counter(hidden=len(book.hidden))
            start = [book[first_id]] if (first_id := book.first_shown(book.order)) else []
        else:
            start = chapters.of_work(tx, pk, limit=1)
        archived = sum(states.values())
        ids = [chapter.id for chapter in captured]
        if position and position.chapter in ids:
            place_index = archived + ids.index(position.chapter)
        else:
            place_index = chapters.count(tx, pk, before=position.ordinal) if position else 0
        first = next(iter(start or captured), None)
    return Overview(archived + len(captured), first, place_index, states)


def version_counts(context: Context, listed: list[Chapter]) -> dict[int, int]:
    """The number of versions, by `Chapter.pk`, of each of these chapters that has more than one."""
    with context.read() as tx:
        return stored.version_counts(tx, [chapter.pk for chapter in listed if chapter.pk])


def remarks(context: Context, work: Work) -> Remarks:
    with context.read() as tx:
        notes = stored.notes_on(tx, work.pk)
        if notes and (titles := own_titles(tx, work.pk)):
            notes = [each._replace(chapter_title=titles.get(each.chapter, each.chapter_title)) for each in notes]
        return Remarks(notes, stored.stars_on(tx, work.pk))


def new_chapters(context: Context) -> list[Arrival]:
    with context.read() as tx:
        arrivals = stored.arrivals(tx, FEED_LENGTH, FEED_CHAPTERS_A_WORK)
        books = repaired_books(tx, [*{arrival.work_pk for arrival in arrivals}])
    listed = []
    for arrival in arrivals:
        if (book := books.get(arrival.work_pk)) is None:
            listed.append(arrival)
        elif arrival.chapter not in book.hidden:
            listed.append(arrival._replace(title=book.titles.get(arrival.chapter, arrival.title)))
    return listed


def with_text(context: Context) -> set[int]:
    """The `pk` of each work that has a stored chapter."""
    with context.read() as tx:
        return {pk for pk, (count, _) in reading.chapter_counts(tx).items() if count}
