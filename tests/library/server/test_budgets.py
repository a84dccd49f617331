from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from serialist.core.policy.document import LARGEST, Scope
from serialist.library.policy import budgets, revisions
from serialist.library.policy.leases import Lease
from serialist.library.policy.metering import model_call
from serialist.library.server import usage
from serialist.model.accounts import Charge
from serialist.model.errors import FencedError, OverLimitError
from tests.support.shared_server import CAP, eventually


def do(reader, step, *arguments):
    with reader.database.write(reader.actor) as tx:
        return step(tx, reader, *arguments)


def lease(reader):
    return do(reader, budgets.take_lease, reader.actor)


def spend(reader, grant, amount):
    do(reader, budgets.settle, do(reader, budgets.reserve, grant, amount), Charge(amount, 1))


def fenced(reader, step, *arguments):
    with pytest.raises(FencedError) as raised:
        do(reader, step, *arguments)
    return raised.value.reason


def test_a_hold_counts_until_it_is_settled_once_at_the_true_cost(any_server):
    ann = any_server.user("ann")
    any_server.publish(ann, budget_limit_microdollars=100)
    grant = lease(ann)
    hold = do(ann, budgets.reserve, grant, 80)
    with pytest.raises(OverLimitError, match=r"\$0.00008 of \$0.0001 is used.*Come back in 2 s") as refusal:
        do(ann, budgets.reserve, grant, 21)
    assert (refusal.value.limit, refusal.value.used, refusal.value.allowed) == ("subject_budget", 80, 100)
    do(ann, budgets.settle, hold, Charge(30, 1, 500))
    assert fenced(ann, budgets.settle, hold, Charge(30, 1, 500)) == "hold_ended"
    assert (usage.of(ann).spent, usage.of(ann).held) == (Charge(30, 1, 500), 0)
    spend(ann, grant, 70)


def test_racing_admissions_never_pass_a_cap_or_the_ceiling(any_server):
    people = [any_server.user(name, "club") for name in ("ann", "bob", "cy")]
    any_server.publish(people[0], budget_limit_microdollars=30, max_in_flight_per_subject=5, **{CAP: 70})

    def attempt(reader):
        try:
            grant = lease(reader)
            spend(reader, grant, 10)
        except OverLimitError as refusal:
            return refusal.limit

    with ThreadPoolExecutor(12) as pool:
        outcomes = list(pool.map(attempt, people * 8))
    assert (outcomes.count(None), outcomes.count("concurrency")) == (7, 9)
    assert all(usage.of(each).spent.microdollars <= 30 and usage.of(each).in_flight == 5 for each in people)


def test_what_a_dead_worker_held_expires_and_it_cannot_write(any_server, clock):
    ann = any_server.user("ann")
    any_server.publish(ann, budget_limit_microdollars=100, max_in_flight_per_subject=1)
    dead = lease(ann)
    hold = do(ann, budgets.reserve, dead, 100)
    clock(121)
    spend(ann, lease(ann), 100)
    assert fenced(ann, budgets.check, dead) == fenced(ann, budgets.reserve, dead, 0) == "lease_ended"
    assert fenced(ann, budgets.settle, hold, Charge(100)) == "hold_ended"


def test_a_live_worker_renews_its_lease_and_holds(server, clock):
    ann = server.user("ann")
    server.publish(ann, reservation_ttl_seconds=600, lease_ttl_seconds=600)
    held = Lease.take(ann)
    hold = held.reserve(5)
    for _ in range(3):
        clock(400)
        held._renew([hold])
    held.settle(hold, Charge(5))
    assert (usage.of(ann).spent.microdollars, usage.of(ann).in_flight) == (5, 1)
    held.release()
    assert usage.of(ann).in_flight == 0


def test_only_the_generation_in_force_may_write(any_server):
    ann, bob = any_server.user("ann"), any_server.user("bob")
    any_server.publish(ann)
    grant = lease(ann)
    any_server.publish(bob)
    do(ann, budgets.check, grant)  # The same policy, carried into another revision.
    for reason, change in {
        "forked": {"content": "x"},
        "ahead": {"epoch": 2},
        "other_scope": {"scope": Scope("x")},
    }.items():
        assert fenced(ann, budgets.check, replace(grant, generation=replace(grant.generation, **change))) == reason
    any_server.publish(ann)
    assert fenced(ann, budgets.check, grant) == "stale"
    do(ann, budgets.check, do(ann, budgets.adopt, grant))


