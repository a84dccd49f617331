"""The random history of one work, followed by real libraries that each update it in turn and sync now and then."""

import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from serialist.library.opening import open_context
from serialist.library.reading import shelf
from serialist.library.sync import devices, exchange
from serialist.store.archive import synced
from serialist.sync.archive import sending
from tests.end_to_end.history.simulator import History, name_in


class SharedHistory(History):
    def __init__(self, seed, contexts, folder):
        super().__init__(seed, contexts[0])
        self.folder, self.at = folder, 0
        self.devices = [replace(context, now=lambda: self.now) for context in contexts]
        devices.start_group(self.devices[0], str(folder))
        for device in self.devices[1:]:
            devices.join(device, str(folder), devices.invite(self.devices[0])[0])
        self.holdings = [self.held, *(set() for _ in contexts[1:])]
        self.sync()

    def turn_to(self, at):
        self.holdings[self.at] = self.held
        self.at, self.context, self.held = at, self.devices[at], self.holdings[at]

    def step(self):
        self.turn_to(self.random.randrange(len(self.devices)))
        self.log.append(f"on device {self.at}")
        super().step()
        if self.random.random() < 0.35:
            self.sync()

    def read(self):
        self.sync()
        super().read()
        self.sync()

    def texts(self):
        with self.context.read() as tx:
            held = synced.versions_of(tx, shelf.resolve(tx, self.work).pk)
        return {row.text_digest for versions in held.values() for row in versions}

    def sync(self):
        self.log.append("sync")
        at, texts = self.at, set()
        self.turn_to(at)
        for index in (index for index, held in enumerate(self.holdings) if held):
            self.turn_to(index)
            texts |= self.texts()
        for _ in range(12):
            before = set(self.folder.iterdir())
            for device in self.random.sample(self.devices, len(self.devices)):
                assert not exchange.sync(device).set_aside
            if before == set(self.folder.iterdir()):
                break
        else:
            raise AssertionError("no rest")
        assert not list(self.folder.glob("*-bundle-*"))
        everything, books = set().union(*self.holdings), []
        for index in range(len(self.devices)):
            self.turn_to(index)
            self.held = everything
            self.check(is_sound=False)
            assert self.texts() == texts, "a version is lost"
            books.append([(each.key.partition("#")[0], each.state, name_in(html)) for each, html in self.book()])
        assert all(book == books[0] for book in books), [
            rows for rows in zip(*books, strict=False) if len(set(rows)) > 1
        ]
        self.turn_to(at)


def simulate(seed, steps=12):
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Every third run has a bundle for each text, so that merges stop half way.
        stack.enter_context(patch.object(sending, "_TEXT_BYTES", 2**20 if seed % 3 else 1))
        contexts = [stack.enter_context(open_context(root / str(each))) for each in range(2 + seed % 2)]
        history = SharedHistory(seed, contexts, root / "shared")
        try:
            for _ in range(steps):
                history.step()
            history.sync()
        except Exception as error:
            error.add_note("\n".join(history.log))
            raise
    return Counter(syncs=history.log.count("sync"))
