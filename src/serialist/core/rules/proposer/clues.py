"""What one page shows the proposer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from serialist.core.rules.addresses import Address
from serialist.core.rules.forms import Seen
from serialist.core.rules.labels import bare_number, find_labels
from serialist.core.rules.proposer.url_guess import WorkGuess, guess_by_number, guess_work, is_a_counter, without_index
from serialist.core.rules.routes import CHAPTER_NAME, PAGE_NAME, stem
from serialist.core.rules.text import OPENERS, Span, segments, squash
from serialist.core.rules.titles import landmarks
from serialist.model.labels.parser import numbered_labels

_COUNTED = re.compile(
    r"(?<![a-z])(?:chapter|chap|ch|episode|ep|part)[-_/]?\d|(?:^|/)\d{1,4}(?:[-_.]\d{1,3})?(?:\.html?|/index\.html?)?$"
    r"|/[a-z]*0\d{1,3}(?!\d)(?:[-_][^/]*)?(?:\.html?)?$"
)
# A year, a page out of several, a catalogue number, the start of `10 things`, or a word at the title's end.
_NO_CHAPTER = re.compile(r"[(（](?:(?:19|20)\d\d|\d+/\d+)[)）]|\[?\d{4}\.\d{4}|\d+ [a-z]|(?<=. )[^\W\d]+$")


@dataclass(eq=False)
class Clue:
    page: Seen
    title: str
    address: Address

    @cached_property
    def segments(self) -> list[Span]:
        return segments(self.title)

    @cached_property
    def labels(self) -> tuple[Span, ...]:
        runs = landmarks(self.title, "label")
        return tuple(run for run in runs if self._is_not_in_a_name(run) and not self._is_a_names_word(run))

    @cached_property
    def numbers(self) -> tuple[Span, ...]:
        """Bare numbers. They don't count after an opening label, nor in a text that names a folder."""
        if self.labels and self.labels[0][0] == 0:
            return ()
        return tuple(
            number
            for number in landmarks(self.title, "number")
            if self._is_not_in_a_name(number) and not _NO_CHAPTER.match(self.title, number[0])
        )

    @property
    def marks(self) -> tuple[Span, ...]:
        return self.labels + self.numbers

    @cached_property
    def guess(self) -> WorkGuess | None:
        return guess_work(self.address) or guess_by_number(self.address, self.own_numbers)

    @cached_property
    def kin(self) -> str | None:
        """The part of its address that seems to name the work, and so is equal for the pages of one work."""
        return self.address.text(self.guess.spot) if self.guess else None

    @cached_property
    def slugs(self) -> list[str]:
        return [squash(stem(part)) for part in self.address.parts]

    @cached_property
    def leaf(self) -> int:
        """Which part of its address is the page's own name. An `index.html` has its folder's."""
        return len(without_index(self.address)) - 1

    @property
    def folder(self) -> tuple[str, ...]:
        return self.address.path[: max(self.leaf, 0)]

    @cached_property
    def is_counted(self) -> bool:
        """Whether its address holds something like a chapter number."""
        address = self.address
        for name, value in zip(address.names, address.parts[address.depth :], strict=True):
            is_page = PAGE_NAME.fullmatch(name) and len(value) < 5
            if value.isdecimal() and (is_page or CHAPTER_NAME.fullmatch(name)):
                return True
        return _COUNTED.search("/" + "/".join(address.path).lower()) is not None

    @cached_property
    def is_in_own_folder(self) -> bool:
        """Whether its address is a folder's and a count, as in `salt-road/chapter-3`. Such a folder holds one work."""
        return (
            self.guess is not None
            and is_a_counter(self.address)
            and self.guess.spot.end == len(self.address.parts[self.guess.spot.part])
        )

    def is_dotted(self, mark: Span) -> bool:
        """Whether the mark is a bare `3.2` or `3-2`. The name before one is more often an arc's than a work's."""
        return mark in self.numbers and any(each in ".-" for each in self.title[slice(*mark)])

    def file_under(self, guess: WorkGuess) -> None:
        self.guess, self.kin = guess, self.address.text(guess.spot)

    def forget_numbers_in(self, recurs: Callable[[str], bool]) -> None:
        """Drops the numbers in texts that other pages share, since those are part of a name: `86 Winters`."""

        def is_own(number: Span) -> bool:
            text = self._around(number)
            return self.title[number[0]] in OPENERS or len(text) <= number[1] - number[0] or not recurs(text)

        self.__dict__["numbers"] = tuple(filter(is_own, self.numbers))

    def _is_not_in_a_name(self, mark: Span) -> bool:
        text = self._around(mark)
        name = squash(text)
        is_alone = len(text) <= mark[1] - mark[0] + 1 or (mark[0] == 0 and text[0].isalpha())
        return is_alone or not any(name == slug or name == slug.strip("0123456789") for slug in self.slugs[: self.leaf])

    def _is_a_names_word(self, run: Span) -> bool:
        """Whether its word is the name's, as in `Otter Comic - 1`, `Room No 8 Manga Chapter 1` and `第七日の雨 01`."""
        levels = {label.start: label.level for label in numbered_labels(self.title) if label.start >= run[0]}
        if levels.get(run[0]) not in ("mark", "thing"):
            return False
        if self.title[run[1] : run[1] + 1].isalpha() and bare_number(self._around(run)):
            return True
        if not self.title[: run[0]].rstrip()[-1:].isalpha():
            return False
        is_before_a_chapter = any(level == "chapter" and start >= run[1] for start, level in levels.items())
        return is_before_a_chapter or " - " in self.title[slice(*run)]

    @cached_property
    def own_numbers(self) -> set[int]:
        """The numbers that its title may count it by."""
        bare = (bare_number(self.title[slice(*span)]) for span in self.segments)
        return {label.numbers[-1] for label in (*find_labels(self.title), *bare) if label and label.numbers}

    def _around(self, number: Span) -> str:
        start, end = next((each for each in self.segments if each[0] <= number[0] < each[1]), number)
        return self.title[start:end]
