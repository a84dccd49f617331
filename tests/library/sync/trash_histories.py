"""Real libraries that fetch, annotate, remove, restore and delete a few works, and sync now and then."""

import random
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from sqlalchemy import select

from serialist.library.download.get import get_works
from serialist.library.opening import open_context
from serialist.library.reading import places, shelf
from serialist.library.sync import devices, exchange
from serialist.library.works import trash
from serialist.model.intent import Note
from serialist.store import intent
from serialist.store import sync as stored
from serialist.store import trash as stored_trash
from serialist.store import works as stored_works
from serialist.store.archive import chapters
from serialist.store.tables.works import blobs
from tests.end_to_end.history.simulator import DAY, MemorySite
from tests.support.living_site import Living
from tests.sync.memory import unpacked


class TrashHistory:
    def __init__(self, seed, contexts, folder):
        self.random, self.now, self.folder, self.log = random.Random(seed), 1.9e9, folder, []
        self.site = MemorySite(True)
        self.serials = [Living(self.site, 3, "list", host=f"tales{n}.example", prefix=f"W{n}") for n in range(2)]
        self.devices = [replace(context, now=lambda: self.now) for context in contexts]
        self.written, self.erased, self.fetched, self.deleted = set(), set(), {}, set()
        devices.start_group(self.devices[0], str(folder))
        for device in self.devices[1:]:
            devices.join(device, str(folder), devices.invite(self.devices[0])[0])
        for serial in self.serials:
            self.fetch(self.random.choice(self.devices), serial)
        self.rest()

    def step(self):
        self.now += 60
        device = self.random.choice(self.devices)
        acts = {self.sync: 8, self.note: 4, self.remove: 3, self.restore: 2, self.delete: 1.5, self.fetch: 1}
        [act] = self.random.choices([*acts, self.wait, self.compact], [*acts.values(), 1, 0.5])
        self.log.append(f"{act.__name__} on {self.devices.index(device)}")
        notes, held = self.notes(device), self.books(device)
        act(device)
        if act not in (self.sync, self.compact):
            self.erased |= notes - self.notes(device)
            self.deleted |= held.keys() - self.books(device).keys()

    def sync(self, device):
        with patch.object(trash, "tidy", self.tidy):
            assert not exchange.sync(device).set_aside

    def tidy(self, device, tidy=trash.tidy):
        """The end of the 30 days is the only way in which a sync may delete."""
        notes, held = self.notes(device), self.books(device)
        tidy(device)
        self.erased |= notes - self.notes(device)
        self.deleted |= held.keys() - self.books(device).keys()

    def compact(self, device):
        exchange.compact(device)

    def fetch(self, device, serial=None):
        serial = serial or self.random.choice(self.serials)
        serial.add()
        [result] = get_works(device, [serial.contents_url], write=False, fetcher=self.site)
        self.fetched[result.work] = len(serial.posts)

    def note(self, device):
        for entry in self.some(each for each in shelf.shelf(device) if each.chapters):
            self.written.add(text := f"word{len(self.written)}x")
            places.add_note(device, shelf.chapter_list(device, entry.work.id)[0][0], text)

    def remove(self, device):
        trash.remove(device, [each.work.id for each in self.some(shelf.shelf(device))])

    def restore(self, device):
        trash.restore(device, [each.work.id for each in self.some(trash.contents(device))])

    def delete(self, device):
        found = self.some([*shelf.shelf(device), *trash.contents(device)])
        trash.remove(device, [each.work.id for each in found], forever=True)

    def wait(self, device):
        self.now += 16 * DAY
        trash.tidy(device)

    def some(self, found):
        found = list(found)
        self.log[-1] += f" {chosen[0].work.host}" if (chosen := self.random.sample(found, min(1, len(found)))) else " -"
        return chosen

    def notes(self, device):
        with device.read() as tx:
            return {note.text for note in intent.find(tx, Note)}

    def books(self, device):
        """Whether each work is in the trash, and its number of stored chapters."""
        with device.read() as tx:
            trashed = stored_trash.ids(tx)
            held = [*stored_works.on_shelf(tx), *(stored_works.by_id(tx, each, hidden_too=True) for each in trashed)]
            return {work.id: (work.id in trashed, len(chapters.outline(tx, work.pk).with_text)) for work in held}

    def rest(self):
        for _ in range(14):
            before = set(self.folder.iterdir())
            for device in self.devices:
                self.sync(device)
            if before == set(self.folder.iterdir()):
                return
        raise AssertionError("no rest")

    def check(self):
        self.rest()
        first = self.devices[0]
        books = self.books(first)
        for device in self.devices:
            with device.read() as tx, first.read() as other:
                assert set(intent.everything(tx)) == set(intent.everything(other))
            assert self.books(device) == books
        assert self.written - self.erased <= self.notes(first), "a note that nobody deleted is lost"
        for work, size in self.fetched.items():
            assert work in self.deleted or books[work][1] == size, "a work that nobody deleted is not whole"
        assert not list(self.folder.glob("*-bundle-*"))

    def check_forgetting(self):
        device = self.random.choice(self.devices)
        trash.remove(device, list(self.books(device)), forever=True)
        exchange.compact(device)
        self.rest()
        for each in self.devices:
            with each.read() as tx:
                replica = [sheet.snapshot for sheet in stored.sheets_of(tx, None, with_history=False)]
                replica += tx.sql.scalars(select(stored.envelopes.c.body))
                assert (self.books(each), tx.sql.execute(select(blobs)).first()) == ({}, None)
            left = unpacked(b"".join(replica))
            assert [word for word in (b"word", b"tales", b"Salt") if word in left] == [], "what was deleted is stored"
        assert not [*self.folder.glob("*-bundle-*"), *self.folder.glob("*-parcel-*")]


def simulate(seed, steps=40):
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        contexts = [stack.enter_context(open_context(root / str(each))) for each in range(2 + seed % 2)]
        history = TrashHistory(seed, contexts, root / "shared")
        try:
            for _ in range(steps):
                history.step()
            history.check()
            history.check_forgetting()
        except Exception as error:
            error.add_note("\n".join(history.log))
            raise
    return Counter(line.split()[0] for line in history.log if not line.endswith("-"))
