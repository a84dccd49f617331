"""Declare, deliver, confirm, latch, adopt, seal."""

from dataclasses import replace
from typing import Literal

from serialist.core.epochs.cuts import Cut, Dot, covers, includes, join
from serialist.core.epochs.ledger import Ledger, Window
from serialist.core.epochs.membership import agreed_admission, check_admission, depart
from serialist.core.epochs.outcomes import DivergedError, Outcome, Refusal
from serialist.core.epochs.records import (
    Address,
    Adoption,
    Confirmation,
    Declaration,
    Progress,
    Sealed,
    SealRecord,
)

Phase = Literal["idle", "departing", "confirming", "adopting"]


def observe(ledger: Ledger, report: Progress) -> Outcome:
    if report.author not in ledger.survivors:
        return Refusal("address_miss", report.cut, stations=(report.author,))
    earlier = ledger.cuts.get(report.author)
    ledger.cuts[report.author] = join([earlier or {}, report.cut])
    return "duplicate" if ledger.cuts[report.author] == earlier else "accepted"


def declare(ledger: Ledger, rank: int) -> Declaration | Refusal:
    """Opens the window. The caller must send the declaration in this station's next envelope."""
    if ledger.window.declarations:
        return Refusal("window_open", held=ledger.window.declarations[0].address)
    watermark = ledger.watermark()
    if watermark is None:
        return Refusal("unwitnessed", stations=ledger.lagging({}))
    if not covers(watermark, ledger.basis):
        return Refusal("unrisen", watermark, ledger.basis, ledger.lagging(ledger.basis))
    dot = Dot(ledger.station, ledger.delivered.get(ledger.station, 0) + 1)
    declaration = Declaration(Address(ledger.generation, dot), rank, watermark, agreed_admission(ledger))
    ledger.window.declarations.append(declaration)
    observe(ledger, Progress(ledger.station, {dot.station: dot.counter}))
    return declaration


def deliver(ledger: Ledger, declaration: Declaration) -> Outcome:
    address, window = declaration.address, ledger.window
    if address.generation != ledger.generation:
        return ledger.classify(address)
    if address.dot.station not in ledger.roster:
        return Refusal("unknown_station", address, stations=(address.dot.station,))
    if includes(declaration.cut, address.dot):
        return Refusal("stale_declaration", address, declaration.cut)
    if not covers(declaration.cut, ledger.basis):
        return Refusal("unrisen", declaration.cut, ledger.basis)
    if declaration.admission and (refusal := check_admission(ledger, declaration.admission)):
        return refusal
    if any(known.address == address for known in window.declarations):
        return "duplicate"
    if window.winner:
        return Refusal("window_open", address, window.winner.address)
    window.declarations.append(declaration)
    earlier = window.displacer(declaration)
    return Refusal("window_open", address, earlier.address) if earlier else "accepted"


def confirm(ledger: Ledger) -> Confirmation | Refusal:
    """This member's report. It is made once: a cut that moved with every edit would never be covered."""
    if made := ledger.window.confirmations.get(ledger.station):
        return made
    if not ledger.window.declarations:
        return Refusal("address_miss", stations=(ledger.station,))
    report = Confirmation(ledger.station, ledger.window.declarations[0].address, dict(ledger.delivered))
    outcome = receive_confirmation(ledger, report)
    return outcome if isinstance(outcome, Refusal) else report


def receive_confirmation(ledger: Ledger, report: Confirmation) -> Outcome:
    if (outcome := _misplaced(ledger, report)) is not None:
        return outcome
    if not includes(report.cut, report.address.dot):
        return Refusal("confirmation_does_not_cover", report.cut, report.address, (report.author,))
    earlier = ledger.window.confirmations.get(report.author)
    merged = replace(earlier, cut=join([earlier.cut, report.cut])) if earlier else report
    ledger.window.confirmations[report.author] = merged
    return "duplicate" if merged == earlier else "accepted"


def latch(ledger: Ledger) -> Declaration | None:
    """The winner, once no further candidate can exist."""
    window = ledger.window
    if window.winner is None and window.candidates and not _awaited_by_latch(ledger):
        window.winner = max(window.candidates, key=lambda candidate: (candidate.rank, candidate.dot))
    return window.winner


