"""The numbers in addresses."""

import re
from collections.abc import Sequence
from itertools import pairwise

from serialist.model.urls import page_key

DIGITS = re.compile(r"([0-9]{1,18})")


def natural(url: str) -> list[str | int]:
    """Sorts `c9` before `c10`."""
    return [int(piece) if at % 2 else piece for at, piece in enumerate(DIGITS.split(page_key(url)))]


def counts_by_one(urls: Sequence[str]) -> bool:
    """Each address has the number after the one before, so that they may count positions."""
    numbers = [[piece for piece in natural(url) if isinstance(piece, int)] for url in urls]
    steps = [[b - a for a, b in zip(*pair, strict=False) if a != b] for pair in pairwise(numbers)]
    return bool(steps) and all(step == [1] for step in steps)
