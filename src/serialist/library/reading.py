"""The reader's place, notes, ratings and queue. They name pages, not works, so regrouping loses none."""

import platform
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from serialist.library.context import Context
from serialist.library.lookup import resolve
from serialist.library.repairs.overlay import RepairedBook, repaired_books
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import id_from, new_id
from serialist.model.intent import Note, Place, Queue, Rating
from serialist.model.text import storable
from serialist.model.urls import page_key
from serialist.model.works import Position, Work
from serialist.store import intent, reading, works
from serialist.store.reading import Stop, Which
from serialist.store.transaction import Tx

LONGEST_NOTE = 100_000


def move(context: Context, url: str, paragraph: int = 0) -> None:
    """Records that the reader is now here, whether that is ahead or back."""
    with context.write() as tx:
        move_in(context, tx, url, paragraph)


def move_in(context: Context, tx: Tx, url: str, paragraph: int = 0, *, at: float | None = None) -> None:
    key = page_key(url)
    work = works.holding(tx, key)
    intent.drop(tx, *(reading.of_work(tx, Place, work.pk) if work else intent.find(tx, Place, key=key)))
    device = id_from(platform.node(), str(context.home))
    intent.put(tx, Place(new_id(), url, max(paragraph, 0), device, context.now() if at is None else at))


def positions(
    tx: Tx, which: Which = None, books: dict[int, RepairedBook] | None = None
) -> dict[int, tuple[Position, int]]:
    """For each work that was begun, where the reader stopped and how many stored chapters follow.

    `books` are those works' repaired books, if the caller has them already.
    """
    books = repaired_books(tx, which) if books is None else books
    by_work: dict[int, list[Stop]] = defaultdict(list)
    for stop in reading.stops(tx, which):
        by_work[stop.work_pk].append(_as_repaired(stop, books.get(stop.work_pk)))
    found = {}
    for pk, stops in by_work.items():
        stop = _standing(stops)
        chapter = stop.chapter or id_from(stop.key)
        resume = books[pk].resume_at(chapter) if stop.chapter and pk in books else chapter
        found[pk] = Position(stop.url, stop.title, chapter, stop.paragraph, stop.ordinal, stop.at, resume), stop.unread
    return found


def _as_repaired(stop: Stop, book: RepairedBook | None) -> Stop:
    if book is None or stop.chapter is None:
        return stop
    title = book.titles.get(stop.chapter, stop.title)
    return stop._replace(title=title, ordinal=book.ordinal(stop.chapter), unread=book.readable(after=stop.chapter))


def _standing(stops: list[Stop]) -> Stop:
    """Each device's last word, and of those the furthest: a device that missed a move can't drag the position back."""
    last_move = max((stop.at for stop in stops if stop.device is not None), default=None)
    # A capture comes with its own place, unless it was imported; the second allows for the two clock readings.
    current = [stop for stop in stops if stop.device is not None or last_move is None or stop.at > last_move + 1]
    latest = {stop.device: stop for stop in sorted(current, key=lambda stop: (stop.at, stop.ordinal))}
    return max(latest.values(), key=lambda stop: (stop.ordinal, stop.paragraph, stop.at))


def notes(context: Context, work: str) -> list[Note]:
    with context.read() as tx:
        return reading.of_work(tx, Note, resolve(tx, work).pk)


def add_note(context: Context, url: str, text: str) -> Note:
    with context.write() as tx:
        return add_note_in(tx, url, text, context.now())


def add_note_in(tx: Tx, url: str, text: str, at: float) -> Note:
    note = Note(new_id(), url, _note_text(text), at)
    intent.put(tx, note)
    return note


def edit_note(context: Context, note_id: str, text: str) -> Note:
    with context.write() as tx:
        note = replace(_note(tx, note_id), text=_note_text(text))
        intent.put(tx, note)
        return note


def delete_note(context: Context, note_id: str) -> None:
    with context.write() as tx:
        intent.drop(tx, _note(tx, note_id))


def _note(tx: Tx, note_id: str) -> Note:
    if note := intent.one(tx, Note, storable(note_id)):
        return note
    raise NotFoundError(f"There is no note {note_id!r}. `serialist show` lists a work's notes.")


def _note_text(text: str) -> str:
    if not text.strip():
        raise InputError("The note is empty.")
    if len(text) > LONGEST_NOTE:
        raise InputError(f"The note is longer than {LONGEST_NOTE:,} characters. Split it into several.")
    return storable(text).replace("\r\n", "\n")


def ratings(context: Context, work: str) -> list[Rating]:
    with context.read() as tx:
        return reading.of_work(tx, Rating, resolve(tx, work).pk)


def rate(context: Context, url: str, stars: int | None) -> None:
    """None takes the rating away."""
    with context.write() as tx:
        rate_in(tx, url, stars, context.now())


def rate_in(tx: Tx, url: str, stars: int | None, at: float) -> None:
    key = page_key(url)
    if stars is None:
        intent.drop(tx, *intent.find(tx, Rating, key=key))
    elif 1 <= stars <= 5:
        intent.put(tx, Rating(id_from(key), url, stars, at))
    else:
        raise InputError(f"A rating is 1 to 5 stars, not {stars}.")


def queue(context: Context) -> list[Work]:
    """What to read next, in the reader's order."""
    with context.read() as tx:
        return queued(tx)


def queued(tx: Tx) -> list[Work]:
    found = (works.by_id(tx, work_id) for record in intent.find(tx, Queue) for work_id in record.works)
    return list({work.id: work for work in found if work}.values())


def enqueue(context: Context, work: str, index: int | None = None) -> None:
    """Puts a work at this index of the queue, or at its end."""
    with context.write() as tx:
        work_id = resolve(tx, work).id
        order = [other.id for other in queued(tx) if other.id != work_id]
        order.insert(len(order) if index is None else max(index, 0), work_id)
        intent.put(tx, Queue(tuple(order)))


def dequeue(context: Context, work: str) -> None:
    with context.write() as tx:
        work_id = resolve(tx, work).id
        intent.put(tx, Queue(tuple(other.id for other in queued(tx) if other.id != work_id)))


def set_queue(context: Context, order: Sequence[str]) -> None:
    with context.write() as tx:
        intent.put(tx, Queue(tuple(dict.fromkeys(resolve(tx, work).id for work in order))))
