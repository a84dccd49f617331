"""Exchanging changes, shortening the history, and saying how things stand."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Event

from serialist.library.catalogue.secret_sweep import sweep_secrets
from serialist.library.context import Context
from serialist.library.sync import identity as identities
from serialist.library.sync.archive.library_archive import LibraryArchive
from serialist.library.sync.archive.turns import take_turn
from serialist.library.sync.disk import LibraryDisk
from serialist.library.sync.wiring import READER, Waiter, contact_of, open_station
from serialist.library.works import trash
from serialist.model.errors import SerialistError
from serialist.model.sync import Exchange, SyncStatus
from serialist.model.text import storable
from serialist.model.works import Result
from serialist.store import device_names, works
from serialist.store import sync as stored
from serialist.store.archive import books, chapters, synced
from serialist.store.secrets import chores
from serialist.sync import state as states
from serialist.sync.archive.inventories import HEAD, backlog_in
from serialist.sync.station import Station
from serialist.sync.status import status_of


def sync(context: Context, waiter: Waiter = READER, stop: Event | None = None) -> Exchange:
    """Exchanges changes, takes this device's steps in any open round, and carries as much of the archive as it can.

    Changes go first, and again after each turn of the archive's. `stop` ends it between turns.
    """
    done, archive = Exchange(), LibraryArchive(context)
    earlier = status(context).backlog.set_aside
    while True:
        with open_station(context, waiter) as station:
            done = done.then(exchange(context, station))
        with _noting_failure(context):
            turn = take_turn(archive, waiter)
        news = tuple(each for each in turn.backlog.set_aside if each.needed or each not in earlier)
        done = replace(
            done,
            set_aside=done.set_aside + news,
            archive_sent=done.archive_sent + turn.sent,
            archive_received=done.archive_received + turn.received,
        )
        if not turn.has_more or (stop and stop.is_set()):
            break
    trash.tidy(context)
    _rewrite_books(context, set(archive.gained))
    return replace(done, new_chapters=_news(context, archive.gained))


def _news(context: Context, gained: Mapping[str, int]) -> tuple[Result, ...]:
    """The new chapters of the works that had some before."""
    with context.read() as tx:
        found = [(work, new) for name, new in gained.items() if new and (work := works.by_id(tx, name))]
        older = [(work, new) for work, new in found if chapters.count(tx, work.pk) > new]
    return tuple(Result(work.url, work.id, work.title, new=new) for work, new in older)


def compact(context: Context, waiter: Waiter = READER) -> Exchange:
    """Asks for all the history so far to be dropped. That happens once every device has synced a few times."""
    with open_station(context, waiter) as station:
        first = exchange(context, station)
        station.ask_for_compaction()
        return first.then(exchange(context, station))


def exchange(context: Context, station: Station) -> Exchange:
    behind = _books_behind(context)
    with _noting_failure(context):
        done = station.exchange()
    _note(context, None)
    _clear_secrets(context, station)
    contact_of(context).notice = None
    _rewrite_books(context, _books_behind(context) - behind)
    return done


def _clear_secrets(context: Context, station: Station) -> None:
    """Those that an earlier release synced stay in the history until it is compacted."""
    sweep_secrets(context)
    with context.read() as tx:
        is_due = bool(chores.projects_with(tx, "compact")) and states.require(LibraryDisk(tx)).is_member
    if is_due:
        station.ask_for_compaction()
        with context.write() as tx:
            chores.take(tx, "compact")


@contextmanager
def _noting_failure(context: Context) -> Iterator[None]:
    try:
        yield
    except SerialistError as error:
        _note(context, storable(str(error)))
        raise


def _books_behind(context: Context) -> set[str]:
    with context.read() as tx:
        return books.left_behind(tx)


def _rewrite_books(context: Context, works: set[str]) -> None:
    """Those that another device's repairs or chapters have changed. The next update names one that can't be written."""
    for work in sorted(works):
        from serialist.library.export.kept_copies import keep_current  # Heavy: the book writers.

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
        names = device_names.by_device(tx)
        size, backlog = disk.replica_bytes(), backlog_in(synced.inventory_record(tx, state.station, HEAD))
    identity = identities.load(context.home, state.station)
    if identity is None or identities.is_copy(context.home, identity):
        state.detach("copied" if identity else "restored")
    standing = status_of(state, size)
    return replace(
        standing,
        devices=tuple(replace(each, name=names.get(each.id, each.name)) for each in standing.devices),
        set_aside=standing.set_aside + backlog.set_aside,
        backlog=backlog,
        location=identity.location if identity else None,
        synced_at=synced_at,
        trouble=None if state.parting else trouble,
        server=contact_of(context).notice,
    )
