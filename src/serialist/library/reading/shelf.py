"""The works in the library, and their chapters, as a reader sees them."""

from dataclasses import dataclass

from serialist.library.catalogue.lookup import all_chapters, resolve, resolve_chapter
from serialist.library.catalogue.repaired_book import repaired_book, repaired_books
from serialist.library.context import Context
from serialist.library.reading import places
from serialist.model.errors import NotFoundError
from serialist.model.text import storable
from serialist.model.works import Chapter, Position, ShelfEntry, Work
from serialist.store import reading as stored
from serialist.store import sources, works
from serialist.store.archive import blobs, chapters
from serialist.store.transaction import Tx


@dataclass(frozen=True, slots=True)
class OpenChapter:
    work: Work
    chapter: Chapter
    html: str | None
    previous: Chapter | None
    next: Chapter | None
    number: int
    total: int

    def is_behind(self, position: Position | None) -> bool:
        """Whether the reader has read on past this chapter."""
        return position is not None and self.chapter.ordinal < position.ordinal and self.chapter.id != position.resume


def shelf(context: Context) -> list[ShelfEntry]:
    """Every work, by title."""
    with context.read() as tx:
        return sorted(entries_in(tx, works.on_shelf(tx), None), key=lambda entry: entry.work.title.casefold())


def titles(context: Context) -> list[Work]:
    """The same, without the cost of their counts and places."""
    with context.read() as tx:
        return sorted(works.on_shelf(tx), key=lambda work: work.title.casefold())


def only_captured(context: Context, work: Work) -> list[Chapter]:
    with context.read() as tx:
        return chapters.captured(tx, work.pk)


def queued(context: Context) -> list[ShelfEntry]:
    """The works to read next, in the reader's order."""
    entries = {entry.work.id: entry for entry in shelf(context)}
    return [entries[work.id] for work in places.queue(context) if work.id in entries]


def entry(context: Context, work: str) -> ShelfEntry:
    with context.read() as tx:
        found = resolve(tx, work)
        return entries_in(tx, [found], found.pk)[0]


def entries_in(tx: Tx, listed: list[Work], only: stored.Which) -> list[ShelfEntry]:
    books = repaired_books(tx, only)
    counts, positions = stored.chapter_counts(tx, only), places.positions(tx, only, books)
    entries = []
    for work in listed:
        with_text, captured = counts[work.pk]
        with_text = books[work.pk].readable() if work.pk in books else with_text
        position, unread = positions.get(work.pk, (None, with_text))
        entries.append(ShelfEntry(work, with_text or captured, unread, position))
    return entries


def chapter_list(
    context: Context, work: str, *, offset: int = 0, limit: int | None = None
) -> tuple[list[Chapter], int]:
    """A slice of the work's chapters in reading order, hidden ones too, and how many there are in all."""
    with context.read() as tx:
        pk = resolve(tx, work).pk
        archived, captured = chapters.count(tx, pk), chapters.captured(tx, pk)
        if book := repaired_book(tx, pk):
            listed = book.load(book.order[offset:][:limit])
        else:
            listed = chapters.of_work(tx, pk, offset=offset, limit=limit)
        listed += captured[max(offset - archived, 0) :]
        return listed[:limit], archived + len(captured)


def open_chapter(context: Context, work: str, chapter: str) -> OpenChapter:
    with context.read() as tx:
        owner = resolve(tx, work)
        book = repaired_book(tx, owner.pk)
        found = book[chapter] if book and chapter in book else resolve_chapter(tx, owner, chapter)
        if found.pk is None:
            listed = all_chapters(tx, owner.pk)
            around = [None, *(each for each in listed if not each.hidden), None]
            at = around.index(found)
            return OpenChapter(owner, found, None, around[at - 1], around[at + 1], listed.index(found) + 1, len(listed))
        html = None if found.version is None else chapters.html(tx, found.pk, found.version)
        if book:
            previous, following = (book[each] if each else None for each in book.neighbours(found.id))
            number, last = book.number(found.id), book.number(book.first_shown(reversed(book.order)) or found.id)
            return OpenChapter(owner, found, html, previous, following, number, max(number, last))
        number, total = chapters.count(tx, owner.pk, before=found.ordinal) + 1, chapters.count(tx, owner.pk)
        return OpenChapter(owner, found, html, *chapters.neighbours(tx, owner.pk, found.ordinal), number, total)


def image(context: Context, work: str, image_id: str) -> bytes:
    """An archived image's bytes, as the site sent them, unchecked. Its id is `id_from(src)`."""
    with context.read() as tx:
        if data := chapters.image(tx, resolve(tx, work).pk, storable(image_id)):
            return data
    raise NotFoundError("That image is not in the archive.")


def cover(context: Context, work: str) -> bytes | None:
    with context.read() as tx:
        name = resolve(tx, work).cover
        return blobs.get(tx, name) if name else None


def further_sources(context: Context, work: Work) -> list[str]:
    with context.read() as tx:
        return [source.url for source in sources.of_work(tx, work)]


def being_read(entries: list[ShelfEntry]) -> list[ShelfEntry]:
    begun = (entry for entry in entries if entry.position)
    return sorted(begun, key=lambda entry: -entry.position.at if entry.position else 0)
