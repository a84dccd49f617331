"""The contents of the archive's files, and what is asked of the library."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Protocol

from msgspec import Struct

from serialist.core.epochs.cuts import Cut
from serialist.sync.files import Name


class Holding(Struct, frozen=True, omit_defaults=True):
    """What one device has of one lot."""

    offered: frozenset[int] = frozenset()
    passed: frozenset[int] = frozenset()
    """Pieces that it can't give and doesn't want: it has them in another form, or has replaced them."""
    outline: int = 0
    merged: tuple[int, ...] = ()
    """The latest outlines that its own includes."""
    is_images: bool = False
    is_fetching: bool = False

    def lacks(self, tokens: frozenset[int]) -> frozenset[int]:
        return tokens - self.offered - self.passed

    def knows(self, outline: int) -> bool:
        return outline in (0, self.outline, *self.merged)


class Piece(Struct, array_like=True):
    token: int
    body: bytes


class Bundle(Struct, frozen=True):
    """A file of pieces, or of one outline."""

    name: Name
    lot: str
    tokens: frozenset[int]
    is_outline: bool
    readers: tuple[str, ...]
    size: int
    cut: Cut
    """A device that has this cut and not the lot knows that the work was deleted."""
    tries: int = 1


class Inventory(Struct):
    edition: int = 0
    """It rises when a holding changes."""
    since: int = 0
    lots: dict[str, Holding | None] = {}
    """Those that changed after `since`, the edition that every other device has."""
    heard: dict[str, int] = {}
    """The edition that it has of each other device's."""
    takes_images: bool = True
    bundles: list[Bundle] = []
    stuck: dict[str, frozenset[int]] = {}
    """Pieces that it holds and has failed to send."""
    unreadable: list[Name] = []


class Archive(Protocol):
    """Each call is a transaction of its own."""

    @property
    def takes_images(self) -> bool: ...

    def holdings(self) -> dict[str, Holding]:
        """Every lot that belongs here, even if it is empty. No other is sent or taken."""

    def outline(self, lot: str, token: int) -> bytes | None:
        """None if it has changed since."""

    def pieces(self, lot: str, tokens: Set[int]) -> Iterator[Piece]:
        """In reading order, without those that are damaged."""

    def take(self, lot: str, outline: Piece | None, pieces: Sequence[Piece], coming: Set[int]) -> Holding | None:
        """Gives the lot as it is afterwards, or None if it can't be changed now. `coming` are still on their way."""

    def records(self) -> dict[tuple[str, str], bytes]:
        """The carrier's own, by device and lot."""

    def save_records(self, records: Mapping[tuple[str, str], bytes | None]) -> None:
        """None deletes."""
