"""Records a transaction's changes of intent for the other devices, in that same transaction."""

from serialist.library.context import Context
from serialist.store.transaction import Tx


def record_changes(context: Context, tx: Tx) -> None:
    from serialist.store import sync as stored  # Heavy: only a write needs it.

    if context.shared or stored.state(tx) is None:
        return
    # Heavy: Loro, which a library that does not sync never needs.
    from serialist.library.sync.disk import LibraryDisk
    from serialist.library.sync.records import edits_of
    from serialist.sync import state as states
    from serialist.sync.replica import record_edits

    disk = LibraryDisk(tx)
    state = states.require(disk)
    # A library that is between memberships records nothing: joining compares the whole of it with the group's.
    if state.is_member:
        record_edits(disk, state, edits_of(tx.changes), context.now())
        states.save(disk, state)
