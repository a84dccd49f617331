"""Making and undoing repairs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from serialist.core.repairs.order import Move, reorder, superseded
from serialist.library.catalogue.lookup import resolve, resolve_chapter
from serialist.library.catalogue.repaired_book import Applied, RepairedBook
from serialist.library.context import Context
from serialist.model.errors import InputError, NotFoundError, StorageError
from serialist.model.ids import new_id
from serialist.model.repairs import ChapterMark, Repair
from serialist.model.text import counted, printable
from serialist.model.works import Chapter, Work
from serialist.store import repairs, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx

LONGEST_TITLE = 500
_NUMBERS = re.compile(r"(-?\d{1,15})(?:\s*(-|–|\.\.)\s*(\d{1,15})?)?")
_ID = re.compile(r"[0-9a-f]{16}")
_TICK = 0.001


@dataclass(slots=True)
class Outcome:
    work: Work
    chapters: list[tuple[int, Chapter]] = field(default_factory=list)
    """Those that were named, as they now are, each with its number in `show`."""
    has_changed: bool = False
    file: str | None = None
    """The kept EPUB."""
    warning: str | None = None
    """Why that was not rewritten."""


def hide(context: Context, work: str, names: Sequence[str]) -> Outcome:
    """Leaves chapters out of reading and of every book. They stay in the archive, and keep their numbers."""
    with _editing(context, work, names) as edit:
        fresh = [chapter for chapter in edit.chosen if not chapter.hidden]
        if 0 < edit.book.readable() == sum(chapter.version is not None for chapter in fresh):
            raise InputError(f"That would hide all of {edit.work.title}. Leave one chapter, or remove the work.")
        filled = [each for each in edit.book.filled_gaps() if each.chapter in {chapter.id for chapter in edit.chosen}]
        edit.drop(filled)
        for chapter in (*fresh, *(edit.book[each.chapter] for each in filled)):
            edit.add("hide", chapter)
    return edit.outcome


def unhide(context: Context, work: str, names: Sequence[str]) -> Outcome:
    with _editing(context, work, names) as edit:
        edit.drop(edit.earlier("hide"))
    return edit.outcome


def rename(context: Context, work: str, name: str, title: str) -> Outcome:
    """Gives a chapter the reader's own title. An empty title goes back to the site's."""
    title = printable(" ".join(title.split()))
    if len(title) > LONGEST_TITLE:
        raise InputError(f"That title has {len(title):,} characters. Give one of at most {LONGEST_TITLE}.")
    with _editing(context, work, [name]) as edit:
        chapter, *others = edit.chosen
        if others:
            raise InputError(f"{name!r} is {len(edit.chosen):,} chapters. Rename one at a time.")
        if title != chapter.title:
            edit.drop(edit.earlier("rename"))
            if title and title != chapter.site_title:
                edit.add("rename", chapter, title=title)
    return edit.outcome


def move(context: Context, work: str, names: Sequence[str], after: str) -> Outcome:
    """Puts chapters, in the order given, after that one; "0" is the front."""
    with _editing(context, work, names) as edit:
        anchor, *others = [None] if after.strip() == "0" else edit.find([after])
        if others:
            raise InputError(f"{after!r} is several chapters. Name the one to move after, or 0 for the front.")
        if anchor and anchor in edit.chosen:
            raise InputError(f"{anchor.title} can't be moved after itself. Name another chapter, or 0 for the front.")
        _move(edit, anchor)
    return edit.outcome


def move_back(context: Context, work: str, names: Sequence[str]) -> Outcome:
    """Makes the order what it would be had these chapters never been moved."""
    with _editing(context, work, names) as edit:
        edit.drop(edit.earlier("move"))
    return edit.outcome


class _Edit:
    """One change to one book, gathered before it is written."""

    def __init__(self, tx: Tx, work: Work, names: Sequence[str], now: float) -> None:
        self._tx, self.work = tx, work
        made = repairs.of_work(tx, work.pk)
        self.book = RepairedBook(tx, work.pk, made)
        self.chosen = self.find(names)
        self.outcome = Outcome(work)
        self.added: list[Repair] = []
        self.dropped: set[str] = set()
        # Later than every repair that is known here, whatever the other devices' clocks say.
        self._at = max(now, made[-1].at if made else 0)

    def find(self, names: Sequence[str]) -> list[Chapter]:
        """Finds chapters by number, range, id, URL or part of a title, and returns each once."""
        found = {chapter.id: chapter for name in names for chapter in self._named(name.strip())}
        if not found:
            raise InputError("Choose at least one chapter.")
        return list(found.values())

    def earlier(self, action: str) -> list[Applied]:
        """The chosen chapters' repairs of one kind."""
        ids = {chapter.id for chapter in self.chosen}
        return [each for each in self.book.applied if each.repair.action == action and each.chapter in ids]

    def add(
        self,
        action: Literal["hide", "rename", "move"],
        chapter: Chapter,
        *,
        title: str | None = None,
        after: Sequence[Chapter | None] = (),
    ) -> None:
        self._at += _TICK
        anchors = tuple(self._mark(each) if each else None for each in after)
        self.added.append(Repair(new_id(), self._at, action, self._mark(chapter), title, anchors))

    def drop(self, unwanted: Iterable[Applied]) -> None:
        self.dropped.update(each.repair.id for each in unwanted)

    def _mark(self, chapter: Chapter) -> ChapterMark:
        return self.book.finder.mark(chapter.id, self._texts.get(chapter.id))

    @cached_property
    def _texts(self) -> dict[str, str]:
        return repairs.shown_texts(self._tx, self.work.pk)

    def _named(self, name: str) -> list[Chapter]:
        pieces = [_NUMBERS.fullmatch(piece.strip()) for piece in name.split(",") if piece.strip()]
        if pieces and all(pieces):
            return [chapter for span in filter(None, pieces) for chapter in self._numbered(span)]
        if not name:
            raise InputError("A chapter's number is empty.")
        if name in self.book:
            return [self.book[name]]
        if _ID.fullmatch(name) and all(name != each.id for each in self._captured):
            raise NotFoundError(f"That chapter is no longer in {self.work.title}.")
        return [self._stored(resolve_chapter(self._tx, self.work, name))]

    def _numbered(self, span: re.Match[str]) -> list[Chapter]:
        """The chapters with this number or in this range. Unlike `resolve_chapter`, it never tries titles."""
        listed = self.book.chapters + self._captured
        first, last = int(span[1]), int(span[3] or (len(self.book.order) if span[2] else span[1]))
        for number in (first, last):
            if not 1 <= number <= len(listed):
                has = f"its {counted(len(listed), 'chapter')} count from 1" if listed else "it has none yet"
                raise NotFoundError(f"{self.work.title} has no chapter {number}: {has}.")
        step = 1 if first <= last else -1
        return [self._stored(listed[number - 1]) for number in range(first, last + step, step)]

    @cached_property
    def _captured(self) -> list[Chapter]:
        return chapters.captured(self._tx, self.work.pk)

    def _stored(self, chapter: Chapter) -> Chapter:
        if chapter.pk is None:
            raise InputError(
                f"{chapter.title} was only read on the site, so it is in no book. Download the work first."
            )
        return chapter


