"""The contents of sync files, as MessagePack. The version in a file's header covers all of these.

No message names its author: that is whoever signed it.
"""

import hashlib

from msgspec import Struct

from serialist.core.epochs.cuts import Cut, Dot
from serialist.core.epochs.records import Address, Admission, Declaration, SealRecord
from serialist.model.sync import Parting, StoredEnvelope, StoredSheet


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Card(Struct, frozen=True):
    """A device's public keys."""

    signing: bytes
    exchange: bytes
    name: str

    @property
    def id(self) -> str:
        return digest_of(self.signing + self.exchange)[:12]


class Update(Struct, array_like=True):
    document: str
    sheet: str
    start: int
    """The author's Loro counter in the sheet before this update. That turns a cut into a Loro version."""
    changes: bytes


class Envelope(Struct, array_like=True):
    station: str
    counter: int
    stamp: int
    after: dict[str, tuple[int, str]]
    """The counter and digest of the latest envelope that its author held from each member, itself included."""
    updates: list[Update]
    declaration: Declaration | None = None

    @property
    def dot(self) -> Dot:
        return Dot(self.station, self.counter)


class Parcel(Struct):
    """Consecutive envelopes of one station, each signed by it. Another member may relay them."""

    envelopes: list[StoredEnvelope]


class Report(Struct):
    """Everything that a member has to say now. Only its latest matters, so losing one costs nothing."""

    generation: int
    cut: Cut
    heads: dict[str, str]
    sealed: SealRecord | None
    confirmation: tuple[Address, Cut] | None
    adoption: tuple[Address, int] | None
    endorsement: Admission | None
    applicants: list[Card]
    departures: dict[str, int]
    unreadable: dict[str, str]
    """The files that it needs published again, each with the digest of what it found."""
    retiring: list[str] = []
    """Devices that it has evicted, which need not be on the roster yet."""


class Request(Struct):
    card: Card
    secret: bytes
    retires: str | None
    """The id under which this same library synced before."""


class Answer(Struct):
    accepted: str | None
    refusal: Parting
    """For every other device that asked."""
    cards: list[Card]
    newest_seal: int


class Checkpoint(Struct):
    lineage: list[SealRecord]
    former: list[str]
    cut: Cut
    heads: dict[str, str]
    clock: int
    cards: list[Card]
    sheets: list[StoredSheet]
    envelopes: list[StoredEnvelope]
    retiring: list[str] = []


class Farewell(Struct):
    """Tells a device that it is evicted. It can read nothing else that is written from then on."""

    station: str
