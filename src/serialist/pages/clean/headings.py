"""Tells when a line of the story only says its title again, perhaps with the number written another way."""

from functools import lru_cache
from typing import NamedTuple

from serialist.model.labels import chapter_number, names_chapter
from serialist.model.numerals import find_numerals
from serialist.pages.parse.text import squashed

_COUNTERS = "章话話回节節화회장"
_AFTER_NUMBER = " \u3000\xa0:：.．、,-–—~|·)）]】"
_OPENING_QUOTES = '"“「『«„'
_LONGEST_LABEL = 30


class Titled(NamedTuple):
    number: int | None
    name: str
    """What follows the number."""
    is_bare: bool = False
    """No word such as "Chapter" goes with the number."""


@lru_cache(maxsize=64)
def split_title(title: str) -> Titled:
    """`Chapter Three: Cider` as 3 and `Cider`."""
    numbers = chapter_number(title)
    for numeral in find_numerals(title[:_LONGEST_LABEL]) if numbers else ():
        rest = title[numeral.end :]
        has_counter = rest.lstrip()[:1] in set(_COUNTERS)
        rest = rest.lstrip()[1:] if has_counter else rest
        label = title[: len(title) - len(rest)]
        is_bare = not (has_counter or squashed(title[: numeral.start]))
        if numbers and numeral.value == numbers[-1] and (is_bare or names_chapter(label)):
            return Titled(numeral.value, rest.lstrip(_AFTER_NUMBER), is_bare)
    return Titled(None, title)


def beyond_title(line: str, title: str) -> str:
    """What the line says that the title doesn't: nothing, a name that the title lacks, or the whole line."""
    said, known = squashed(line), squashed(title)
    if not said or not known or line[0] in _OPENING_QUOTES:
        return line
    is_sentence = line.endswith((".", "。", "!", "?", "！", "？"))
    if said == known or (
        len(said) > 0.4 * len(known) and not is_sentence and (known.startswith(said) or known.endswith(said))
    ):
        return ""
    mine, theirs = split_title(line), split_title(title)
    name = squashed(mine.name)
    if mine.number is None:
        return "" if name == squashed(theirs.name) and line[-1] not in ".。" else line
    if name and name == squashed(theirs.name):
        return "" if theirs.number in (None, mine.number) else line
    if mine.number != theirs.number:
        return line
    if not name:
        # "Three." may be the story's first word, as "3." and "III." are not.
        is_word = mine.is_bare and is_sentence and line[1:-1].islower()
        return line if is_word else ""
    return line if mine.is_bare or is_sentence or theirs.name or mine.name[0].islower() else mine.name
