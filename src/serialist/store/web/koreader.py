"""The books that e-readers hold, and the progress that they report.

A row of `editions` holds a spine, or else points at the row that does. A spine that a later one only adds to becomes a
pointer with a length, so a work that grows each day costs one list of chapters and not hundreds.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from sqlalchemy import select

from serialist.model.ids import id_from
from serialist.store.intent import mine
from serialist.store.tables.books import book_files
from serialist.store.tables.web import editions, koreader_progress
from serialist.store.tables.works import works
from serialist.store.transaction import Tx

_SPINE = "spine:"


class Edition(NamedTuple):
    work_pk: int
    spine: list[str | None]
    """The chapter's id for each document of the book; None for the cover and the like."""
    is_kepub: bool = False
    made: float = 0


class ReportedProgress(NamedTuple):
    progress: str
    percentage: float
    device: str
    device_id: str | None
    at: float


def add_edition(tx: Tx, documents: Sequence[str], edition: Edition) -> None:
    spine, held = edition.spine, _spines(tx, edition.work_pk)
    key = _SPINE + id_from(str(edition.work_pk), *map(str, spine))
    rows: dict[str, tuple[object, float]] = {} if key in held else {key: (spine, edition.made)}
    for name, (stored, made) in held.items() if rows else ():
        longest = stored if isinstance(stored, list) else held[stored["of"]][0]
        if longest == spine[: len(longest)]:
            rows[name] = {"of": key, "length": len(stored) if stored is longest else stored["length"]}, made
    rows |= dict.fromkeys(documents, ({"of": key, "kepub": edition.is_kepub}, edition.made))
    owner = {"project": tx.actor.project, "work_pk": edition.work_pk}
    tx.upsert(editions, [owner | {"document": name, "spine": each, "made": at} for name, (each, at) in rows.items()])


def edition(tx: Tx, document: str) -> Edition | None:
    query = select(*editions.c["work_pk", "spine", "made"]).where(mine(tx, editions), editions.c.document == document)
    for work_pk, stored, made in tx.sql.execute(query):
        if isinstance(stored, list):
            return Edition(work_pk, stored, made=made)
        if (spine := _resolved(_spines(tx, work_pk), stored["of"])) is not None:
            return Edition(work_pk, spine, stored.get("kepub", False), made)
    return None


def editions_of(tx: Tx, work_pk: int) -> list[Edition]:
    """One for each spine that the work's books have had, the newest first."""
    held = _spines(tx, work_pk)
    found = (Edition(work_pk, _resolved(held, name) or [], made=made) for name, (_, made) in held.items())
    return sorted(found, key=lambda each: -each.made)


def _spines(tx: Tx, work_pk: int) -> dict[str, tuple[Any, float]]:
    query = select(*editions.c["document", "spine", "made"]).where(editions.c.work_pk == work_pk)
    rows = tx.sql.execute(query.where(editions.c.document.startswith(_SPINE)))
    return {name: (stored, made) for name, stored, made in rows}


def _resolved(held: dict[str, tuple[Any, float]], name: str) -> list[str | None] | None:
    stored = held[name][0] if name in held else None
    return held[stored["of"]][0][: stored["length"]] if isinstance(stored, dict) else stored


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
