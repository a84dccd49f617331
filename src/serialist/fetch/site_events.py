"""What happened at each host and origin, kept until it can be saved."""

import time
from dataclasses import dataclass, field, fields, replace

from serialist.core.frontier.gate import Gate
from serialist.core.frontier.limits import Pace
from serialist.core.frontier.records import LAST_STATUS, SAVED_AT
from serialist.core.frontier.verdicts import Constraint, Permit, Site
from serialist.fetch import clock
from serialist.model.network.site_limits import EventKind, LimitRecord, RulesRecord, SiteEvent

HISTORY_LENGTH = 20
_TREND_LENGTH = 40
_INSTANTS = ("paused_until", "last_start")
_FIGURES = tuple(figure.name for figure in fields(Pace))


@dataclass(slots=True)
class _News:
    requests: int = 0
    refusals: int = 0
    answered: bool = False
    status: int | None = None
    events: list[SiteEvent] = field(default_factory=list)
    trend: list[tuple[float, int]] = field(default_factory=list)


class SiteEvents:
    def __init__(self, gate: Gate) -> None:
        self.unsaved: dict[Constraint, _News] = {}
        self.urgent: set[Constraint] = set()
        """These must reach the other processes, and survive a crash, without delay."""
        self.rules: dict[Site, RulesRecord] = {}
        self.origin_of: dict[Constraint, Constraint] = {}
        self._gate = gate
        self._last_window: dict[Constraint, int] = {}
        self._saved: dict[Constraint, LimitRecord] = {}

    def count(self, permit: Permit, status: int | None) -> None:
        """`status` is 0 for a request that failed without one, and None for one that was never finished."""
        if answered := bool(status):
            self.origin_of[permit.host] = permit.origin
        for constraint in (permit.host, permit.origin):
            news = self._news(constraint)
            news.requests += 1
            news.answered |= answered
            news.status = news.status if status is None else status
        window = self._gate.limit(permit.origin).pace.window
        if window != self._last_window.get(permit.origin):
            self._last_window[permit.origin] = window
            self._news(permit.origin).trend.append((time.time(), window))

    def note(self, kind: EventKind, message: str, *constraints: Constraint) -> None:
        for constraint in constraints:
            news = self._news(constraint)
            news.refusals += kind in ("refused", "bot_check")
            news.answered &= kind != "unreachable"
            news.events = [*news.events, SiteEvent(time.time(), kind, message)][-HISTORY_LENGTH:]
            self.urgent.add(constraint)

    def note_at_host(self, kind: EventKind, message: str, site: Site) -> None:
        """Notes what befell one host alone. Its origin goes with it, as it may have had no turn or answer yet."""
        facts = self._gate.facts(site)
        if facts.route:
            self.origin_of.setdefault(facts.host, facts.route.origin)
        self.note(kind, message, facts.host)

    def restore(self, constraint: Constraint, record: LimitRecord | None) -> Pace | None:
        if record is None:
            return None
        self._saved[constraint] = record
        if record.trend:
            self._last_window[constraint] = record.trend[-1][1]
        pace = Pace(self._gate.settings.min_window)
        for name in _FIGURES:
            if (value := record.pace.get(name)) is not None:
                setattr(pace, name, clock.from_wall(value / 1000) if name in _INSTANTS else value)
        if pace.last_start is not None:
            pace.last_start = min(pace.last_start, clock.now())  # the wall clock may have been set back
        return pace

    def record(self, constraint: Constraint) -> LimitRecord:
        """The record to save now. Its news counts as saved from here on."""
        limit, news = self._gate.limit(constraint), self.unsaved.pop(constraint)
        self.urgent.discard(constraint)
        pace = {name: getattr(limit.pace, name) for name in _FIGURES}
        pace |= {name: round(clock.to_wall(pace[name]) * 1000) for name in _INSTANTS if pace[name] is not None}
        pace[SAVED_AT] = round(time.time() * 1000)
        old = self._saved.get(constraint) or LimitRecord(key_of(constraint), {}, 0)
        pace[LAST_STATUS] = old.pace.get(LAST_STATUS) if news.status is None else news.status
        outage = next((event.at for event in reversed(news.events) if event.kind == "unreachable"), None)
        origin = self.origin_of.get(constraint)
        self._saved[constraint] = replace(
            old,
            pace=pace,
            gap=limit.gap / 1000,
            origin=origin.key if origin else old.origin,
            requests=old.requests + news.requests,
            refusals=old.refusals + news.refusals,
            unreachable_since=None if news.answered else old.unreachable_since or outage,
            history=(*old.history, *news.events)[-HISTORY_LENGTH:],
            trend=(*old.trend, *news.trend)[-_TREND_LENGTH:],
        )
        return self._saved[constraint]

    def _news(self, constraint: Constraint) -> _News:
        if (news := self.unsaved.get(constraint)) is None:
            news = self.unsaved[constraint] = _News()
        return news


def key_of(constraint: Constraint) -> str:
    return f"{constraint.kind}:{constraint.key}"
