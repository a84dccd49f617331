"""Ranges of chapters as a reader writes them, such as `1-50,60,70-`. They count from 1, in the site's order."""

import re
from functools import lru_cache
from typing import NamedTuple

from serialist.model.errors import InputError
from serialist.model.patterns import lazy_pattern

_RANGE = lazy_pattern(r"(\d{1,9})?(?:(-|–|\.\.|:)(\d{1,9})?)?")


class Span(NamedTuple):
    first: int
    last: int | None
    """None goes to the end."""
    written: str


@lru_cache(maxsize=8)
def spans_of(text: str) -> list[Span]:
    spans = []
    for piece in re.split(r"[,;\s]+", re.sub(r"\s*(-|–|\.\.|:)\s*", r"\1", text).strip(" ,;")):
        found = _RANGE.fullmatch(piece)
        if not found or not (found[1] or found[3]):
            raise InputError(f"{text!r} is not a range of chapters. Write it like 1-50,60,70-.")
        first = int(found[1] or 1)
        spans.append(Span(first, first if not found[2] else int(found[3]) if found[3] else None, piece))
    return spans


def chosen_spans(text: str) -> list[Span]:
    """The same, refusing what no work could have."""
    spans = spans_of(text)
    if wrong := next(
        (each for each in spans if not 1 <= each.first <= (each.last or each.first) or each.last == 0), None
    ):
        raise InputError(f"There are no chapters {wrong.written}: they count upwards from 1.")
    return spans


def holds(spans: list[Span], place: int) -> bool:
    return any(first <= place <= (last or place) for first, last, _ in spans)


def last_of(spans: list[Span]) -> int | None:
    lasts = [each.last for each in spans]
    return None if None in lasts else max(filter(None, lasts))
