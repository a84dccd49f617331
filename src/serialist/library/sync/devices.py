"""Starting a group, and who is in it."""

import platform
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from serialist.library.context import Context
from serialist.library.sync import identity as identities
from serialist.library.sync import wiring
from serialist.library.sync.disk import LibraryDisk
from serialist.library.sync.exchange import exchange, status
from serialist.library.sync.identity import Identity
from serialist.library.sync.wiring import READER, Waiter
from serialist.model.errors import InputError, NotFoundError, SerialistError
from serialist.model.sync import DetachedError, Device, Exchange, FileError, TransportError
from serialist.model.text import printable
from serialist.store import device_names
from serialist.store import sync as stored
from serialist.sync import state as states
from serialist.sync.files import Name
from serialist.sync.invitations import read_invitation
from serialist.sync.keys import Keys
from serialist.sync.mailbox import Mailbox
from serialist.sync.transport import Transport

_ALREADY = "This library already syncs. To take it out of its group first, run `serialist sync leave`."


def start_group(
    context: Context, location: str, *, name: str | None = None, credential: str | None = None, waiter: Waiter = READER
) -> Exchange:
    """`credential` is the reader's password or token for a server that asks for one."""
    with wiring.alone(context, waiter):
        before = status(context)
        if before.phase not in ("off", "detached"):
            raise InputError(_ALREADY)
        identity = _new_identity(secrets.token_hex(4), secrets.token_urlsafe(18), wiring.read_location(location))
        with wiring.transport_of(context, identity, waiter) as transport:
            _prepare(transport, identity, credential)
            # A device that was alone in its group may start again in the same place.
            earlier = {each.station for each in identities.originals(context.home)}
            present = {file: found.publisher for file in transport.files() if (found := Name.find(file))}
            if not set(present.values()) <= earlier:
                raise InputError(
                    f"{identity.location} already holds a sync group. Join it with `serialist sync join`, "
                    "or start in an empty folder."
                )
            for file in present:
                with suppress(FileError):
                    transport.delete(file)
            identities.save(context.home, identity)
            station = wiring.station_of(context, identity, transport)
            station.found(identity.group, _device_name(name))
            identities.remove_all_but(context.home, identity.station)
            return exchange(context, station)


def invite(context: Context) -> tuple[str, float]:
    """An invitation for one device, and when it expires."""
    with wiring.open_station(context) as station:
        token = wiring.own_identity(context).token
        invitation = station.invite(secrets.token_hex(6), context.settings.sync_invite_hours * 3600, token)
    return str(invitation), invitation.expires


def join(context: Context, location: str, pasted: str, *, name: str | None = None, waiter: Waiter = READER) -> Exchange:
    """Asks to join. The library keeps all that it has, and is merged with the group's when it is let in."""
    invitation, place = read_invitation(pasted), wiring.read_location(location)
    with wiring.alone(context, waiter):
        with context.read() as tx:
            state = states.load(LibraryDisk(tx))
        if state and (current := _still_usable(context, waiter)):
            if state.application is None:
                raise InputError(_ALREADY)
            if state.application.invitation == invitation.id:
                with wiring.transport_of(context, current, waiter) as transport:
                    return exchange(context, wiring.station_of(context, current, transport))
        # The device that this very library used to be can never speak again, so the group need not wait for it.
        earlier = [each.station for each in identities.originals(context.home) if each.group == invitation.group]
        retires = state.station if state and state.station in earlier else next(reversed(earlier), None)
        identity = _new_identity(invitation.group, invitation.token, place)
        with wiring.transport_of(context, identity, waiter) as transport:
            if not wiring.is_server(place) and not Path(place).is_dir():
                raise InputError(f"There is no folder {place}. Give the shared folder as this device sees it.")
            station = wiring.station_of(context, identity, transport)
            station.check_invitation(invitation)
            identities.save(context.home, identity)
            station.apply_to_join(invitation, _device_name(name), retires)
            identities.remove_all_but(context.home, identity.station)
            return exchange(context, station)


def find_device(context: Context, typed: str) -> Device:
    """By its id, the start of its id, or its name."""
    wanted, devices = typed.strip().casefold(), status(context).devices
    found = [each for each in devices if each.id == wanted] or [
        each for each in devices if each.name.casefold() == wanted or (len(wanted) >= 4 and each.id.startswith(wanted))
    ]
    if not found:
        raise NotFoundError(f"No device is called {typed!r}. `serialist sync status` lists them.")
    if len(found) > 1:
        raise InputError(f"{typed!r} could be {' or '.join(each.id for each in found)}. Give the id.")
    return found[0]


def rename(context: Context, device: str, name: str) -> None:
    """Gives one of the group's devices another name, on all of them."""
    if not name.strip():
        raise InputError("Give the device a name.")
    found = find_device(context, device)
    with context.write() as tx:
        device_names.put(tx, found.id, _device_name(name), context.now())


def evict(context: Context, device: str, waiter: Waiter = READER) -> tuple[Device, Exchange]:
    with wiring.open_station(context, waiter) as station:
        # Its last changes may be waiting, and so may the news that it has evicted this device.
        first = Exchange()
        with suppress(SerialistError):
            first = exchange(context, station)
        found = find_device(context, device)
        station.evict(found.id)
        return found, first.then(exchange(context, station))


def relocate(context: Context, location: str, *, credential: str | None = None, waiter: Waiter = READER) -> Exchange:
    """Points this device at another folder or server. It publishes there whatever is missing."""
    with wiring.alone(context, waiter):
        identity = msgspec.structs.replace(wiring.own_identity(context), location=wiring.read_location(location))
        with wiring.transport_of(context, identity, waiter) as transport:
            try:
                transport.files()
            except TransportError:
                _prepare(transport, identity, credential)
            identities.save(context.home, identity)
            return exchange(context, wiring.station_of(context, identity, transport))


def leave(context: Context) -> None:
    """Stops syncing, and drops the replica and the private keys. The library stays as it is."""
    with wiring.alone(context):
        with context.write() as tx:
            if stored.state(tx) is None:
                raise InputError("This library doesn't sync.")
            stored.forget(tx)
        # The id is kept, so that joining again can tell the group which device has gone.
        earlier = identities.originals(context.home)
        identities.remove_all_but(context.home, earlier[-1].station if earlier else None)
        for identity in earlier[-1:]:
            identities.save(context.home, msgspec.structs.replace(identity, seed=b"", token=""))


def mark_restored(context: Context) -> None:
    """Call it after putting a backup in place: that library must join again before it publishes."""
    if not context.shared:
        wiring.detach(context, "restored")


def _still_usable(context: Context, waiter: Waiter) -> Identity | None:
    """This device's identity, unless it turns out to be evicted, copied or restored."""
    try:
        identity = wiring.own_identity(context)
        with wiring.transport_of(context, identity, waiter) as transport, suppress(TransportError):
            if status(context).phase != "joining":
                exchange(context, wiring.station_of(context, identity, transport))
    except DetachedError:
        return None
    return identity


def _new_identity(group: str, token: str, location: str) -> Identity:
    seed = secrets.token_bytes(32)
    return Identity(1, group, Keys(seed).station, seed, token, location)


def _prepare(transport: Transport, identity: Identity, credential: str | None) -> None:
    if isinstance(transport, Mailbox):
        transport.create(credential)
        return
    try:
        Path(identity.location).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Can't make the folder {identity.location}: {error.strerror}.") from None


def _device_name(name: str | None) -> str:
    return " ".join(printable(name or platform.node()).split())[:60] or "device"
