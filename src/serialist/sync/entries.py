"""The replica's view of intent, and the storage that it needs. Both are supplied from outside this package."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from serialist.model.sync import StoredEnvelope, StoredSheet


class Key(NamedTuple):
    document: str
    kind: str
    id: str


@dataclass(frozen=True, slots=True)
class Entry:
    fields: dict[str, Any]
    """JSON values. Of concurrent changes to one field, the later wins."""
    text: str | None = None
    """Merged word by word."""
    order: tuple[str, ...] | None = None
    """Merged move by move. A document has at most one entry with an order."""


Edits = dict[Key, Entry | None]
"""None deletes."""


class Disk(Protocol):
    """One transaction: all of it is written, or none."""

    def state(self) -> bytes | None: ...

    def save_state(self, state: bytes) -> None: ...

    def sheets(self, document: str | None = None, *, with_history: bool = False) -> list[StoredSheet]: ...

    def save_sheet(self, sheet: StoredSheet) -> None: ...

    def drop_sheet(self, document: str, name: str) -> None: ...

    def envelopes(self, station: str, after: int, through: int) -> list[StoredEnvelope]:
        """In order of their counters."""

    def add_envelope(self, envelope: StoredEnvelope) -> None: ...

    def drop_envelopes(self, through: Mapping[str, int]) -> None: ...

    def drop_replica(self) -> None:
        """Every sheet and envelope."""

    def replica_bytes(self) -> int: ...

    def entries(self) -> dict[Key, Entry]:
        """Everything that the library holds, whether or not the replica does."""

    def anchors(self, keys: Iterable[Key]) -> set[Key]:
        """The entries that editing these ones keeps alive: a note's work, for one."""

    def apply(self, edits: Edits) -> None:
        """Brings other devices' changes into the library. It is the last call of its transaction."""


def difference(before: Mapping[Key, Entry], after: Mapping[Key, Entry]) -> Edits:
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}
