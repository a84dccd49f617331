import copy
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from serialist.core.epochs import invariants, membership, rounds
from serialist.core.epochs.cuts import Dot, covers, join, meet
from serialist.core.epochs.ledger import Ledger
from serialist.core.epochs.outcomes import BrokenLedgerError, DivergedError, Refusal
from serialist.core.epochs.records import (
    Address,
    Admission,
    Adoption,
    Attestation,
    Confirmation,
    Declaration,
    Endorsement,
    Progress,
    Sealed,
)

cuts = st.dictionaries(st.sampled_from("abc"), st.integers(1, 5))


def group(names="abc", keep=8):
    ledgers = [Ledger(name, tuple(names), keep) for name in names]
    share(ledgers, dict.fromkeys(names, 2))
    return ledgers


def share(ledgers, cut):
    for ledger in ledgers:
        for other in ledgers:
            rounds.observe(ledger, Progress(other.station, cut))


def spread(ledgers, *declarations):
    for ledger in ledgers:
        for declaration in declarations:
            rounds.deliver(ledger, declaration)
    share(ledgers, {each.dot.station: each.dot.counter for each in declarations})


def tell(ledgers, make, receive):
    for report in [make(ledger) for ledger in ledgers]:
        for ledger in ledgers:
            receive(ledger, report)


def through_adoption(ledgers):
    tell(ledgers, rounds.confirm, rounds.receive_confirmation)
    for ledger in ledgers:
        rounds.latch(ledger)
    tell(ledgers, rounds.adopt, rounds.receive_adoption)


def finish(ledgers):
    through_adoption(ledgers)
    records = [rounds.seal(ledger) for ledger in ledgers]
    for ledger in ledgers:
        invariants.check(ledger)
    assert records[0] is not None
    assert len({record.digest for record in records}) == 1
    return records[0]


def epoch(ledgers):
    spread(ledgers, rounds.declare(ledgers[0], 1))
    return finish(ledgers)


def refused(ledger, call, *arguments):
    before = copy.deepcopy(ledger)
    outcome = call(ledger, *arguments)
    assert ledger == before
    return outcome.kind


def declaration(station, counter, cut, generation=1, rank=1, admission=None):
    return Declaration(Address(generation, Dot(station, counter)), rank, cut, admission)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(cuts, cuts, cuts)
def test_cuts_form_a_lattice(x, y, z):
    assert covers(join([x, y]), x) and covers(x, meet(x, y))
    assert meet(x, join([x, y])) == x == join([x, meet(y, x)])
    assert covers(z, join([x, y])) == (covers(z, x) and covers(z, y))


def test_there_is_no_watermark_until_all_have_reported():
    ledger = Ledger("a", ("a", "b"), cuts={"a": {"a": 3, "b": 1}})
    assert rounds.declare(ledger, 1) == Refusal("unwitnessed", stations=("b",))
    rounds.observe(ledger, Progress("b", {"a": 2, "b": 4}))
    assert rounds.observe(ledger, Progress("b", {"a": 1})) == "duplicate"
    assert rounds.declare(ledger, 1).cut == {"a": 2, "b": 1}
    assert refused(ledger, rounds.declare, 2) == "window_open"


def test_the_greatest_of_racing_declarations_wins_and_losers_stay_visible():
    a, b, c = ledgers = group()
    spread(ledgers, rounds.declare(a, 9), rounds.declare(b, 9), rounds.declare(c, 3))
    record = finish(ledgers)
    assert record.winner.dot == Dot("b", 3)
    assert record.candidates == (Dot("a", 3), Dot("b", 3), Dot("c", 3))
    assert (a.generation, a.basis) == (2, {"a": 3, "b": 3, "c": 3})


def test_every_order_of_arrival_gives_one_record():
    base = dict.fromkeys("abc", 2)
    first, rival = declaration("a", 3, base), declaration("c", 3, base)
    later = declaration("b", 3, {**base, "a": 3}, rank=99)
    records = set()
    for order in permutations([first, later, rival]):
        ledgers = group()
        spread(ledgers, *order)
        record = finish(ledgers)
        assert (record.winner, len(record.candidates), len(record.declarations)) == (rival, 2, 3)
        records.add(record.digest)
    assert len(records) == 1
    a = group()[0]
    rounds.deliver(a, first)
    assert rounds.deliver(a, later) == Refusal("window_open", later.address, first.address)


