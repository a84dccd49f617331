"""Which stored chapters to compare with the site unasked, so that edits are noticed at little cost."""

from collections.abc import Container, Sequence
from statistics import median_low
from typing import TypeVar

Item = TypeVar("Item")

NEWEST = 2
MOST_DROPPED = 20
"""Of those that have left the list, though stored links still lead to them."""
ROTATION_SECONDS = 8 * 86_400
_MOST_SHORT, _SHORT_WITHIN, _SHORT_SHARE = 3, 30, 0.35
_MOST_RELABELLED = 10


def after_news(words: dict[Item, int], relabelled: Container[Item] = ()) -> list[Item]:
    """The chapters to compare after a change: the newest, the short and the relabelled. `words` is in reading order."""
    newest_first = list(reversed(words))
    bound = _SHORT_SHARE * median_low(words.values() or [0])
    short = [each for each in newest_first[:_SHORT_WITHIN] if words[each] < bound]
    changed = [each for each in newest_first if each in relabelled]
    # A change in most rows is the site's, such as a new way to write dates.
    changed = changed if len(changed) <= max(NEWEST, len(words) / 2) else []
    return list(dict.fromkeys([*newest_first[:NEWEST], *short[:_MOST_SHORT], *changed[:_MOST_RELABELLED]]))


def in_rotation(chapters: Sequence[Item], last: Item | None) -> list[Item]:
    """The chapters to compare on the schedule: the newest, and the one before the `last` that was compared."""
    older = chapters[:-1]
    at = older.index(last) if last is not None and last in older else 0
    return [*chapters[-1:], *([older[at - 1]] if older else ())]
