"""What must hold of any ledger. It is checked on loading, because history is deleted on a ledger's word."""

from collections.abc import Iterator
from itertools import pairwise

from serialist.core.epochs.cuts import covers, includes
from serialist.core.epochs.ledger import Ledger
from serialist.core.epochs.outcomes import BrokenLedgerError


def check(ledger: Ledger) -> None:
    for holds, breach in _invariants(ledger):
        if not holds:
            raise BrokenLedgerError(breach)


def _invariants(ledger: Ledger) -> Iterator[tuple[bool, str]]:
    window, roster = ledger.window, set(ledger.roster)
    yield ledger.station in ledger.survivors, "this device is off the roster"
    yield len(roster) == len(ledger.roster) and roster.isdisjoint(ledger.former), "a device id is used twice"
    yield ledger.keep >= 1 and len(ledger.lineage) <= ledger.keep, "the lineage has the wrong length"
    yield all(count > 0 for cut in ledger.cuts.values() for count in cut.values()), "a count is not positive"
    yield covers(ledger.delivered, ledger.basis), "sealed changes are missing"
    yield not ledger.lineage or ledger.lineage[-1].roster == ledger.roster, "the roster is not the sealed one"
    for record in ledger.lineage:
        yield record.winner.dot in record.candidates, "a sealed winner was no candidate"
        yield set(record.candidates) <= set(record.declarations), "a sealed candidate was never declared"
        yield all(includes(record.join, dot) for dot in record.declarations), "a seal omits its declarations"
        yield covers(record.join, record.winner.cut), "a seal omits its own cut"
    for older, newer in pairwise(ledger.lineage):
        yield newer.generation == older.generation + 1, "the lineage has a gap"
        yield covers(newer.winner.cut, older.join), "a seal does not rise above the one before"

    addresses = [declaration.address for declaration in window.declarations]
    yield len(set(addresses)) == len(addresses), "a declaration is held twice"
    for declaration in window.declarations:
        yield declaration.address.generation == ledger.generation, "a declaration is of another generation"
        yield declaration.dot.station in roster, "a stranger has declared"
        yield covers(declaration.cut, ledger.basis), "a declaration lies under the basis"
        yield not includes(declaration.cut, declaration.dot), "a declaration covers itself"
    for author, report in window.confirmations.items():
        yield author == report.author and report.address in addresses, "a confirmation is misfiled"
        yield includes(report.cut, report.address.dot), "a confirmation omits its declaration"
    yield all(report.address in addresses for report in window.adoptions), "an adoption has no declaration"
    authors = {*ledger.cuts, *window.confirmations, *window.endorsements, *window.attestations, *window.ahead}
    yield roster >= {*authors, *ledger.departing, *(each.author for each in window.adoptions)}, "a stranger is counted"
    best = max(window.candidates, key=lambda candidate: (candidate.rank, candidate.dot), default=None)
    yield window.winner in (None, best), "the winner is not the best candidate"
    yield window.winner is None or ledger.station in window.confirmations, "the winner was never confirmed"
    yield (
        window.winner is not None or all(report.author != ledger.station for report in window.adoptions),
        "this device adopted before the latch",
    )
