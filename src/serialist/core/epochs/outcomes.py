"""What comes of offering something to the ledger."""

from dataclasses import dataclass
from typing import Literal

from serialist.core.epochs.cuts import Cut, Dot
from serialist.core.epochs.records import Address, Admission, SealRecord
from serialist.model.errors import SerialistError, StorageError

RefusalKind = Literal[
    "unwitnessed",
    "unrisen",
    "window_open",
    "unconfirmed",
    "stale_declaration",
    "unknown_station",
    "confirmation_does_not_cover",
    "address_miss",
    "beyond_horizon",
    "admission_base_discord",
    "admission_already_present",
    "unassented_admission",
]


@dataclass(frozen=True, slots=True)
class Refusal:
    """A kind, and the evidence for it: what was offered, and what the ledger held against it."""

    kind: RefusalKind
    offered: Address | Admission | Cut | Dot | None = None
    held: Address | Cut | Dot | None = None
    stations: tuple[str, ...] = ()


Outcome = Literal["accepted", "duplicate"] | Refusal


class BrokenLedgerError(StorageError):
    def __init__(self, invariant: str) -> None:
        super().__init__(
            f"This library's sync state is damaged ({invariant}). Your library itself is whole: "
            "run `serialist sync leave`, then join again with a new invitation."
        )


class DivergedError(SerialistError):
    """Two members hold different records of one seal. Going on could drop history that one of them needs."""

    def __init__(self, station: str, ours: SealRecord, theirs: SealRecord) -> None:
        super().__init__(
            f"Sync stopped: device {station} and this one disagree about their shared history (generation "
            f"{ours.generation}: {theirs.digest[:12]} and {ours.digest[:12]}). Nothing is lost. On one of the two, "
            "run `serialist sync leave`; evict it from the other; then invite it again."
        )
