import pytest

from serialist.core.frontier.limits import Pace
from serialist.core.frontier.sites import Route
from serialist.core.frontier.verdicts import (
    EGRESS,
    Claim,
    Constraint,
    Defer,
    FetchRules,
    PermitError,
    Reject,
    Resolve,
    Site,
    Ticket,
)
from tests.core.frontier.world import (
    ADDRESS,
    DAY,
    ORIGIN,
    answer,
    frontier,
    know,
    permit,
    rules,
    site,
    slots_held,
    ticket,
)

HOST = Constraint("host", "a.example")
CLEAR = Route(ORIGIN, ADDRESS)


def resolved(now=0):
    gate = frontier()
    gate.resolved(site(), ADDRESS, ADDRESS, now)
    return gate


def test_a_prerequisite_is_offered_once():
    gate = frontier()
    assert gate.judge(ticket(), 5) == Defer("origin_unmapped", 5, HOST, Resolve(site()))
    gate.begin(Resolve(site()))
    assert gate.judge(ticket(), 5) == Defer("origin_unmapped", 5, HOST)
    gate.resolved(site(), ADDRESS, ADDRESS, 5)
    assert gate.judge(ticket(), 5) == Defer("rules_not_fetched", 5, HOST, FetchRules(site()))
    gate.begin(FetchRules(site()))
    assert gate.judge(ticket(), 5) == Defer("rules_not_fetched", 5, HOST)
    assert gate.judge(ticket(needs_rules=False), 5) == CLEAR


def test_a_failed_look_up_is_due_after_a_minute_or_when_asked():
    gate = frontier()
    gate.resolution_failed(site(), 10)
    assert gate.judge(ticket(), 60_009) == Defer("resolution_failed", 60_010, HOST)
    assert gate.judge(ticket(), 60_010).work == Resolve(site())
    gate.make_due(site())
    assert gate.judge(ticket(), 11).work == Resolve(site())


def test_a_name_that_does_not_exist_is_rejected_and_looked_up_again_later():
    gate = frontier()
    gate.resolution_failed(site(), 0, does_not_exist=True)
    assert gate.judge(ticket(), 1) == Reject("does_not_exist")
    assert gate.judge(ticket(), DAY).work == Resolve(site())


def test_unreachable_rules_forbid_everything_until_the_thirtieth_day():
    gate = resolved()
    gate.rules_failed(site(), 0)
    assert gate.judge(ticket(), 1) == Defer("rules_unreachable", 60_000, HOST)
    assert gate.judge(ticket(), 60_000).work == FetchRules(site())
    last_try = 30 * DAY - 10
    gate.resolved(site(), ADDRESS, ADDRESS, last_try)
    gate.rules_failed(site(), last_try)
    assert gate.judge(ticket(), 30 * DAY - 1) == Defer("rules_unreachable", 30 * DAY, HOST)
    assert gate.judge(ticket(), 30 * DAY) == CLEAR


def test_an_old_failure_of_another_process_waives_nothing_until_we_have_tried():
    gate = resolved(40 * DAY)
    gate.rules_failed_earlier(site(), 0)
    assert gate.judge(ticket(), 40 * DAY).work == FetchRules(site())
    gate.rules_failed(site(), 40 * DAY)
    assert gate.judge(ticket(), 40 * DAY) == CLEAR


def test_rules_belong_to_a_scheme_host_and_port_and_last_a_day():
    gate = resolved(DAY - 1)
    gate.rules_fetched(site(), rules("User-agent: *\nDISALLOW: /1  # ours"), 0)
    assert gate.judge(ticket(), DAY - 1) == Reject("disallowed", "DISALLOW: /1  # ours")
    assert gate.judge(ticket(path="/2"), DAY - 1) == CLEAR
    assert gate.judge(ticket(), DAY).work == FetchRules(site())
    other = Site("https", "a.example", 8443)
    gate.resolved(other, ADDRESS, ADDRESS, 0)
    assert gate.judge(Ticket(other, "/1"), 0).work == FetchRules(other)


def test_an_abandoned_site_is_rejected_but_may_be_probed():
    gate = frontier("a")
    gate.set_abandoned(site(), "no progress")
    assert gate.judge(ticket(), 0) == Reject("abandoned", "no progress")
    assert gate.judge(ticket(needs_rules=False), 0) == CLEAR


def test_hosts_at_one_address_share_its_window_and_its_pause():
    gate = frontier("a", "b")
    know(gate, "c", "203.0.113.8")
    held = permit(gate)
    assert gate.judge(ticket("b"), 0) == Defer("rate_limited", 0, ORIGIN)
    gate.complete(held, "refusal", 0, retry_after=2000)
    gate.make_due(site("b"))
    assert gate.judge(ticket("b"), 1999) == Defer("retry_after", 2000, ORIGIN)
    assert gate.judge(ticket("b"), 2000) == CLEAR
    assert isinstance(gate.judge(ticket("c"), 1), Route)


def test_the_egress_is_full_for_all_and_never_shrinks():
    gate = frontier("a", egress_window=1)
    know(gate, "b", "203.0.113.8")
    held = permit(gate)
    assert gate.judge(ticket("b"), 0) == Defer("rate_limited", 0, EGRESS)
    gate.complete(held, "refusal", 0)
    assert permit(gate, "b")


def test_the_latest_constraint_is_reported_and_ties_go_to_the_host():
    gate = frontier("a", min_gap=500, egress_window=1)
    permit(gate)
    assert gate.judge(ticket(), 0) == Defer("rate_limited", 500, ORIGIN)
    assert gate.judge(ticket(), 500) == Defer("rate_limited", 500, HOST)
    gate.rules_fetched(site(), rules("User-agent: *\nCrawl-delay: 1.5"), 0)
    assert gate.judge(ticket(), 0) == Defer("rate_limited", 1500, HOST)


def test_a_permit_frees_and_charges_the_keys_that_it_took():
    gate = frontier("a", "b")
    held = permit(gate)
    know(gate, "a", "203.0.113.8")
    gate.complete(held, "refusal", 0, retry_after=900)
    assert gate.judge(ticket("b"), 0) == Defer("retry_after", 900, ORIGIN)
    assert gate.limit(Constraint("origin", "203.0.113.8")).pause(0) is None
    assert slots_held(gate, "origin") == 0


def test_a_permit_is_completed_once_and_only_where_it_was_issued():
    gate, other = frontier("a"), frontier("a")
    held, _ = permit(gate), permit(other)
    with pytest.raises(PermitError, match="another frontier"):
        other.complete(held, "refusal", 0)
    gate.complete(held, "success", 0)
    with pytest.raises(PermitError, match="already"):
        gate.complete(held, "refusal", 0)
    assert (slots_held(gate, "egress"), slots_held(other, "egress"), slots_held(other, "host")) == (0, 1, 1)
    assert gate.judge(ticket(), 0) == CLEAR


def test_a_shared_gate_admits_only_during_its_turn_and_adopts_what_was_learned():
    gate = frontier("a", shared=True)
    assert gate.judge(ticket(), 0) == Defer("not_our_turn", 0, ORIGIN, Claim(ORIGIN))
    gate.begin_turn(ORIGIN, Pace(window=99, paused_until=70))
    gate.begin_turn(HOST, None)
    assert gate.limit(ORIGIN).pace.window == 4
    assert gate.judge(ticket(), 0) == Defer("retry_after", 70, ORIGIN)
    answer(gate, now=70)
    gate.end_turn(ORIGIN, may_claim=False)
    assert gate.judge(ticket(), 70) == Defer("not_our_turn", 70, ORIGIN)
