"""What a run of titles says: whether they count, and which serial they name."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from serialist.core.discovery.addresses import spread
from serialist.model.labels.chapters import chapter_number, names_chapter, number_start, volume_number
from serialist.model.labels.numerals import CJK_NUMERALS, parse_number
from serialist.model.patterns import lazy_pattern

Number = tuple[int, ...]
_NOT_LETTERS = lazy_pattern(r"[\W\d_]+")
_SET_OFF = lazy_pattern(
    rf"(?<![\d.,:/])(\d{{1,3}})(?:\.(\d\d?))?(?![\d%a-zA-Z年月日]|[.,:/-]\d)|(?<![^\W_])([{CJK_NUMERALS}]{{1,6}})(?![^\W_])|([Ⅰ-Ⅻ])"
)
_MOST = 0.7


class TitlePattern(Struct, frozen=True):
    """What marks a serial's titles among others."""

    stem: str = ""
    is_numbered: bool = False
    says_chapter: bool = False
    """Its numbers come with a word such as "Chapter", so a bare number is something else."""

    @classmethod
    def of(cls, titles: Sequence[str]) -> "TitlePattern":
        titles = spread([title for title in titles if title])
        numbered = [title for title in titles if number_in(title)]
        if not numbered:
            return cls()
        [(commonest, count)] = Counter(map(stem, numbered)).most_common(1)
        return cls(
            commonest if count >= _MOST * len(numbered) else "",
            len(numbered) >= _MOST * len(titles),
            sum(map(names_chapter, numbered)) >= _MOST * len(numbered),
        )

    @classmethod
    def of_one(cls, title: str, others: Sequence[str]) -> "TitlePattern":
        """The pattern of one title. Unless it says "chapter", its number counts only if others go on from it."""
        number = number_in(title)
        alike = (number_in(each) for each in others if stem(each) == stem(title))
        is_borne_out = any(follows(number, each) or follows(each, number) for each in alike)
        return cls.of([title]) if names_chapter(title) or is_borne_out else cls()

    def names_it(self, title: str) -> bool:
        return bool(self.stem) and self.stem in letters(title)

    def is_all_of(self, title: str) -> bool:
        return bool(self.stem) and self.stem == letters(title)

    def names_another(self, title: str) -> bool:
        return bool(self.stem and stem(title)) and not self.names_it(title)

    def counts(self, title: str) -> bool:
        """Whether the title is numbered as the serial's are, or is a prologue or the like."""
        return names_chapter(title) or (bool(number_in(title)) and not self.says_chapter)

    def admits(self, title: str) -> bool:
        if self.stem and self.is_numbered:
            # The first post may have had no number, before it was known that more would follow.
            return self.names_it(title) and (self.counts(title) or self.is_all_of(title))
        return (not self.is_numbered or self.counts(title)) and not self.names_another(title)


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


@lru_cache(maxsize=16_384)
def number_in(title: str) -> Number | None:
    """A chapter's number, or else any number that is set off, as in `Salt-9: Ash`. That means little in one title."""
    if (number := chapter_number(title)) or not (match := _SET_OFF.search(title[:200])):
        return number
    value = parse_number(match[1] or match[3] or match[4])
    return None if value is None else (value, int(match[2])) if match[2] else (value,)


def stem(title: str) -> str:
    """The letters before a title's number, which on a blog name the serial."""
    start = number_start(title) if chapter_number(title) else None
    if start is None and (match := _SET_OFF.search(title[:200])):
        start = match.start()
    return letters(title[: start or 0])


def follows(first: Number | None, second: Number | None) -> bool:
    """Whether the second number comes right after the first."""
    if not first or not second:
        return False
    for level, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return other == one + 1 and (all(rest <= 1 for rest in second[level + 1 :]) or second[-1] == first[-1] + 1)
    return len(second) > len(first)


def opens(number: Number | None) -> bool:
    """Whether a book can begin with this number."""
    return bool(number) and all(part <= 1 for part in number or ())


def steps(numbers: Sequence[Number | None]) -> int:
    """How often a number comes right after the one before it."""
    return sum(follows(one, other) for one, other in pairwise(filter(None, numbers)))


def names_volume(title: str) -> bool:
    number = None if names_chapter(title) else volume_number(title)
    return bool(number) and number == chapter_number(title)


def quoted(titles: Sequence[str], most: int = 3) -> str:
    """Quotes the first few titles for a message, and counts the rest."""
    more = f" and {len(titles) - most:,} more" if len(titles) > most else ""
    return ", ".join(f"“{title}”" for title in titles[:most]) + more
