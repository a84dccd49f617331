"""Which chapter each note, rating and place is on.

A record's `key` ties it to a chapter. It is never synced, so each device can follow its own archive.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, or_, select

from serialist.model.intent import Note, Place, Put, Rating
from serialist.model.urls import page_key
from serialist.store import intent
from serialist.store.tables.intent import captures
from serialist.store.tables.works import chapter_keys, chapters, versions
from serialist.store.transaction import Tx

Marked = Note | Place | Rating
_KINDS: tuple[type[Marked], ...] = (Note, Place, Rating)


class Row(NamedTuple):
    """Any reader's record."""

    kind: type[Marked]
    reader: str
    id: str
    url: str
    key: str
    mark: str


class Unmarked(NamedTuple):
    row: Row
    chapter_pk: int
    captured_as: str | None
    """The page's title, if the record came with a capture."""


def facts(tx: Tx, chapter_pk: int) -> tuple[int, str, str, str | None]:
    """The chapter's work, id and title, and the digest of the text that it shows."""
    shown = and_(versions.c.chapter_pk == chapters.c.pk, versions.c.number == chapters.c.version)
    query = select(*chapters.c["work_pk", "id", "title"], versions.c.text_digest).outerjoin(versions, shown)
    row = tx.sql.execute(query.where(chapters.c.pk == chapter_pk)).one()
    return row.work_pk, row.id, row.title, row.text_digest


def rows_of(tx: Tx, work_ids: Sequence[str]) -> Iterator[Row]:
    for kind in _KINDS:
        table = intent.TABLES[kind]
        query = select(*table.c[Row._fields[1:]]).where(table.c.project == tx.actor.project, _names(kind, work_ids))
        yield from (Row(kind, *row) for row in tx.sql.execute(query).all())


def records_of(tx: Tx, work_ids: Sequence[str]) -> list[Marked]:
    """The actor's notes, ratings and places on these works."""
    return [record for kind in _KINDS for record in intent.matching(tx, kind, _names(kind, work_ids))]


def _names(kind: type[Marked], work_ids: Sequence[str]) -> ColumnElement[bool]:
    return or_(*(intent.TABLES[kind].c.mark.startswith(f"{each} ", autoescape=True) for each in work_ids))


def unmarked(tx: Tx, work_pk: int) -> Iterator[Unmarked]:
    """The notes, ratings and places that have no mark yet, at the addresses of the work's stored chapters."""
    for kind in _KINDS:
        table = intent.TABLES[kind]
        same_reading = and_(*(captures.c[name] == table.c[name] for name in ("project", "reader", "key", "at")))
        query = (
            select(*table.c["reader", "id", "url", "key"], chapters.c.pk, captures.c.title)
            .select_from(table.join(chapter_keys, chapter_keys.c.key == table.c.key).join(chapters))
            .outerjoin(captures, same_reading)
            .where(table.c.project == tx.actor.project, table.c.mark.is_(None))
            .where(chapter_keys.c.work_pk == work_pk, chapters.c.version.is_not(None))
        )
        for row in tx.sql.execute(query).all():
            yield Unmarked(Row(kind, row.reader, row.id, row.url, row.key, ""), row.pk, row.title)


def set_mark(tx: Tx, row: Row, mark: str) -> None:
    """Stores a record's chapter mark. If the record is the actor's, the change syncs."""
    _change(tx, row, mark=mark)
    if row.reader == tx.actor.user:
        records: list[Marked] = intent.find(tx, row.kind, id=row.id)
        tx.changes.extend(Put(replace(record, mark=mark)) for record in records)


def set_key(tx: Tx, row: Row, key: str) -> None:
    _change(tx, row, key=key)


def moved(tx: Tx, kind: type[Marked]) -> Mapping[str, str]:
    """By id, the keys of the actor's records whose chapters are no longer at their addresses."""
    table = intent.TABLES[kind]
    query = select(*table.c["id", "url", "key"]).where(intent.mine(tx, table), table.c.mark.is_not(None))
    return {row.id: row.key for row in tx.sql.execute(query) if row.key != page_key(row.url)}


def _change(tx: Tx, row: Row, **values: str) -> None:
    table = intent.TABLES[row.kind]
    same = (table.c.project == tx.actor.project, table.c.reader == row.reader, table.c.id == row.id)
    tx.sql.execute(table.update().where(*same).values(values))