@contextmanager
def _editing(context: Context, work: str, names: Sequence[str]) -> Iterator[_Edit]:
    from serialist.library.export.kept_copies import keep_current  # Heavy: the book writers.

    with context.write() as tx:
        found = resolve(tx, work)
        edit = _Edit(tx, found, names, context.now())
        yield edit
        book, outcome = edit.book, edit.outcome
        if edit.added or edit.dropped:
            repairs.drop(tx, found.id, edit.dropped)
            repairs.add(tx, found, edit.added)
            works.hold(tx, found.pk, changed_at=context.now())
            book, outcome.has_changed = RepairedBook(tx, found.pk, repairs.of_work(tx, found.pk)), True
        outcome.chapters = [(book.number(each.id), each) for each in book.load([each.id for each in edit.chosen])]
    try:
        path = keep_current(context, found.id)
        outcome.file = str(path) if path else None
    except StorageError as error:
        outcome.warning = f"The repair is saved, but the book was not rewritten. {error}"


def _move(edit: _Edit, anchor: Chapter | None) -> None:
    book, ids = edit.book, {chapter.id for chapter in edit.chosen}
    # Last first, each straight after the anchor, so that none depends on another.
    moves = [Move(chapter.id, anchor.id if anchor else None) for chapter in reversed(edit.chosen)]
    if (wanted := reorder(book.order, moves)) == book.order:
        return
    log = [each for each in book.applied if each.repair.action == "move"]
    made = [Move(each.chapter, each.after) for each in log]
    if reorder(book.site_order, (each for each in made if each.chapter not in ids)) == wanted:
        edit.drop(edit.earlier("move"))  # They go back where they came from.
        return
    edit.drop(log[index] for index in superseded([*made, *moves]))
    after = [anchor]
    if anchor and anchor.version is None:
        # A gap goes when the site stops listing it. A chapter with text stays for ever.
        before = reversed(book.chapters[: book.number(anchor.id)])
        after.append(next((each for each in before if each.version and each.id not in ids), None))
    for chapter in reversed(edit.chosen):
        edit.add("move", chapter, after=after)