def test_the_latch_waits_for_every_confirmation_and_for_the_watermark():
    a, b, c = ledgers = group()
    spread(ledgers, rounds.declare(a, 1))
    rounds.observe(c, Progress("c", {"c": 7}))
    tell([a, b], rounds.confirm, rounds.receive_confirmation)
    assert rounds.adopt(a) == Refusal("unconfirmed", stations=("c",))
    rounds.receive_confirmation(a, rounds.confirm(c))
    assert rounds.latch(a) is None
    share(ledgers, {"c": 7})
    assert rounds.latch(a).dot == Dot("a", 3)
    assert refused(a, rounds.deliver, declaration("b", 3, dict.fromkeys("abc", 2), rank=50)) == "window_open"


def test_adoptions_may_come_early_be_zero_and_count_only_for_the_winner():
    a = Ledger("a", ("a", "b", "c"), cuts={"a": {}, "b": {}, "c": {}})
    winner, loser = rounds.declare(a, 2), declaration("b", 1, {})
    rounds.deliver(a, loser)
    rounds.receive_adoption(a, Adoption("c", winner.address, 0))
    rounds.receive_adoption(a, Adoption("b", loser.address, 1))
    for member in "abc":
        rounds.observe(a, Progress(member, {"a": 1, "b": 1}))
        rounds.receive_confirmation(a, Confirmation(member, winner.address, {"a": 1, "b": 1}))
    rounds.latch(a)
    first = rounds.adopt(a)
    rounds.observe(a, Progress("a", {"a": 5}))
    assert rounds.adopt(a) == first
    assert (rounds.seal(a), rounds.standing(a)) == (None, ("adopting", ("b",)))
    rounds.receive_adoption(a, Adoption("b", winner.address, 1))
    assert rounds.seal(a).join == {"a": 1, "b": 1}


def test_refusals_change_nothing():
    ledgers = group(keep=2)
    oldest, _, newest = (epoch(ledgers) for _ in range(3))
    a, basis = ledgers[0], ledgers[0].basis
    assert refused(a, rounds.deliver, declaration("z", 1, basis, 4)) == "unknown_station"
    assert refused(a, rounds.deliver, declaration("b", 2, basis, 4)) == "stale_declaration"
    assert refused(a, rounds.deliver, declaration("b", 3, {}, 4)) == "unrisen"
    assert refused(a, rounds.deliver, declaration("b", 3, basis, 5)) == "address_miss"
    assert refused(a, rounds.deliver, declaration("b", 3, {}, 3)) == "address_miss"
    assert refused(a, rounds.deliver, oldest.winner) == "beyond_horizon"
    assert refused(a, Ledger.classify, Address(4, Dot("a", 1))) == "window_open"
    assert rounds.deliver(a, newest.winner) == "duplicate"
    assert rounds.receive_adoption(a, Adoption("b", newest.winner.address, 2)) == "duplicate"

    made = declaration("b", 3, basis, 4)
    report = Confirmation("c", made.address, {**basis, "b": 3})
    assert refused(a, rounds.receive_confirmation, report) == "address_miss"
    rounds.deliver(a, made)
    assert refused(a, rounds.receive_confirmation, replace(report, author="z")) == "address_miss"
    assert refused(a, rounds.receive_confirmation, replace(report, cut=basis)) == "confirmation_does_not_cover"
    assert rounds.receive_confirmation(a, report) == "accepted"


def test_an_admission_needs_everyone_and_the_newest_seal():
    a, b, c = ledgers = group()
    assert refused(a, membership.endorse, ["d"]) == "admission_base_discord"
    epoch(ledgers)
    assert refused(a, membership.endorse, ["b"]) == "admission_already_present"
    tell([a, b], lambda ledger: membership.endorse(ledger, ["d"]), membership.receive_endorsement)
    assert membership.agreed_admission(a) is None
    stale = a.window.endorsements["a"]
    epoch(ledgers)
    assert (a.roster, a.window.endorsements) == (("a", "b", "c"), {})
    assert refused(a, membership.receive_endorsement, Endorsement("c", stale)) == "admission_base_discord"

    tell(ledgers, lambda ledger: membership.endorse(ledger, ["d"]), membership.receive_endorsement)
    bereft = copy.deepcopy(a)
    membership.depart(bereft, ["c"])
    assert membership.agreed_admission(bereft) is None
    record = epoch(ledgers)
    assert c.roster == ("a", "b", "c", "d")
    assert refused(a, rounds.declare, 1) == "unwitnessed"
    assert membership.enter("d", a.lineage, [], record.join, newest_seal=3).generation == 4
    assert membership.enter("d", a.lineage, [], record.join, newest_seal=4).kind == "beyond_horizon"
    assert membership.enter("d", a.lineage[:-1], [], record.join, newest_seal=0).kind == "unknown_station"
    assert membership.enter("d", a.lineage, [], {}, newest_seal=3).kind == "unrisen"


