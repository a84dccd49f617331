"""What stations say to each other. A report names its author, so it can't be credited to another station."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from serialist.core.epochs.cuts import Cut, Dot


@dataclass(frozen=True, slots=True, order=True)
class Address:
    generation: int
    dot: Dot


@dataclass(frozen=True, slots=True)
class Admission:
    joiners: tuple[str, ...]
    """Sorted."""
    base: Address
    commitment: str
    """The digest of the seal record at `base`."""


@dataclass(frozen=True, slots=True)
class Declaration:
    address: Address
    rank: int
    """A hybrid logical clock stamp."""
    cut: Cut
    admission: Admission | None = None

    @property
    def dot(self) -> Dot:
        return self.address.dot


@dataclass(frozen=True, slots=True)
class SealRecord:
    """The outcome of one generation. Every member works out the same one."""

    winner: Declaration
    candidates: tuple[Dot, ...]
    declarations: tuple[Dot, ...]
    """Every declaration under the join, the displaced ones too."""
    join: Cut
    roster: tuple[str, ...]
    """The members of the next generation."""
    departed: tuple[str, ...] = ()

    @property
    def generation(self) -> int:
        return self.winner.address.generation

    @property
    def joiners(self) -> tuple[str, ...]:
        return self.winner.admission.joiners if self.winner.admission else ()

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self, sort_keys=True, default=_by_field).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Progress:
    """The author holds this cut on disk."""

    author: str
    cut: Cut


@dataclass(frozen=True, slots=True)
class Confirmation:
    author: str
    address: Address
    cut: Cut


@dataclass(frozen=True, slots=True)
class Adoption:
    """Everything that the author writes after `counter` is written knowing the cut declared at `address`."""

    author: str
    address: Address
    counter: int


@dataclass(frozen=True, slots=True)
class Endorsement:
    author: str
    admission: Admission


@dataclass(frozen=True, slots=True)
class Attestation:
    """The author has stopped accepting these stations' envelopes, and holds this many of each (zero too)."""

    author: str
    generation: int
    counts: dict[str, int]


@dataclass(frozen=True, slots=True)
class Sealed:
    author: str
    record: SealRecord


def _by_field(value: Any) -> dict[str, object]:
    return {name: getattr(value, name) for name in value.__slots__}
