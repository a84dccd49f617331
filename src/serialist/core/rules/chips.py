"""The pieces of a title or an address that a reader marks. A chip splits into words, and a word into characters."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from serialist.core.rules.addresses import Spot
from serialist.core.rules.forms import Field
from serialist.core.rules.text import delimiters

_GRAPHEME = regex.compile(r"\X")
_WORD = regex.compile(r"\p{Nd}+|[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*|\s+|\X")


@dataclass(frozen=True, slots=True)
class Chip:
    spot: Spot
    text: str
    field: Field | None
    is_gap: bool
    """A delimiter or a space: shown, but not marked by itself."""
    can_split: bool

    @property
    def id(self) -> str:
        return ".".join(map(str, self.spot))


def grapheme_edges(text: str) -> list[int]:
    return [0, *(found.end() for found in _GRAPHEME.finditer(text))]


def finer_cuts(text: str) -> list[int]:
    """Where a chip parts when it is split."""
    edges = grapheme_edges(text)
    words = {found.end() for found in _WORD.finditer(text)}.intersection(edges[:-1])
    return sorted(words) or edges[1:-1]


def chips_of(
    text: str, part: int, cuts: Collection[tuple[int, int]], marks: dict[Field, Spot], is_title: bool
) -> Iterator[Chip]:
    """Cuts one text into chips. A mark's ends are always cuts, so that any rule can be shown."""
    gaps = delimiters(text) if is_title else ()
    edges = {0, len(text), *(edge for gap in gaps for edge in gap), *(at for each, at in cuts if each == part)}
    edges.update(edge for spot in marks.values() if spot.part == part for edge in spot[1:])
    for start, end in pairwise(sorted(edges)):
        piece = text[start:end]
        field = next((name for name, at in marks.items() if at.part == part and at.start <= start < at.end), None)
        is_gap = piece.isspace() or any(first <= start and end <= last for first, last in gaps)
        yield Chip(Spot(part, start, end), piece, field, is_gap, not is_gap and bool(finer_cuts(piece)))


def marked(marks: dict[Field, Spot], chip: Spot, field: Field | None, text: str) -> dict[Field, Spot]:
    """The marks after one chip is given to a field, or to none. Each field stays one unbroken span."""
    result: dict[Field, Spot] = {}
    for name, spot in marks.items():
        if name == field or spot.part != chip.part or spot.end <= chip.start or chip.end <= spot.start:
            result[name] = spot
            continue
        start, end = (spot.start, chip.start) if spot.start < chip.start else (chip.end, spot.end)
        while start < end and not text[start].isalnum() and start >= chip.end:
            start += 1
        while start < end and (text[end - 1].isspace() or text[end - 1] in "-–—|｜_:·/") and end <= chip.start:
            end -= 1
        if start < end:
            result[name] = Spot(spot.part, start, end)
    if field is None:
        return result
    own = result.get(field)
    if own and own.part == chip.part:
        hull = Spot(chip.part, min(own.start, chip.start), max(own.end, chip.end))
        others = (spot for name, spot in result.items() if name != field and spot.part == hull.part)
        if not any(spot.start < hull.end and hull.start < spot.end for spot in others):
            chip = hull
    return result | {field: chip}
