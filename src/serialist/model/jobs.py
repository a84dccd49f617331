"""Downloads and checks that run while the reader does something else."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from serialist.model.doubts import Doubt
from serialist.model.fetching import Notice
from serialist.model.works import Result, other_warnings

JobKind = Literal["add", "check"]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]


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

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def gaps(self) -> int:
        """What is missing, apart from the doubts."""
        return self.missing - sum(doubt.is_loss for doubt in self.doubts)

    def ended_with(self, result: Result) -> Self:
        """This job, done or failed, with all that its download had to say."""
        return replace(
            self,
            state="failed" if result.error else "done",
            work=result.work or self.work,
            title=result.title or self.title,
            missing=len(result.missing),
            message=result.error or " ".join(other_warnings(result)),
            doubts=result.doubts,
        )
