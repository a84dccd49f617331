"""The search index: FTS5 on SQLite, a GIN index of arrays on PostgreSQL.

It is derived, so it stands outside the migrations: the first search makes it, and `check` drops it. A change to what a
term is needs a new number in the tables' names.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, column, func, inspect, or_, select, table, text

from serialist.store.intent import mine
from serialist.store.tables.works import chapters, works
from serialist.store.transaction import Tx

_DOCUMENTS, _TERMS = "search1_chapters", "search1_terms"
_documents = table(_DOCUMENTS, column("id"), column("chapter_pk"), column("digest"), column("title"), column("terms"))
_COLUMNS = (
    "chapter_pk INTEGER NOT NULL UNIQUE REFERENCES chapters (pk) ON DELETE CASCADE, "
    "digest TEXT NOT NULL, title TEXT NOT NULL"
)
# FTS5 keeps no copy of the terms, and so can't delete them. An id is never used twice, so stale ones match nothing.
_SQLITE = (
    f"CREATE TABLE IF NOT EXISTS {_DOCUMENTS} (id INTEGER PRIMARY KEY AUTOINCREMENT, {_COLUMNS})",
    f"CREATE VIRTUAL TABLE IF NOT EXISTS {_TERMS} USING fts5(terms, content='', detail=none, tokenize=ascii)",
)
_POSTGRESQL = (
    f"CREATE TABLE IF NOT EXISTS {_DOCUMENTS} ({_COLUMNS}, terms TEXT[] NOT NULL)",
    f"CREATE INDEX IF NOT EXISTS {_DOCUMENTS}_terms ON {_DOCUMENTS} USING gin (terms)",
)


class IndexEntry(NamedTuple):
    work_pk: int
    pk: int
    id: str
    url: str
    title: str
    version: int
    digest: str


_ENTRIES: Select[*tuple[Any, ...]] = (
    select(*chapters.c["work_pk", "pk", "id", "url", "title", "version"], func.coalesce(chapters.c.digest, ""))
    .join(works, works.c.pk == chapters.c.work_pk)
    .order_by(chapters.c.work_pk, chapters.c.ordinal, chapters.c.pk)
)


def exists(tx: Tx) -> bool:
    return inspect(tx.sql).has_table(_DOCUMENTS)


def create(tx: Tx) -> None:
    for statement in _POSTGRESQL if tx.is_postgresql else _SQLITE:
        tx.sql.execute(text(statement))


def drop(tx: Tx) -> None:
    for name in (_DOCUMENTS, _TERMS):
        tx.sql.execute(text(f"DROP TABLE IF EXISTS {name}"))


def _among(tx: Tx, work_pk: int | None) -> ColumnElement[bool]:
    one_work = [] if work_pk is None else [works.c.pk == work_pk]
    return and_(mine(tx, works), chapters.c.version.is_not(None), *one_work)


def behind(tx: Tx, work_pk: int | None) -> list[IndexEntry]:
    """The chapters that are not indexed as they now stand."""
    differs = or_(
        _documents.c.chapter_pk.is_(None),
        _documents.c.digest != func.coalesce(chapters.c.digest, ""),
        _documents.c.title != chapters.c.title,
    )
    query = _ENTRIES.outerjoin(_documents, _documents.c.chapter_pk == chapters.c.pk).where(_among(tx, work_pk), differs)
    return [IndexEntry(*row) for row in tx.sql.execute(query)]


def add(tx: Tx, entries: Sequence[tuple[IndexEntry, str]]) -> None:
    """Indexes chapters. Each comes with its terms, separated by spaces."""
    pks = [entry.pk for entry, _ in entries]
    still_there = set(tx.sql.scalars(select(chapters.c.pk).where(chapters.c.pk.in_(pks))))
    tx.sql.execute(_documents.delete().where(_documents.c.chapter_pk.in_(pks)))
    into = f"INSERT INTO {_DOCUMENTS} (chapter_pk, digest, title"
    for entry, terms in entries:
        row = {"pk": entry.pk, "digest": entry.digest, "title": entry.title, "terms": terms}
        if entry.pk not in still_there:
            continue
        if tx.is_postgresql:
            tx.sql.execute(text(f"{into}, terms) VALUES (:pk, :digest, :title, string_to_array(:terms, ' '))"), row)
        else:
            tx.sql.execute(text(f"{into}) VALUES (:pk, :digest, :title)"), row)
            tx.sql.execute(text(f"INSERT INTO {_TERMS} (rowid, terms) VALUES (last_insert_rowid(), :terms)"), row)


def candidates(tx: Tx, terms: Sequence[str], work_pk: int | None) -> list[IndexEntry]:
    """The chapters that hold all these terms, which are letters and digits only."""
    if tx.is_postgresql:
        holds = text(f"{_DOCUMENTS}.terms @> string_to_array(:terms, ' ')").bindparams(terms=" ".join(terms))
    else:
        holds = text(f"{_DOCUMENTS}.id IN (SELECT rowid FROM {_TERMS} WHERE {_TERMS} MATCH :terms)")
        holds = holds.bindparams(terms=" ".join(f'"{term}"' for term in terms))
    query = _ENTRIES.join(_documents, _documents.c.chapter_pk == chapters.c.pk).where(_among(tx, work_pk), holds)
    return [IndexEntry(*row) for row in tx.sql.execute(query)]
