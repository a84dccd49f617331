"""Leaves the gaps, missing images and doubts of hidden chapters out of what is reported about a book."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.catalogue.repaired_book import RepairedBook, repaired_book, repaired_books
from serialist.library.context import Context
from serialist.model.doubts import Doubt
from serialist.model.urls import page_key
from serialist.model.works import NOT_FETCHED, Gap, Result, other_gaps
from serialist.store import repairs, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx


def without_hidden(context: Context, results: Iterable[Result]) -> list[Result]:
    """Corrects downloads' results, which describe the archive, so that they leave out hidden chapters."""
    with context.read() as tx:
        repaired = repairs.repaired_works(tx)
        return [_result(tx, repaired[each.work], each) if each.work in repaired else each for each in results]


def standing_doubts(tx: Tx, by_work: dict[int, list[Doubt]]) -> dict[int, list[Doubt]]:
    """Drops the doubts that are only about hidden chapters. Keys are `Work.pk`; a work with none has no entry."""
    doubted = [pk for pk, listed in by_work.items() if listed]
    books = repaired_books(tx, doubted) if doubted else {}
    left = {pk: _standing(tx, pk, books[pk], by_work[pk]) if pk in books else by_work[pk] for pk in doubted}
    return {pk: listed for pk, listed in left.items() if listed}


def _result(tx: Tx, work_pk: int, result: Result) -> Result:
    book = repaired_book(tx, work_pk)
    if book is None or not book.hidden:
        return result
    standing = _standing(tx, work_pk, book, result.doubts)
    settled = [doubt for doubt in result.doubts if doubt not in standing]
    unwanted = _gaps_of_hidden(tx, work_pk, book, result) | {Gap(doubt.url, doubt.message) for doubt in settled}
    warnings = [text for text in result.warnings if all(text != doubt.message for doubt in settled)]
    for each in book.filled_gaps() if result.new or result.edited else ():
        title = book[each.chapter].title
        warnings.append(f"“{title}” has got its text since you hid it. Unhide it, or hide it again to keep it out.")
    return replace(
        result,
        chapters=book.readable() or result.chapters,
        missing=tuple(gap for gap in result.missing if gap not in unwanted),
        warnings=tuple(warnings),
        doubts=tuple(standing),
    )


def _gaps_of_hidden(tx: Tx, work_pk: int, book: RepairedBook, result: Result) -> set[Gap]:
    hidden = book.load(list(book.hidden))
    urls, gaps = {chapter.url for chapter in hidden}, other_gaps(result)
    if any(gap.url not in urls for gap in gaps):
        urls |= _images_of_hidden(tx, work_pk, book, urls)
    # Trouble with the whole work is named by the work's address, which may be a hidden chapter's.
    urls.discard(result.url)
    lacking = {Gap(chapter.url, chapter.reason or NOT_FETCHED) for chapter in hidden}
    return lacking | {gap for gap in gaps if gap.url in urls}


def _images_of_hidden(tx: Tx, work_pk: int, book: RepairedBook, hidden: set[str]) -> set[str]:
    """The lacking images that no other chapter shows."""
    urls = {url for url, referer in repairs.lacking_images(tx, work_pk) if referer in hidden}
    for chapter in book.chapters if urls else ():
        if urls and chapter.pk and chapter.version and not chapter.hidden:
            html = chapters.html(tx, chapter.pk, chapter.version) or ""
            urls = {url for url in urls if escape(url, quote=False) not in html}
    return urls


def _standing(tx: Tx, work_pk: int, book: RepairedBook, doubts: Sequence[Doubt]) -> list[Doubt]:
    """The doubts that still hold. One about text covers all chapters that have it, so it goes once each is hidden."""
    hidden_ids = book.hidden
    if not (doubts and hidden_ids):
        return list(doubts)
    ids = repairs.keys(tx, work_pk)
    of_chapters = Checkpoint.from_json(works.learned(tx, work_pk)[1]).text_doubts

    def is_settled(doubt: Doubt) -> bool:
        if doubt.code == "same_text":
            texts = repairs.shown_texts(tx, work_pk)
            shared = texts.get(ids.get(page_key(doubt.url), ""))
            twins = {chapter for chapter, text in texts.items() if text == shared}
            return len(twins) > 1 >= len(twins - hidden_ids)
        alike = [each for each in of_chapters if (each.code, each.is_loss) == (doubt.code, doubt.is_loss)]
        return bool(alike) and all(ids.get(page_key(each.url)) in hidden_ids for each in alike)

    return [doubt for doubt in doubts if not is_settled(doubt)]
