"""Which chapters a browser should keep, so that reading goes on without the server."""

from collections.abc import Collection
from dataclasses import dataclass

from serialist.library.catalogue.repaired_book import repaired_book
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.model.works import Chapter, ShelfEntry
from serialist.store import works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx

AHEAD = 10
_MOST_IN_A_ROW = 60
"""With the gaps among them."""


@dataclass(frozen=True, slots=True)
class Kept:
    entry: ShelfEntry
    chapters: list[tuple[Chapter, Chapter | None]]
    """Each with the one that follows it, the most needed first."""


def plan(
    context: Context, whole: Collection[str], work: str | None, chapter: str | None, *, with_others: bool
) -> list[Kept]:
    """The open `work` first, and `with_others` each that is in progress or wanted `whole`."""
    with context.read() as tx:
        current = works.by_id(tx, work) if work else None
        listed = works.on_shelf(tx) if with_others else list(filter(None, [current]))
        entries = shelf.entries_in(tx, listed, None if with_others else [each.pk for each in listed])
        entries.sort(key=lambda each: (each.work != current, -each.position.at if each.position else 0))
        found = []
        for entry in entries:
            is_open, position = entry.work == current, entry.position
            starts = [chapter] if is_open and chapter else []
            starts += [position.resume, *position.late] if position and (entry.unread or is_open) else []
            if wanted := _chapters(tx, entry, starts, is_whole=entry.work.id in whole):
                found.append(Kept(entry, wanted))
        return found


def _chapters(tx: Tx, entry: ShelfEntry, starts: list[str], *, is_whole: bool) -> list[tuple[Chapter, Chapter | None]]:
    if not (starts or is_whole):
        return []
    pk, late = entry.work.pk, entry.position.late if entry.position else ()
    book = repaired_book(tx, pk)
    shown = [each for each in book.chapters if not each.hidden] if book else None
    found: dict[str, tuple[Chapter, Chapter | None]] = {}
    for start in starts:
        if shown is None:
            row = chapters.starting_at(tx, pk, start, _MOST_IN_A_ROW)
        else:
            row = shown[next((at for at, each in enumerate(shown) if each.id == start), len(shown)) :][:_MOST_IN_A_ROW]
        left = 1 if start in late else AHEAD + 1
        for each, following in zip(row, [*row[1:], None], strict=False):
            found.setdefault(each.id, (each, following))
            if not (left := left - (each.version is not None or each.id == start)):
                break
    if is_whole:
        row = chapters.of_work(tx, pk) if shown is None else shown
        found |= {each.id: (each, following) for each, following in zip(row, [*row[1:], None], strict=False)}
    return list(found.values())
