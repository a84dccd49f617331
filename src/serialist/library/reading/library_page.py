"""The library as its page shows it: filtered, sorted, and marked. Only a filter that needs it weighs every work."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from serialist.library.catalogue.hidden_chapters import standing_doubts
from serialist.library.catalogue.repaired_book import repaired_books
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.model.doubts import Doubt
from serialist.model.facts import Status
from serialist.model.search import fold
from serialist.model.works import ShelfEntry, Work
from serialist.store import doubts, shelves, works
from serialist.store.transaction import Tx
from serialist.store.web import overview as stored

Show = Literal["all", "new", "unread", "begun", "unbegun", "trouble", "unfollowed"]
Order = Literal["recent", "read", "added", "title", "unread", "length"]
NEW_FOR = 30 * 86_400
_MOST_TAGS = 150
# Each device may hold a place in one work, so the few works last read need more places than that.
_PLACES_WEIGHED = 12


@dataclass(frozen=True, slots=True)
class Filter:
    show: Show = "all"
    order: Order = "recent"
    shelf: str = ""
    tag: str = ""
    status: Status | Literal[""] = ""

    @property
    def is_narrow(self) -> bool:
        return bool(self.show != "all" or self.shelf or self.tag or self.status)


@dataclass(frozen=True, slots=True)
class Row:
    entry: ShelfEntry
    new: int
    """The unread chapters that have come since the first download, and since the reader last read the work."""
    gaps: int
    doubts: Sequence[Doubt]
    is_failing: bool


@dataclass(frozen=True, slots=True)
class LibraryPage:
    total: int
    matching: int
    rows: list[Row]
    continuing: list[ShelfEntry]
    shelves: list[str]
    tags: list[str]
    unsorted: int
    """The captured pages of sites that have no work yet."""


def library_page(context: Context, wanted: Filter, page: int, size: int) -> LibraryPage:
    with context.read() as tx:
        everything, shelved = works.on_shelf(tx), shelves.by_name(tx)
        listed = [work for work in everything if _fits(work, wanted, shelved)]
        marks = _Marks(tx, context.now())
        listed = marks.sorted(marks.showing(listed, wanted.show), wanted.order)
        shown = listed[(min(page, max(1, -(-len(listed) // size))) - 1) * size :][:size]
        last_read = set(stored.lately_read(tx, _PLACES_WEIGHED))
        continuing = shelf.being_read(marks.entries([work for work in everything if work.pk in last_read]))
        ids, tags = {work.id for work in everything}, Counter(tag for work in everything for tag in work.facts.tags)
        return LibraryPage(
            len(everything),
            len(listed),
            marks.rows(shown),
            continuing,
            [name for name, held in shelved.items() if held & ids],
            sorted((tag for tag, _ in tags.most_common(_MOST_TAGS)), key=str.casefold),
            stored.unsorted(tx),
        )


def _fits(work: Work, wanted: Filter, shelved: dict[str, set[str]]) -> bool:
    return (
        (not wanted.shelf or work.id in shelved.get(wanted.shelf, ()))
        and (not wanted.tag or work.facts.has_tag(wanted.tag))
        and (not wanted.status or work.facts.status == wanted.status)
    )


class _Marks:
    def __init__(self, tx: Tx, now: float) -> None:
        self._tx, self._now = tx, now
        self._entries: dict[int, ShelfEntry] = {}

    def entries(self, listed: list[Work]) -> list[ShelfEntry]:
        if lacking := [work for work in listed if work.pk not in self._entries]:
            found = shelf.entries_in(self._tx, lacking, [work.pk for work in lacking] if len(lacking) < 200 else None)
            self._entries |= {entry.work.pk: entry for entry in found}
        return [self._entries[work.pk] for work in listed]

    def rows(self, listed: list[Work]) -> list[Row]:
        pks = [work.pk for work in listed]
        new, gaps, doubted, failing = self._new(listed), self._gaps(pks), self._doubts(pks), stored.failing(self._tx)
        return [
            Row(entry, new[pk], gaps.get(pk, 0), doubted.get(pk, ()), pk in failing and entry.work.following)
            for pk, entry in zip(pks, self.entries(listed), strict=True)
        ]

    def showing(self, listed: list[Work], show: Show) -> list[Work]:
        if show in ("all", "unfollowed"):
            return [work for work in listed if show == "all" or not work.following]
        if show == "new":
            new = self._new(listed)
            return [work for work in listed if new[work.pk]]
        if show == "trouble":
            marked, failing = {*self._gaps(None), *self._doubts(None)}, stored.failing(self._tx)
            return [work for work in listed if work.pk in marked or (work.following and work.pk in failing)]
        tests: dict[Show, Callable[[ShelfEntry], object]] = {
            "unread": lambda entry: entry.unread,
            "begun": lambda entry: entry.position and entry.unread,
            "unbegun": lambda entry: not entry.position,
        }
        return [entry.work for entry in self.entries(listed) if tests[show](entry)]

    def sorted(self, listed: list[Work], order: Order) -> list[Work]:
        if order == "title":
            return sorted(listed, key=lambda work: fold(work.title))
        listed = sorted(listed, key=lambda work: -(work.added_at if order == "added" else work.changed_at))
        keys: dict[Order, Callable[[ShelfEntry], float]] = {
            "read": lambda entry: entry.position.at if entry.position else 0,
            "unread": lambda entry: entry.unread,
            "length": lambda entry: entry.chapters,
        }
        return (
            [each.work for each in sorted(self.entries(listed), key=keys[order], reverse=True)]
            if order in keys
            else listed
        )

    def _new(self, listed: list[Work]) -> Counter[int]:
        lately = {work.pk: work for work in listed if work.changed_at > self._now - NEW_FOR}
        arrived = stored.arrived(self._tx, list(lately), self._now - NEW_FOR)
        entries = {entry.work.pk: entry for entry in self.entries([lately[pk] for pk in {pk for pk, _ in arrived}])}
        new = Counter(pk for pk, at in arrived if not (place := entries[pk].position) or at > place.at)
        return Counter({pk: min(count, entries[pk].unread) for pk, count in new.items()})

    def _gaps(self, pks: list[int] | None) -> dict[int, int]:
        found = stored.gap_counts(self._tx, pks)
        for pk, book in repaired_books(self._tx, list(found)).items():
            found[pk] -= sum(each.state in ("missing", "locked") for each in book.load(list(book.hidden)))
        return {pk: count for pk, count in found.items() if count > 0}

    def _doubts(self, pks: list[int] | None) -> dict[int, list[Doubt]]:
        return standing_doubts(self._tx, doubts.by_work(self._tx, pks))