def adopt(ledger: Ledger) -> Adoption | Refusal:
    window = ledger.window
    if window.winner is None:
        return Refusal("unconfirmed", stations=_awaited_by_latch(ledger))
    admission = window.winner.admission
    if admission and admission not in window.assented:
        return Refusal("unassented_admission", admission, window.winner.address, admission.joiners)
    counter = window.adopted().get(ledger.station, ledger.delivered.get(ledger.station, 0))
    report = Adoption(ledger.station, window.winner.address, counter)
    receive_adoption(ledger, report)
    return report


def receive_adoption(ledger: Ledger, report: Adoption) -> Outcome:
    if (outcome := _misplaced(ledger, report)) is not None:
        return outcome
    if any((known.author, known.address) == (report.author, report.address) for known in ledger.window.adoptions):
        return "duplicate"
    ledger.window.adoptions.append(report)
    return "accepted"


def receive_seal(ledger: Ledger, report: Sealed) -> Outcome:
    """Takes another member's record, which also tells what it adopted. Raises if it contradicts this member's."""
    theirs = report.record
    address = theirs.winner.address
    if report.author not in ledger.survivors:
        return Refusal("address_miss", address, stations=(report.author,))
    if theirs.generation != ledger.generation:
        ours = ledger.record_of(theirs.generation)
        if ours and ours.digest != theirs.digest:
            raise DivergedError(report.author, ours, theirs)
        return ledger.classify(address)
    outcome = receive_adoption(ledger, Adoption(report.author, address, theirs.join.get(report.author, 0)))
    if isinstance(outcome, Refusal):
        return outcome
    ledger.window.ahead[report.author] = theirs
    return "accepted"


def seal(ledger: Ledger) -> SealRecord | None:
    """Ends the generation if it can be ended. History under the winner's cut may then be dropped."""
    window = ledger.window
    if window.winner is None or _awaited_by_seal(ledger):
        return None
    joined, departing = _adoption_join(ledger), ledger.departing
    # Departures that began after a survivor sealed belong to the next generation.
    departed = next((record.departed for record in window.ahead.values()), departing)
    joiners = window.winner.admission.joiners if window.winner.admission else ()
    record = SealRecord(
        winner=window.winner,
        candidates=tuple(sorted(each.dot for each in window.candidates)),
        declarations=tuple(sorted(each.dot for each in window.declarations if includes(joined, each.dot))),
        join=joined,
        roster=tuple(sorted({*ledger.roster, *joiners} - {*departed})),
        departed=departed,
    )
    for member, theirs in window.ahead.items():
        if theirs.digest != record.digest:
            raise DivergedError(member, record, theirs)
    ledger.lineage = [*ledger.lineage, record][-ledger.keep :]
    ledger.roster = record.roster
    ledger.former.extend(departed)
    ledger.cuts = {member: cut for member, cut in ledger.cuts.items() if member in record.roster}
    ledger.window = Window()
    depart(ledger, (member for member in departing if member in record.roster))
    return record


def standing(ledger: Ledger) -> tuple[Phase, tuple[str, ...]]:
    """How far the generation has come, and the members that it waits for."""
    if unattested := ledger.unattested():
        return "departing", unattested
    if ledger.window.winner:
        return "adopting", _awaited_by_seal(ledger)
    if ledger.window.declarations:
        return "confirming", _awaited_by_latch(ledger)
    return ("departing", ledger.lagging(ledger.basis)) if ledger.departing else ("idle", ())


def _misplaced(ledger: Ledger, report: Confirmation | Adoption) -> Outcome | None:
    if report.address.generation != ledger.generation:
        return ledger.classify(report.address)
    if report.author not in ledger.roster:
        return Refusal("address_miss", report.address, stations=(report.author,))
    if all(known.address != report.address for known in ledger.window.declarations):
        return Refusal("address_miss", report.address, ledger.delivered)
    return None


def _awaited_by_latch(ledger: Ledger) -> tuple[str, ...]:
    reports = ledger.window.confirmations
    silent = ledger.unattested() or tuple(member for member in ledger.survivors if member not in reports)
    return silent or ledger.lagging(join([ledger.bounds() or {}, *(reports[each].cut for each in ledger.survivors)]))


def _awaited_by_seal(ledger: Ledger) -> tuple[str, ...]:
    adopted = ledger.window.adopted()
    silent = ledger.unattested() or tuple(member for member in ledger.survivors if member not in adopted)
    return silent or ledger.lagging(_adoption_join(ledger))


def _adoption_join(ledger: Ledger) -> Cut:
    adopted = ledger.window.adopted()
    return join([ledger.basis, ledger.bounds() or {}, {member: adopted[member] for member in ledger.survivors}])
