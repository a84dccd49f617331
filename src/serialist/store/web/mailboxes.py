"""Mailboxes that this library hosts. Their files are encrypted, and opaque here."""

from sqlalchemy import func, select

from serialist.store.tables.sync import mailbox_files as files
from serialist.store.tables.sync import mailboxes
from serialist.store.transaction import Tx


def token_hash(tx: Tx, mailbox: str) -> bytes | None:
    found: bytes | None = tx.sql.scalar(select(mailboxes.c.token_hash).where(mailboxes.c.id == mailbox))
    return found


def create(tx: Tx, mailbox: str, hashed: bytes) -> None:
    tx.insert_new(mailboxes, [{"id": mailbox, "owner": tx.actor.user, "token_hash": hashed}])


def owned(tx: Tx) -> dict[str, int]:
    """The actor's mailboxes, with the bytes in each."""
    query = select(mailboxes.c.id, func.coalesce(func.sum(files.c.size), 0)).outerjoin(files)
    rows = tx.sql.execute(query.where(mailboxes.c.owner == tx.actor.user).group_by(mailboxes.c.id))
    return {mailbox: int(size) for mailbox, size in rows}


def remove(tx: Tx, mailbox: str) -> None:
    tx.sql.execute(mailboxes.delete().where(mailboxes.c.id == mailbox, mailboxes.c.owner == tx.actor.user))


def sizes(tx: Tx, mailbox: str) -> dict[str, int]:
    rows = tx.sql.execute(select(files.c.name, files.c.size).where(files.c.mailbox == mailbox))
    return {row.name: row.size for row in rows}


def read(tx: Tx, mailbox: str, name: str) -> bytes | None:
    found: bytes | None = tx.sql.scalar(select(files.c.data).where(files.c.mailbox == mailbox, files.c.name == name))
    return found


def write(tx: Tx, mailbox: str, name: str, data: bytes) -> None:
    tx.upsert(files, [{"mailbox": mailbox, "name": name, "size": len(data), "data": data}])


def delete(tx: Tx, mailbox: str, name: str) -> None:
    tx.sql.execute(files.delete().where(files.c.mailbox == mailbox, files.c.name == name))
