"""Keeps notes, ratings and places on their chapters, though a site gives an address to another chapter or drops it.

Each has a mark: the ids of its work and chapter, the digest of the chapter's text, and its title. Any device can find
the chapter by that, whenever it fetched the work and however often the addresses have shifted since.
"""

from collections.abc import Iterable

from serialist.library.catalogue.repaired_book import chapter_finder
from serialist.model.labels.chapters import numbers_differ
from serialist.model.repairs import ChapterMark
from serialist.model.urls import page_key
from serialist.store import marks, works
from serialist.store.archive import chapters
from serialist.store.marks import Marked, Row
from serialist.store.transaction import Tx


def mark_of(tx: Tx, chapter_pk: int, captured_as: str | None = None) -> str | None:
    """The chapter's mark. None for a gap, or if `captured_as` shows that the address is another chapter's by now."""
    work_pk, chapter_id, title, digest = marks.facts(tx, chapter_pk)
    if digest is None or (captured_as and numbers_differ(title, captured_as)):
        return None
    return f"{works.by_pk(tx, work_pk).id} {chapter_id} {digest} {title}"


def mark_the_rest(tx: Tx, work_pk: int) -> None:
    """Marks the records that were made before their chapters were stored. For when addresses are about to shift."""
    for row, chapter_pk, captured_as in marks.unmarked(tx, work_pk):
        if mark := mark_of(tx, chapter_pk, captured_as):
            marks.set_mark(tx, row, mark)


def settle(tx: Tx, work_pk: int) -> None:
    """Ties each of the work's marked records to its chapter, or to its address while this device lacks the chapter."""
    ids = [works.by_pk(tx, work_pk).id, *works.aliases(tx, work_pk)]
    if not (wanted := {row: _chapter_mark(row) for row in marks.rows_of(tx, ids)}):
        return
    finder = chapter_finder(tx, work_pk, wanted.values())
    found = {row: finder.find(mark) for row, mark in wanted.items()}
    keys = {each.id: each.key for each in chapters.by_ids(tx, work_pk, sorted(set(filter(None, found.values()))))}
    for row, chapter_id in found.items():
        if (key := keys[chapter_id] if chapter_id else page_key(row.url)) != row.key:
            marks.set_key(tx, row, key)


def settle_written(tx: Tx, records: Iterable[Marked]) -> None:
    """Ties records that were just written to their chapters, since writing ties each to its address only."""
    for work_id in {record.mark.partition(" ")[0] for record in records if record.mark}:
        if work := works.by_id(tx, work_id, hidden_too=True):
            settle(tx, work.pk)


def _chapter_mark(row: Row) -> ChapterMark:
    _, chapter_id, digest, title, *_ = (*row.mark.split(" ", 3), "", "", "")
    return ChapterMark(chapter_id, page_key(row.url), digest, title)
