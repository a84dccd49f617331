"""Keeps the schedule from asking a site for a work that another device is about to send."""

from collections.abc import Container, Iterable

from serialist.core.schedule.rhythm import Rhythm
from serialist.library.context import Context
from serialist.store import checks, works
from serialist.store.archive import chapters
from serialist.store.checks import Check
from serialist.store.transaction import Tx

_WAIT = 15 * 60
_LONGEST_WAIT = 86_400
"""A device that has the work may stay away."""


def hold_back(tx: Tx, work_ids: Iterable[str], now: float) -> None:
    """For works that another device has just followed."""
    for work_id in work_ids:
        work = works.by_id(tx, work_id)
        if work and not checks.of_work(tx, work.pk) and not chapters.count(tx, work.pk):
            checks.save(tx, work.pk, Check(now + _WAIT, Rhythm(now)))


def review(context: Context, coming: Container[str], nowhere: Container[str]) -> None:
    """Waits on for the works that are coming, and no longer for those that no device has."""
    now, changes = context.now(), {}
    with context.read() as tx:
        unchecked = {
            pk: check
            for pk, check in checks.of_project(tx).items()
            if check.rhythm.last_success is None and not check.rhythm.failures
        }
        for work in works.on_shelf(tx) if unchecked else ():
            if (check := unchecked.get(work.pk)) is None:
                continue
            is_patient = 0 <= now - check.rhythm.first_checked < _LONGEST_WAIT
            if work.id in coming and is_patient and check.due_at < now + _WAIT / 2:
                changes[work.id] = now + _WAIT
            elif work.id in nowhere and check.due_at > now:
                changes[work.id] = now
    if changes:
        with context.write(durable=False) as tx:
            for work_id, due_at in changes.items():
                if (found := works.by_id(tx, work_id)) and (check := checks.of_work(tx, found.pk)):
                    checks.save(tx, found.pk, check._replace(due_at=due_at))
