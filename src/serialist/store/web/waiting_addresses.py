"""The addresses that were pasted into the app, and have not yet led to a work."""

from sqlalchemy import select

from serialist.model.ids import id_from
from serialist.store.intent import mine
from serialist.store.tables.books import waiting_addresses as table
from serialist.store.transaction import Tx


def add(tx: Tx, url: str, now: float) -> None:
    tx.insert_new(table, [{"project": tx.actor.project, "id": id_from(url), "url": url, "at": now}])


def drop(tx: Tx, url: str) -> None:
    tx.sql.execute(table.delete().where(mine(tx, table), table.c.id == id_from(url)))


def everything(tx: Tx) -> list[str]:
    return list(tx.sql.scalars(select(table.c.url).where(mine(tx, table)).order_by(table.c.at)))
