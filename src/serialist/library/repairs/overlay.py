"""A work's chapters as the reader has repaired them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from serialist.core.repairs.marks import ChapterFinder
from serialist.core.repairs.order import Move, reorder, volumes_after_moves
from serialist.model.repairs import Repair
from serialist.model.works import Chapter
from serialist.store import chapters, repairs
from serialist.store.reading import Which
from serialist.store.transaction import Tx


class Applied(NamedTuple):
    """A repair whose chapters this device has, with their ids here."""

    repair: Repair
    chapter: str
    after: str | None = None


class RepairedBook:
    """The archive's chapters in the reader's order, hidden ones included."""

    def __init__(self, tx: Tx, work_pk: int, made: Sequence[Repair]) -> None:
        site = chapters.of_work(tx, work_pk)
        named = {mark.id for repair in made for mark in (repair.chapter, *repair.after) if mark and mark.text}
        self.finder = ChapterFinder(
            site,
            repairs.texts(tx, work_pk, sorted(named)),
            partial(repairs.texts, tx, work_pk),
            partial(repairs.keys, tx, work_pk),
        )
        self.site_order = [chapter.id for chapter in site]
        self.applied = [found for repair in made if (found := self._locate(repair))]
        self.chapters = _repaired(site, self.applied)
        self._indexes = {chapter.id: index for index, chapter in enumerate(self.chapters)}

    def __contains__(self, chapter_id: object) -> bool:
        return chapter_id in self._indexes

    def __getitem__(self, chapter_id: str) -> Chapter:
        return self.chapters[self._indexes[chapter_id]]

    def number(self, chapter_id: str) -> int:
        """As `show` prints it."""
        return self._indexes[chapter_id] + 1

    def readable(self, after: str | None = None) -> int:
        """How many chapters have text and are not hidden: in all, or after this one."""
        later = self.chapters[self.number(after) if after else 0 :]
        return sum(chapter.version is not None and not chapter.hidden for chapter in later)

    def resume_at(self, chapter_id: str) -> str:
        """Where reading goes on from this chapter. From a hidden one that is the next, or failing that the last."""
        if not self[chapter_id].hidden:
            return chapter_id
        previous, following = neighbours(self.chapters, self._indexes[chapter_id])
        return (following or previous or self[chapter_id]).id

    def filled_gaps(self) -> list[Applied]:
        """The hidings of gaps that have since got their text."""
        hidings = (each for each in self.applied if each.repair.action == "hide")
        return [each for each in hidings if each.repair.chapter.is_gap and self[each.chapter].version is not None]

    def _locate(self, repair: Repair) -> Applied | None:
        if (chapter := self.finder.find(repair.chapter)) is None:
            return None
        if repair.action != "move":
            return Applied(repair, chapter)
        for mark in repair.after:
            after = self.finder.find(mark) if mark else None
            if after or not mark:
                return Applied(repair, chapter, after)
        return None


def _repaired(site: list[Chapter], applied: Sequence[Applied]) -> list[Chapter]:
    by_id = {chapter.id: chapter for chapter in site}
    moves = []
    for repair, chapter_id, after in applied:
        chapter = by_id[chapter_id]
        if repair.action == "hide":
            by_id[chapter_id] = replace(chapter, hidden=True)
        elif repair.action == "rename" and repair.title:
            original = chapter.title if chapter.site_title is None else chapter.site_title
            by_id[chapter_id] = replace(chapter, title=repair.title, site_title=original)
        elif repair.action == "move":
            by_id[chapter_id] = replace(chapter, moved=True)
            moves.append(Move(chapter_id, after))
    if not moves:
        return list(by_id.values())
    listed = [by_id[chapter_id] for chapter_id in reorder(list(by_id), moves)]
    volumes = volumes_after_moves([(each.id, each.volume) for each in listed], {move.chapter for move in moves})
    # The same ordinals are dealt out again, so that captured pages still sort before or after all of them.
    return [
        chapter
        if (chapter.ordinal, chapter.volume) == (slot.ordinal, volume)
        else replace(chapter, ordinal=slot.ordinal, volume=volume)
        for chapter, slot, volume in zip(listed, site, volumes, strict=True)
    ]


def neighbours(listed: Sequence[Chapter], index: int) -> tuple[Chapter | None, Chapter | None]:
    """The nearest chapter on each side that is not hidden."""
    earlier, later = reversed(listed[:index]), listed[index + 1 :]
    return next((each for each in earlier if not each.hidden), None), next(
        (each for each in later if not each.hidden), None
    )


def repaired_book(tx: Tx, work_pk: int) -> RepairedBook | None:
    """None for a work with no repair, which can be read straight from the archive."""
    made = repairs.of_work(tx, work_pk)
    return RepairedBook(tx, work_pk, made) if made else None


def repaired_books(tx: Tx, which: Which = None) -> dict[int, RepairedBook]:
    """By row, for those of these works that have repairs."""
    pks = [which] if isinstance(which, int) else repairs.repaired_works(tx, which).values()
    return {pk: book for pk in pks if (book := repaired_book(tx, pk))}
