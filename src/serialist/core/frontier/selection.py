"""What can go next, found without a scan.

Requests queue in lanes, one for each site and urgency. Lanes queue in a heap for their origin, and origins in one more
heap, all by the lane's turn: the lane that was served longest ago is first. Whatever the gate holds back is set aside
at the level of the constraint that binds, until that constraint changes or its time comes. So a full origin costs
one step, however many hosts are behind it.
"""

from collections import OrderedDict
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from serialist.core.frontier.gate import Gate
from serialist.core.frontier.limits import Politeness
from serialist.core.frontier.sites import Route
from serialist.core.frontier.verdicts import Admit, Constraint, Defer, Reject, Site, Ticket, Verdict, Work

_Rank = tuple[bool, int]
_LaneKey = tuple[Site, bool, bool]


class Step(NamedTuple):
    """A ticket to admit (given a route), to withdraw (given a rejection), or whose prerequisite to begin."""

    ticket: Ticket
    action: Route | Reject | Work


class _Lane:
    __slots__ = ("entry", "group", "rank", "site", "tickets")

    def __init__(self, site: Site, rank: _Rank) -> None:
        self.site = site
        self.rank = rank
        self.tickets: OrderedDict[Ticket, None] = OrderedDict()
        self.group: _Group | None = None
        self.entry = 0
        """The number of its live heap entry; 0 while it is set aside. Other entries are dropped when they surface."""


class _Group:
    __slots__ = ("entry", "is_aside", "lanes", "rank")

    def __init__(self) -> None:
        self.lanes: list[tuple[bool, int, int, _Lane]] = []
        self.rank: _Rank = (False, 0)
        self.entry = 0
        self.is_aside = False

    def first(self) -> _Lane | None:
        while self.lanes:
            _, _, entry, lane = self.lanes[0]
            if lane.entry == entry:
                return lane
            heappop(self.lanes)
        return None


class Frontier(Gate):
    """The gate, with a fair queue before it."""

    def __init__(self, settings: Politeness, *, shared: bool = False) -> None:
        super().__init__(settings, shared=shared)
        self._lanes: dict[str, dict[_LaneKey, _Lane]] = {}
        self._groups: dict[Constraint, _Group] = {}
        self._unrouted = _Group()
        self._ready: list[tuple[bool, int, int, _Group]] = []
        self._timers: list[tuple[int, Constraint]] = []
        self._timer_of: dict[Constraint, int] = {}
        self._numbers = count(1)

    def enqueue(self, ticket: Ticket, *, first: bool = False) -> None:
        lanes = self._lanes.setdefault(ticket.site.host, {})
        if (lane := lanes.get(key := _lane_key(ticket))) is None:
            lane = lanes[key] = _Lane(ticket.site, (ticket.background, next(self._numbers)))
        lane.tickets[ticket] = None
        if first:
            lane.tickets.move_to_end(ticket, last=False)
        if not lane.entry and (first or len(lane.tickets) == 1):
            self._place(lane)

    def withdraw(self, ticket: Ticket) -> None:
        self._remove(ticket, served=False)

    def admit(self, ticket: Ticket, now: int) -> Verdict:
        verdict = super().admit(ticket, now)
        if isinstance(verdict, Admit):
            self._remove(ticket, served=True)
        return verdict

    def select(self, now: int) -> Step | None:
        """The next step that can be taken, if any. Until it is acted on, asking again gives it again."""
        while self._timers and self._timers[0][0] <= now:
            due, constraint = heappop(self._timers)
            if self._timer_of.get(constraint) == due:
                del self._timer_of[constraint]
                self._changed(constraint)
        while lane := self._unrouted.first() or self._first_routed():
            ticket = next(iter(lane.tickets))
            verdict = self.judge(ticket, now)
            if not isinstance(verdict, Defer):
                return Step(ticket, verdict)
            if verdict.work is not None:
                return Step(ticket, verdict.work)
            if verdict.constraint.kind == "egress":
                return None
            self._set_aside(lane, verdict, now)
        return None

    def next_wake(self) -> int | None:
        """When the passing of time alone may next give `select` something."""
        return self._timers[0][0] if self._timers else None

    def _first_routed(self) -> _Lane | None:
        while self._ready:
            _, _, entry, group = self._ready[0]
            if group.entry != entry:
                heappop(self._ready)
                continue
            lane = group.first()
            if lane is not None and lane.rank == group.rank:
                return lane
            heappop(self._ready)
            group.entry = 0
            self._list(group)
        return None

    def _set_aside(self, lane: _Lane, verdict: Defer, now: int) -> None:
        constraint, due = verdict.constraint, verdict.resume_at
        if constraint.kind == "origin" and lane.group is not None:
            lane.group.is_aside, lane.group.entry = True, 0
        else:
            lane.entry = 0
        if now < due < self._timer_of.get(constraint, due + 1):
            self._timer_of[constraint] = due
            heappush(self._timers, (due, constraint))

    def _remove(self, ticket: Ticket, *, served: bool) -> None:
        lanes = self._lanes.get(ticket.site.host, {})
        lane = lanes.get(key := _lane_key(ticket))
        if lane is None or ticket not in lane.tickets:
            return
        del lane.tickets[ticket]
        if not lane.tickets:
            lane.entry = 0
            del lanes[key]
            if not lanes:
                del self._lanes[ticket.site.host]
        elif served:
            lane.rank = (ticket.background, next(self._numbers))
            self._place(lane)
        elif not lane.entry:
            self._place(lane)

    def _group_for(self, site: Site) -> _Group:
        facts = self.facts(site)
        if facts.route is None:
            return self._unrouted
        if (group := self._groups.get(facts.route.origin)) is None:
            group = self._groups[facts.route.origin] = _Group()
        return group

    def _place(self, lane: _Lane) -> None:
        group = lane.group = self._group_for(lane.site)
        lane.entry = next(self._numbers)
        heappush(group.lanes, (*lane.rank, lane.entry, lane))
        self._list(group)

    def _list(self, group: _Group) -> None:
        if group.is_aside or group is self._unrouted:
            return
        lane = group.first()
        if lane is not None and (not group.entry or lane.rank < group.rank):
            group.rank, group.entry = lane.rank, next(self._numbers)
            heappush(self._ready, (*group.rank, group.entry, group))

    def _changed(self, constraint: Constraint) -> None:
        if constraint.kind == "host":
            for lane in self._lanes.get(constraint.key, {}).values():
                if not lane.entry or lane.group is not self._group_for(lane.site):
                    self._place(lane)
        elif group := self._groups.get(constraint):
            group.is_aside = False
            self._list(group)


def _lane_key(ticket: Ticket) -> _LaneKey:
    return ticket.site, ticket.background, ticket.needs_rules
