"""An archive that is a dictionary, for the real carrier to carry."""

import random
import zlib

import msgspec

from serialist.sync.archive.carrier import Carrier
from serialist.sync.archive.messages import Holding, Piece


def body_of(token):
    rng = random.Random(token)
    return rng.randbytes(rng.choice([50, 500, 6000]))


class MemoryArchive:
    """A work's outline is the list of its texts."""

    def __init__(self, device, *, takes_images=True, before_write=lambda: None):
        self.device, self.takes_images, self.before_write = device, takes_images, before_write
        self.lots, self.merged, self.stored_records = {}, {}, {}

    def turn(self, most_waiting=2**20, turn_bytes=2**20):
        device = self.device
        return Carrier(self, device.folder, device.keys, lambda: device.state, most_waiting, turn_bytes).turn()

    def add(self, lot, *tokens):
        self.lots[lot] = self.lots.get(lot, frozenset()).union(tokens)

    def forget(self, work):
        for lot in (work, f"{work}/images"):
            self.lots.pop(lot, None)
            self.merged.pop(lot, None)

    def live(self):
        works = {key.id for key in self.device.library if key.kind in ("follow", "trash")}
        return sorted(lot for work in works for lot in (work, f"{work}/images"))

    def holdings(self):
        return {lot: self._holding(lot) for lot in self.live()}

    def _holding(self, lot):
        tokens = self.lots.get(lot, frozenset())
        if "/" in lot or not tokens:
            return Holding(tokens, is_images=bool(tokens))
        return Holding(tokens, outline=1 + zlib.crc32(self._outline(lot)), merged=self.merged.get(lot, ()))

    def _outline(self, lot):
        return msgspec.msgpack.encode(sorted(self.lots[lot]))

    def outline(self, lot, token):
        assert token == self._holding(lot).outline
        return self._outline(lot)

    def pieces(self, lot, tokens):
        assert tokens <= self.lots[lot]
        return (Piece(token, body_of(token)) for token in sorted(tokens))

    def take(self, lot, outline, pieces, coming):
        tokens = {piece.token for piece in pieces}
        assert lot in self.live(), "an archive came for a work that is not in the library"
        assert all(piece.body == body_of(piece.token) for piece in pieces)
        assert self.takes_images if "/" in lot else tokens <= set(msgspec.msgpack.decode(outline.body))
        self.before_write()
        self.add(lot, *tokens)
        if outline and not coming:
            self.merged[lot] = (outline.token, *self.merged.get(lot, ()))[:16]
        return self._holding(lot)

    def records(self):
        return dict(self.stored_records)

    def save_records(self, records):
        self.before_write()
        self.stored_records = {key: body for key, body in (self.stored_records | records).items() if body is not None}
