"""Finding words in stored chapters and in the reader's own notes."""

import re
from collections.abc import Callable, Iterator
from html import unescape
from itertools import chain, islice

from serialist.library.context import Context
from serialist.library.lookup import resolve
from serialist.model.ids import id_from
from serialist.model.intent import Note
from serialist.model.search import Hit, Query, terms_of
from serialist.model.urls import host_of, page_key
from serialist.model.works import Work
from serialist.store import chapters, intent, works
from serialist.store import search as index
from serialist.store.transaction import Tx, in_batches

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
    """Notes first, then chapters in reading order. What is new since the last search is indexed now."""
    wanted = Query(query)
    with context.read() as tx:
        only = None if work is None else resolve(tx, work).pk
    update_index(context, only, on_progress)
    with context.read() as tx:
        shelf = {found.pk: found for found in works.on_shelf(tx)}
        hits = chain(_in_notes(tx, wanted, only), _in_chapters(tx, wanted, only, shelf))
        return list(islice(hits, offset, offset + limit))


def update_index(
    context: Context, work_pk: int | None = None, on_progress: Callable[[int, int], None] | None = None
) -> int:
    """Commits as it goes, so that it can be interrupted and holds up no download. Returns how many it indexed."""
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


def _text(tx: Tx, entry: index.Entry) -> str:
    """As it reads: emphasis splits no word, ruby is left out, and a comic's title text counts."""
    html = _RUBY_TEXT.sub("", chapters.html(tx, entry.pk, entry.version) or "")
    html = _IMAGE.sub(lambda tag: f" {' '.join(_IMAGE_WORDS.findall(tag[0]))} ", html)
    return f"{entry.title} · {unescape(_TAG.sub(' ', _INLINE_TAG.sub('', html)))}"


def _in_chapters(tx: Tx, query: Query, only: int | None, shelf: dict[int, Work]) -> Iterator[Hit]:
    for entry in index.candidates(tx, query.terms, only):
        if (work := shelf.get(entry.work_pk)) and (snippet := query.find(_text(tx, entry))):
            yield Hit("chapter", work.id, work.title, entry.title, entry.url, entry.id, snippet)


def _in_notes(tx: Tx, query: Query, only: int | None) -> Iterator[Hit]:
    """Notes are few and private, so they are read through and never indexed."""
    for note in intent.find(tx, Note):
        if snippet := query.find(note.text):
            key = page_key(note.url)
            work = works.holding(tx, key)
            if only is None or (work and work.pk == only):
                chapter = chapters.by_key(tx, work.pk, key) if work else None
                title, chapter_id = (chapter.title, chapter.id) if chapter else (note.url, id_from(key))
                work_id, work_title = (work.id, work.title) if work else (None, host_of(note.url))
                yield Hit("note", work_id, work_title, title, note.url, chapter_id, snippet)
