"""Merges two orders into one."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def merged(order: Sequence[Item], former: Sequence[Item]) -> list[Item]:
    """The new order, with each item that it lacks still after the one that it followed, or else first."""
    known = set(order)
    followers: dict[Item | None, list[Item]] = defaultdict(list)
    anchor = None
    for item in former:
        if item in known:
            anchor = item
        else:
            followers[anchor].append(item)
    return followers[None] + [each for item in order for each in (item, *followers.get(item, ()))]
