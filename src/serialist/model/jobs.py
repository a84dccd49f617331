"""Downloads and checks that run while the reader does something else."""

from dataclasses import dataclass
from typing import Literal

from serialist.model.fetching import Notice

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
    message: str = ""
    """Why it failed, or what it waits for."""
    notice: Notice | None = None
    """The latest request state that still holds."""
    ended: float | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")
