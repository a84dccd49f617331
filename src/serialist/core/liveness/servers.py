"""Whether a server is there, and when to look again if it is not."""

from dataclasses import dataclass, replace

from serialist.core.liveness.requests import jittered

ABANDONMENTS_IN_OUTAGE = 2
FIRST_PROBE_WAIT = 2_000
LONGEST_PROBE_WAIT = 300_000
PROBING_TIME = 3_600_000


@dataclass(frozen=True, slots=True)
class Outage:
    since: int
    cause: str
    next_probe: int | None
    """None once the hour of probing is over."""


class Reachability:
    """One server. The methods that return a flag say whether there is news to announce."""

    def __init__(self) -> None:
        self.outage: Outage | None = None
        self._abandonments = 0
        self._probe_wait = FIRST_PROBE_WAIT
        self._probing_until = 0

    def answered(self) -> bool:
        """Any answer counts, whatever its status. True when it ends an outage."""
        recovered = self.outage is not None
        self.outage = None
        self._abandonments = 0
        return recovered

    def abandoned(self, now: int, cause: str) -> bool:
        """A call ended with no answer. True when that begins an outage."""
        self._abandonments += 1
        return self._abandonments >= ABANDONMENTS_IN_OUTAGE and self.absent(now, cause)

    def absent(self, now: int, cause: str) -> bool:
        """The name did not resolve, the connection was refused, or there is no route. True when that is news."""
        if self.outage is not None:
            return False
        self.outage = Outage(now, cause, None)
        self.reader_asked(now)
        return True

    def probe_failed(self, now: int, jitter: float) -> None:
        if self.outage is not None:
            self._probe_wait = min(2 * self._probe_wait, LONGEST_PROBE_WAIT)
            due = now + jittered(self._probe_wait, jitter)
            self.outage = replace(self.outage, next_probe=due if due <= self._probing_until else None)

    def reader_asked(self, now: int, *, at_once: bool = False) -> None:
        """Starts the hour of probing afresh. A probe that was due sooner stays due."""
        if self.outage is not None:
            self._probe_wait = FIRST_PROBE_WAIT
            self._probing_until = now + PROBING_TIME
            due = now if at_once else now + FIRST_PROBE_WAIT
            planned = self.outage.next_probe
            self.outage = replace(self.outage, next_probe=due if planned is None else min(due, planned))
