"""A work's chapters as the reader has repaired them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from serialist.core.repairs.marks import ChapterFinder
from serialist.core.repairs.order import Move, reorder, volumes_after_moves
from serialist.model.repairs import ChapterMark, Repair
from serialist.model.works import Chapter
from serialist.store import repairs
from serialist.store.archive import chapters
from serialist.store.reading import Which
from serialist.store.transaction import Tx


class Applied(NamedTuple):
    """A repair whose chapters this device has, with their ids here."""

    repair: Repair
    chapter: str
    after: str | None = None


class RepairedBook:
    """The archive's chapters in the reader's order, hidden ones included. It reads from the transaction.

    Every page of the app needs one, so it starts from the chapters' ids and loads only those that are asked for.
    """

    def __init__(self, tx: Tx, work_pk: int, made: Sequence[Repair]) -> None:
        self._tx, self._work_pk, self._site = tx, work_pk, _SiteChapters(tx, work_pk)
        outline = chapters.outline(tx, work_pk)
        self.site_order = outline.ids
        self._ordinals, self._with_text = outline.ordinals, outline.with_text
        self.finder = chapter_finder(
            tx, work_pk, (mark for each in made for mark in (each.chapter, *each.after) if mark)
        )
        self.applied = [found for repair in made if (found := self._locate(repair))]
        self.hidden = {each.chapter for each in self.applied if each.repair.action == "hide"}
        self.titles = {each.chapter: each.repair.title for each in self.applied if each.repair.title}
        moves = [Move(each.chapter, each.after) for each in self.applied if each.repair.action == "move"]
        self._moved = {move.chapter for move in moves}
        self.order = reorder(self.site_order, moves) if moves else self.site_order
        self._indexes = dict(zip(self.order, count()))

    def __contains__(self, chapter_id: object) -> bool:
        return chapter_id in self._indexes

    def __getitem__(self, chapter_id: str) -> Chapter:
        return self.load([chapter_id])[0]

    def load(self, ids: Sequence[str]) -> list[Chapter]:
        found = {chapter.id: chapter for chapter in chapters.by_ids(self._tx, self._work_pk, ids)}
        return [self._repaired(found[chapter_id]) for chapter_id in ids]

    @cached_property
    def chapters(self) -> list[Chapter]:
        return sorted(map(self._repaired, self._site.chapters()), key=lambda chapter: self._indexes[chapter.id])

    def number(self, chapter_id: str) -> int:
        """The chapter's number in the repaired order, from 1, as `show` prints it."""
        return self._indexes[chapter_id] + 1

    def ordinal(self, chapter_id: str) -> int:
        """The chapter's sort key. The site's are dealt out again, so captured pages still sort before or after all."""
        return self._ordinals[self._indexes[chapter_id]]

    def readable(self, after: str | None = None) -> int:
        """How many chapters have text and are not hidden: in all, or after this one."""
        with_text = self._with_text.intersection(self.order[self.number(after) :]) if after else self._with_text
        return len(with_text) - len(with_text & self.hidden)

    def first_shown(self, ids: Iterable[str]) -> str | None:
        return next((each for each in ids if each not in self.hidden), None)

    def neighbours(self, chapter_id: str) -> tuple[str | None, str | None]:
        """The nearest chapter on each side that is not hidden."""
        index = self._indexes[chapter_id]
        return self.first_shown(reversed(self.order[:index])), self.first_shown(self.order[index + 1 :])

    def resume_at(self, chapter_id: str) -> str:
        """Where reading goes on from this chapter. From a hidden one that is the next, or failing that the last."""
        if chapter_id not in self.hidden:
            return chapter_id
        previous, following = self.neighbours(chapter_id)
        return following or previous or chapter_id

    def filled_gaps(self) -> list[Applied]:
        """The repairs that hid a gap or a short notice which has since got its text."""
        hidings = [each for each in self.applied if each.repair.action == "hide" and each.chapter in self._with_text]
        grown = repairs.outgrown(
            self._tx, self._work_pk, [text for each in hidings if (text := each.repair.chapter.text)]
        )
        return [each for each in hidings if each.repair.chapter.is_gap or each.repair.chapter.text in grown]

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

    def _repaired(self, chapter: Chapter) -> Chapter:
        name, ordinal = chapter.id, self.ordinal(chapter.id)
        if name in self.hidden or ordinal != chapter.ordinal:
            chapter = replace(chapter, hidden=name in self.hidden, ordinal=ordinal)
        if name in self.titles:
            chapter = replace(chapter, title=self.titles[name], site_title=chapter.title)
        if name in self._moved:
            chapter = replace(chapter, moved=True, volume=self._volumes[self._indexes[name]])
        return chapter

    @cached_property
    def _volumes(self) -> list[str | None]:
        sites = chapters.volumes(self._tx, self._work_pk)
        return volumes_after_moves([(name, sites.get(name)) for name in self.order], self._moved)


@dataclass(frozen=True, slots=True)
class _SiteChapters:
    tx: Tx
    work_pk: int

    def chapters(self) -> list[Chapter]:
        return chapters.of_work(self.tx, self.work_pk)

    def texts(self) -> list[tuple[str, str]]:
        return repairs.texts(self.tx, self.work_pk)

    def keys(self) -> dict[str, str]:
        return repairs.keys(self.tx, self.work_pk)


def chapter_finder(tx: Tx, work_pk: int, marks: Iterable[ChapterMark]) -> ChapterFinder:
    """Makes a finder for these marks. It needn't load the whole work if this device made them."""
    named = sorted({mark.id for mark in marks if mark.text})
    return ChapterFinder(repairs.texts(tx, work_pk, named), _SiteChapters(tx, work_pk))


def repaired_book(tx: Tx, work_pk: int) -> RepairedBook | None:
    """The work's chapters as repaired, or None if it has no repair and can be read straight from the archive."""
    made = repairs.of_work(tx, work_pk)
    return RepairedBook(tx, work_pk, made) if made else None


def own_titles(tx: Tx, work_pk: int) -> dict[str, str]:
    """The reader's titles, by chapter id."""
    renames = [repair for repair in repairs.of_work(tx, work_pk) if repair.title]
    return RepairedBook(tx, work_pk, renames).titles if renames else {}


def repaired_books(tx: Tx, which: Which = None) -> dict[int, RepairedBook]:
    """The repaired book of each of these works that has repairs, by `Work.pk`."""
    pks = [which] if isinstance(which, int) else repairs.repaired_works(tx, which).values()
    return {pk: book for pk in pks if (book := repaired_book(tx, pk))}
