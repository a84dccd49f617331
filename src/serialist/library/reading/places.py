"""The reader's place, notes, ratings and queue. They name pages, not works, so regrouping loses none."""

import platform
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from serialist.library.catalogue.lookup import all_chapters, resolve, resolve_chapter
from serialist.library.catalogue.repaired_book import RepairedBook, repaired_books
from serialist.library.context import Context
from serialist.library.reading import chapter_marks
from serialist.model.errors import InputError, NotFoundError
from serialist.model.ids import id_from, new_id
from serialist.model.intent import Note, Place, Queue, Rating, checked_stars
from serialist.model.text import storable
from serialist.model.urls import page_key
from serialist.model.works import Chapter, Position, Work
from serialist.store import intent, reading, works
from serialist.store import marks as stored_marks
from serialist.store.archive import chapters
from serialist.store.reading import Stop, Which
from serialist.store.transaction import Tx
from serialist.store.web import koreader
from serialist.sync.word_diff import merge, splices

LONGEST_NOTE = 100_000
LAST_PARAGRAPH = 1_000_000
_MOST_PASSED = 500
Remark = TypeVar("Remark", Note, Rating)


class Spot(NamedTuple):
    """A page that the reader leaves a place, a note or a rating on."""

    url: str
    key: str
    mark: str | None


class Point(NamedTuple):
    """Where in a chapter the reader is, as in `Place`."""

    paragraph: int = 0
    share: float = 0.0
    finished: bool | None = None
    id: str | None = None


def move(context: Context, page: str | Chapter, paragraph: int = 0) -> None:
    """Records that the reader is now here, whether that is ahead or back."""
    with context.write() as tx:
        move_in(context, tx, locate(tx, page), Point(paragraph), context.now())


def move_in(context: Context, tx: Tx, spot: Spot, point: Point, now: float, *, notes_gaps: bool = False) -> float:
    """Sets the place and returns its time, which is after all that it replaces, even if a fast clock dated that.

    With `notes_gaps`, the gaps on the way count as unread once they are filled. A reader on the site has none.
    """
    work = works.holding(tx, spot.key)
    earlier = reading.of_work(tx, Place, work.pk) if work else intent.find(tx, Place, key=spot.key)
    passed = _passed(tx, work.pk, earlier, spot.key, notes_gaps) if work else ""
    intent.drop(tx, *earlier)
    at = max([now, *(stop.at for stop in (reading.stops(tx, work.pk) if work else ()) if stop.device is None)])
    koreader.date_before(tx, now)
    device, within = id_from(platform.node(), str(context.home)), (point.share, point.finished, passed)
    put(tx, Place(point.id or new_id(), spot.url, max(point.paragraph, 0), device, at, spot.mark, *within))
    return at


def _passed(tx: Tx, work_pk: int, earlier: list[Place], key: str, notes_gaps: bool) -> str:
    ids = [each for place in earlier for each in place.passed.split()]
    if not (ids or notes_gaps) or (chapter := chapters.by_key(tx, work_pk, key)) is None:
        return " ".join(dict.fromkeys(ids))
    ids = [each.id for each in chapters.by_ids(tx, work_pk, ids) if each.ordinal < chapter.ordinal]
    if notes_gaps:
        start = _standing(stops).ordinal if (stops := reading.stops(tx, work_pk)) else chapter.ordinal
        ids += reading.gaps_between(tx, work_pk, start, chapter.ordinal)
    return " ".join(list(dict.fromkeys(ids))[-_MOST_PASSED:])


def locate(tx: Tx, page: str | Chapter, captured_as: str | None = None) -> Spot:
    """The `Spot` for a page or chapter. `captured_as` is the title that the reader has just seen on its site."""
    url, key = (page, page_key(page)) if isinstance(page, str) else (page.url, page.key)
    work = works.holding(tx, key) if isinstance(page, str) else None
    chapter = page if isinstance(page, Chapter) else chapters.by_key(tx, work.pk, key) if work else None
    mark = chapter_marks.mark_of(tx, chapter.pk, captured_as) if chapter and chapter.pk else None
    return Spot(url, chapter.key if chapter and mark else key, mark)


def mark_read(context: Context, works_named: Sequence[str], to: str | None = None) -> list[tuple[Work, Chapter | None]]:
    """Moves each work's place to the end of the chapter `to`, or of its last. A work with no chapter has None."""
    marked = []
    with context.write() as tx:
        for work in [resolve(tx, name) for name in works_named]:
            shown = [each for each in all_chapters(tx, work.pk) if not each.hidden]
            with_text = [each for each in shown if each.version] or shown
            chapter = resolve_chapter(tx, work, to) if to else with_text[-1] if with_text else None
            if chapter:
                intent.drop(tx, *reading.of_work(tx, Place, work.pk))  # With what they had passed.
                move_in(context, tx, locate(tx, chapter), Point(LAST_PARAGRAPH, finished=True), context.now())
            marked.append((work, chapter))
    return marked


def prepare_for_shift(tx: Tx, work_pk: int) -> None:
    """Ties records to their chapters before addresses shift. An imported capture that serves as the place gets one."""
    if (stops := reading.stops(tx, work_pk)) and (stop := _standing(stops)).device is None and stop.chapter:
        intent.put(tx, Place(id_from(stop.key, str(stop.at)), stop.url, 0, "", stop.at))
    chapter_marks.mark_the_rest(tx, work_pk)


def put(tx: Tx, record: Note | Place | Rating) -> None:
    intent.put(tx, record)
    chapter_marks.settle_written(tx, [record])


