"""Lines in the story that are the site's, not the author's."""

import re
from collections.abc import Sequence
from functools import lru_cache

from serialist.pages.parse.text import tokens
from serialist.pages.words import clutter_words

LONGEST_ADVERT = 320
_ALIKE = 0.6
_STORY_VOICE = re.compile(r"^[\"“「『«—]|^[\[<【].*\d|\b(?:she|he|her|his|him|said)\b")


def recurring_adverts(chapters: Sequence[str], names: set[str]) -> tuple[str, ...]:
    """The lines that most chapters have, give or take a few words, and that promote something.

    Recurring is not enough: so do a refrain, a scene break and a status line.
    """
    suspects = [[line for line in dict.fromkeys(text.split("\n")) if _promotes(line, names)][:40] for text in chapters]
    needed = max(2, 0.6 * len(chapters))
    adverts: list[str] = []
    for lines, text in zip(suspects, chapters, strict=True):
        for line in lines:
            matches = [sum(_is_alike(line, other) for other in others) for others in suspects]
            # When much of a chapter is alike, that is how its prose goes.
            is_prose = max(matches) > max(3, 0.1 * text.count("\n\n"))
            # A refrain is repeated exactly, while an advert is varied to get past filters.
            is_varied = (
                len(_words(line)) > 6 and set(matches) == {1} and sum(line in others for others in suspects) == 1
            )
            is_sure = _promotes(line, names) == 2 or (is_varied and len(chapters) > 2)
            if sum(map(bool, matches)) >= needed and is_sure and not is_prose and line not in adverts:
                adverts.append(line)
    return tuple(adverts[:24])


def is_advert(line: str, adverts: Sequence[str]) -> bool:
    length = len(line)
    return any(0.6 * len(advert) < length < 1.6 * len(advert) and _is_alike(line, advert) for advert in adverts)


def _promotes(line: str, names: set[str]) -> int:
    """2 for a line that surely does, 1 for one that may, else 0."""
    if not 8 <= len(line) <= LONGEST_ADVERT:
        return 0
    lowered = line.lower()
    if clutter_words.PROMOTION.search(lowered) or clutter_words.is_small_print(lowered):
        return 2
    if _STORY_VOICE.search(lowered):
        return 0
    words = set(clutter_words.PROMOTION_WORDS.findall(lowered))
    letters = "".join(tokens(line))
    names_site = any(len(name) > 4 and name in letters for name in names)
    return min(2, len(words) + names_site)


def _is_alike(line: str, advert: str) -> bool:
    mine, theirs = _words(line), _words(advert)
    return len(mine & theirs) >= _ALIKE * max(len(mine), len(theirs), 1)


@lru_cache(maxsize=512)
def _words(line: str) -> frozenset[str]:
    return frozenset(token for token in tokens(line) if not token.isdecimal())
