"""Which failing works the reader should hear of now: each run of failures once, and one outage in one message."""

from collections.abc import Sequence
from dataclasses import dataclass

FAILURES_TO_TELL = 3
"""In a row. On the schedule that takes about an hour and a half."""
_QUIET_AFTER_TELLING = 86_400


@dataclass(frozen=True, slots=True)
class Failing:
    """A followed work whose last check failed."""

    work_pk: int
    title: str
    host: str
    reason: str
    failures: int
    since: float
    """The first failure of this run."""
    last_worked: float
    """Its last good check, or else its first check."""
    told_at: float | None = None


def to_tell(failing: Sequence[Failing], now: float) -> list[Failing]:
    """The works for one message; none if no message is due."""
    told = [work for work in failing if work.told_at is not None]
    untold = [work for work in failing if work.told_at is None]
    due = [work for work in untold if work.failures >= FAILURES_TO_TELL and not _is_known_outage(work, told, now)]
    if not due:
        return []
    # Works that are on their way there go along, or each would soon bring a message of its own.
    causes = {(work.host, work.reason) for work in due}
    return [work for work in untold if work.failures > 1 or (work.host, work.reason) in causes]


def _is_known_outage(work: Failing, told: Sequence[Failing], now: float) -> bool:
    """Works are checked at different times, so an outage reaches them one by one, for hours or days."""
    # A work that answered after another began to fail has a trouble of its own.
    same_outage = [other for other in told if work.last_worked <= other.since]
    if sum(other.host == work.host for other in same_outage) > 1:
        return True  # The reader knows that this whole site fails.
    return any(0 <= now - (other.told_at or 0) < _QUIET_AFTER_TELLING for other in same_outage)
