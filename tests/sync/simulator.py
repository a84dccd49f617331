"""A seeded run of 2 to 6 devices over a hostile folder, checked against a replica that never compacts."""

import random
import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import compress

from serialist.model.errors import InputError
from serialist.model.sync import DetachedError, FileError, FullError
from serialist.sync.documents import ReplicaDocument
from serialist.sync.entries import Entry
from serialist.sync.loro_documents import LoroDocument
from serialist.sync.messages import digest_of
from serialist.sync.replica import decode_envelope
from tests.sync.memory import GROUP, QUEUE, Device, MemoryFolder, follow, note, readers_of, trashed, unpacked, words
from tests.sync.memory_archive import MemoryArchive

WORD = re.compile(r"word\d+x")
LOADS = {
    "busy": {"edit": 0.5, "delay": 2, "works": 4, "compact": 0.05},
    # The load under which compacting too early goes wrong: a document rests on one edit while another is in flight.
    "rare": {"edit": 0.2, "delay": 16, "works": 2, "compact": 0.15},
}


class Crash(BaseException):
    pass


class LossyFolder(MemoryFolder):
    """One device's copy of the folder."""

    def __init__(self, run):
        super().__init__()
        self.run = run
        self.shunned = set()
        """Those that this device has evicted."""

    def read(self, file):
        if not self.run.calm and self.run.rng.random() < 0.02:
            self.run.counts["unreadable files"] += 1
            raise FileError("Resource deadlock avoided")
        return super().read(file)

    def room(self):
        return max(self.run.capacity - sum(map(len, self.contents.values())), 0)

    def write(self, name, data):
        self.run.may_crash()
        assert "-farewell-" in name or not readers_of(data) & self.shunned, "a file was written for an evicted device"
        # Only the archive fills it, and a station that meets the error fails the run.
        if len(data) > self.room() and any("-bundle-" in file for file in (name, *self.contents)):
            self.run.counts["full folders"] += 1
            raise FullError("full")
        super().write(name, data)
        self.run.carry(self, name, data)
        return name

    def delete(self, file):
        self.run.may_crash()
        super().delete(file)
        self.run.carry(self, file, None)


class SimulatedDevice(Device):
    def __init__(self, run):
        skew = run.rng.uniform(-50, 50)
        super().__init__(LossyFolder(run), run.rng, lambda: 1000 + run.step + skew)
        self.run = run
        self.folder.contents = dict(run.truth)
        self.cut_off_until = 0
        self.archive = MemoryArchive(self, takes_images=run.rng.random() < 0.8, before_write=run.may_crash)

    def commit(self, working):
        if working.stored_state != self.disk.stored_state:
            self.run.may_crash()
        super().commit(working)
        for envelope in working.added:
            self.run.history.setdefault((envelope.station, envelope.counter), {})[digest_of(envelope.body)] = envelope


