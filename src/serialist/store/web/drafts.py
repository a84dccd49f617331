"""The actor's unsent notes."""

from sqlalchemy import select

from serialist.store.intent import mine
from serialist.store.tables.web import note_drafts
from serialist.store.transaction import Tx, in_batches


def _key(tx: Tx, page: str) -> dict[str, str]:
    return {"project": tx.actor.project, "reader": tx.actor.user, "page": page}


def save(tx: Tx, page: str, text: str) -> None:
    tx.upsert(note_drafts, [_key(tx, page) | {"text": text}])


def find(tx: Tx, page: str) -> str | None:
    text: str | None = tx.sql.scalar(select(note_drafts.c.text).filter_by(**_key(tx, page)))
    return text


def drop(tx: Tx, *pages: str) -> None:
    for batch in in_batches(pages):
        tx.sql.execute(note_drafts.delete().where(mine(tx, note_drafts), note_drafts.c.page.in_(batch)))
