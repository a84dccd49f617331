"""Exchanging changes, shortening the history, and saying how things stand."""

from contextlib import suppress
from dataclasses import replace

from serialist.library.context import Context, sweep_secrets
from serialist.library.sync import identity as identities
from serialist.library.sync.disk import LibraryDisk
from serialist.library.sync.wiring import READER, Waiter, contact_of, open_station
from serialist.model.errors import SerialistError
from serialist.model.sync import Exchange, SyncStatus
from serialist.model.text import storable
from serialist.store import books, secret_chores
from serialist.store import sync as stored
from serialist.sync import state as states
from serialist.sync.standing import status_of
from serialist.sync.station import Station


def sync(context: Context, waiter: Waiter = READER) -> Exchange:
    """One exchange, which also takes this device's steps in any open round."""
    with open_station(context, waiter) as station:
        return exchange(context, station)


def compact(context: Context, waiter: Waiter = READER) -> Exchange:
    """Asks for all the history so far to be dropped. That happens once every device has synced a few times."""
    with open_station(context, waiter) as station:
        first = exchange(context, station)
        station.ask_for_compaction()
        return first.then(exchange(context, station))


def exchange(context: Context, station: Station) -> Exchange:
    behind = _books_behind(context)
    try:
        done = station.exchange()
    except SerialistError as error:
        _note(context, storable(str(error)))
        raise
    _note(context, None)
    _clear_secrets(context, station)
    contact_of(context).notice = None
    _rewrite_books(context, _books_behind(context) - behind)
    return done


def _clear_secrets(context: Context, station: Station) -> None:
    """Those that an earlier release synced stay in the history until it is compacted."""
    sweep_secrets(context)
    with context.read() as tx:
        is_due = bool(secret_chores.projects_with(tx, "compact")) and states.require(LibraryDisk(tx)).is_member
    if is_due:
        station.ask_for_compaction()
        with context.write() as tx:
            secret_chores.take(tx, "compact")


def _books_behind(context: Context) -> set[str]:
    with context.read() as tx:
        return books.left_behind(tx)


def _rewrite_books(context: Context, works: set[str]) -> None:
    """Those that another device's repairs have changed. The next update names one that can't be written."""
    for work in sorted(works):
        from serialist.library.export import keep_current  # The book writers are slow to import.

        with suppress(SerialistError):
            keep_current(context, work)


def _note(context: Context, trouble: str | None) -> None:
    with context.write(durable=False) as tx:
        stored.note_exchange(tx, context.now(), trouble)


def status(context: Context) -> SyncStatus:
    """What is stored. It touches neither the folder nor the server."""
    with context.read() as tx:
        disk = LibraryDisk(tx)
        state = None if context.shared else states.load(disk)
        if state is None:
            return SyncStatus("off")
        synced_at, trouble = stored.latest_exchange(tx)
        size = disk.replica_bytes()
    identity = identities.load(context.home, state.station)
    if identity is None or identities.is_copy(context.home, identity):
        state.detach("copied" if identity else "restored")
    return replace(
        status_of(state, size),
        location=identity.location if identity else None,
        synced_at=synced_at,
        trouble=None if state.parting else trouble,
        server=contact_of(context).notice,
    )
