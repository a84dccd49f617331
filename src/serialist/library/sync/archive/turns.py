"""Gives the carrier a turn. It has a lock of its own, so that no note, and no eviction, waits for a transfer."""

from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from serialist.library.sync import wiring
from serialist.library.sync.archive import waiting
from serialist.library.sync.archive.library_archive import LibraryArchive
from serialist.library.sync.disk import LibraryDisk
from serialist.sync import state as states
from serialist.sync.archive.carrier import Carrier, Turn
from serialist.sync.keys import Keys
from serialist.sync.state import State
from serialist.sync.transport import DEADLINE


def take_turn(archive: LibraryArchive, waiter: wiring.Waiter) -> Turn:
    """Does nothing while this device is joining, or while another process goes on carrying."""
    context = archive.context

    def state() -> State:
        with context.read() as tx:
            return states.require(LibraryDisk(tx))

    if not state().is_member:
        return Turn()
    lock = FileLock(Path(context.home, "archive.lock"))
    try:
        lock.acquire(timeout=DEADLINE / 1000 if waiter.is_reader else 0)
    except Timeout:
        return Turn()
    try:
        identity = wiring.own_identity(context)
        # No page waits for this, and a bundle takes longer than a page may.
        with wiring.transport_of(context, identity, replace(waiter, is_screen=False), "-archive") as transport:
            most_waiting = context.settings.sync_batch_megabytes << 20
            turn = Carrier(archive, transport, Keys(identity.seed), state, most_waiting).turn()
    finally:
        lock.release()
    waiting.review(context, turn.coming, turn.nowhere)
    return turn
