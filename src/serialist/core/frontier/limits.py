"""How many requests a host or an origin takes at once, how far apart, and how that is learned."""

from dataclasses import dataclass
from typing import Literal

from serialist.core.frontier.verdicts import Constraint, Defer
from serialist.model.errors import InputError

FIRST_PAUSE = 5_000
LONGEST_PAUSE = 3_600_000
FIRST_PROBE_AFTER = 32
_FIRST_LEARNED_GAP = 250
_WIDEST_GAP = 60_000
_LONGEST_PROBE_AFTER = 1 << 20


@dataclass(frozen=True, slots=True)
class Politeness:
    min_window: int = 1
    max_window: int = 4
    egress_window: int = 32
    increase_after: int = 8
    decrease_percent: int = 70
    min_gap: int | None = None
    """Between starts on one origin. None: 500 ms, and nothing on loopback."""
    trial_time: int = 50
    """Nothing follows the first request at a wider window for this long, so that its refusal can arrive first."""

    def __post_init__(self) -> None:
        for holds, demand in (
            (1 <= self.min_window <= self.max_window, "min_window must be between 1 and max_window"),
            (self.egress_window >= 1, "egress_window must be at least 1"),
            (self.increase_after >= 1, "increase_after must be at least 1"),
            (1 <= self.decrease_percent <= 100, "decrease_percent must be between 1 and 100"),
            ((self.min_gap or 0) >= 0, "min_gap must not be negative"),
        ):
            if not holds:
                raise InputError(f"The setting {demand}.")


@dataclass(slots=True)
class Pace:
    """What has been learned. It outlives the process."""

    window: int
    streak: int = 0
    """Successes since the last failure or step up."""
    ceiling: int = 0
    """The window that last drew a refusal; 0 when none is known."""
    probe_after: int = FIRST_PROBE_AFTER
    gap: int = 0
    refused_gap: int | None = None
    refusals_in_row: int = 0
    successes_since_refusal: int = 0
    paused_until: int | None = None
    last_start: int | None = None


class Limit:
    __slots__ = ("_on_trial", "_settings", "_trial_until", "constraint", "held", "least_gap", "pace", "turn")

    def __init__(self, constraint: Constraint, settings: Politeness, *, ours: bool) -> None:
        self.constraint = constraint
        self.pace = Pace(settings.min_window)
        self.held = 0
        self.least_gap = 0
        """An origin's min_gap, or a host's Crawl-delay."""
        self.turn: Literal["ours", "unclaimed", "awaited"] = "ours" if ours else "unclaimed"
        self._settings = settings
        self._on_trial = False
        self._trial_until: int | None = None

    @property
    def gap(self) -> int:
        return max(self.least_gap, self.pace.gap)

    def pause(self, now: int) -> Defer | None:
        until = self.pace.paused_until
        return Defer("retry_after", until, self.constraint) if until is not None and now < until else None

    def hold(self, now: int) -> Defer | None:
        """What keeps a request back the longest here, if anything."""
        pace = self.pace
        next_start = now if pace.last_start is None else pace.last_start + self.gap
        if self._trial_until is not None:
            next_start = max(next_start, self._trial_until)
        pause = self.pause(now)
        if pause and pause.resume_at >= next_start:
            return pause
        if next_start > now or self.held >= pace.window:
            return Defer("rate_limited", max(now, next_start), self.constraint)
        return None

    def take(self, now: int) -> None:
        self.held += 1
        self.pace.last_start = now
        if self._on_trial and self.held == self.pace.window:
            self._on_trial = False
            self._trial_until = now + self._settings.trial_time

    def adopt(self, pace: Pace) -> None:
        """Takes over what another process learned, within our own settings."""
        pace.window = min(max(pace.window, self._settings.min_window), self._settings.max_window)
        known_pause, self.pace = self.pace.paused_until, pace
        if known_pause is not None:
            self.pause_until(known_pause)
        self._on_trial = pace.window == pace.ceiling

    def pause_until(self, until: int) -> None:
        known = self.pace.paused_until
        self.pace.paused_until = until if known is None else max(known, until)

    def succeed(self) -> None:
        pace = self.pace
        pace.streak += 1
        pace.successes_since_refusal += 1
        if pace.streak < self._settings.increase_after:
            return
        # A site that needed a wider gap counts requests, not connections, so the gap recovers before the window does.
        if pace.gap > self.least_gap:
            self._narrow_gap()
        else:
            self._widen_window()

    def fail(self) -> None:
        pace = self.pace
        pace.streak = 0
        pace.window = max(self._settings.min_window, pace.window * self._settings.decrease_percent // 100)

    def refuse(self, now: int, level: int, retry_after: int | None) -> None:
        """`level` is the window at which the refused request was admitted."""
        pace, least = self.pace, self._settings.min_window
        was_probe = pace.successes_since_refusal >= pace.probe_after and level >= pace.ceiling > 0
        if was_probe:
            pace.probe_after = min(2 * pace.probe_after, _LONGEST_PROBE_AFTER)
        pace.refusals_in_row = 1 if pace.successes_since_refusal else pace.refusals_in_row + 1
        pace.successes_since_refusal = 0
        pace.ceiling = level
        if pace.window == least and self.constraint.kind == "origin":
            pace.refused_gap = self.gap
            pace.gap = min(max(2 * self.gap, _FIRST_LEARNED_GAP), _WIDEST_GAP)
        self.fail()
        pace.window = max(least, min(pace.window, level - 1))
        if retry_after is None:
            retry_after = min(FIRST_PAUSE << min(pace.refusals_in_row - 1, 10), LONGEST_PAUSE)
        self.pause_until(now + retry_after)

    def refuse_afterwards(self, now: int) -> None:
        """An answer that was counted as a success turned out to be a bot check."""
        if self.pause(now) is None:  # the answers that were under way meanwhile are one refusal with it
            self.pace.successes_since_refusal = max(0, self.pace.successes_since_refusal - 1)
            self.refuse(now, self.pace.window, None)

    def _narrow_gap(self) -> None:
        pace = self.pace
        narrower = pace.gap * 4 // 5 if pace.gap >= _FIRST_LEARNED_GAP // 2 else 0
        if pace.refused_gap is not None and narrower < pace.refused_gap * 5 // 4:
            if pace.streak < pace.probe_after:
                return
            pace.refused_gap = None
        pace.gap = narrower if narrower > self.least_gap else 0
        pace.streak = 0

    def _widen_window(self) -> None:
        pace = self.pace
        if pace.ceiling and pace.window + 1 >= pace.ceiling:
            survived = pace.window >= pace.ceiling > self._settings.min_window
            if pace.streak < (FIRST_PROBE_AFTER if survived else pace.probe_after):
                return
            if pace.window >= pace.ceiling:
                pace.ceiling, pace.probe_after = 0, FIRST_PROBE_AFTER
        pace.streak = 0
        if pace.window < self._settings.max_window:
            pace.window += 1
            self._on_trial = self.constraint.kind == "origin"
