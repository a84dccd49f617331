"""When each followed work is checked next."""

from collections.abc import Iterable

from serialist.core.schedule import rhythm as rhythms
from serialist.model.clocks import is_ahead
from serialist.model.text import storable
from serialist.store import checks
from serialist.store.checks import Check, Due
from serialist.store.transaction import Tx


def record_check(
    tx: Tx,
    work_pk: int,
    *,
    now: float,
    new_chapters: int,
    failure: str | None,
    published_times: Iterable[float] = (),
) -> float:
    """Notes what a check found, and returns when the next is due.

    `failure` says why the check failed altogether. `published_times` are the new chapters' dates on the site.
    """
    check = checks.of_work(tx, work_pk) or Check(now, rhythms.Rhythm(now))
    rhythm = check.rhythm
    if new_chapters or failure is None:
        rhythm = rhythms.after_success(rhythm, now, new_chapters, published_times)
        check = check._replace(failing_since=None, told_at=None)
    if failure is not None:
        rhythm = rhythms.after_failure(rhythm)
        check = check._replace(failing_since=min(check.failing_since or now, now))
    if new_chapters:
        check = check._replace(found_at=now, found=new_chapters)
    due_at = rhythms.next_check(rhythm, now, str(work_pk))
    checks.save(tx, work_pk, check._replace(due_at=due_at, rhythm=rhythm, failure=failure and storable(failure)))
    return due_at


def due(tx: Tx, now: float) -> list[Due]:
    """The followed works whose turn has come, the longest overdue first."""
    return [work for work in checks.upcoming(tx) if next_check(work.at, work.checked_at, now) == now]


def next_check(planned: float, checked_at: float | None, now: float) -> float:
    """When the next check is: as planned, or `now` if it is overdue or a fast clock planned it."""
    is_wrong = is_ahead(checked_at, now) or is_ahead(planned, now + rhythms.LONGEST_WAIT)
    return now if is_wrong else max(planned, now)