def test_a_forked_lease_writes_nothing_and_reserves_nothing(server):
    ann = server.user("ann")
    server.publish(ann)
    grant = lease(ann)
    forked = Lease(ann, replace(grant, generation=replace(grant.generation, content="x")))
    with pytest.raises(FencedError, match="forked"), ann.guarded(forked.check).write():
        pytest.fail("the write began")
    with pytest.raises(FencedError, match="forked"):
        forked.reserve(1)
    forked.release()


def test_a_drain_honours_what_was_granted_and_binds_what_is_new(server):
    ann = server.user("ann")
    first, second = Lease.take(ann), Lease.take(ann)
    hold = first.reserve(500)
    assert server.publish(ann, budget_limit_microdollars=100, max_in_flight_per_subject=1).severity == "drain"
    first.settle(hold, Charge(400))
    with ann.guarded(first.check).guarded(second.check).write():
        assert first.grant.generation.epoch == 1
    assert usage.of(ann).spent.microdollars == 400
    for admission in (lambda: first.reserve(1), lambda: Lease.take(ann)):
        with pytest.raises(OverLimitError):
            admission()
    first.release()
    second.release()


def test_a_new_scope_cap_needs_a_migration_which_counts_what_was_spent(any_server):
    ann, bob = any_server.user("ann", "club"), any_server.user("bob", "club")
    spend(ann, lease(ann), 60)
    files = any_server.draft(ann, **{CAP: 100})
    plan = revisions.publish(any_server.context, files)
    assert (plan.severity, plan.published, usage.of(bob).scope_limit) == ("migration-required", False, None)
    assert revisions.publish(any_server.context, files, migrate=True).published
    with pytest.raises(OverLimitError, match="shared budget"):
        spend(bob, lease(bob), 41)
    spend(bob, lease(bob), 40)


def test_a_project_with_its_own_document_has_its_own_ledger_and_fence(any_server):
    ann, bob = any_server.user("ann", "club"), any_server.user("bob", "club", "comics")
    any_server.publish(ann, **{CAP: 100})
    grant = lease(bob)
    spend(bob, grant, 100)
    any_server.publish(bob, own_project=True)
    assert fenced(bob, budgets.check, grant) == "other_scope"
    spend(bob, grant, 5000)
    spend(ann, lease(ann), 100)


def test_a_new_period_starts_afresh(make_server, clock):
    server = make_server(budget_period=10**9)
    ann = server.user("ann")
    server.publish(ann, budget_limit_microdollars=10, **{CAP: 10})
    spend(ann, lease(ann), 10)
    with pytest.raises(OverLimitError) as refusal:
        spend(ann, lease(ann), 10)
    clock(refusal.value.retry_after)
    spend(ann, lease(ann), 10)


def test_the_largest_values_work(any_server):
    ann = any_server.user("ann")
    names = ("epoch", "budget_limit_microdollars", CAP, "lease_ttl_seconds", "reservation_ttl_seconds")
    any_server.publish(ann, **dict.fromkeys((*names, "max_in_flight_per_subject"), LARGEST))
    grant = lease(ann)
    do(ann, budgets.check, grant)
    spend(ann, grant, 10**12)
    assert usage.of(ann).scope_used == 10**12


def test_a_model_call_reserves_its_time_out_and_pays_for_the_time_used(server):
    ann = server.user("ann")
    server.publish(ann, budget_limit_microdollars=100_000)
    with model_call(ann, 100):
        assert (usage.of(ann).held, usage.of(ann).in_flight) == (100_000, 1)
    after = usage.of(ann)
    assert 0 < after.spent.microdollars == after.spent.model_milliseconds < 100_000
    with pytest.raises(OverLimitError), model_call(ann, 100):
        pytest.fail("the call was made")
    eventually(lambda: usage.of(ann).in_flight == 0)
