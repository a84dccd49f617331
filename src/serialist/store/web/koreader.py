"""The books that e-readers hold, and the progress that they report."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from sqlalchemy import select

from serialist.store.intent import mine
from serialist.store.tables.books import book_files
from serialist.store.tables.web import editions, koreader_progress
from serialist.store.tables.works import works
from serialist.store.transaction import Tx

_DOCUMENTS_A_WORK = 30


class Edition(NamedTuple):
    work_pk: int
    spine: list[str | None]
    """The chapter's id for each document of the book; None for the cover and the like."""


class ReportedProgress(NamedTuple):
    progress: str
    percentage: float
    device: str
    device_id: str | None
    at: float


def add_edition(tx: Tx, documents: Sequence[str], edition: Edition, now: float) -> None:
    row = {"project": tx.actor.project, **edition._asdict(), "made": now}
    tx.upsert(editions, [row | {"document": document} for document in set(documents)])
    of_work = editions.c.work_pk == edition.work_pk
    newest = select(editions.c.document).where(of_work).order_by(editions.c.made.desc()).limit(_DOCUMENTS_A_WORK)
    in_use = select(koreader_progress.c.document).where(koreader_progress.c.project == tx.actor.project)
    unwanted = editions.c.document.not_in(newest.correlate(None)), editions.c.document.not_in(in_use)
    tx.sql.execute(editions.delete().where(of_work, *unwanted))


def edition(tx: Tx, document: str) -> Edition | None:
    query = select(*editions.c[Edition._fields]).where(mine(tx, editions), editions.c.document == document)
    return next((Edition(*row) for row in tx.sql.execute(query)), None)


def kept_books(tx: Tx) -> list[tuple[int, Path]]:
    query = select(book_files.c.work_pk, book_files.c.path).join(works).where(mine(tx, works))
    return [(work_pk, Path(os.fsdecode(unquote_to_bytes(path)))) for work_pk, path in tx.sql.execute(query)]


def put_report(tx: Tx, document: str, said: ReportedProgress) -> None:
    owner = {"project": tx.actor.project, "reader": tx.actor.user, "document": document}
    tx.upsert(koreader_progress, [owner | said._asdict()])


def date_before(tx: Tx, now: float) -> None:
    """Corrects the reports that a fast clock has dated."""
    ahead = koreader_progress.update().where(mine(tx, koreader_progress), koreader_progress.c.at > now)
    tx.sql.execute(ahead.values(at=now - 1))


def report(tx: Tx, document: str) -> ReportedProgress | None:
    query = select(*koreader_progress.c[ReportedProgress._fields]).where(mine(tx, koreader_progress))
    return next(
        (ReportedProgress(*row) for row in tx.sql.execute(query.where(koreader_progress.c.document == document))), None
    )
