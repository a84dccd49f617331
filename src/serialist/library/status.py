"""What is new, what failed and why, and when each work is checked next."""

from collections import defaultdict
from dataclasses import dataclass

from serialist.core.schedule.rhythm import Pace, pace
from serialist.library.context import Context
from serialist.library.works import shelf
from serialist.model.doubts import Doubt
from serialist.model.works import NOT_FETCHED, Gap, Work
from serialist.store import checks, doubts


@dataclass(frozen=True, slots=True)
class WorkStatus:
    work: Work
    unread: int
    missing: tuple[Gap, ...]
    """The chapters that have no text."""
    doubts: tuple[Doubt, ...]
    pace: Pace = "active"
    next_check: float | None = None
    """None when the work is not followed."""
    new: int = 0
    new_at: float | None = None
    """When chapters last came; `new` says how many."""
    failure: str | None = None
    failures: int = 0
    """Checks that have failed in a row."""


def status(context: Context) -> list[WorkStatus]:
    """The works that are followed or have something wrong, the latest news first."""
    entries, now = shelf(context), context.now()
    gaps: dict[int, list[Gap]] = defaultdict(list)
    with context.read() as tx:
        checked, doubted = checks.of_project(tx), doubts.by_work(tx)
        for work_pk, url, reason in checks.gaps(tx):
            gaps[work_pk].append(Gap(url, reason or NOT_FETCHED))
    found = []
    for entry in entries:
        work, check = entry.work, checked.get(entry.work.pk)
        if work.following or gaps[work.pk] or work.pk in doubted:
            known = (work, entry.unread, tuple(gaps[work.pk]), tuple(doubted.get(work.pk, ())))
            due_at = max(check.due_at if check else now, now) if work.following else None
            if check is None:
                found.append(WorkStatus(*known, next_check=due_at))
            else:
                news, trouble = (check.found, check.found_at), (check.failure, check.rhythm.failures)
                found.append(WorkStatus(*known, pace(check.rhythm, now), due_at, *news, *trouble))
    return sorted(found, key=lambda state: -(state.new_at or 0))
