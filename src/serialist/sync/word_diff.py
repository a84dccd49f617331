"""Differences between texts, in whole words. A diff by letters would shuffle two devices' words into nonsense."""

from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from serialist.model.patterns import lazy_pattern

# A word owns the space before it, so that two words put in one place stay apart. Scripts that are written
# without spaces go letter by letter.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = lazy_pattern(rf"\s*+(?:[^\W{_UNSPACED}]+|\S)|\s+")
_MOST_COMPARISONS = 4_000_000


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def splices(old: str, new: str) -> list[Splice]:
    """What turns one text into the other, in order, as positions in the old one."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    shorter = min(len(before), len(after))
    head = next((index for index in range(shorter) if before[index] != after[index]), shorter)
    tail = next((index for index in range(shorter - head) if before[-1 - index] != after[-1 - index]), shorter - head)
    offsets = list(accumulate(map(len, before), initial=0))[head:]
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    if len(before) * len(after) > _MOST_COMPARISONS:
        return [Splice(offsets[0], offsets[len(before)], "".join(after))]
    return [
        Splice(offsets[start], offsets[end], "".join(after[new_start:new_end]))
        for action, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes()
        if action != "equal"
    ]


def side_by_side(texts: list[str]) -> str:
    """Texts with no common ancestor, each once. One that another merely continues is left out."""
    distinct = [text for text in dict.fromkeys(texts) if text]
    return "\n\n".join(
        text for text in distinct if not any(other.startswith((f"{text} ", f"{text}\n")) for other in distinct)
    )


def merge(base: str, ours: str, theirs: str) -> str:
    """A three-way merge that keeps what either side wrote, and makes a change that both made only once."""
    base = f" {base}"
    merged, position = [], 0
    changes = sorted({*splices(base, f" {theirs}"), *splices(base, f" {ours}")})
    for change in changes:
        merged.append(base[position : max(position, change.start)])
        if not any(_extends(other, change) for other in changes):
            merged.append(change.text)
        position = max(position, change.end)
    return "".join([*merged, base[position:]]).removeprefix(" ")


def _extends(longer: Splice, shorter: Splice) -> bool:
    return longer.start == shorter.start and longer.text.startswith((f"{shorter.text} ", f"{shorter.text}\n"))
