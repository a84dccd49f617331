"""How the roster widens (endorsed admission) and narrows (attested departure). Both take effect at a seal."""

from collections.abc import Iterable

from serialist.core.epochs.cuts import Cut, covers
from serialist.core.epochs.ledger import Ledger
from serialist.core.epochs.outcomes import Outcome, Refusal
from serialist.core.epochs.records import Admission, Attestation, Endorsement, SealRecord


def found(station: str, keep: int = 8) -> Ledger:
    return Ledger(station, (station,), keep, cuts={station: {}})


def enter(
    station: str, lineage: list[SealRecord], former: list[str], cut: Cut, *, newest_seal: int, keep: int = 8
) -> Ledger | Refusal:
    """A joiner's ledger, from a checkpoint. `newest_seal` is the latest generation that it knows to be sealed."""
    if not lineage:
        return Refusal("unwitnessed", cut)
    record = lineage[-1]
    if record.generation < newest_seal:
        return Refusal("beyond_horizon", record.winner.address)
    if station not in record.roster:
        return Refusal("unknown_station", record.winner.address, stations=(station,))
    if not covers(cut, record.join):
        return Refusal("unrisen", cut, record.join)
    return Ledger(station, record.roster, keep, lineage[-keep:], list(former), {station: dict(cut)})


def check_admission(ledger: Ledger, admission: Admission) -> Refusal | None:
    newest = ledger.lineage[-1] if ledger.lineage else None
    if newest is None or (admission.base, admission.commitment) != (newest.winner.address, newest.digest):
        return Refusal("admission_base_discord", admission, newest.winner.address if newest else None)
    seated = tuple(each for each in admission.joiners if each in ledger.roster or each in ledger.former)
    return Refusal("admission_already_present", admission, stations=seated) if seated else None


def endorse(ledger: Ledger, joiners: Iterable[str]) -> Endorsement | Refusal:
    """Adds joiners to those that this member endorses in this generation."""
    if not ledger.lineage:
        return Refusal("admission_base_discord", stations=tuple(joiners))
    earlier, newest = ledger.window.endorsements.get(ledger.station), ledger.lineage[-1]
    everyone = {*joiners, *(earlier.joiners if earlier else ())}
    endorsement = Endorsement(ledger.station, Admission(tuple(sorted(everyone)), newest.winner.address, newest.digest))
    outcome = receive_endorsement(ledger, endorsement)
    if isinstance(outcome, Refusal):
        return outcome
    if outcome == "accepted":
        ledger.window.assented.append(endorsement.admission)
    return endorsement


def receive_endorsement(ledger: Ledger, report: Endorsement) -> Outcome:
    if report.author not in ledger.survivors:
        return Refusal("address_miss", report.admission, stations=(report.author,))
    if refusal := check_admission(ledger, report.admission):
        return refusal
    earlier = ledger.window.endorsements.get(report.author)
    if earlier and set(report.admission.joiners) <= set(earlier.joiners):
        return "duplicate"
    ledger.window.endorsements[report.author] = report.admission
    return "accepted"


def unendorsed(ledger: Ledger) -> tuple[str, ...]:
    """The members whose endorsement is not the same as this member's."""
    ours = ledger.window.endorsements.get(ledger.station)
    return tuple(member for member in ledger.roster if ledger.window.endorsements.get(member) != ours)


def agreed_admission(ledger: Ledger) -> Admission | None:
    """The admission that a declaration may carry now."""
    return None if ledger.departing or unendorsed(ledger) else ledger.window.endorsements.get(ledger.station)


def depart(ledger: Ledger, members: Iterable[str]) -> Attestation | Refusal:
    """Stops accepting these members' envelopes, and attests how many are held.

    An attestation is about the whole set of departures. When the set grows, every count is taken again, because
    the bound that was reached for the smaller set may rest on the word of a member that is now leaving.
    """
    leaving = {*members, *ledger.departing}
    strangers = tuple(sorted(each for each in leaving if each not in ledger.roster or each == ledger.station))
    if strangers:
        return Refusal("unknown_station", stations=strangers)
    window = ledger.window
    if leaving != set(ledger.departing):
        window.attestations[ledger.station] = {member: ledger.delivered.get(member, 0) for member in sorted(leaving)}
        window.ahead = {member: record for member, record in window.ahead.items() if member not in leaving}
    return Attestation(ledger.station, ledger.generation, dict(window.attestations.get(ledger.station, {})))


def receive_attestation(ledger: Ledger, report: Attestation) -> Outcome:
    """Joins in a survivor's departures. Its counts matter only in the generation in which it took them."""
    if report.author not in ledger.survivors or ledger.station in report.counts:
        return Refusal("address_miss", report.counts, stations=(report.author,))
    before = ledger.departing
    depart(ledger, (member for member in report.counts if member in ledger.roster))
    earlier = ledger.window.attestations.get(report.author, {})
    if report.generation == ledger.generation and set(report.counts) > set(earlier):
        ledger.window.attestations[report.author] = dict(report.counts)
        return "accepted"
    return "duplicate" if ledger.departing == before else "accepted"
