"""Devices whose disk and folder are dictionaries. Everything above those two is the real code."""

import copy
from contextlib import contextmanager

import lz4.frame

from serialist.model.sync import UNKNOWN_ROOM
from serialist.sync import state as states
from serialist.sync.entries import Entry, Key
from serialist.sync.keys import Keys
from serialist.sync.replica import read_entries, record_edits
from serialist.sync.station import Station
from serialist.sync.status import status_of

GROUP = "0123abcd"


def follow(work):
    return Key(f"work:{work}", "follow", str(work))


def note(work, number=0):
    return Key(f"site:{work % 2}", "note", f"{work}/{number}")


def trashed(work):
    return Key("site:removed", "trash", str(work))


def words(text):
    return Entry({}, text)


QUEUE = Key("queue", "queue", "queue")


def unpacked(data):
    """The bytes, with every LZ4 frame in them (Loro's compression) unpacked after them."""
    pieces = data.split(b"\x04\x22\x4d\x18")[1:]
    return data + b"".join(lz4.frame.LZ4FrameDecompressor().decompress(b"\x04\x22\x4d\x18" + each) for each in pieces)


def readers_of(data):
    """The devices for which a file's key is wrapped."""
    return {data[39 + 46 * slot :][:6].hex() for slot in range(int.from_bytes(data[37:39]))}


class MemoryDisk:
    def __init__(self):
        self.stored_state = None
        self.documents = {}
        self.log = {}
        self.library = {}
        self.added = []

    def fork(self):
        twin = copy.copy(self)
        twin.documents, twin.log, twin.library, twin.added = {**self.documents}, {**self.log}, {**self.library}, []
        return twin

    def state(self):
        return self.stored_state

    def save_state(self, state):
        self.stored_state = state

    def sheets(self, document=None, *, with_history=False):
        documents = self.documents.values() if document is None else [self.documents.get(document, {})]
        return [each for sheets in documents for each in sheets.values() if each.has_history or not with_history]

    def save_sheet(self, sheet):
        self.documents[sheet.document] = {**self.documents.get(sheet.document, {}), sheet.name: sheet}

    def drop_sheet(self, document, name):
        self.documents[document] = {key: sheet for key, sheet in self.documents[document].items() if key != name}

    def envelopes(self, station, after, through):
        return [self.log[station, each] for each in range(after + 1, through + 1) if (station, each) in self.log]

    def add_envelope(self, envelope):
        assert (envelope.station, envelope.counter) not in self.log
        self.log[envelope.station, envelope.counter] = envelope
        self.added.append(envelope)

    def drop_envelopes(self, through):
        self.log = {dot: each for dot, each in self.log.items() if dot[1] > through.get(dot[0], 0)}

    def drop_replica(self):
        self.documents, self.log = {}, {}

    def replica_bytes(self):
        return sum(len(each.snapshot) for each in self.sheets()) + sum(len(each.body) for each in self.log.values())

    def entries(self):
        return dict(self.library)

    def anchors(self, keys):
        return {follow(key.id.partition("/")[0]) for key in keys if key.kind == "note"}

    def apply(self, edits):
        for key, entry in edits.items():
            if entry is None:
                self.library.pop(key, None)
            else:
                self.library[key] = entry


class MemoryFolder:
    def __init__(self):
        self.contents = {}

    def files(self):
        return sorted(self.contents)

    def read(self, file):
        return self.contents.get(file)

    def write(self, name, data):
        self.contents[name] = data
        return name

    def room(self):
        return UNKNOWN_ROOM

    def delete(self, file):
        self.contents.pop(file, None)


class Device:
    def __init__(self, folder, rng, clock=lambda: 1000.0):
        self.folder, self.rng, self.clock = folder, rng, clock
        self.disk = MemoryDisk()
        self.keys = Keys(rng.randbytes(32))

    @contextmanager
    def transaction(self):
        working = self.disk.fork()
        yield working
        self.commit(working)

    def commit(self, working):
        self.disk = working

    @property
    def station(self):
        return Station(self.transaction, self.folder, self.keys, self.clock, keep=3)

    @property
    def id(self):
        return self.keys.station

    @property
    def state(self):
        return states.load(self.disk)

    @property
    def status(self):
        return status_of(self.state, self.disk.replica_bytes())

    @property
    def library(self):
        return self.disk.library

    def replica(self):
        return read_entries(self.disk)

    def edit(self, edits):
        with self.transaction() as disk:
            disk.apply(edits)
            state = states.load(disk)
            if state and state.is_member:
                record_edits(disk, state, edits, self.clock())
                states.save(disk, state)

    def sync(self):
        return self.station.exchange()

    def invite(self, seconds=10**9):
        return self.station.invite(self.rng.randbytes(6).hex(), seconds)

    def join(self, invitation, retires=None):
        keys = Keys(self.rng.randbytes(32))
        station = Station(self.transaction, self.folder, keys, self.clock)
        station.check_invitation(invitation)
        station.apply_to_join(invitation, "device", retires)
        self.keys = keys


def settle(devices, rounds=5):
    for _ in range(rounds):
        for device in devices:
            device.sync()


def group_of(count, rng, clock=lambda: 1000.0):
    folder = MemoryFolder()
    devices = [Device(folder, rng, clock) for _ in range(count)]
    devices[0].station.found(GROUP, "first")
    devices[0].sync()
    for device in devices[1:]:
        device.join(devices[0].invite())
        device.sync()
    settle(devices, 2)
    return devices
