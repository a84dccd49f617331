"""Downloads and checks that run while the reader does something else."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from serialist.model.doubts import Doubt
from serialist.model.network.fetching import Notice
from serialist.model.works import Question, Result, other_warnings

JobKind = Literal["add", "add_page", "check", "recheck", "same_work"]
"""Those after the plain two do as `get --one-page`, `update --recheck` and `update --same-work` do."""
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
_GRAVITY = {"abandoned": 1, "unreachable": 2}


def standing_notice(shown: Notice | None, news: Notice) -> Notice:
    """The notice to show next. A retry being sent, or being late, takes back no "no answer" or "unreachable"."""
    if shown is None or news.kind == "recovered":
        return news
    if news.kind == "paused" and shown.kind in _GRAVITY:
        return replace(shown, until=news.until)
    return news if _GRAVITY.get(news.kind, 0) >= _GRAVITY.get(shown.kind, 0) else shown


@dataclass(frozen=True, slots=True)
class Job:
    """A job as it stood at one moment."""

    id: str
    kind: JobKind
    state: JobState
    url: str
    created: float
    work: str | None = None
    """The work's id, once it is known."""
    title: str = ""
    done: int = 0
    total: int | None = None
    new: int = 0
    missing: int = 0
    """Gaps, and doubts that are likely loss."""
    message: str = ""
    """Why it failed, what it waits for, or the warnings that it ended with."""
    notice: Notice | None = None
    """The latest request state that still holds."""
    ended: float | None = None
    doubts: tuple[Doubt, ...] = ()
    warnings: tuple[str, ...] = ()
    """So far. On a shared server, a job may take several downloads."""
    question: Question | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def is_add(self) -> bool:
        return self.kind in ("add", "add_page")

    @property
    def gaps(self) -> int:
        """What is missing, apart from the doubts."""
        return self.missing - sum(doubt.is_loss for doubt in self.doubts)

    def ended_with(self, result: Result, now: float) -> Self:
        """This job, done or failed, with all that its downloads had to say."""
        job = self._with(result)
        return replace(
            job,
            state="failed" if result.error else "done",
            missing=len(result.missing),
            message=result.error or " ".join(job.warnings),
            notice=job.notice if result.error else None,
            ended=now,
            doubts=result.doubts,
            question=result.question,
        )

    def queued_after(self, result: Result, message: str = "") -> Self:
        """This job, waiting for another download to carry on from this one."""
        job = self._with(result)
        warnings = tuple(each for each in job.warnings if each != result.interruption)
        return replace(job, state="queued", message=message, warnings=warnings)

    def _with(self, result: Result) -> Self:
        return replace(
            self,
            work=result.work or self.work,
            title=result.title or self.title,
            new=self.new + result.new,
            notice=replace(self.notice, until=None) if self.notice and self.notice.kind in _GRAVITY else None,
            warnings=tuple(dict.fromkeys((*self.warnings, *other_warnings(result)))),
        )
