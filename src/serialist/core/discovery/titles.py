"""What a run of titles says: whether they count, and which serial they name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from serialist.core.discovery.addresses import spread
from serialist.model.labels import chapter_number, chapter_start, names_chapter, volume_number

Number = tuple[int, ...]
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_DIGIT = re.compile(r"\d")
_MOST = 0.7


@dataclass(frozen=True, slots=True)
class TitlePattern:
    """What marks a serial's titles among others."""

    stem: str = ""
    is_numbered: bool = False
    says_chapter: bool = False
    """Its numbers come with a word such as "Chapter", so a bare number is something else."""

    @classmethod
    def of(cls, titles: Sequence[str]) -> "TitlePattern":
        titles = spread([title for title in titles if title])
        numbered = [title for title in titles if chapter_number(title)]
        if not numbered:
            return cls()
        [(commonest, count)] = Counter(map(stem, numbered)).most_common(1)
        return cls(
            commonest if count >= _MOST * len(numbered) else "",
            len(numbered) >= _MOST * len(titles),
            sum(map(names_chapter, numbered)) >= _MOST * len(numbered),
        )

    def names_it(self, title: str) -> bool:
        return bool(self.stem) and self.stem in letters(title)

    def names_another(self, title: str) -> bool:
        return bool(self.stem and stem(title)) and not self.names_it(title)

    def counts(self, title: str) -> bool:
        """The title is numbered as the serial's are, or is a prologue or the like."""
        return names_chapter(title) or (bool(chapter_number(title)) and not self.says_chapter)

    def admits(self, title: str) -> bool:
        if self.stem and self.is_numbered:
            return self.names_it(title) and self.counts(title)
        return (not self.is_numbered or self.counts(title)) and not self.names_another(title)


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def stem(title: str) -> str:
    """The letters before a title's number, which on a blog name the serial."""
    start = chapter_start(title)
    if start is None and chapter_number(title) and (digit := _DIGIT.search(title)):
        start = digit.start()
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
