"""Tells when a line of the story only says its title again, perhaps with the number written another way."""

from typing import NamedTuple

from serialist.model.labels.chapters import chapter_number, split_label, volume_number
from serialist.model.labels.numerals import parse_number
from serialist.pages.parse.text import squashed

_OPENING_QUOTES = '"“「『«„'


class _Title(NamedTuple):
    number: int | None
    name: str
    is_bare: bool = False
    """No word such as "Chapter" goes with the number."""


def _split(title: str) -> _Title:
    label, name = split_label(title.strip("-–—~*= "))
    numbers = chapter_number(label) if label else None
    return (
        _Title(numbers[-1], name, parse_number(label.strip(".:()[] ")) is not None) if numbers else _Title(None, title)
    )


def beyond_title(line: str, title: str) -> str:
    """What the line says that the title doesn't: nothing, a name that the title lacks, or the whole line."""
    said, known = squashed(line), squashed(title)
    if not said or not known or line[0] in _OPENING_QUOTES:
        return line
    is_sentence = line.endswith((".", "。", "!", "?", "！", "？"))
    if said == known or (
        len(said) > 0.4 * len(known) and line[-1] not in ".。" and (known.startswith(said) or known.endswith(said))
    ):
        return ""
    mine, theirs = _split(line), _split(title)
    name = squashed(mine.name)
    if mine.number is None:
        return "" if name == squashed(theirs.name) and line[-1] not in ".。" else line
    if name and name == squashed(theirs.name):
        return "" if theirs.number in (None, mine.number) else line
    if mine.number != theirs.number or (volume_number(line) and len(chapter_number(line) or ()) < 2):
        return line
    if not name:
        # "Three." may be the story's first word, as "3." and "III." are not.
        is_word = mine.is_bare and is_sentence and line[1:-1].islower()
        return line if is_word else ""
    return line if mine.is_bare or is_sentence or theirs.name or mine.name[0].islower() else mine.name
