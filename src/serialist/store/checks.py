"""Each work's last check and its next."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import and_, bindparam, func, select

from serialist.core.schedule.rhythm import Rhythm
from serialist.core.trouble import Failing
from serialist.store.intent import mine
from serialist.store.tables.books import checks
from serialist.store.tables.intent import corrections, follows
from serialist.store.tables.works import IS_GAP, chapters, works
from serialist.store.transaction import Tx

_FORMAT = 1
_CHECKS = select(*checks.c["work_pk", "due_at", "rhythm", "failure", "found_at", "found", "failing_since", "told_at"])
_ONE = _CHECKS.where(checks.c.work_pk == bindparam("work"))
_CHANGE = checks.update().where(checks.c.work_pk == bindparam("work"))


class Check(NamedTuple):
    due_at: float
    rhythm: Rhythm
    failure: str | None = None
    found_at: float | None = None
    """When new chapters last came; `found` says how many."""
    found: int = 0
    failing_since: float | None = None
    told_at: float | None = None
    """When the reader was notified of this run of failures."""


class Due(NamedTuple):
    work: str
    host: str
    at: float
    """0 for a work that was never checked."""
    checked_at: float | None = None


def _rhythm(text: str) -> Rhythm:
    fields = json.loads(text)
    return Rhythm(fields["first_checked"], fields["last_success"], tuple(fields["releases"]), fields["failures"])


def of_work(tx: Tx, work_pk: int) -> Check | None:
    row = tx.sql.execute(_ONE, {"work": work_pk}).first()
    return None if row is None else Check(row[1], _rhythm(row[2]), *row[3:])


def of_project(tx: Tx) -> dict[int, Check]:
    rows = tx.sql.execute(_CHECKS.join(works, works.c.pk == checks.c.work_pk).where(mine(tx, works)))
    return {row[0]: Check(row[1], _rhythm(row[2]), *row[3:]) for row in rows}


def save(tx: Tx, work_pk: int, check: Check) -> None:
    row = check._asdict() | {"rhythm": json.dumps({"format": _FORMAT} | asdict(check.rhythm))}
    # An upsert is compiled anew each time, which would be most of an unchanged work's cost.
    if not tx.sql.execute(_CHANGE, row | {"work": work_pk}).rowcount:
        tx.upsert(checks, [row | {"work_pk": work_pk}])


def upcoming(tx: Tx) -> list[Due]:
    """The project's followed works, soonest first."""
    due_at = func.coalesce(checks.c.due_at, 0.0)
    query = (
        select(works.c.id, works.c.host, due_at, works.c.checked_at)
        .join(follows, and_(follows.c.project == works.c.project, follows.c.id == works.c.id))
        .outerjoin(checks, checks.c.work_pk == works.c.pk)
        .where(mine(tx, works), follows.c.following)
    )
    return [Due(*row) for row in tx.sql.execute(query.order_by(due_at, works.c.pk))]


def failing(tx: Tx) -> list[Failing]:
    """The project's followed works whose last check failed."""
    query = (
        _CHECKS.add_columns(func.coalesce(corrections.c.title, works.c.title).label("title"), works.c.host)
        .join(works, works.c.pk == checks.c.work_pk)
        .join(follows, and_(follows.c.project == works.c.project, follows.c.id == works.c.id))
        .outerjoin(corrections, and_(corrections.c.project == works.c.project, corrections.c.id == works.c.id))
        .where(mine(tx, works), follows.c.following, checks.c.failure.is_not(None))
    )
    found = []
    for row in tx.sql.execute(query.order_by(works.c.pk)):
        rhythm = _rhythm(row.rhythm)
        worked = rhythm.last_success or rhythm.first_checked
        since = row.failing_since or worked
        found.append(
            Failing(row.work_pk, row.title, row.host, row.failure, rhythm.failures, since, worked, row.told_at)
        )
    return found


def mark_told(tx: Tx, told: Sequence[Failing], now: float) -> None:
    """Records that the reader was notified of these failures, except for works that have recovered meanwhile."""
    still_failing = _CHANGE.where(checks.c.failure.is_not(None)).values(told_at=now)
    tx.sql.execute(still_failing, [{"work": work.work_pk} for work in told])


def gaps(tx: Tx) -> list[tuple[int, str, str | None]]:
    """The work, address and reason of each of the project's chapters that has no text."""
    query = select(*chapters.c["work_pk", "url", "reason"]).join(works, works.c.pk == chapters.c.work_pk)
    query = query.where(mine(tx, works), IS_GAP).order_by(chapters.c.work_pk, chapters.c.ordinal)
    return [(work_pk, url, reason) for work_pk, url, reason in tx.sql.execute(query)]
