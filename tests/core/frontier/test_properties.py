"""Random scripts of events, against what must always hold."""

import random

import pytest

from serialist.core.frontier.sites import Route
from serialist.core.frontier.verdicts import Admit, Claim, Defer, FetchRules, Reject, Resolve
from tests.core.frontier.world import DAY, frontier, know, rules, site, slots_held, ticket

NAMES = "abcdef"
ADDRESSES = ["203.0.113.1", "203.0.113.2", "203.0.113.3"]
ROBOTS = ["", "", "User-agent: *\nDisallow: /secret", "User-agent: *\nCrawl-delay: 2"]


class Run:
    """Plays both the scheduler and the world, and checks the frontier after each event."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_shared = seed % 2 == 1
        self.gate = frontier(shared=self.is_shared, min_gap=seed % 3 * 100, egress_window=3, increase_after=2)
        self.now = 0
        self.queued, self.permits, self.begun, self.log = [], [], [], []

    def play(self, events):
        moves = [self.select] * 8 + [self.complete, self.finish_work] * 3
        moves += [self.enqueue, self.enqueue, self.wait, self.wait, self.meddle]
        for _ in range(events):
            self.random.choice(moves)()
            for kind in "host", "origin", "egress":
                assert slots_held(self.gate, kind) == slots_held(self.gate, "egress") == len(self.permits) <= 3
        return self.log

    def enqueue(self):
        pick = self.random.choice
        if len(self.queued) < 25:
            new = ticket(pick(NAMES), pick(["/1", "/1", "/secret"]), background=pick([True, False]))
            self.queued.append(new)
            self.gate.enqueue(new, first=self.random.random() < 0.2)

    def select(self):
        step = self.gate.select(self.now)
        assert step == self.gate.select(self.now)
        if step is None:
            assert not any(isinstance(self.gate.judge(each, self.now), Route) for each in self.queued)
            return
        verdict = self.gate.admit(step.ticket, self.now)
        self.log.append((self.now, step.ticket.site, step.ticket.path, verdict))
        if isinstance(step.action, Route):
            assert isinstance(verdict, Admit)
            assert verdict.permit.address == step.action.address
            for constraint in verdict.permit.host, verdict.permit.origin:
                limit = self.gate.limit(constraint)
                assert limit.held <= limit.pace.window
                assert limit.pause(self.now) is None
            self.permits.append(verdict.permit)
            self.queued.remove(step.ticket)
        elif isinstance(step.action, Reject):
            assert verdict == step.action
            self.gate.withdraw(step.ticket)
            self.queued.remove(step.ticket)
        else:
            assert isinstance(verdict, Defer)
            assert verdict.work == step.action
            assert step.action not in self.begun
            self.gate.begin(step.action)
            self.begun.append(step.action)

    def complete(self):
        if self.permits:
            result = self.random.choice(["success"] * 8 + ["cache_hit", "failure", "refusal", "cancelled"])
            retry_after = self.random.choice([None, 700]) if result == "refusal" else None
            self.gate.complete(
                self.permits.pop(self.random.randrange(len(self.permits))), result, self.now, retry_after
            )

    def finish_work(self):
        fails = self.random.random() < 0.15
        match self.begun.pop(self.random.randrange(len(self.begun))) if self.begun else None:
            case Resolve(where) if fails:
                self.gate.resolution_failed(where, self.now, does_not_exist=self.random.random() < 0.5)
            case Resolve(where):
                self.resolve(where)
            case FetchRules(where) if fails:
                self.gate.rules_failed(where, self.now)
            case FetchRules(where):
                self.gate.rules_fetched(where, rules(self.random.choice(ROBOTS)), self.now)
            case Claim(constraint):
                self.gate.begin_turn(constraint, None)

    def resolve(self, where):
        address = self.random.choice(ADDRESSES)
        self.gate.resolved(where, address, address, self.now)

    def wait(self):
        """Often to the very instant at which something ends."""
        wake = self.gate.next_wake()
        if self.random.random() < 0.02:
            self.now += self.random.choice([DAY, 30 * DAY])
        else:
            self.now = max(self.now, wake) if wake and self.random.random() < 0.5 else self.now + 50

    def meddle(self):
        where, roll = site(self.random.choice(NAMES)), self.random.randrange(6)
        if roll < 2 and Resolve(where) not in self.begun:
            self.resolve(where)
        elif roll == 2 and self.queued:
            self.gate.withdraw(self.queued.pop(self.random.randrange(len(self.queued))))
        elif roll == 3:
            self.gate.set_suspended(where, self.random.random() < 0.2)
            self.gate.set_abandoned(where, "enough" if self.random.random() < 0.1 else None)
        elif roll == 4:
            self.gate.make_due(where)
        elif self.permits and self.gate.limit(origin := self.permits[0].origin).turn == "ours" and self.is_shared:
            self.gate.end_turn(origin, may_claim=True)


@pytest.mark.parametrize("seed", range(24))
def test_slots_are_conserved_and_selection_agrees_with_admission(seed):
    log = Run(seed).play(2_500)
    assert sum(isinstance(verdict, Admit) for *_, verdict in log) > 20


def test_ten_thousand_events_replay_identically():
    first = Run(7).play(10_000)
    assert first == Run(7).play(10_000)
    assert {type(verdict) for *_, verdict in first} == {Admit, Defer, Reject}


@pytest.mark.parametrize("seed", range(12))
def test_no_host_starves(seed):
    """Every host always has more to ask. One is forbidden, one paused, and one never answers."""
    chance = random.Random(seed)
    gate = frontier(egress_window=chance.randint(2, 6), min_gap=chance.choice([0, 10]))
    names = [f"h{number:02}" for number in range(20)]
    for name in names:
        know(gate, name, chance.choice(ADDRESSES))
    for number, name in enumerate(["0forbidden", "0paused", "0busy"]):
        know(gate, name, f"198.51.100.{number}")
    gate.rules_fetched(site("0forbidden"), rules("User-agent: *\nDisallow: /"), 0)
    gate.limit(gate.facts(site("0paused")).host).pause_until(DAY)
    for name in sorted([*names, "0forbidden", "0paused", "0busy"] * 40):
        gate.enqueue(ticket(name))
    now, flying, served = 0, [], []
    while len(served) < 300:
        while step := gate.select(now):
            verdict = gate.admit(step.ticket, now)
            gate.withdraw(step.ticket)
            if isinstance(verdict, Admit) and verdict.permit.host.key != "0busy.example":
                gate.enqueue(ticket(step.ticket.site.host.partition(".")[0]))
                flying.append(verdict.permit)
                served.append(verdict.permit.host.key)
        now += 5
        if flying:
            gate.complete(flying.pop(chance.randrange(len(flying))), "success", now)
    for start in range(0, 200, 10):
        assert len(set(served[start : start + 100])) == len(names)


def test_what_a_reader_waits_for_goes_before_background_updates():
    gate = frontier("a", "b")
    gate.enqueue(ticket("a", background=True))
    gate.enqueue(ticket("b", background=True))
    gate.enqueue(wanted := ticket("b"))
    assert gate.select(0).ticket is wanted


@pytest.mark.parametrize("one_origin", [True, False])
def test_a_decision_judges_a_few_tickets_however_many_hosts_wait(one_origin, monkeypatch):
    gate, judged = frontier(egress_window=1), []
    for number in range(2_000):
        know(gate, str(number), "203.0.113.1" if one_origin else f"2001:db8::{number}")
        gate.enqueue(ticket(str(number)))
    judge = gate.judge
    monkeypatch.setattr(gate, "judge", lambda *arguments: judged.append(1) or judge(*arguments))
    for _ in range(100):
        held = gate.admit(gate.select(0).ticket, 0).permit
        assert gate.select(0) is None
        gate.complete(held, "success", 0)
    assert len(judged) <= 400
