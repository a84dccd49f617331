"""The due work of every user. Procrastinate's queue holds only the names of origins."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update

from serialist.model.actor import Actor
from serialist.model.clocks import SLACK_SECONDS
from serialist.model.doubts import Doubt
from serialist.model.jobs import Job
from serialist.model.network.fetching import Notice
from serialist.model.text import storable
from serialist.model.works import Question
from serialist.store.server.accounts import actor_columns, actor_of
from serialist.store.tables.server import leases, server_jobs, wanted_probes
from serialist.store.transaction import Tx

_job = server_jobs.c
_ACTOR = (_job.tenant, _job.project, _job.subject)
_HELD_BY = (_job.id == bindparam("job")) & (_job.lease == bindparam("holder"))
_RUNS_UNDER = select(_job.id).where(_HELD_BY)
_SAVE = update(server_jobs).where(_HELD_BY)
_PLAIN = [field.name for field in fields(Job) if field.name not in ("notice", "doubts", "warnings", "question")]


@dataclass(frozen=True, slots=True)
class QueuedJob:
    job: Job
    background: bool
    setbacks: int


@dataclass(frozen=True, slots=True)
class Demand:
    """One actor has work due on one origin."""

    origin: str
    actor: Actor
    background: bool
    since: float


def _value(row: Any) -> Job:
    notice = Notice(**json.loads(row.notice)) if row.notice else None
    doubts = tuple(Doubt(*values) for values in json.loads(row.doubts or "[]"))
    warnings = tuple(json.loads(row.warnings or "[]"))
    question = msgspec.json.decode(row.question, type=Question) if row.question else None
    plain = {name: getattr(row, name) for name in _PLAIN}
    return Job(**plain, notice=notice, doubts=doubts, warnings=warnings, question=question)


def _columns(job: Job) -> dict[str, object]:
    row = {name: getattr(job, name) for name in _PLAIN}
    row |= {name: storable(row[name]) for name in ("title", "message")}
    row["doubts"] = json.dumps([(doubt.code, doubt.url, doubt.message, doubt.is_loss) for doubt in job.doubts])
    row["warnings"] = json.dumps(job.warnings)
    row["question"] = job.question and json.dumps(asdict(job.question))
    return row | {"notice": json.dumps(asdict(job.notice)) if job.notice else None}


def _of(actor: Actor) -> ColumnElement[bool]:
    return (_job.project == actor.project) & (_job.subject == actor.user)


def _is_due(now: float) -> ColumnElement[bool]:
    return (_job.state == "queued") & (_job.due <= now)


def add(tx: Tx, actor: Actor, job: Job, origin: str, key: str, background: bool) -> None:
    place = {"origin": origin, "active_key": key, "background": background, "due": job.created, "served": 0}
    tx.sql.execute(insert(server_jobs).values(_columns(job) | place | actor_columns(actor)))


def active(tx: Tx, actor: Actor, key: str, work: str | None) -> Job | None:
    """The actor's unfinished job with this key, or for this work."""
    same = _job.active_key == key
    if work:
        same |= (_job.work == work) & _job.ended.is_(None)
    row = tx.sql.execute(select(server_jobs).where(_of(actor), same)).first()
    return _value(row) if row else None


def spoken_for(tx: Tx, project: str, cancelled_since: float, failed_since: float) -> tuple[set[str], set[str]]:
    """The project's works with a job that is active or lately stopped, and the origins where one has no work yet."""
    cancelled = (_job.state == "cancelled") & (_job.ended > cancelled_since)
    failed = (_job.state == "failed") & (_job.ended > failed_since)
    query = select(_job.work, _job.origin, _job.state).where(
        _job.project == project, _job.ended.is_(None) | cancelled | failed
    )
    rows = tx.sql.execute(query).all()
    return {row.work for row in rows if row.work}, {
        row.origin for row in rows if not row.work and row.state == "running"
    }


def find(tx: Tx, actor: Actor, job_id: str) -> Job | None:
    row = tx.sql.execute(select(server_jobs).where(_of(actor), _job.id == job_id)).first()
    return _value(row) if row else None


def recent(tx: Tx, actor: Actor, ended_since: float, most: int) -> list[Job]:
    shown = _job.ended.is_(None) | ((_job.ended > ended_since) & ~_job.background)
    query = select(server_jobs).where(_of(actor), shown).order_by(_job.state != "running", _job.created.desc())
    return sorted(map(_value, tx.sql.execute(query.limit(most))), key=lambda job: -job.created)


def cancel(tx: Tx, user: str, job_id: str | None, now: float) -> None:
    """Ends one of the user's jobs, or all."""
    query = update(server_jobs).where(_job.subject == user, _job.ended.is_(None))
    query = query if job_id is None else query.where(_job.id == job_id)
    tx.sql.execute(query.values(state="cancelled", ended=now, active_key=None, lease=None, message="", notice=None))


