"""Gap-free version vectors: how many envelopes of each station are included."""

from collections.abc import Iterable
from dataclasses import dataclass

Cut = dict[str, int]
"""A missing station counts as zero. Results never hold a zero, so equal cuts compare equal."""


@dataclass(frozen=True, slots=True, order=True)
class Dot:
    """One envelope. Counters start at 1."""

    station: str
    counter: int


def includes(cut: Cut, dot: Dot) -> bool:
    return cut.get(dot.station, 0) >= dot.counter


def covers(cut: Cut, other: Cut) -> bool:
    return all(cut.get(station, 0) >= count for station, count in other.items())


def join(cuts: Iterable[Cut]) -> Cut:
    """The pointwise maximum."""
    joined: Cut = {}
    for cut in cuts:
        for station, count in cut.items():
            if count > joined.get(station, 0):
                joined[station] = count
    return joined


def meet(first: Cut, *others: Cut) -> Cut:
    """The pointwise minimum."""
    lowest = {station: min([count, *(cut.get(station, 0) for cut in others)]) for station, count in first.items()}
    return {station: count for station, count in lowest.items() if count > 0}
