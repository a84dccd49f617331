"""The replica's rows. What they hold is opaque here."""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, select

from serialist.model.intent import Record
from serialist.model.sync import StoredEnvelope, StoredSheet
from serialist.store import intent
from serialist.store.intent import mine
from serialist.store.tables.sync import envelopes, sheets, states, stock
from serialist.store.tables.works import chapter_keys, placements, works
from serialist.store.transaction import Tx, in_batches


def state(tx: Tx) -> bytes | None:
    found: bytes | None = tx.sql.scalar(select(states.c.state).where(mine(tx, states)))
    return found


def save_state(tx: Tx, stored: bytes) -> None:
    tx.upsert(states, [{"project": tx.actor.project, "state": stored}])


def forget(tx: Tx) -> None:
    drop_replica(tx)
    for table in (states, stock):
        tx.sql.execute(table.delete().where(mine(tx, table)))


def latest_exchange(tx: Tx) -> tuple[float | None, str | None]:
    """When one last worked, and why the latest failed, if it did."""
    row = tx.sql.execute(select(states.c.synced_at, states.c.trouble).where(mine(tx, states))).first()
    return (row[0], row[1]) if row else (None, None)


def note_exchange(tx: Tx, now: float, trouble: str | None) -> None:
    values = {"trouble": trouble} if trouble else {"trouble": None, "synced_at": now}
    tx.sql.execute(states.update().where(mine(tx, states)).values(values))


def sheets_of(tx: Tx, document: str | None, *, with_history: bool) -> list[StoredSheet]:
    query = select(sheets.c.document, sheets.c.name, sheets.c.snapshot, sheets.c.has_history).where(mine(tx, sheets))
    if document is not None:
        query = query.where(sheets.c.document == document)
    if with_history:
        query = query.where(sheets.c.has_history)
    return [StoredSheet(*row) for row in tx.sql.execute(query)]


def save_sheet(tx: Tx, sheet: StoredSheet) -> None:
    row = {"document": sheet.document, "name": sheet.name, "snapshot": sheet.snapshot, "has_history": sheet.has_history}
    tx.upsert(sheets, [{"project": tx.actor.project, **row}])


def drop_sheet(tx: Tx, document: str, name: str) -> None:
    tx.sql.execute(sheets.delete().where(mine(tx, sheets), sheets.c.document == document, sheets.c.name == name))


def envelopes_of(tx: Tx, station: str, after: int, through: int) -> list[StoredEnvelope]:
    query = select(envelopes.c.station, envelopes.c.counter, envelopes.c.body, envelopes.c.signature).where(
        mine(tx, envelopes), envelopes.c.station == station, envelopes.c.counter.between(after + 1, through)
    )
    return [StoredEnvelope(*row) for row in tx.sql.execute(query.order_by(envelopes.c.counter))]


def add_envelope(tx: Tx, envelope: StoredEnvelope) -> None:
    row = {"station": envelope.station, "counter": envelope.counter, "signature": envelope.signature}
    tx.sql.execute(envelopes.insert(), {"project": tx.actor.project, "body": envelope.body, **row})


def drop_envelopes(tx: Tx, through: Mapping[str, int]) -> None:
    for station, count in through.items():
        sealed = (mine(tx, envelopes), envelopes.c.station == station, envelopes.c.counter <= count)
        tx.sql.execute(envelopes.delete().where(*sealed))


def drop_replica(tx: Tx) -> None:
    for table in (sheets, envelopes):
        tx.sql.execute(table.delete().where(mine(tx, table)))


def replica_bytes(tx: Tx) -> int:
    return sum(
        int(tx.sql.scalar(select(func.sum(func.length(column))).where(mine(tx, column.table))) or 0)
        for column in (sheets.c.snapshot, envelopes.c.body)
    )


def records(tx: Tx, kind: type[Record], ids: Sequence[str]) -> list[Record]:
    column = intent.TABLES[kind].c.id
    return [record for batch in in_batches(ids) for record in intent.matching(tx, kind, column.in_(batch))]


def works_holding(tx: Tx, page_keys: Sequence[str]) -> set[str]:
    """The ids of the works that have any of these pages, archived or captured."""
    found: set[str] = set()
    for keys in in_batches(page_keys, 450):
        archived = select(chapter_keys.c.work_pk).where(chapter_keys.c.key.in_(keys))
        captured = select(placements.c.work_pk).where(mine(tx, placements), placements.c.key.in_(keys))
        found.update(
            tx.sql.scalars(select(works.c.id).where(mine(tx, works), works.c.pk.in_(archived.union(captured))))
        )
    return found