def test_a_member_does_not_adopt_an_admission_that_it_never_endorsed():
    ledgers = group()
    record = epoch(ledgers)
    admission = Admission(("d",), record.winner.address, record.digest)
    spread(ledgers, declaration("b", 3, record.join, 2, admission=admission))
    tell(ledgers, rounds.confirm, rounds.receive_confirmation)
    rounds.latch(ledgers[0])
    assert refused(ledgers[0], rounds.adopt) == "unassented_admission"


def test_only_an_attested_departure_unblocks_and_its_bound_is_the_greatest_count():
    a, b, _ = ledgers = group()
    spread(ledgers, rounds.declare(a, 1))
    rounds.observe(b, Progress("b", {"c": 5}))
    attestation = membership.depart(a, ["c"])
    tell([a, b], rounds.confirm, rounds.receive_confirmation)
    assert (rounds.latch(a), rounds.standing(a), a.accepts(Dot("c", 3))) == (None, ("departing", ("b",)), False)
    membership.receive_attestation(b, attestation)
    membership.receive_attestation(a, membership.depart(b, []))
    assert (a.accepts(Dot("c", 5)), a.accepts(Dot("c", 6))) == (True, False)
    rounds.receive_adoption(a, Adoption("c", a.window.declarations[0].address, 9))
    share([a, b], {"c": 5})
    record = finish([a, b])
    assert (record.join["c"], record.departed, a.roster) == (5, ("c",), ("a", "b"))
    assert refused(a, membership.endorse, ["c"]) == "admission_already_present"


def test_a_departure_that_races_a_seal_is_clipped_to_the_generation():
    a, b, _ = ledgers = group()
    spread(ledgers, rounds.declare(a, 1))
    through_adoption(ledgers)
    rounds.observe(b, Progress("b", {"c": 8}))
    record = rounds.seal(a)
    membership.receive_attestation(a, membership.depart(b, ["c"]))
    assert rounds.seal(b) is None
    rounds.receive_seal(b, Sealed("a", record))
    assert rounds.seal(b) == record
    assert (record.join["c"], b.window.attestations["b"], a.departing) == (2, {"c": 8}, ("c",))


def test_a_second_departure_takes_every_count_again():
    a, *_ = group("abcd")
    membership.depart(a, ["d"])
    for member, count in (("b", 2), ("c", 6)):
        membership.receive_attestation(a, Attestation(member, 1, {"d": count}))
    assert a.bounds() == {"d": 6}
    membership.depart(a, ["c"])
    assert a.bounds() is None
    membership.receive_attestation(a, Attestation("b", 1, {"c": 2, "d": 4}))
    assert a.bounds() == {"c": 2, "d": 4}


def test_different_records_stop_everything():
    ledgers = group()
    record = epoch(ledgers)
    with pytest.raises(DivergedError, match="device b"):
        rounds.receive_seal(ledgers[0], Sealed("b", replace(record, join={**record.join, "c": 9})))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda ledger: ledger.lineage.pop(1),
        lambda ledger: ledger.former.append("b"),
        lambda ledger: ledger.cuts.update(a={}),
        lambda ledger: ledger.cuts.update(z={}),
        lambda ledger: setattr(ledger, "roster", ("a", "b")),
        lambda ledger: setattr(ledger.window, "winner", ledger.lineage[0].winner),
    ],
)
def test_a_spoilt_ledger_is_caught(spoil):
    ledgers = group()
    for _ in range(3):
        epoch(ledgers)
    spoil(ledgers[0])
    with pytest.raises(BrokenLedgerError):
        invariants.check(ledgers[0])
