"""Works out which files this device should have in the folder or mailbox, and makes it so.

Nothing records what was sent. A file that is missing is simply written again, which also covers every crash.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import msgspec

from serialist.core.epochs.cuts import Dot, includes
from serialist.model.sync import StoredEnvelope
from serialist.sync.entries import Disk
from serialist.sync.files import ARCHIVE_KINDS, Name, lock
from serialist.sync.keys import Keys
from serialist.sync.messages import Answer, Card, Checkpoint, Farewell, Parcel, Report, digest_of
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.state import State

_PARCEL_BYTES = 4 * 2**20


@dataclass(slots=True)
class Outbox:
    files: list[tuple[Name, object, list[Card]]] = field(default_factory=list)
    stale: list[Name] = field(default_factory=list)

    def publish(self, remote: RemoteFiles) -> int:
        """Gives the number of envelopes sent. The report goes last, after what it speaks of."""
        sent = 0
        for name, message, readers in self.files:
            if remote.write(name, lock(name, message, remote.keys, readers)) and isinstance(message, Parcel):
                sent += len(message.envelopes)
        for name in self.stale:
            remote.delete(name)
        return sent


def plan(disk: Disk, state: State, remote: RemoteFiles, spoilt: set[Name]) -> Outbox:
    """Also numbers the report in `state`, which must be on disk before anything is published."""
    ledger, me = state.membership(), state.station
    shut_out = state.shut_out()
    readers = [card for station, card in state.cards.items() if station not in shut_out]
    sound = {name for name in remote.copies if name.publisher == me and name not in spoilt}
    outbox, wanted = Outbox(), set()

    def offer(name: Name, message: object, to: list[Card]) -> None:
        wanted.add(name)
        if name not in sound:
            outbox.files.append((name, message, to))

    # A departing member's envelopes are relayed, because the survivors must all reach its bound without it.
    for author in (me, *ledger.departing):
        sealed = ledger.basis.get(author, 0)
        present = {name for name in sound if (name.kind, name.subject) == ("parcel", author) and name.first > sealed}
        wanted |= present
        for run in _missing_runs(disk, author, sealed, ledger.delivered.get(author, 0), present):
            name = Name(state.group, "parcel", me, author, run[0].counter, run[-1].counter, digest_of(run[-1].body))
            offer(name, Parcel([_signed(each, remote.keys) for each in run]), readers)
    state.published = ledger.delivered.get(me, 0)

    for joiner in ledger.lineage[-1].joiners if ledger.lineage else ():
        if joiner in ledger.roster and joiner not in (*shut_out, *ledger.cuts):
            name = Name(state.group, "checkpoint", me, joiner, ledger.generation - 1)
            offer(name, None if name in sound else _checkpoint(disk, state, remote.keys), [state.cards[joiner]])
    for invitation, issued in state.issued.items():
        if issued.askers:
            answer = Answer(issued.accepted, "invitation_used" if issued.accepted else "invitation_expired", [], 0)
            if issued.accepted in state.cards and issued.accepted not in ledger.cuts:
                answer.cards, answer.newest_seal = readers, ledger.generation - 1
            name = Name(state.group, "answer", me, invitation, len(issued.askers), tag=_digest(answer))
            offer(name, answer, [card for card in issued.askers if card.id not in (*shut_out, *ledger.former)])
    for card in state.evicted:
        offer(Name(state.group, "farewell", me, card.id), Farewell(card.id), [card])

    report = _report(state)
    if _digest(report) != state.report[1]:
        state.report = state.report[0] + 1, _digest(report)
    offer(Name(state.group, "report", me, me, state.report[0], tag=state.report[1]), report, readers)

    outbox.stale = [name for name in remote.copies if name not in wanted and _is_ours_to_delete(state, name)]
    return outbox


def _is_ours_to_delete(state: State, name: Name) -> bool:
    if name.publisher in state.membership().former:
        return name.kind != "farewell"
    if name.kind in ARCHIVE_KINDS:
        return False
    # A sleeping member's sealed parcels may hold deleted text, and every member has them already.
    sealed = name.kind == "parcel" and includes(state.membership().basis, Dot(name.subject, name.last))
    return name.publisher == state.station or (sealed and name.publisher in state.cards)


def _missing_runs(
    disk: Disk, author: str, sealed: int, delivered: int, present: set[Name]
) -> Iterator[list[StoredEnvelope]]:
    held = sealed
    for first, last in [*sorted((name.first, name.last) for name in present), (delivered + 1, delivered)]:
        run: list[StoredEnvelope] = []
        size = 0
        for envelope in disk.envelopes(author, held, first - 1) if first - 1 > held else ():
            run.append(envelope)
            size += len(envelope.body)
            if size > _PARCEL_BYTES:
                yield run
                run, size = [], 0
        if run:
            yield run
        held = max(held, last)


def _signed(envelope: StoredEnvelope, keys: Keys) -> StoredEnvelope:
    if envelope.station != keys.station:
        return envelope
    return replace(envelope, signature=keys.sign(b"envelope", envelope.body))


def _checkpoint(disk: Disk, state: State, keys: Keys) -> Checkpoint:
    ledger = state.membership()
    envelopes = [
        _signed(envelope, keys)
        for station, count in ledger.delivered.items()
        for envelope in disk.envelopes(station, 0, count)
    ]
    cards = [state.cards[member] for member in ledger.roster]
    history = ledger.lineage, ledger.former, ledger.delivered, state.heads, state.clock
    return Checkpoint(*history, cards, disk.sheets(), envelopes, state.shut_out())


def _report(state: State) -> Report:
    ledger, me = state.membership(), state.station
    window = ledger.window
    confirmation, adopted = window.confirmations.get(me), window.adopted().get(me)
    return Report(
        generation=ledger.generation,
        cut=ledger.delivered,
        heads=state.heads,
        sealed=ledger.lineage[-1] if ledger.lineage else None,
        confirmation=(confirmation.address, confirmation.cut) if confirmation else None,
        adoption=(window.winner.address, adopted) if window.winner and adopted is not None else None,
        endorsement=window.endorsements.get(me),
        applicants=[state.cards[each] for each in state.applicants()],
        departures=window.attestations.get(me, {}),
        unreadable=state.unreadable,
        retiring=state.shut_out(),
    )


def _digest(message: object) -> str:
    return digest_of(msgspec.msgpack.encode(message, order="deterministic"))
