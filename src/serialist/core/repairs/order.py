"""The reading order that the reader's moves make of the site's."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple


class Move(NamedTuple):
    chapter: str
    after: str | None
    """None is the front."""


def reorder(order: Sequence[str], moves: Iterable[Move]) -> list[str]:
    """Makes the moves one by one, so any set of them gives an order. One that names an absent chapter does nothing."""
    # A ring through None, so that a move takes no search.
    ring: list[str | None] = [None, *order]
    following = dict(zip(ring, [*order, None], strict=True))
    preceding = {later: earlier for earlier, later in following.items()}
    for chapter, after in moves:
        if chapter != after and chapter in following and after in following:
            following[preceding[chapter]], preceding[following[chapter]] = following[chapter], preceding[chapter]
            following[chapter], preceding[chapter] = following[after], after
            preceding[following[after]], following[after] = chapter, chapter
    result, current = [], following[None]
    while current is not None:
        result.append(current)
        current = following[current]
    return result


def superseded(moves: Sequence[Move]) -> set[int]:
    """The indexes of the moves that make no difference: the chapter moved again before any other was put after it."""
    moved_later: set[str | None] = set()
    found = set()
    for index in reversed(range(len(moves))):
        chapter, after = moves[index]
        if chapter in moved_later:
            found.add(index)
        else:
            moved_later.add(chapter)
            moved_later.discard(after)
    return found


def volumes_after_moves(listed: Sequence[tuple[str, str | None]], moved: Collection[str]) -> list[str | None]:
    """Each chapter's volume, given its id and the site's volume in reading order. A moved one joins where it lands."""
    staying = {volume for chapter, volume in listed if chapter not in moved}
    volumes: list[str | None] = []
    for is_moved, run in groupby(listed, lambda each: each[0] in moved):
        own = [volume for _, volume in run]
        if is_moved and staying:
            end = len(volumes) + len(own)
            around = [*volumes[-1:], *(volume for _, volume in listed[end : end + 1])]
            is_between_volumes = len(around) == 1 or around[0] != around[1]
            # Between volumes there is room for a chapter of none, and for a volume that has moved whole.
            own = [
                volume if volume in around or (is_between_volumes and volume not in staying - {None}) else around[0]
                for volume in own
            ]
        volumes += own
    return volumes
