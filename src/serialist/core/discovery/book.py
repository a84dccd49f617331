"""A book as it is put together: one slot for each chapter, in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from serialist.core.discovery.events import FailureKind


@dataclass(slots=True, eq=False)
class Slot:
    url: str
    key: str
    label: str = ""
    volume: str | None = None
    is_listed: bool = False
    gap: tuple[FailureKind, str] | None = None
    """Why it has no text, where the page alone doesn't show that."""
    date: str = ""


class Book:
    """The slots in order, as a linked list, so that a walk of any length adds each page in constant time."""

    def __init__(self, slots: Iterable[Slot] = ()) -> None:
        self.by_key: dict[str, Slot] = {}
        self._after: dict[Slot | None, Slot | None] = {None: None}
        self._before: dict[Slot | None, Slot | None] = {None: None}
        for slot in slots:
            if slot.key not in self.by_key:
                self.add(slot, None, before=True)

    def __iter__(self) -> Iterator[Slot]:
        slot = self._after[None]
        while slot:
            yield slot
            slot = self._after[slot]

    def neighbour(self, slot: Slot | None, *, before: bool = False) -> Slot | None:
        """The slot after or before this one. None stands both before the first slot and after the last."""
        return (self._before if before else self._after)[slot]

    def add(self, slot: Slot, beside: Slot | None, *, before: bool = False) -> None:
        left, right = (self._before[beside], beside) if before else (beside, self._after[beside])
        self._after[left], self._after[slot] = slot, right
        self._before[right], self._before[slot] = slot, left
        self.by_key[slot.key] = slot
