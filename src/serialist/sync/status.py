"""Where this device stands, and when it is time to compact. It needs no keys and no transport."""

from serialist.core.epochs import membership, rounds
from serialist.model.sync import Device, SyncPhase, SyncStatus
from serialist.sync.state import State

_LONGEST_PILE_SECONDS = 7 * 86400


def status_of(state: State, replica_bytes: int) -> SyncStatus:
    me, ledger, set_aside = Device(state.station, state.card.name), state.ledger, tuple(state.set_aside)
    if state.application:
        waiting = (state.application.inviter.id,)
        return SyncStatus("joining", me.id, (me,), 0, waiting, replica_bytes, set_aside=set_aside)
    if ledger is None:
        return SyncStatus("detached", me.id, (me,), replica_bytes=replica_bytes, parting=state.parting)
    devices = tuple(
        Device(
            station,
            card.name,
            heard=state.heard[station][1] if station in state.heard else None,
            leaving=station in ledger.departing or station in state.retiring,
            joining=station not in ledger.roster,
        )
        for station, card in sorted(state.cards.items())
    )
    phase, awaited = _phase(state)
    waiting_for = tuple(station for station in awaited if station != me.id)
    seal = ledger.lineage[-1].digest if ledger.lineage else None
    return SyncStatus(phase, me.id, devices, ledger.generation, waiting_for, replica_bytes, seal, set_aside=set_aside)


def _phase(state: State) -> tuple[SyncPhase, tuple[str, ...]]:
    ledger = state.membership()
    phase, waiting_for = rounds.standing(ledger)
    if phase == "idle" and state.applicants():
        return "admitting", membership.unendorsed(ledger) or ledger.lagging(ledger.basis)
    if phase == "idle" and state.goal is not None:
        return "gathering", ledger.lagging(state.goal)
    return phase, waiting_for


def has_piled_up(state: State, most_envelopes: int, now: float) -> bool:
    """Whether to compact unasked. A small pile goes after a week too, so that deleted text doesn't linger."""
    ledger = state.ledger
    if ledger is None or _phase(state)[0] != "idle":
        return False
    # The last round kept the history between its cut and its join, apart from the declarations, which have none.
    record = ledger.lineage[-1]
    pile = sum(ledger.delivered.values()) - sum(record.winner.cut.values()) - len(record.declarations)
    return pile >= most_envelopes or (pile > 0 and abs(now - state.sealed_at) >= _LONGEST_PILE_SECONDS)
