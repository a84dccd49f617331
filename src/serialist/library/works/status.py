"""What is new, what failed and why, and when each work is checked next."""

from collections import defaultdict
from dataclasses import dataclass, replace

from serialist.core.schedule.rhythm import Pace, pace
from serialist.library.catalogue.hidden_chapters import standing_doubts
from serialist.library.catalogue.repaired_book import repaired_books
from serialist.library.context import Context
from serialist.library.reading.shelf import shelf
from serialist.library.works.schedule import next_check
from serialist.model.doubts import Doubt
from serialist.model.works import NOT_FETCHED, Gap, Work
from serialist.store import checks, doubts


@dataclass(frozen=True, slots=True)
class WorkStatus:
    work: Work
    unread: int
    missing: tuple[Gap, ...]
    """The chapters that have no text, and are not hidden."""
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
    failing_since: float | None = None

    @property
    def is_failing(self) -> bool:
        """Whether the last check failed. Never for an unfollowed work: it is not checked, so that is no longer news."""
        return self.failure is not None and self.work.following

    @property
    def needs_attention(self) -> bool:
        return self.is_failing or bool(self.missing or self.doubts)


def status(context: Context) -> list[WorkStatus]:
    """The works that are followed or have something wrong: the worst trouble first, then the latest news."""
    entries, now = shelf(context), context.now()
    gaps: dict[int, list[Gap]] = defaultdict(list)
    with context.read() as tx:
        checked, doubted = checks.of_project(tx), standing_doubts(tx, doubts.by_work(tx))
        for work_pk, url, reason in checks.gaps(tx):
            gaps[work_pk].append(Gap(url, reason or NOT_FETCHED))
        for work_pk, book in repaired_books(tx, list(gaps)).items():
            lacking = (each for each in book.chapters if each.state in ("missing", "locked") and not each.hidden)
            gaps[work_pk] = [Gap(each.url, each.reason or NOT_FETCHED) for each in lacking]
    found = []
    for entry in entries:
        work, check = entry.work, checked.get(entry.work.pk)
        if work.following or gaps[work.pk] or work.pk in doubted:
            due_at = next_check(check.due_at if check else now, work.checked_at, now) if work.following else None
            state = WorkStatus(
                work, entry.unread, tuple(gaps[work.pk]), tuple(doubted.get(work.pk, ())), next_check=due_at
            )
            if check is not None:
                new_at = check.found_at and min(check.found_at, now)
                state = replace(state, pace=pace(check.rhythm, now), new=check.found, new_at=new_at)
                state = replace(
                    state, failure=check.failure, failures=check.rhythm.failures, failing_since=check.failing_since
                )
            found.append(state)
    return sorted(found, key=_urgency, reverse=True)


def _urgency(state: WorkStatus) -> tuple[int, bool, bool, float]:
    lacks_story = bool(state.missing) or any(doubt.is_loss for doubt in state.doubts)
    return state.failures if state.is_failing else 0, lacks_story, state.needs_attention, state.new_at or 0
