"""The one place where intent is written, so that sync sees every change in its own transaction."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Table, and_, select

from serialist.model.intent import (
    Capture,
    Change,
    Correction,
    Drop,
    Follow,
    Note,
    Place,
    Put,
    Queue,
    Rating,
    Record,
    SiteRecord,
)
from serialist.model.urls import host_of, page_key
from serialist.store.tables import intent as tables
from serialist.store.transaction import Tx, in_batches

Kind = TypeVar("Kind", bound=Record)

TABLES: dict[type[Any], Table] = {
    Follow: tables.follows,
    Correction: tables.corrections,
    Capture: tables.captures,
    Note: tables.notes,
    Rating: tables.ratings,
    Place: tables.places,
    SiteRecord: tables.site_records,
    Queue: tables.queues,
}
_FIELDS = {kind: [field.name for field in fields(kind)] for kind in TABLES}
_OF_THE_PROJECT = (Follow, Correction, SiteRecord)
_OF_A_PAGE = (Capture, Note, Rating, Place)


def put(tx: Tx, *records: Record) -> None:
    _write(tx, [Put(record) for record in records])


def drop(tx: Tx, *records: Record) -> None:
    _write(tx, [Drop(record) for record in records])


def put_new(tx: Tx, records: Sequence[Kind]) -> list[Kind]:
    """Writes those records, all of one kind, whose ids are not there yet, and returns them."""
    fresh = {record.id: record for record in records}
    if fresh:
        table = TABLES[type(records[0])]
        for ids in in_batches(list(fresh)):
            for known in tx.sql.scalars(select(table.c.id).where(mine(tx, table), table.c.id.in_(ids))):
                del fresh[known]
    put(tx, *fresh.values())
    return list(fresh.values())


def apply(tx: Tx, changes: Iterable[Change]) -> None:
    """Writes changes without recording them, as for those that came from another device."""
    for (action, kind), run in groupby(changes, lambda change: (type(change), type(change.record))):
        table, records = TABLES[kind], {change.record.id: change.record for change in run}
        for ids in in_batches(list(records)):
            if action is Put:
                tx.upsert(table, [_row(tx, table, records[record_id]) for record_id in ids])
            else:
                tx.sql.execute(table.delete().where(mine(tx, table), table.c.id.in_(ids)))


def one(tx: Tx, kind: type[Kind], record_id: str) -> Kind | None:
    return next(iter(find(tx, kind, id=record_id)), None)


def find(tx: Tx, record_kind: type[Kind], /, **equal: str) -> list[Kind]:
    """The actor's records of one kind whose columns have these values (`host=`, `key=`, `kind=`), oldest first."""
    table = TABLES[record_kind]
    return matching(tx, record_kind, *(table.c[name] == value for name, value in equal.items()))


def matching(tx: Tx, kind: type[Kind], *conditions: ColumnElement[bool]) -> list[Kind]:
    table = TABLES[kind]
    query = select(*(table.c[name] for name in _FIELDS[kind])).where(mine(tx, table), *conditions)
    rows = tx.sql.execute(query.order_by(*(table.c[name] for name in ("at", "id") if name in table.c)))
    build: Any = (lambda works, record_id: Queue(tuple(works), record_id)) if kind is Queue else kind
    return [build(*row) for row in rows]


def everything(tx: Tx) -> list[Record]:
    return [record for kind in TABLES for record in find(tx, kind)]


def mine(tx: Tx, table: Table) -> ColumnElement[bool]:
    """The actor's rows of any table with a `project` column, and maybe a `reader` one."""
    in_project = table.c.project == tx.actor.project
    return and_(in_project, table.c.reader == tx.actor.user) if "reader" in table.c else in_project


def _write(tx: Tx, changes: list[Change]) -> None:
    apply(tx, changes)
    tx.changes.extend(changes)


def _row(tx: Tx, table: Table, record: Record) -> dict[str, Any]:
    row = {name: getattr(record, name) for name in _FIELDS[type(record)]}
    row["project"] = tx.actor.project
    if not isinstance(record, _OF_THE_PROJECT):
        row["reader"] = tx.actor.user
    if isinstance(record, _OF_A_PAGE):
        row["key"] = page_key(record.url)
    if isinstance(record, Capture):
        row["host"] = host_of(record.url)
    return row
