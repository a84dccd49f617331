"""Keeps several processes inside one set of limits: they take turns at each host and origin.

During its turn a process decides alone, from memory, so a request costs no write. When another process queues, the
holder uses up its slice, lets its requests finish, saves what it has learned, and goes to the back of the queue.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from serialist.core.frontier.robots import parse_robots
from serialist.core.frontier.sites import Route
from serialist.core.frontier.verdicts import Constraint, Defer
from serialist.fetch import clock
from serialist.fetch.dispatcher import Dispatcher
from serialist.fetch.options import FetchOptions
from serialist.fetch.site_events import SiteEvents, key_of
from serialist.fetch.targets import target_of
from serialist.model.errors import StorageError
from serialist.model.network.site_limits import LEASE_SECONDS, Changes, RulesRecord, SharedLimits, Standing

SLICE = 1_000
_IDLE_WHEN_WANTED = 150
_IDLE = 5_000
_LONGEST_UNUSED = 60_000
_SAVE_EVERY = 2_000
_POLL_ALONE = 0.25
_POLL_IN_COMPANY = 0.05


@dataclass(slots=True)
class _Turn:
    constraint: Constraint
    state: Literal["awaited", "held", "ending"] = "awaited"
    since: int = 0
    is_recorded: bool = False
    """We have the latest record, and so may write the next."""


class ProcessClaims:
    def __init__(self, dispatcher: Dispatcher, events: SiteEvents, ledger: SharedLimits, options: FetchOptions) -> None:
        self.trouble: StorageError | None = None
        self._dispatcher = dispatcher
        self._frontier = dispatcher.frontier
        self._events = events
        self._ledger = ledger
        self._options = options
        self._turns: dict[str, _Turn] = {}
        self._awaited: set[str] = set()
        self._ending: set[str] = set()
        self._contested: frozenset[str] = frozenset()
        self._changes = Changes()
        self._rules_seen: dict[str, float] = {}
        self._wake = asyncio.Event()
        self._renewed_at = time.time()
        self._saved_at = clock.now()

    def claim(self, constraint: Constraint, origin: Constraint | None = None) -> None:
        if origin is not None and constraint.kind == "host":
            self._events.origin_of[constraint] = origin
        if (key := key_of(constraint)) not in self._turns:
            self._turns[key] = _Turn(constraint)
            self._awaited.add(key)
            self._changes.claims.append(key)
            self._wake.set()

    def before_admitting(self) -> None:
        """Gives up our turns if their lease is nearly out: after a freeze or an outage, others may have taken them."""
        if self._turns and abs(time.time() - self._renewed_at) > LEASE_SECONDS * 0.8:
            for turn in self._turns.values():
                if turn.state == "held":
                    self._end(turn)
        urgent = (self._turns.get(key_of(constraint)) for constraint in self._events.urgent)
        if self._drained() or any(turn is None or turn.is_recorded for turn in urgent):
            self._wake.set()

    async def run(self) -> None:
        while True:
            poll = _POLL_IN_COMPANY if self._awaited or self._contested else _POLL_ALONE
            with suppress(TimeoutError):
                async with asyncio.timeout(poll if self._turns or self._changes else None):
                    await self._wake.wait()
            self._wake.clear()
            self._plan(clock.now())
            await self._exchange()

    def parting_changes(self) -> Changes:
        self._save(list(self._events.unsaved))
        self._save_rules()
        return self._changes

    def _plan(self, now: int) -> None:
        for constraint in self._events.urgent:
            self.claim(constraint)
        self._save(list(self._events.urgent))
        is_periodic = now - self._saved_at >= _SAVE_EVERY
        candidates = list(self._turns) if is_periodic else [key for key in self._contested if key in self._turns]
        pressing = self._pressing(now) if candidates else set()
        for key in candidates:
            if self._is_over(self._turns[key], now, key in self._contested, pressing):
                self._end(self._turns[key])
        if is_periodic:
            self._saved_at = now
            self._save(list(self._events.unsaved))
        for key in self._drained():
            constraint = self._turns[key].constraint
            self._save([constraint])
            self._ending.remove(key)
            del self._turns[key]
            self._changes.releases.append(key)
            self._frontier.end_turn(constraint, may_claim=True)
        if self._changes or is_periodic:
            self._save_rules()
        self._changes.renew = bool(self._turns) and abs(time.time() - self._renewed_at) > LEASE_SECONDS / 3

    def _drained(self) -> list[str]:
        return [key for key in self._ending if not self._frontier.limit(self._turns[key].constraint).held]

    def _is_over(self, turn: _Turn, now: int, is_wanted: bool, pressing: set[Constraint]) -> bool:
        if turn.state != "held":
            return False
        limit = self._frontier.limit(turn.constraint)
        last_start = limit.pace.last_start
        is_used = last_start is not None and last_start >= turn.since
        if not limit.held and turn.constraint not in pressing:
            idle = now - max(turn.since, turn.since if last_start is None else last_start)
            if idle >= (_IDLE_WHEN_WANTED if is_wanted else _IDLE):
                return True
        # A turn spent waiting out a long gap is not over before it has had its one request.
        return is_wanted and now - turn.since >= (SLICE if is_used else _LONGEST_UNUSED)

    def _pressing(self, now: int) -> set[Constraint]:
        """Where a request of ours will go as soon as there is room."""
        pressing = set()
        for site in self._dispatcher.waiting:
            verdict, facts = self._dispatcher.verdict_for(site, now), self._frontier.facts(site)
            is_near = isinstance(verdict, Defer) and verdict.kind in ("rate_limited", "not_our_turn")
            # A host is never kept while its origin is awaited: two processes could wait for each other.
            has_origin = facts.route is not None and self._frontier.limit(facts.route.origin).turn == "ours"
            if facts.route and has_origin and (is_near or isinstance(verdict, Route)):
                pressing |= {facts.host, facts.route.origin}
        return pressing

    def _end(self, turn: _Turn) -> None:
        key = key_of(turn.constraint)
        turn.state = "ending"
        self._awaited.discard(key)
        self._ending.add(key)
        self._frontier.end_turn(turn.constraint, may_claim=False)
        if turn.constraint.kind == "origin" and key in self._contested:
            for other in self._turns.values():
                if other.state == "held" and self._events.origin_of.get(other.constraint) == turn.constraint:
                    self._end(other)

    def _save(self, constraints: list[Constraint]) -> None:
        for constraint in constraints:
            turn = self._turns.get(key_of(constraint))
            if turn is not None and turn.is_recorded and constraint in self._events.unsaved:
                self._changes.limits.append(self._events.record(constraint))

    def _save_rules(self) -> None:
        for record in self._events.rules.values():
            self._rules_seen[record.site] = record.at
            self._changes.rules.append(record)
        self._events.rules.clear()

    async def _exchange(self) -> None:
        sent, self._changes, started = self._changes, Changes(), time.time()
        try:
            standing = await asyncio.to_thread(self._ledger.exchange, sent)
        except StorageError as error:
            self.trouble = error
            self._put_back(sent)
            await asyncio.sleep(1)
            return
        except asyncio.CancelledError:
            self._put_back(sent)
            raise
        self.trouble = None
        if sent:
            self._renewed_at = started
        self._take_up(standing, {*sent.claims, *self._changes.claims})
        self._dispatcher.poke()

    def _put_back(self, sent: Changes) -> None:
        sent.claims += self._changes.claims
        self._changes = sent

    def _take_up(self, standing: Standing, new_claims: set[str]) -> None:
        self._contested = standing.contested
        if standing.evicted:
            for key, turn in self._turns.items():
                if key not in new_claims:
                    turn.is_recorded = False
                    self._end(turn)
        for record in standing.rules:
            self._adopt_rules(record)
        for key in self._awaited.intersection(standing.granted):
            turn = self._turns[key]
            self._awaited.remove(key)
            turn.state, turn.since, turn.is_recorded = "held", clock.now(), True
            self._frontier.begin_turn(turn.constraint, self._events.restore(turn.constraint, standing.granted[key]))

    def _adopt_rules(self, record: RulesRecord) -> None:
        target = target_of(record.site)
        if target is None or self._rules_seen.get(record.site, 0) >= record.at or target.site in self._events.rules:
            return
        self._rules_seen[record.site] = record.at
        at = min(clock.from_wall(record.at), clock.now())
        if record.body is None:
            self._frontier.rules_failed_earlier(target.site, at)
        else:
            self._frontier.rules_fetched(target.site, parse_robots(record.body, self._options.robots_names), at)
