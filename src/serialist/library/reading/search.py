"""Finding words in stored chapters and in the reader's own notes."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from html import unescape
from itertools import chain, groupby, islice

from serialist.library.catalogue.lookup import resolve
from serialist.library.catalogue.repaired_book import RepairedBook, repaired_book
from serialist.library.context import Context
from serialist.model.ids import id_from
from serialist.model.intent import Note
from serialist.model.search import Hit, Query, fold, terms_of
from serialist.model.urls import host_of, page_key
from serialist.model.works import ShelfEntry, Work
from serialist.store import intent, marks, repairs, trash, works
from serialist.store.archive import chapters
from serialist.store.archive import search as index
from serialist.store.transaction import Tx, in_batches

BookOf = Callable[[int], RepairedBook | None]
_BATCH = 200
_RUBY_TEXT = re.compile(r"<(r[tp])\b[^>]*>[^<]*</\1>")
_IMAGE = re.compile(r'<img(?:\s+[\w:-]+="[^"]*")*\s*/?>')
_IMAGE_WORDS = re.compile(r' (?:alt|title)="([^"]*)"')
_INLINE_TAG = re.compile(r'</?(?:a|b|i|u|s|em|strong|span|small|mark|code|ruby|rb)(?:\s+[\w:-]+="[^"]*")*\s*>')
_TAG = re.compile(r'</?[\w:-]+(?:\s+[\w:-]+="[^"]*")*\s*/?>')


def search(
    context: Context,
    query: str,
    work: str | None = None,
    *,
    limit: int = 50,
    offset: int = 0,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[Hit]:
    """Finds the query in notes, then in chapters in reading order. It first indexes what is new."""
    wanted = Query(query)
    with context.read() as tx:
        only = None if work is None else resolve(tx, work).pk
    update_index(context, only, on_progress)
    with context.read() as tx:
        shelf = {found.pk: found for found in works.on_shelf(tx)}
        book_of = cache(partial(repaired_book, tx))
        hits = chain(_in_notes(tx, wanted, only, book_of), _in_chapters(tx, wanted, only, shelf, book_of))
        return list(islice(hits, offset, offset + limit))


def update_index(
    context: Context, work_pk: int | None = None, on_progress: Callable[[int, int], None] | None = None
) -> int:
    """Indexes new chapters, and returns how many. It commits as it goes, so it can be stopped and blocks nothing."""
    with context.read() as tx:
        exists = index.exists(tx)
    if not exists:
        with context.database.write(context.actor, lock="search") as tx:
            index.create(tx)
    with context.read() as tx:
        behind = index.behind(tx, work_pk)
    for number, batch in enumerate(in_batches(behind, _BATCH)):
        if on_progress:
            on_progress(number * _BATCH, len(behind))
        with context.read() as tx:
            entries = [(entry, " ".join(terms_of(_text(tx, entry)))) for entry in batch]
        with context.database.write(context.actor, lock=context.actor.project, durable=False) as tx:
            index.add(tx, entries)
    return len(behind)


def _text(tx: Tx, entry: index.IndexEntry) -> str:
    """A chapter's title and text as plain words: emphasis splits no word, ruby is left out, images' texts count."""
    html = _RUBY_TEXT.sub("", chapters.html(tx, entry.pk, entry.version) or "")
    html = _IMAGE.sub(lambda tag: f" {' '.join(_IMAGE_WORDS.findall(tag[0]))} ", html)
    return f"{entry.title} · {unescape(_TAG.sub(' ', _INLINE_TAG.sub('', html)))}"


def _in_chapters(tx: Tx, query: Query, only: int | None, shelf: dict[int, Work], book_of: BookOf) -> Iterator[Hit]:
    found = {pk: list(run) for pk, run in groupby(index.candidates(tx, query.terms, only), lambda each: each.work_pk)}
    repaired = set(repairs.repaired_works(tx, None if only is None else [only]).values())
    for pk in sorted(shelf.keys() & {*found, *repaired}):
        work, entries = shelf[pk], found.get(pk, [])
        if pk in repaired and (book := book_of(pk)):
            entries = _as_repaired(query, pk, book, entries)
        for entry in entries:
            if snippet := query.find(_text(tx, entry)):
                yield Hit("chapter", work.id, work.title, entry.title, entry.url, entry.id, snippet)


def _as_repaired(
    query: Query, work_pk: int, book: RepairedBook, candidates: list[index.IndexEntry]
) -> list[index.IndexEntry]:
    """The candidates as repaired, plus renamed chapters that have a query word: the index has only sites' titles."""
    ids = {entry.id for entry in candidates}
    return [
        index.IndexEntry(work_pk, each.pk, each.id, each.url, each.title, each.version, "")
        for each in book.chapters
        if each.pk and each.version and not each.hidden
        if each.id in ids or (each.site_title is not None and not terms_of(each.title).isdisjoint(query.terms))
    ]


def _in_notes(tx: Tx, query: Query, only: int | None, book_of: BookOf) -> Iterator[Hit]:
    """Yields the notes that match. They are few and private, so they are read through and never indexed."""
    moved = marks.moved(tx, Note)
    for note in intent.find(tx, Note):
        if snippet := query.find(note.text):
            key = moved.get(note.id) or page_key(note.url)
            work = works.holding(tx, key)
            hidden = None if work else works.holding(tx, key, hidden_too=True)
            if hidden and hidden.id in trash.ids(tx):
                continue
            if only is None or (work and work.pk == only):
                chapter = chapters.by_key(tx, work.pk, key) if work else None
                if work and chapter and (book := book_of(work.pk)):
                    chapter = book[chapter.id]
                title, chapter_id = (chapter.title, chapter.id) if chapter else (note.url, id_from(key))
                work_id, work_title = (work.id, work.title) if work else (None, host_of(note.url))
                yield Hit("note", work_id, work_title, title, (chapter or note).url, chapter_id, snippet)


def named_like(entries: list[ShelfEntry], query: str) -> list[ShelfEntry]:
    """The entries that have every word of the query in their title, author or site."""
    words = fold(query).replace('"', " ").split()
    named = ((entry, fold(f"{entry.work.title} {entry.work.author or ''} {entry.work.host}")) for entry in entries)
    return [entry for entry, name in named if all(word in name for word in words)]
