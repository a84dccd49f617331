"""Says what a text that the site shows is to the stored chapters: new, renamed, edited or a stub."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import Protocol, TypeVar

from serialist.core.chapters.similarity import FEW_WORDS, Copy, bare, keeps_the_end, likeness
from serialist.model.labels.chapters import chapter_number

RELATED = 0.2
"""With less in common than this, one text is no version of the other."""
MATCHING = 0.3
"""Enough for two texts that have one title or one address."""
SAME_CHAPTER = 0.6
_STUB_SHARE, _SAMPLE_SHARE, _REWRITE_SHARE = 0.4, 0.75, 0.8
_MOST_NAMESAKES, _MOST_COMPARED = 5, 20


class Titled(Hashable, Protocol):
    @property
    def title(self) -> str: ...


Chapter = TypeVar("Chapter", bound=Titled)
Other = TypeVar("Other", bound=Titled)
Trait = Callable[[str], Hashable]


class Change(Enum):
    NONE = auto()
    EDIT = auto()
    REWRITE = auto()
    """Another text of about the same length or more."""
    STUB = auto()
    """A notice or a sample. The book keeps showing what it had."""


def change_between(old: Copy, new: Copy) -> Change:
    if old.digest == new.digest:
        return Change.NONE
    if old.is_pictures:
        return Change.EDIT if "<img" in new.html else Change.STUB
    if new.words < _STUB_SHARE * old.words:
        return Change.STUB
    if likeness(old, new) >= RELATED:
        is_sample = old.words > FEW_WORDS and new.words < _SAMPLE_SHARE * old.words and not keeps_the_end(old, new)
        return Change.STUB if is_sample else Change.EDIT
    is_shorter = new.words < max(_REWRITE_SHARE * old.words, min(FEW_WORDS, old.words))
    return Change.STUB if is_shorter else Change.REWRITE


def is_another_chapter(old: Copy, new: Copy) -> bool:
    """Of two texts at one address. The new one is no notice or rewrite, for it has a title of its own."""
    if likeness(old, new) >= RELATED or old.words < _STUB_SHARE * new.words:
        return False
    numbers = chapter_number(old.title), chapter_number(new.title)
    if all(numbers):
        return numbers[0] != numbers[1]
    titles = bare(old.title), bare(new.title)
    return not (titles[0] in titles[1] or titles[1] in titles[0]) and new.words >= SAME_CHAPTER * old.words


def is_same_chapter(old: Copy, new: Copy) -> bool:
    """Of two with one title. A short text may be a notice that stands for many."""
    return (new.words > FEW_WORDS or new.is_pictures) and likeness(old, new) >= SAME_CHAPTER


def former_self(new: Copy, vanished: Sequence[Chapter], copy_of: Callable[[Chapter], Copy]) -> Chapter | None:
    """The chapter that has left its address and turned up at this text's: whole, edited or as a stub.

    `vanished` has the nearest first.
    """
    number = chapter_number(new.title)
    namesakes = [
        each for each in vanished if each.title == new.title or (number and chapter_number(each.title) == number)
    ]
    for each in namesakes[:_MOST_NAMESAKES]:
        if likeness(copy_of(each), new) >= SAME_CHAPTER:
            return each
    for each in vanished[:_MOST_COMPARED] if new.words > FEW_WORDS else ():
        if (old := copy_of(each)).words > FEW_WORDS and likeness(old, new) >= SAME_CHAPTER:
            return each
    if len(namesakes) == 1 and bare(namesakes[0].title) == bare(new.title):
        old = copy_of(namesakes[0])
        # A stub under the old title, or the chapter for which an excuse stood.
        is_excuse = old.words < min(FEW_WORDS, _STUB_SHARE * new.words) and not old.is_pictures
        if (
            is_excuse
            or likeness(old, new) >= MATCHING
            or (change_between(old, new) is Change.STUB and new.words < SAME_CHAPTER * old.words)
        ):
            return namesakes[0]
    return None


def namesakes(ours: Sequence[Chapter], theirs: Sequence[Other]) -> Iterator[tuple[Chapter, Other]]:
    """The pairs that alone have one title, and then those that alone have one number."""
    traits: list[Trait] = [bare, chapter_number]
    for trait in traits:
        pairs = alike_by(ours, theirs, trait, trait)
        yield from pairs
        paired = {id(each) for pair in pairs for each in pair}
        ours = [each for each in ours if id(each) not in paired]
        theirs = [each for each in theirs if id(each) not in paired]


def alike_by(
    ours: Sequence[Chapter], theirs: Sequence[Other], our_trait: Trait, their_trait: Trait
) -> list[tuple[Chapter, Other]]:
    """The pairs whose titles have a trait that no other's has."""
    marks = [our_trait(each.title) for each in ours]
    by_mark = {their_trait(each.title): each for each in theirs}
    counts = Counter(marks) + Counter(their_trait(each.title) for each in theirs)
    return [
        (each, by_mark[mark])
        for each, mark in zip(ours, marks, strict=True)
        if mark and counts[mark] == 2 and mark in by_mark
    ]
