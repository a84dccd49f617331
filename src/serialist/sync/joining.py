"""From a request to a seat: installs the group's checkpoint, and merges in what this library already had."""

from collections.abc import Mapping

from serialist.core.epochs import invariants, membership
from serialist.core.epochs.cuts import covers, join, meet
from serialist.core.epochs.outcomes import Refusal
from serialist.model.sync import Parting
from serialist.sync import word_diff
from serialist.sync.entries import Disk, Edits, Entry, Key, difference
from serialist.sync.files import Name
from serialist.sync.inbox import is_evicted
from serialist.sync.messages import Answer, Checkpoint
from serialist.sync.remote_files import RemoteFiles
from serialist.sync.replica import Replica, read_entries
from serialist.sync.state import Application, State


def request_name(state: State, invitation: str) -> Name:
    return Name(state.group, "request", state.station, invitation)


def look_for_seat(
    remote: RemoteFiles, state: State, application: Application
) -> tuple[Checkpoint, int] | Parting | None:
    """A checkpoint with the newest seal that the inviter knew, or why there will be none, or None for not yet."""
    inviter = application.inviter
    cards, newest_seal = {inviter.id: inviter}, 0
    for name in remote.names("answer", publisher=inviter.id, subject=application.invitation):
        if answer := remote.open(name, Answer, inviter):
            if answer.accepted != state.station:
                return answer.refusal
            cards |= {card.id: card for card in answer.cards}
            newest_seal = max(newest_seal, answer.newest_seal)
    state.cards = {**state.cards, **cards}
    if is_evicted(remote, state.station, list(state.cards.values())):
        return "evicted"
    for name in remote.names("checkpoint", subject=state.station):
        card = state.cards.get(name.publisher)
        if card and name.first >= newest_seal and (checkpoint := remote.open(name, Checkpoint, card)):
            return checkpoint, newest_seal
    return None


def take_seat(disk: Disk, state: State, checkpoint: Checkpoint, newest_seal: int, keep: int, now: float) -> Edits:
    """Gives the changes that the library needs, to match the merged replica."""
    ledger = membership.enter(
        state.station, checkpoint.lineage, checkpoint.former, checkpoint.cut, newest_seal=newest_seal, keep=keep
    )
    if isinstance(ledger, Refusal):
        state.detach("stale_checkpoint")
        return {}
    invariants.check(ledger)
    base, past = {}, state.past
    # With no common history, nothing counts as deleted, and the two libraries are simply united.
    if past and past.group == state.group and covers(checkpoint.cut, past.basis):
        shared = join([past.basis, meet(past.shared, checkpoint.cut)])
        base = read_entries(disk, shared, past.delivered)
    disk.drop_replica()
    for sheet in checkpoint.sheets:
        disk.save_sheet(sheet)
    for envelope in checkpoint.envelopes:
        disk.add_envelope(envelope)
    state.ledger, state.application, state.past = ledger, None, None
    state.cards = {card.id: card for card in checkpoint.cards}
    state.retiring = checkpoint.retiring
    state.heads, state.clock, state.sealed_at = checkpoint.heads, max(state.clock, checkpoint.clock), now

    ours, theirs = disk.entries(), read_entries(disk)
    merged = merge_libraries(base, ours, theirs)
    replayed = [key for key, entry in difference(theirs, merged).items() if entry is not None]
    anchors = {key for key in disk.anchors(replayed) if key in ours}
    merged = {**{key: ours[key] for key in anchors}, **merged}
    replica = Replica(disk, state, now)
    replica.write(difference(theirs, merged), anchors)
    replica.settle()
    return difference(ours, merged)


def merge_libraries(
    base: Mapping[Key, Entry], ours: Mapping[Key, Entry], theirs: Mapping[Key, Entry]
) -> dict[Key, Entry]:
    merged = {key: _merge(base.get(key), ours.get(key), theirs.get(key)) for key in {**theirs, **ours}}
    return {key: entry for key, entry in merged.items() if entry is not None}


def _merge(base: Entry | None, ours: Entry | None, theirs: Entry | None) -> Entry | None:
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    if ours is None or theirs is None:
        return ours or theirs
    if base is None:
        fields = {**ours.fields, **{name: value for name, value in theirs.fields.items() if value is not None}}
    else:
        fields = theirs.fields | {name: value for name, value in ours.fields.items() if value != base.fields.get(name)}
    text, order = theirs.text, theirs.order
    if ours.text is not None and text is not None:
        text = (
            word_diff.merge(base.text, ours.text, text)
            if base and base.text
            else word_diff.side_by_side([text, ours.text])
        )
    if ours.order is not None and order is not None:
        known = (base.order if base else None) or ()
        kept = [member for member in order if member in ours.order or member not in known]
        order = (*kept, *(member for member in ours.order if member not in known and member not in order))
    return Entry(fields, text, order)
