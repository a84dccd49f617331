"""What the reading app shows around a work's chapters, gathered without loading them all."""

from dataclasses import dataclass

from serialist.library.context import Context
from serialist.model.intent import Note, Rating
from serialist.model.urls import page_key
from serialist.model.works import Chapter, ShelfEntry, Work
from serialist.store import chapters, reading
from serialist.store import overview as stored
from serialist.store.overview import Arrival
from serialist.store.transaction import Tx

FEED_LENGTH = 100
FEED_CHAPTERS_A_WORK = 20


@dataclass(frozen=True, slots=True)
class PlacedNote:
    note: Note
    chapter: str | None
    chapter_title: str


@dataclass(frozen=True, slots=True)
class Remarks:
    notes: list[PlacedNote]
    stars: dict[str, int]
    """By chapter id."""


@dataclass(frozen=True, slots=True)
class Overview:
    listed: int
    first: Chapter | None
    place_index: int
    """How many chapters come before the reader's place."""
    states: dict[str, int]
    versions: dict[str, int]
    notes: list[PlacedNote]
    stars: dict[str, int]


def overview(context: Context, entry: ShelfEntry) -> Overview:
    pk, position = entry.work.pk, entry.position
    with context.read() as tx:
        states, captured = stored.states(tx, pk), chapters.captured(tx, pk)
        archived = sum(states.values())
        ids = [chapter.id for chapter in captured]
        if position and position.chapter in ids:
            place_index = archived + ids.index(position.chapter)
        else:
            place_index = chapters.count(tx, pk, before=position.ordinal) if position else 0
        first = next(iter(chapters.of_work(tx, pk, limit=1) or captured), None)
        said = _remarks(tx, pk, captured)
        versions = stored.version_counts(tx, pk)
    return Overview(archived + len(captured), first, place_index, states, versions, said.notes, said.stars)


def remarks(context: Context, work: Work) -> Remarks:
    with context.read() as tx:
        return _remarks(tx, work.pk, chapters.captured(tx, work.pk))


def _remarks(tx: Tx, work_pk: int, captured: list[Chapter]) -> Remarks:
    notes, ratings = reading.of_work(tx, Note, work_pk), reading.of_work(tx, Rating, work_pk)
    keys = {page_key(url) for url in (*(note.url for note in notes), *(rating.url for rating in ratings))}
    named = {each.key: (each.id, each.title) for each in captured} | stored.chapters_by_key(tx, work_pk, list(keys))
    return Remarks(
        [PlacedNote(note, *named.get(page_key(note.url), (None, note.url))) for note in notes],
        {named[key][0]: rating.stars for rating in ratings if (key := page_key(rating.url)) in named},
    )


def new_chapters(context: Context) -> list[Arrival]:
    with context.read() as tx:
        return stored.arrivals(tx, FEED_LENGTH, FEED_CHAPTERS_A_WORK)


def with_text(context: Context) -> set[int]:
    """The rows of the works that have a stored chapter."""
    with context.read() as tx:
        return {pk for pk, (count, _) in reading.chapter_counts(tx).items() if count}
