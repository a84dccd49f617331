"""The actor's unsent notes."""

from sqlalchemy import select

from serialist.store.tables.web import note_drafts
from serialist.store.transaction import Tx


def _key(tx: Tx, page: str) -> dict[str, str]:
    return {"project": tx.actor.project, "reader": tx.actor.user, "page": page}


def save(tx: Tx, page: str, text: str) -> None:
    tx.upsert(note_drafts, [_key(tx, page) | {"text": text}])


def find(tx: Tx, page: str) -> str | None:
    text: str | None = tx.sql.scalar(select(note_drafts.c.text).filter_by(**_key(tx, page)))
    return text


def drop(tx: Tx, page: str) -> None:
    tx.sql.execute(note_drafts.delete().filter_by(**_key(tx, page)))
