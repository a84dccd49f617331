"""Keeps what KOReader reports, moves the reader's place with it, and tells it of reading done elsewhere."""

import sys
from dataclasses import replace

from serialist.books import kobo
from serialist.library.catalogue.repaired_book import repaired_book
from serialist.library.context import Context
from serialist.library.reading import places
from serialist.library.reading.koreader import editions
from serialist.library.reading.koreader.in_hand import edition_in_hand
from serialist.library.reading.paragraphs import paragraph_at, paths_in
from serialist.model import xpointers
from serialist.model.text import storable
from serialist.model.works import Position
from serialist.store.archive import chapters
from serialist.store.transaction import Tx
from serialist.store.web import koreader
from serialist.store.web.koreader import Edition, ReportedProgress

DEVICE = "Serialist"


def report(
    context: Context, document: str, progress: str, percentage: float, device: str, device_id: str | None
) -> ReportedProgress:
    said = ReportedProgress(
        storable(progress), percentage, storable(device), device_id and storable(device_id), context.now()
    )
    with context.read() as tx:
        named = edition = editions.find(tx, document)
        if named and (pointer := xpointers.parse(said.progress)):
            edition = edition_in_hand(tx, named, max(pointer[0], 0), percentage)
    with context.write() as tx:
        before = koreader.report(tx, document)
        if edition and edition != named:
            koreader.add_edition(tx, [document], edition)
        if edition and (before is None or before.progress != said.progress):
            said = said._replace(at=_follow(context, tx, edition, said, before))
        koreader.put_report(tx, document, said)
    return said


def latest(context: Context, document: str) -> ReportedProgress | None:
    with context.read() as tx:
        said, edition = koreader.report(tx, document), editions.find(tx, document)
        position = edition and _position(tx, edition)
        if edition and position and (said is None or position.at > said.at):
            return _as_report(tx, edition, position) or said
        return said


def _position(tx: Tx, edition: Edition) -> Position | None:
    found = places.positions(tx, edition.work_pk).get(edition.work_pk)
    return found[0] if found else None


def _paths(tx: Tx, edition: Edition, chapter_id: str) -> list[xpointers.Path]:
    chapter = chapters.by_id(tx, edition.work_pk, chapter_id)
    html = (chapter and chapter.pk and chapter.version and chapters.html(tx, chapter.pk, chapter.version)) or ""
    return paths_in(html.join(kobo.WRAPPERS) if edition.is_kepub else html)


def _follow(
    context: Context, tx: Tx, edition: Edition, said: ReportedProgress, before: ReportedProgress | None
) -> float:
    """Moves the reader's place to the report's, unless that is out of date. Returns the time to give the report."""
    index, path = xpointers.parse(said.progress) or (-1, ())
    chapter_id = edition.spine[index] if 0 <= index < len(edition.spine) else None
    chapter = chapters.by_id(tx, edition.work_pk, chapter_id) if chapter_id else None
    if chapter is None:
        return said.at
    if book := repaired_book(tx, edition.work_pk):
        chapter = book[chapter.id]
    paragraph, position = paragraph_at(_paths(tx, edition, chapter.id), path), _position(tx, edition)
    # Going back counts only from a place that the e-reader itself set. Otherwise it is just out of date.
    is_its_own = position and before and position.at == before.at
    if position is None or is_its_own or (chapter.ordinal, paragraph) > (position.ordinal, position.paragraph):
        return places.move_in(
            context, tx, places.locate(tx, chapter), places.Point(paragraph), said.at, notes_gaps=True
        )
    return said.at


def _off_hidden_chapter(tx: Tx, edition: Edition, position: Position) -> Position:
    """Moves a place in a hidden chapter to the start of the next one, or else to the end of the book."""
    if position.resume == position.chapter or (book := repaired_book(tx, edition.work_pk)) is None:
        return position
    is_onward = book.number(position.resume) > book.number(position.chapter)
    return replace(position, chapter=position.resume, paragraph=0 if is_onward else sys.maxsize)


def _as_report(tx: Tx, edition: Edition, position: Position) -> ReportedProgress | None:
    if position.chapter not in edition.spine:
        position = _off_hidden_chapter(tx, edition, position)
    if position.chapter not in edition.spine:
        return None
    index = edition.spine.index(position.chapter)
    paths = _paths(tx, edition, position.chapter) or [()]
    paragraph = min(position.paragraph, len(paths) - 1)
    listed = [chapter for chapter in edition.spine if chapter]
    share = (listed.index(position.chapter) + paragraph / len(paths)) / len(listed)
    return ReportedProgress(xpointers.pointer_to(index, paths[paragraph]), round(share, 4), DEVICE, DEVICE, position.at)