class Run:
    def __init__(self, seed, load, steps=240):
        self.rng, self.load, self.steps = random.Random(seed), LOADS[load], steps
        self.step, self.fuse, self.calm = 0, None, True
        self.truth, self.in_flight, self.history = {}, [], {}
        self.written, self.erased, self.seals = set(), set(), {}
        self.counts = Counter()
        self.most = self.rng.randint(2, 6)
        self.capacity = self.rng.choice([60_000, 2**30])
        self.devices = []

    def may_crash(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                self.counts["crashes"] += 1
                raise Crash

    def carry(self, source, file, data):
        rng = self.rng
        put(self.truth, file, data)
        for device in self.devices:
            if device.folder is source:
                continue
            if self.calm:
                put(device.folder.contents, file, data)
                continue
            sender = next(each for each in self.devices if each.folder is source)
            due = max(self.step, sender.cut_off_until) + rng.expovariate(1 / self.load["delay"]) * rng.randrange(2)
            fate = rng.random()
            if fate < 0.05:
                continue
            if data and fate < 0.12:
                self.in_flight.append((due, device, file, data[: rng.randrange(len(data))]))
                due += rng.uniform(1, 10)
            elif data and fate < 0.2:
                twin = rng.choice([file, f"{file} (conflicted copy {self.step})"])
                self.in_flight.append((due + rng.uniform(0, 20), device, twin, data))
            self.in_flight.append((due, device, file, data))

    def arrive(self):
        waiting = []
        for due, device, file, data in sorted(self.in_flight, key=lambda event: event[0]):
            if max(due, device.cut_off_until) <= self.step:
                put(device.folder.contents, file, data)
            else:
                waiting.append((due, device, file, data))
        self.in_flight = waiting

    def play(self):
        first = self.add_device()
        first.station.found(GROUP, "first")
        first.sync()
        for _ in range(self.rng.randint(1, self.most - 1)):
            self.rejoin(self.add_device(), first)
        for device in self.devices * 2:
            self.sync(device)
        self.calm = False
        for self.step in range(self.steps):  # noqa: B020
            self.arrive()
            self.fuse = self.rng.randrange(5) if self.rng.random() < 0.1 else None
            with suppress(Crash):
                self.act(self.rng.choice(self.devices))
        self.fuse, self.calm = None, True
        self.counts["seals under faults"] = max(self.seals) - 2
        for device in self.devices:
            device.folder.contents = dict(self.truth)
        self.quieten()
        self.check_convergence()
        self.check_forgetting()
        return self.counts

    def add_device(self):
        device = SimulatedDevice(self)
        self.devices.append(device)
        for _ in range(self.rng.randrange(4)):
            self.edit(device)
        return device

    def act(self, device):
        rng, state = self.rng, device.state
        if rng.random() < self.load["edit"]:
            self.edit(device)
            if rng.random() < 0.5:
                return
        if state is None or state.parting:
            self.rejoin(device, self.devices[0])
            return
        chance = rng.random()
        if state.is_member and rng.random() < self.load["compact"]:
            device.station.ask_for_compaction()
        elif state.is_member and chance < 0.008:
            # The first device is never evicted: two that evict each other, with no third, are two groups.
            victims = sorted(set(state.cards) - {device.id, self.devices[0].id})
            if victims:
                device.station.evict(victim := rng.choice(victims))
                device.folder.shunned.add(victim)
                self.counts["evictions"] += 1
        elif state.is_member and chance < 0.03 and len(self.devices) < self.most:
            self.rejoin(self.add_device(), device)
        elif chance < 0.04:
            device.cut_off_until = self.step + rng.randrange(40)
            self.counts["partitions"] += 1
        elif chance < 0.2:
            # The folder service rescans, which makes good what it dropped.
            if device.cut_off_until <= self.step:
                coming = {file for _, to, file, _ in self.in_flight if to is device}
                device.folder.contents |= {file: data for file, data in self.truth.items() if file not in coming}
        elif chance < 0.22 and self.truth:
            self.carry(device.folder, lost := rng.choice(sorted(self.truth)), None)
            device.folder.contents.pop(lost, None)
        self.sync(device)

    def rejoin(self, device, inviter):
        with suppress(InputError):
            device.join(inviter.invite(), retires=device.id if device.state else None)
            device.folder.shunned.clear()
            self.counts["joins"] += 1
            self.sync(device)

    def sync(self, device):
        with suppress(DetachedError):
            device.sync()
        if device.state.is_member and (self.calm or self.rng.random() < 0.5):
            turn = device.archive.turn(most_waiting=30_000, turn_bytes=2**20 if self.calm else 10_000)
            self.counts["pieces received"] += turn.received
        if ledger := device.state.ledger:
            for record in ledger.lineage:
                self.seals.setdefault(record.generation, {})[device.id] = record

    def edit(self, device):
        rng, library = self.rng, device.library
        work, chance = rng.randrange(self.load["works"]), rng.random()
        key = note(work, rng.randrange(2))
        fields = library.get(follow(work), Entry({"title": "", "paused": 0})).fields
        notes = {each: library[each] for each in (note(work, 0), note(work, 1)) if each in library}
        if trashed(work) in library:
            # It is restored, or else deleted for ever, by the reader or after its 30 days.
            restored = {follow(work): Entry(fields), **notes} if chance < 0.6 else None
            edits = {trashed(work): None} | (restored or dict.fromkeys([follow(work), *notes]))
            self.counts["restored" if restored else "deleted from the trash"] += 1
        elif follow(work) not in library or chance < 0.2:
            edits = {follow(work): Entry({**fields, rng.choice(sorted(fields)): rng.randrange(100)})}
        elif chance < 0.28:
            edits = {follow(work): None, trashed(work): Entry({"title": f"trashed{work}x"})}
        elif chance < 0.32:
            edits = dict.fromkeys([follow(work), note(work, 0), note(work, 1)])
        elif chance < 0.38:
            edits = {key: None}
        elif chance < 0.55:
            edits = {QUEUE: Entry({}, order=tuple(rng.sample("abcde", rng.randrange(6)))) if chance > 0.4 else None}
        else:
            text = library[key].text.split() if key in library else []
            if text and rng.random() < 0.3:
                del text[rng.randrange(len(text))]
            self.counts["words"] += 1
            text.insert(rng.randint(0, len(text)), f"word{self.counts['words']}x")
            edits = {key: words(" ".join(text))}
        before = words_in(library)
        device.edit(edits)
        self.fetch(device, str(work))
        self.written |= words_in(device.library)
        self.erased |= before - words_in(device.library)

    def fetch(self, device, work):
        """Some pieces are fetched on several devices. A deleted work loses its archive where it was deleted."""
        rng, archive = self.rng, device.archive
        if work not in archive.live():
            archive.forget(work)
        elif rng.random() < 0.4:
            archive.add(rng.choice([work, work, f"{work}/images"]), *rng.sample(range(1, 60), rng.randint(1, 6)))

    def quieten(self):
        """Syncs over a sound folder until nothing changes, as a reader would: whoever is out is invited again."""
        first, patience = self.devices[0], 0
        for _ in range(60):
            before = dict(self.truth)
            for device in self.devices:
                if device.state is None or device.state.parting:
                    self.rejoin(device, first)
                self.sync(device)
            if self.truth != before:
                continue
            outside = [device for device in self.devices if not device.state.is_member]
            if not outside and patience:
                return
            patience = 1
            for device in outside:
                # Its inviter was evicted before it could speak for it.
                self.rejoin(device, first)
        raise AssertionError(f"no rest: {[device.status for device in self.devices]}")

    def check_convergence(self):
        first = self.devices[0]
        ledger = first.state.ledger
        for device in self.devices:
            assert device.status.phase == "idle", device.status
            assert device.state.ledger.roster == tuple(sorted(each.id for each in self.devices))
            assert device.library == device.replica() == first.library
            assert device.state.ledger.lineage[-1] == ledger.lineage[-1]
        assert first.library == self.oracle(ledger.delivered)
        assert self.written - self.erased <= words_in(first.library), "a word that nobody deleted is lost"
        for records in self.seals.values():
            held = {record.digest for member, record in records.items() if member in ledger.roster}
            assert len(held) <= 1, "members hold different seal records"
        self.check_archives()
        self.counts["races"] = sum(len(next(iter(each.values())).candidates) > 1 for each in self.seals.values())

    def check_archives(self):
        for lot in self.devices[0].archive.live():
            held = [each.archive.lots.get(lot, frozenset()) for each in self.devices]
            wanting = [each.archive.takes_images or "/" not in lot for each in self.devices]
            assert set(compress(held, wanting)) <= {frozenset().union(*held)}, "a device lacks part of the archive"
        assert not [file for file in self.truth if "-bundle-" in file], "a bundle outlasts its use"

    def oracle(self, cut):
        """Every envelope that the group accepted, applied to documents that keep all their history."""
        documents = defaultdict(lambda: defaultdict(lambda: LoroDocument(0)))
        for (station, counter), versions in self.history.items():
            assert len(versions) == 1, "one dot was used twice"
            if counter <= cut.get(station, 0):
                for update in decode_envelope(next(iter(versions.values())).body).updates:
                    documents[update.document][update.sheet].absorb(update.changes)
        return {
            key: each
            for name, sheets in documents.items()
            for key, each in ReplicaDocument(name, sheets).read().items()
        }

    def check_forgetting(self):
        """Deletes every note and empties the trash, beside something that keeps each document alive. Compacts once."""
        device = self.rng.choice(self.devices)
        keepers = {note(work)._replace(kind="rating"): Entry({"stars": 5}) for work in range(2)}
        keepers[trashed(0)._replace(kind="deleted")] = Entry({"at": 1})
        self.erased |= self.written
        device.edit({key: None for key in device.library if key.kind in ("note", "trash")} | keepers)
        device.station.ask_for_compaction()
        self.quieten()
        self.check_convergence()
        for each in self.devices:
            stored = [sheet.snapshot for sheet in each.disk.sheets()] + [held.body for held in each.disk.log.values()]
            text = unpacked(b"".join(stored)).decode("latin-1")
            assert not (WORD.findall(text) or "trashed" in text), "a deleted word is still stored"
        assert not [file for file in self.truth if "-parcel-" in file or "-checkpoint-" in file]


def put(contents, file, data):
    if data is None:
        contents.pop(file, None)
    else:
        contents[file] = data


def words_in(library):
    return {word for entry in library.values() for word in WORD.findall(entry.text or "")}


def simulate(seed):
    return Run(seed, "rare" if seed % 2 else "busy").play()