def positions(
    tx: Tx, which: Which = None, books: dict[int, RepairedBook] | None = None
) -> dict[int, tuple[Position, int]]:
    """For each work that was begun, where the reader stopped and how many stored chapters are unread.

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
        within = (
            stop.id or id_from(stop.key, str(stop.at)),
            stop.share,
            stop.finished,
            _late(tx, stops, books.get(pk)),
        )
        position = Position(stop.url, stop.title, chapter, stop.paragraph, stop.ordinal, stop.at, resume, *within)
        # The chapter in hand counts if it was only opened, or is the last and not read to its end.
        is_unread = stop.finished is False and resume == chapter and not (stop.unread and position.is_begun)
        found[pk] = position, stop.unread + is_unread + len(position.late)
    return found


def _late(tx: Tx, stops: list[Stop], book: RepairedBook | None) -> tuple[str, ...]:
    if not (passed := sorted({each for stop in stops for each in stop.passed.split()})):
        return ()
    found = chapters.by_ids(tx, stops[0].work_pk, passed)
    found = sorted(book.load([each.id for each in found]) if book else found, key=lambda each: each.ordinal)
    ordinal = _standing(stops).ordinal
    return tuple(each.id for each in found if each.version and not each.hidden and each.ordinal < ordinal)


def _as_repaired(stop: Stop, book: RepairedBook | None) -> Stop:
    if book is None or stop.chapter is None:
        return stop
    title = book.titles.get(stop.chapter, stop.title)
    return stop._replace(title=title, ordinal=book.ordinal(stop.chapter), unread=book.readable(after=stop.chapter))


def _standing(stops: list[Stop]) -> Stop:
    """The place that counts: the furthest of each device's latest, so one that missed a move can't drag it back."""
    last_move = max((stop.at for stop in stops if stop.device is not None), default=None)
    # A capture comes with its own place, unless it was imported; the second allows for the two clock readings.
    current = [stop for stop in stops if stop.device is not None or last_move is None or stop.at > last_move + 1]
    latest = {stop.device: stop for stop in sorted(current, key=lambda stop: (stop.at, stop.ordinal))}
    return max(latest.values(), key=lambda stop: (stop.ordinal, stop.paragraph, stop.share, stop.at))


def notes(context: Context, work: str) -> list[Note]:
    return _remarks(context, work, Note)


def _remarks(context: Context, work: str, kind: type[Remark]) -> list[Remark]:
    """The work's notes or ratings. One whose chapter has changed address comes with the new address."""
    with context.read() as tx:
        pk, moved = resolve(tx, work).pk, stored_marks.moved(tx, kind)
        records = reading.of_work(tx, kind, pk)
        for index, record in enumerate(records):
            chapter = chapters.by_key(tx, pk, moved[record.id]) if record.id in moved else None
            if chapter and chapter != chapters.by_key(tx, pk, page_key(record.url)):
                records[index] = replace(record, url=chapter.url)
        return records


def add_note(context: Context, page: str | Chapter, text: str, note_id: str | None = None) -> Note:
    """A note that is sent again with the same `note_id` is stored once."""
    with context.write() as tx:
        stored = intent.one(tx, Note, note_id) if note_id else None
        return stored or add_note_in(tx, locate(tx, page), text, context.now(), note_id)


def add_note_in(tx: Tx, spot: Spot, text: str, at: float, note_id: str | None = None) -> Note:
    put(tx, note := Note(note_id or new_id(), spot.url, _note_text(text), at, spot.mark))
    return note


def edit_note(context: Context, note_id: str, text: str, shown: str | None = None) -> Note:
    """Changes a note's text. Given `shown`, the text that the reader began from, it keeps edits made elsewhere."""
    with context.write() as tx:
        note, text = _note(tx, note_id), _note_text(text)
        if shown is not None and (base := _as_stored(shown)) != (current := _as_stored(note.text)):
            is_repeated = _only_adds(base, text) and _only_adds(text, current)
            text = current if is_repeated else merge(base, text, current)
        put(tx, note := replace(note, text=text))
        return note


def delete_note(context: Context, note_id: str, shown: str | None = None) -> None:
    with context.write() as tx:
        note = _note(tx, note_id)
        if shown is not None and _as_stored(shown) != _as_stored(note.text):
            raise InputError("The note was changed elsewhere since this page was opened. Reload it, and look again.")
        intent.drop(tx, note)


def _note(tx: Tx, note_id: str) -> Note:
    if note := intent.one(tx, Note, storable(note_id)):
        return note
    raise NotFoundError(f"There is no note {note_id!r}. `serialist show` lists a work's notes.")


def _note_text(text: str) -> str:
    if not text.strip():
        raise InputError("The note is empty.")
    if len(text) > LONGEST_NOTE:
        raise InputError(f"The note is longer than {LONGEST_NOTE:,} characters. Split it into several.")
    return _as_stored(text)


def _only_adds(old: str, new: str) -> bool:
    return all(each.start == each.end for each in splices(f" {old}", f" {new}"))


def _as_stored(text: str) -> str:
    return storable(text).replace("\r\n", "\n").replace("\r", "\n")


def ratings(context: Context, work: str) -> list[Rating]:
    return _remarks(context, work, Rating)


def rate(context: Context, page: str | Chapter, stars: int | None) -> None:
    """Gives a page 1 to 5 stars. None takes the rating away."""
    with context.write() as tx:
        rate_in(tx, locate(tx, page), stars, context.now())


def rate_in(tx: Tx, spot: Spot, stars: int | None, at: float) -> None:
    stars = None if stars is None else checked_stars(stars)
    intent.drop(tx, *intent.find(tx, Rating, key=spot.key))
    if stars:
        ids = (id_from(page_key(spot.url)), id_from(spot.key, spot.mark or ""), new_id())
        put(tx, Rating(next(each for each in ids if not intent.one(tx, Rating, each)), spot.url, stars, at, spot.mark))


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
