"""One call to a server: sent, perhaps late, and then answered or abandoned."""

from dataclasses import dataclass
from typing import Literal

LATE_AFTER = 400
"""A third of the 1.2 s that a screen may take, which leaves the rest for showing the stored answer."""
MAX_ATTEMPTS = 3
_FIRST_RETRY_WAIT = 500

RequestState = Literal["sent", "late", "abandoned"]


@dataclass(frozen=True, slots=True)
class StateReport:
    state: RequestState
    age: int


class RequestWatch:
    """Times a call until it is answered. It reports each state once, and never takes one back."""

    def __init__(self, sent_at: int, deadline: int) -> None:
        self._sent_at = sent_at
        self._deadline = deadline
        self._state: RequestState | None = None

    @property
    def is_over(self) -> bool:
        return self._state == "abandoned"

    def read(self, now: int) -> StateReport | None:
        """The state that the request has newly reached, if any."""
        age = now - self._sent_at
        if age >= self._deadline:
            return self._reach("abandoned", now)
        if age >= LATE_AFTER:
            return self._reach("late", now)
        return self._reach("sent", now) if self._state is None else None

    def postpone(self, waited: int) -> None:
        """Leaves our own waiting out of the age, since that is no fault of the server's."""
        self._sent_at += waited

    def time_left(self, now: int) -> int:
        return max(0, self._sent_at + self._deadline - now)

    def until_late(self, now: int) -> int:
        return max(0, self._sent_at + LATE_AFTER - now)

    def _reach(self, state: RequestState, now: int) -> StateReport | None:
        if self.is_over or state == self._state:
            return None
        self._state = state
        return StateReport(state, max(0, now - self._sent_at))


def retry_wait(attempts_made: int, time_left: int, jitter: float) -> int | None:
    """The wait before a call's next attempt; None when it has no attempt or no time left."""
    wait = jittered(_FIRST_RETRY_WAIT << (attempts_made - 1), jitter)
    return wait if attempts_made < MAX_ATTEMPTS and wait < time_left else None


def jittered(wait: int, jitter: float) -> int:
    """Between three quarters of the wait and all of it."""
    return wait - int(wait * jitter) // 4
