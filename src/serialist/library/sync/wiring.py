"""Puts a station together from the library, its key file and its transport."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from serialist.core.liveness.servers import Reachability
from serialist.library.context import Context
from serialist.library.sync import identity as identities
from serialist.library.sync.archive import waiting
from serialist.library.sync.disk import LibraryDisk
from serialist.library.sync.identity import Identity
from serialist.library.sync.records import follow_key
from serialist.model.errors import InputError, SerialistError
from serialist.model.network.fetching import Notice
from serialist.model.sync import DetachedError, Parting
from serialist.model.urls import typed_url
from serialist.store import sync as stored
from serialist.sync import state as states
from serialist.sync.entries import Disk, Edits
from serialist.sync.folder import Folder
from serialist.sync.keys import Keys
from serialist.sync.mailbox import Mailbox
from serialist.sync.station import Station
from serialist.sync.transport import DEADLINE, SCREEN_DEADLINE, Transport, steady


@dataclass(frozen=True, slots=True)
class Waiter:
    """Who is waiting on a call."""

    on_notice: Callable[[Notice], None] | None = None
    is_screen: bool = False
    is_reader: bool = True
    """A reader's own request starts the probing of an unreachable server again."""


@dataclass(slots=True)
class Contact:
    """What an open library knows of its sync server."""

    reachability: Reachability = field(default_factory=Reachability)
    notice: Notice | None = None


READER = Waiter()


def contact_of(context: Context) -> Contact:
    return context.kept(Contact)


def is_server(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def read_location(typed: str) -> str:
    """A server's URL or a folder's absolute path, from what a person typed or pasted."""
    text = typed.strip().strip("\"'")
    if re.match(r"(?i)https?://", text):
        address = urlsplit(typed_url(text))
        if address.username is not None:
            raise InputError("Leave the name and password out of the address, and pass the password with --token.")
        return f"{address.scheme}://{address.netloc}{address.path.rstrip('/')}"
    if not text or "\0" in text or re.match(r"(?i)[a-z][a-z0-9+.-]+://", text):
        raise InputError("Give a shared folder, or the http or https address of a `serialist serve`.")
    if re.fullmatch(r"[\w.-]{2,}:\d+/?", text):
        raise InputError(f"For a server, give its whole address, such as http://{text}")
    path = Path(text).expanduser().resolve()
    if not str(path).isprintable():
        raise InputError("That folder's name has characters that can't be stored. Choose another.")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Give a folder that all your devices can see.")
    return str(path)


@contextmanager
def alone(context: Context, waiter: Waiter = READER) -> Iterator[None]:
    """One sync call at a time for each library, across threads and processes."""
    if context.shared:
        raise InputError("A shared server's library doesn't sync. It can host a mailbox for personal libraries.")
    lock = FileLock(context.home / "sync.lock")
    try:
        lock.acquire(timeout=(SCREEN_DEADLINE if waiter.is_screen else 2 * DEADLINE) / 1000)
    except Timeout:
        raise SerialistError("Another sync of this library is still running. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def transport_of(context: Context, identity: Identity, waiter: Waiter, user: str = "") -> Iterator[Transport]:
    """`user` tells this one's unfinished writes from those of another that may be in use at the same time."""
    if not is_server(identity.location):
        yield Folder(Path(identity.location), identity.station + user)
        return
    from serialist.sync.http_client import Server  # Heavy: aiohttp, which sync through a folder never needs.

    contact = contact_of(context)

    def tell(notice: Notice) -> None:
        contact.notice = notice
        if waiter.on_notice:
            waiter.on_notice(notice)

    if waiter.is_reader:
        contact.reachability.reader_asked(steady())
    with context.read() as tx:
        synced_at, _ = stored.latest_exchange(tx)
    server = Server(identity.location, contact.reachability, tell, DEADLINE, synced_at)
    try:
        yield Mailbox(server, identity.group, identity.token)
    finally:
        server.close()
        if contact.notice and contact.notice.kind == "late":
            contact.notice = None


@dataclass(frozen=True, slots=True)
class _WaitingDisk(LibraryDisk):
    now: float

    def apply(self, edits: Edits) -> None:
        LibraryDisk.apply(self, edits)
        waiting.hold_back(
            self.tx, (key.id for key, entry in edits.items() if entry and key == follow_key(key.id)), self.now
        )


def station_of(context: Context, identity: Identity, transport: Transport) -> Station:
    @contextmanager
    def transaction() -> Iterator[Disk]:
        with context.write() as tx:
            yield _WaitingDisk(tx, context.now())

    # Two records are the least with which a member can compare notes with one that is a seal behind.
    return Station(transaction, transport, Keys(identity.seed), context.now, max(2, context.settings.sync_lineage))


def own_identity(context: Context) -> Identity:
    """This device's keys. A library that has another's, or none, is detached here, before it can publish."""
    with context.read() as tx:
        state = states.require(LibraryDisk(tx))
    if state.parting:
        raise DetachedError(state.parting)
    identity = identities.load(context.home, state.station)
    if identity and identity.seed and not identities.is_copy(context.home, identity):
        return identity
    parting: Parting = "copied" if identity and identity.seed else "restored"
    detach(context, parting)
    raise DetachedError(parting)


def detach(context: Context, parting: Parting) -> None:
    with context.write() as tx:
        disk = LibraryDisk(tx)
        if state := states.load(disk):
            state.detach(parting)
            states.save(disk, state)


@contextmanager
def open_station(context: Context, waiter: Waiter = READER) -> Iterator[Station]:
    with alone(context, waiter):
        identity = own_identity(context)
        with transport_of(context, identity, waiter) as transport:
            yield station_of(context, identity, transport)
