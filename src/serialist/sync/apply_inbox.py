"""Applies an inbox: delivers envelopes in causal order, feeds the lifecycle, and takes every step that is open."""

import hmac

from serialist.core.epochs import membership, rounds
from serialist.core.epochs.cuts import Dot, covers
from serialist.core.epochs.outcomes import BrokenLedgerError, DivergedError, Refusal
from serialist.core.epochs.records import (
    Adoption,
    Attestation,
    Confirmation,
    Declaration,
    Endorsement,
    Progress,
    Sealed,
    SealRecord,
)
from serialist.model.errors import SerialistError
from serialist.model.sync import DetachedError
from serialist.sync.inbox import Arrival, Inbox
from serialist.sync.messages import Report
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.replica import Replica

_FAREWELLS_KEPT = 32
# An invitation is remembered well past its end, so that a late request is told why it failed.
_REMEMBERED_SECONDS = 30 * 86400


class InboxApplier:
    def __init__(self, replica: Replica, inbox: Inbox, remote: RemoteFiles | None = None) -> None:
        self.replica, self.inbox, self.remote = replica, inbox, remote
        self.state, self.ledger = replica.state, replica.ledger
        self.received = 0

    def run(self) -> None:
        self._answer_requests()
        while True:
            self._hear_reports()
            before = self.received
            self._deliver()
            self._hear_reports()
            if not self._step() and self.received == before:
                break
        self._remember_evicted()

    def _answer_requests(self) -> None:
        state, now = self.state, self.replica.now
        for name, request in self.inbox.requests:
            assert self.remote is not None
            issued = state.issued[name.subject]
            if not hmac.compare_digest(request.secret, self.remote.keys.invitation_secret(name.subject)):
                self.remote.refuse(name, "it asks to join without a real invitation")
                continue
            issued.askers.append(request.card)
            if issued.accepted is None and now <= issued.expires and request.card.id not in self.ledger.former:
                issued.accepted = request.card.id
                state.cards[request.card.id] = request.card
                if request.retires and request.retires != state.station:
                    state.retiring.append(request.retires)
        state.issued = {
            name: issued
            for name, issued in state.issued.items()
            if now < issued.expires + _REMEMBERED_SECONDS or issued.accepted in state.applicants()
        }

    def _depart(self) -> None:
        membership.depart(self.ledger, (each for each in self.state.retiring if each in self.ledger.roster))
        self.state.retiring = [each for each in self.state.retiring if each not in self.ledger.former]

    def _hear_reports(self) -> None:
        self._depart()
        for author, (number, report) in sorted(self.inbox.reports.items()):
            if author in self.ledger.survivors and self._agrees(author, report):
                if number > self.state.heard.get(author, (0, 0))[0]:
                    self.state.heard[author] = number, self.replica.now
                self._hear(author, report)
                self._depart()

    def _agrees(self, author: str, report: Report) -> bool:
        """Compares histories. A newcomer may have started from an evicted member's seal; then it alone is wrong."""
        if report.sealed:
            try:
                rounds.receive_seal(self.ledger, Sealed(author, report.sealed))
            except DivergedError:
                if self.state.station in report.sealed.joiners:
                    raise DetachedError("stale_checkpoint") from None
                if author in report.sealed.joiners:
                    return False
                raise
        for station, digest in report.heads.items():
            if self.replica.contradicts(Dot(station, report.cut.get(station, 0)), digest):
                raise SerialistError(
                    f"Sync stopped: device {station} was copied, and device {author} holds changes from the other "
                    "copy. Nothing is lost. On one of the two, run `serialist sync leave`; evict it from the other; "
                    "then invite it again."
                )
        return True

    def _hear(self, author: str, report: Report) -> None:
        # Refusals need no handling: a report is offered again at every exchange, until it fits or is replaced.
        ledger = self.ledger
        membership.receive_attestation(ledger, Attestation(author, report.generation, report.departures))
        rounds.observe(ledger, Progress(author, report.cut))
        if report.confirmation:
            rounds.receive_confirmation(ledger, Confirmation(author, *report.confirmation))
        if report.adoption:
            rounds.receive_adoption(ledger, Adoption(author, *report.adoption))
        if report.endorsement:
            membership.receive_endorsement(ledger, Endorsement(author, report.endorsement))
        for card in report.applicants:
            if card.id not in ledger.former:
                self.state.cards.setdefault(card.id, card)
        if ledger.station not in report.retiring:
            known = {*self.state.retiring, *ledger.former}
            self.state.retiring += [each for each in report.retiring if each not in known]

    def _deliver(self) -> None:
        before = None
        while before != self.received:
            before = self.received
            for station in self.ledger.roster:
                while arrival := self._next_of(station):
                    self.replica.absorb(arrival.envelope, arrival.stored)
                    self.received += 1
                    if arrival.envelope.declaration:
                        self._offer(arrival.envelope.declaration)

    def _next_of(self, station: str) -> Arrival | None:
        dot = Dot(station, self.ledger.delivered.get(station, 0) + 1)
        for arrival in self.inbox.arrivals.get(dot, ()) if self.ledger.accepts(dot) else ():
            after = arrival.envelope.after
            if not covers(self.ledger.delivered, {each: count for each, (count, _) in after.items()}):
                continue
            if not any(self.replica.contradicts(Dot(each, count), digest) for each, (count, digest) in after.items()):
                return arrival
            assert self.remote is not None
            self.remote.refuse(arrival.source, "it builds on a copy of a device's library", needed=True)
        return None

    def _offer(self, declaration: Declaration) -> None:
        if declaration.address.generation > self.ledger.generation:
            self.state.early.append(declaration)
        else:
            rounds.deliver(self.ledger, declaration)

    def _step(self) -> bool:
        """Takes this member's steps in the open generation. True if that ended it."""
        ledger = self.ledger
        if applicants := self.state.applicants():
            membership.endorse(ledger, applicants)
        if not ledger.window.declarations and self._has_reason_to_declare():
            declaration = rounds.declare(ledger, self.state.tick(self.replica.now))
            if isinstance(declaration, Declaration):
                self.replica.announce(declaration)
        if not ledger.window.declarations:
            return False
        rounds.confirm(ledger)
        if rounds.latch(ledger) is None:
            return False
        if isinstance(adoption := rounds.adopt(ledger), Refusal):
            raise BrokenLedgerError(f"{adoption.kind}: {', '.join(adoption.stations)}")
        self._remember_evicted()
        if record := rounds.seal(ledger):
            self._after_seal(record)
        return record is not None

    def _has_reason_to_declare(self) -> bool:
        ledger, goal = self.ledger, self.state.goal
        if ledger.departing:
            return not ledger.unattested()
        if self.state.applicants():
            # Admission comes first: a round without it would make the joiner wait for one more.
            return membership.agreed_admission(ledger) is not None
        # Waiting until all hold the goal lets one round do what the reader asked for.
        return goal is not None and not ledger.lagging(goal)

    def _after_seal(self, record: SealRecord) -> None:
        state = self.state
        self.replica.compact(record)
        state.sealed_at = self.replica.now
        if state.goal is not None and covers(record.winner.cut, state.goal):
            state.goal = None
        for member in record.departed:
            del state.cards[member]
            state.heard.pop(member, None)
        early, state.early = state.early, []
        for declaration in early:
            self._offer(declaration)
        # One member does this, because concurrent knots would be loose ends again.
        if record.winner.dot.station == state.station:
            self.replica.tie_loose_ends()

    def _remember_evicted(self) -> None:
        leaving = [self.state.cards[each] for each in self.state.shut_out()]
        self.state.evicted = list(dict.fromkeys([*self.state.evicted, *leaving]))[-_FAREWELLS_KEPT:]