def demands(tx: Tx, now: float, origin: str | None = None) -> list[Demand]:
    """What is due on the origins where nothing runs."""
    busy = select(_job.origin).where(_job.state == "running")
    query = select(_job.origin, *_ACTOR, _job.background, func.min(_job.due).label("since"))
    query = query.where(_is_due(now), _job.origin.not_in(busy)).group_by(_job.origin, *_ACTOR, _job.background)
    rows = tx.sql.execute(query if origin is None else query.where(_job.origin == origin))
    return [Demand(row.origin, actor_of(row), row.background, row.since) for row in rows]


def last_served(tx: Tx, origin: str) -> dict[Actor, float]:
    query = select(*_ACTOR, func.max(_job.served).label("served")).where(_job.origin == origin).group_by(*_ACTOR)
    return {actor_of(row): row.served for row in tx.sql.execute(query)}


def running_origins(tx: Tx) -> set[str]:
    return set(tx.sql.execute(select(_job.origin).where(_job.state == "running")).scalars())


def any_due(tx: Tx, now: float) -> bool:
    return tx.sql.execute(select(_job.id).where(_is_due(now)).limit(1)).first() is not None


def start(tx: Tx, actor: Actor, origin: str, lease: str, now: float) -> QueuedJob | None:
    """Marks as running the actor's job that has waited longest on this origin."""
    query = select(server_jobs).where(_of(actor), _job.origin == origin, _is_due(now))
    row = tx.sql.execute(query.order_by(_job.background, _job.due, _job.id).limit(1).with_for_update()).first()
    if row is None:
        return None
    started = update(server_jobs).where(_job.id == row.id).values(state="running", lease=lease, served=now, message="")
    return QueuedJob(_value(tx.sql.execute(started.returning(server_jobs)).one()), row.background, row.setbacks)


def runs_under(tx: Tx, job_id: str, lease: str) -> bool:
    return tx.sql.execute(_RUNS_UNDER, {"job": job_id, "holder": lease}).first() is not None


def save(tx: Tx, job: Job, lease: str, **place: float | str | None) -> bool:
    """Stores the job. False if it is no longer this lease's: it was cancelled, or given to another worker."""
    row = _columns(job) | place | {"lease": lease if job.state == "running" else None}
    if not job.is_active:
        row["active_key"] = None
    return tx.sql.execute(_SAVE, row | {"job": job.id, "holder": lease}).rowcount > 0


def postpone(tx: Tx, actor: Actor, origin: str, due: float, message: str, terms: str) -> None:
    waiting = update(server_jobs).where(_of(actor), _job.origin == origin, _job.state == "queued", _job.due < due)
    tx.sql.execute(waiting.values(due=due, message=message, notice=None, refused_under=terms))


def wake(tx: Tx, now: float, actor: Actor | None = None, origin: str | None = None) -> None:
    query = update(server_jobs).where(_job.state == "queued", _job.due > now).values(due=now, message="")
    query = query if actor is None else query.where(_of(actor))
    tx.sql.execute(query if origin is None else query.where(_job.origin == origin))


def want_probe(tx: Tx, host: str) -> None:
    tx.insert_new(wanted_probes, [{"subject": tx.actor.user, "host": host}])


def take_probes(tx: Tx, hosts: Collection[str]) -> list[str]:
    """Those of these hosts that the actor has asked to be tried now. Each ask is returned once."""
    asked = delete(wanted_probes).where(wanted_probes.c.subject == tx.actor.user, wanted_probes.c.host.in_(hosts))
    return list(tx.sql.scalars(asked.returning(wanted_probes.c.host)))


def wake_refused(tx: Tx, now: float, terms: str) -> None:
    """Makes due the jobs that were refused under other terms than these."""
    waiting = update(server_jobs).where(_job.state == "queued", _job.due > now, _job.refused_under != terms)
    tx.sql.execute(waiting.values(due=now, message="", refused_under=None))


def set_back(tx: Tx, now: float) -> None:
    """Brings back to now what a fast clock dated, and makes those jobs due."""
    ahead = now + SLACK_SECONDS
    was_put_off = (_job.state == "queued") & ((_job.created > ahead) | (_job.served > ahead))
    tx.sql.execute(update(server_jobs).where(was_put_off).values(due=now, message=""))
    for column in (_job.created, _job.served, _job.ended):
        tx.sql.execute(update(server_jobs).where(column > ahead).values({column: now}))


def requeue_orphans(tx: Tx) -> int:
    """Puts back the running jobs whose lease is gone, and counts them."""
    # Locked first and judged after, so that a job which starts meanwhile is seen together with its lease.
    running = select(_job.id, _job.lease).where(_job.state == "running", _job.lease.not_in(select(leases.c.id)))
    suspects = tx.sql.execute(running.with_for_update(skip_locked=True)).all()
    if not suspects:
        return 0
    orphans = update(server_jobs).where(
        _job.id.in_([row.id for row in suspects]), _job.lease.not_in(select(leases.c.id))
    )
    return tx.sql.execute(orphans.values(state="queued", lease=None, setbacks=_job.setbacks + 1)).rowcount


def forget_ended(tx: Tx, before: float) -> None:
    tx.sql.execute(delete(server_jobs).where(_job.ended < before))


def counts(tx: Tx) -> dict[str, int]:
    return {
        row.state: row.jobs
        for row in tx.sql.execute(select(_job.state, func.count().label("jobs")).group_by(_job.state))
    }
