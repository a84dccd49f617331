"""Who may ask the model, and what is known so far. Pure, and kept in memory only.

One attempt runs at a time. The budget only decides: its caller starts, cancels and waits, and reports each ending.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from serialist.core.rules.bounds import BOUNDS, Bounds
from serialist.core.rules.forms import SIDES, Mode, Side
from serialist.core.rules.verification import Suggestion

Origin = Literal["background", "open", "request"]
Ending = Literal["answered", "timed_out", "cancelled"]
Reason = Literal["articles", "attempted", "dismissed", "budget_spent", "inactive", "saving_power", "hot", "busy"]
_URGENCY: tuple[Origin, ...] = ("background", "open", "request")


class Fingerprint(NamedTuple):
    """All that a suggestion depends on."""

    mode: Mode
    captures: int
    newest: str
    version: str


@dataclass(eq=False, slots=True)
class Attempt:
    site: str
    origin: Origin
    is_void: bool = False
    """Its site changed, or it is being cancelled. Nobody attaches to it, and its result is discarded."""


@dataclass(frozen=True, slots=True)
class Held:
    suggestion: Suggestion


@dataclass(frozen=True, slots=True)
class Start:
    attempt: Attempt


@dataclass(frozen=True, slots=True)
class Attach:
    attempt: Attempt


@dataclass(frozen=True, slots=True)
class Preempt:
    """Cancel this attempt, wait for its end, and ask again."""

    attempt: Attempt


@dataclass(frozen=True, slots=True)
class Refused:
    reason: Reason


Decision = Held | Start | Attach | Preempt | Refused


@dataclass(slots=True)
class ModelBudget:
    bounds: Bounds = BOUNDS
    is_active: bool = True
    is_saving_power: bool = False
    is_hot: bool = False
    running: Attempt | None = None
    spent: float = 0
    _run_started: float | None = None
    _fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    _held: dict[str, Suggestion] = field(default_factory=dict)
    _attempted: set[str] = field(default_factory=set)
    _dismissed: dict[str, set[Side]] = field(default_factory=dict)
    _sweeps_begun: int = 0
    _sweeps: dict[int, int] = field(default_factory=dict)
    """For each live sweep's token, oldest first, how many attempts it has started."""

    def observe(self, site: str, fingerprint: Fingerprint) -> None:
        if self._fingerprints.get(site, fingerprint) != fingerprint:
            self._forget(site)
        self._fingerprints[site] = fingerprint

    def held(self, site: str) -> Suggestion | None:
        return self._held.get(site)

    def hold(self, site: str, fingerprint: Fingerprint, suggestion: Suggestion) -> None:
        """Keeps the built-in proposer's suggestion, unless the site changed meanwhile."""
        if self._fingerprints.get(site) == fingerprint:
            self._held[site] = replace(suggestion, projection=None)

    def ask(self, site: str, origin: Origin, now: float) -> Decision:
        self._renew_run(now)
        if (fingerprint := self._fingerprints.get(site)) and fingerprint.mode == "articles":
            return Refused("articles")
        if site in self._held:
            return Held(self._held[site])
        running = self.running
        if running and running.site == site and not running.is_void:
            # Once a reader waits for it, it is the reader's.
            running.origin = max(running.origin, origin, key=_URGENCY.index)
            return Attach(running)
        if reason := self._objection(site, origin):
            return Refused(reason)
        if running is None:
            self.running = Attempt(site, origin)
            if origin == "background" and self._sweeps:
                self._sweeps[next(iter(self._sweeps))] += 1
            return Start(self.running)
        if origin == "background" or (origin == "open" and running.origin == "request" and not running.is_void):
            return Refused("busy")
        running.is_void = True
        self._sweeps.clear()
        return Preempt(running)

    def end(self, attempt: Attempt, ending: Ending, seconds: float, found: Suggestion | None = None) -> None:
        if attempt is not self.running:
            return
        self.running = None
        self.spent += seconds
        if ending == "cancelled" or attempt.is_void:
            return
        self._attempted.add(attempt.site)
        if ending == "answered" and found:
            self._held[attempt.site] = replace(found, projection=None)

    def dismissed(self, site: str) -> frozenset[Side]:
        return frozenset(self._dismissed.get(site, ()))

    def set_dismissed(self, site: str, sides: Iterable[Side]) -> None:
        self._dismissed[site] = set(sides)

    def begin_sweep(self) -> int:
        """Starts a background pass over the sites, queued behind any other, and returns its token."""
        self.is_active = True
        self._sweeps_begun += 1
        self._sweeps[self._sweeps_begun] = 0
        return self._sweeps_begun

    def sweep_state(self, token: int) -> Literal["queued", "running", "out_of_attempts", "stopped"]:
        if token not in self._sweeps:
            return "stopped"
        if token != next(iter(self._sweeps)):
            return "queued"
        return "running" if self._sweeps[token] < self.bounds.sites_a_sweep else "out_of_attempts"

    def end_sweep(self, token: int) -> None:
        self._sweeps.pop(token, None)

    def deactivate(self) -> Attempt | None:
        """Stops the sweeps. Returns their attempt, to be cancelled; a reader's goes on."""
        self.is_active = False
        self._sweeps.clear()
        if self.running is None or self.running.origin != "background":
            return None
        self.running.is_void = True
        return self.running

    def relieve_memory(self) -> None:
        for site in (
            *self._fingerprints,
            *self._held,
            *self._attempted,
            *([self.running.site] if self.running else []),
        ):
            self._forget(site)

    def _forget(self, site: str) -> None:
        self._held.pop(site, None)
        self._attempted.discard(site)
        if self.running and self.running.site == site:
            self.running.is_void = True

    def _renew_run(self, now: float) -> None:
        if self._run_started is None:
            self._run_started = now
        elif now - self._run_started >= self.bounds.run_length:
            self._run_started, self.spent = now, 0
            self._attempted.clear()

    def _objection(self, site: str, origin: Origin) -> Reason | None:
        if origin == "request":
            return None
        if site in self._attempted:
            return "attempted"
        if self.dismissed(site) == frozenset(SIDES):
            return "dismissed"
        if origin == "open":
            return None
        conditions: tuple[tuple[bool, Reason], ...] = (
            (self.spent >= self.bounds.seconds_a_run, "budget_spent"),
            (not self.is_active, "inactive"),
            (self.is_saving_power, "saving_power"),
            (self.is_hot, "hot"),
        )
        return next((reason for holds, reason in conditions if holds), None)
