"""The compacted replica against a fresh one: `python -m benchmarks.sync_size [--edits 100000 1000000]`.

Three devices edit 1,000 live works on 50 sites concurrently: they move places, rewrite notes, rate, reorder the queue,
and replace works. After every 20,000 edits they exchange, and one asks for compaction.
"""

import argparse
import random
import time

from serialist.sync import state as states
from serialist.sync.entries import Entry, Key
from serialist.sync.replica import Replica
from tests.sync.memory import GROUP, QUEUE, Device, MemoryDisk, MemoryFolder, group_of, settle

WORKS, SITES, PASSES = 1000, 50, 20
VOCABULARY = [
    "the",
    "a",
    "plot",
    "twist",
    "arc",
    "slow",
    "great",
    "hero",
    "villain",
    "reread",
    "pacing",
    "ending",
    "magic",
    "why",
    "finally",
]


def keys_of(slot, work):
    site = f"site:stories-{slot % SITES}.example"
    return Key(f"work:{work}", "follow", work), Key(site, "note", work), Key(site, "rating", work)


class Load:
    def __init__(self):
        self.rng = random.Random(7)
        self.works = [self.new_id() for _ in range(WORKS)]

    def new_id(self):
        return self.rng.randbytes(6).hex()

    def url(self, slot):
        return f"https://stories-{slot % SITES}.example/{self.works[slot]}/chapter-{self.rng.randrange(100, 999)}"

    def place(self, slot):
        work = self.works[slot]
        fields = {"work": work, "url": self.url(slot), "fraction": round(self.rng.random(), 3)}
        return {Key(keys_of(slot, work)[1].document, "place", f"{work}/{self.new_id()}"): Entry(fields)}

    def work(self, slot):
        follow, note, rating = keys_of(slot, self.works[slot])
        text = " ".join(self.rng.choices(VOCABULARY, k=12))
        made = {follow: Entry({"url": self.url(slot), "title": f"Serial {slot}"}), rating: Entry({"stars": 3})}
        return made | {note: Entry({"url": self.url(slot)}, text)} | self.place(slot)

    def batch(self, library, share):
        """One edit each for works that this device reads now. Every device writes to every site's document."""
        rng, edits, places = self.rng, {}, {}
        for key in library:
            if key.kind == "place":
                places.setdefault(key.id.partition("/")[0], []).append(key)
        for slot in share:
            work, chance = self.works[slot], rng.random()
            follow, note, rating = keys_of(slot, work)
            if chance < 0.7:
                edits |= dict.fromkeys(places[work]) | self.place(slot)
            elif chance < 0.85:
                text = library[note].text.split()
                text[rng.randrange(len(text))] = rng.choice(VOCABULARY)
                edits[note] = Entry(library[note].fields, " ".join(text))
            elif chance < 0.98:
                edits[rating] = Entry({"stars": library[rating].fields["stars"] % 5 + 1})
            else:
                self.works[slot] = self.new_id()
                edits |= dict.fromkeys([follow, note, rating, *places[work]]) | self.work(slot)
        return edits | {QUEUE: Entry({}, order=tuple(rng.sample(self.works, 20)))}


def anchors(_disk, keys):
    works = {key.id.partition("/")[0] for key in keys if key.document.startswith("site:")}
    return {Key(f"work:{work}", "follow", work) for work in works}


def edit_offline(device, load, share):
    """Many envelopes in one transaction, which saves loading each document for every edit."""
    with device.transaction() as disk:
        state = states.load(disk)
        replica = Replica(disk, state, device.clock())
        for _ in range(PASSES):
            edits = load.batch(disk.library, share)
            disk.apply(edits)
            replica.write(edits, disk.anchors(key for key, entry in edits.items() if entry))
        replica.settle()
        states.save(disk, state)


def sizes(device):
    sheets = device.disk.sheets()
    return device.disk.replica_bytes(), sum(len(each.snapshot) for each in sheets if each.document.startswith("site:"))


def fresh_sizes(library):
    device = Device(MemoryFolder(), random.Random(0))
    device.edit(dict(library))
    device.station.found(GROUP, "fresh")
    return sizes(device)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, nargs="+", default=[100_000, 1_000_000])
    marks = parser.parse_args().edits
    MemoryDisk.anchors = anchors
    load, devices, done = Load(), group_of(3, random.Random(1)), 0
    devices[0].edit({key: entry for slot in range(WORKS) for key, entry in load.work(slot).items()})
    settle(devices, 1)
    for mark in sorted(marks):
        while done < mark:
            slots = load.rng.sample(range(WORKS), WORKS)
            for index, device in enumerate(devices):
                edit_offline(device, load, slots[index::3])
            settle(devices, 2)
            devices[0].station.ask_for_compaction()
            done += PASSES * WORKS
        devices[0].station.ask_for_compaction()
        settle(devices, 8)
        assert all(device.library == device.replica() == devices[0].library for device in devices)
        (whole, sites), (fresh, fresh_sites) = max(map(sizes, devices)), fresh_sizes(devices[0].library)
        print(
            f"{done:,} edits: {whole:,} bytes compacted, {fresh:,} fresh, {whole / fresh:.2f} times (target 1.5); "
            f"site documents alone {sites / fresh_sites:.2f} times; "
            f"{time.process_time():.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
