"""Lines another site's copy of a work up with ours: by text, and then by title and number between the matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic

from serialist.core.chapters.reconcile import MATCHING, SAME_CHAPTER, Chapter, Trait, alike_by
from serialist.core.chapters.similarity import FEW_WORDS, Copy, bare, likeness, sentences
from serialist.model.labels.chapters import chapter_number, split_label

_SHORT_SHARE, _FULLER = 0.6, 1.6
_MOST_SHARERS = 3
"""A sentence that is in more chapters than this is a refrain."""


@dataclass(slots=True)
class Pairing(Generic[Chapter]):
    pairs: dict[Chapter, Chapter] = field(default_factory=dict)
    """Ours for each of theirs."""
    fills: list[Chapter] = field(default_factory=list)
    """Theirs whose text is better than our gap, teaser or excuse."""
    additions: list[Chapter] = field(default_factory=list)
    """Theirs that we lack altogether."""
    gaps: list[Chapter] = field(default_factory=list)
    """Theirs that we lack, and that have no text there either."""
    conflicts: list[Chapter] = field(default_factory=list)
    """Theirs that stand where one of ours does, with another text."""
    unsure: list[Chapter] = field(default_factory=list)
    """Theirs that may be notices, or may hold ours under another name."""
    matches: int = 0
    """The pairs that their texts prove."""

    def is_related(self, ours: Sequence[Chapter], *, has_same_names: bool) -> bool:
        """Whether both are one work: by their texts, or by names where they are pictures or don't overlap."""
        if self.matches or self.conflicts:
            return self.matches > len(self.conflicts)
        are_numbered = all(any(chapter_number(each.title) for each in side) for side in (ours, self.additions))
        return has_same_names and (bool(self.pairs) or are_numbered)


def line_up(
    ours: Sequence[Chapter],
    theirs: Sequence[Chapter],
    known: Mapping[Chapter, Chapter],
    copy_of: Callable[[Chapter], Copy | None],
    usual_words: int,
) -> Pairing[Chapter]:
    """Pairs their chapters with ours. Those in `known` are not compared again. `copy_of` gives None for a gap."""
    pairer = _Pairer(ours, theirs, Pairing(dict(known), matches=len(known)), lru_cache(64)(copy_of), usual_words)
    for mine, others, beside in list(pairer.stretches()):
        pairer.pair_by_text([*beside, *mine], others)
    for mine, others, beside in list(pairer.stretches()):
        pairer.pair_by_name(mine, others, beside)
    return pairer.found


@dataclass
class _Pairer(Generic[Chapter]):
    ours: Sequence[Chapter]
    theirs: Sequence[Chapter]
    found: Pairing[Chapter]
    copy_of: Callable[[Chapter], Copy | None]
    usual_words: int

    def stretches(self) -> Iterator[tuple[list[Chapter], list[Chapter], list[Chapter]]]:
        """Each run of theirs with no pair: ours that stand there, the run, and our paired chapters around it."""
        pairs, taken = dict(self.found.pairs), set(self.found.pairs.values())
        places = {chapter: at for at, chapter in enumerate(self.ours)}
        run: list[Chapter] = []
        before = None
        for chapter in (*self.theirs, None):
            if chapter is not None and chapter not in pairs:
                run.append(chapter)
                continue
            after = pairs[chapter] if chapter else None
            if run:
                between = self.ours[places[before] + 1 if before else 0 : places[after] if after else None]
                yield [each for each in between if each not in taken], run, [each for each in (before, after) if each]
            run, before = [], after

    def pair_by_text(self, mine: list[Chapter], others: list[Chapter]) -> None:
        index: dict[int, list[Chapter]] = defaultdict(list)
        for chapter in mine:
            for mark in _marks(self.copy_of(chapter)):
                index[mark].append(chapter)
        for other in others:
            new = self.copy_of(other)
            sharers = (index.get(mark, ()) for mark in _marks(new))
            votes = Counter(chapter for each in sharers if len(each) <= _MOST_SHARERS for chapter in each)
            for chapter, _ in votes.most_common(1):
                old = self.copy_of(chapter)
                if (
                    old
                    and new
                    and not (self._is_notice(old) or self._is_notice(new))
                    and likeness(old, new) >= SAME_CHAPTER
                ):
                    self._pair(chapter, other)

    def pair_by_name(self, mine: list[Chapter], others: list[Chapter], beside: list[Chapter]) -> None:
        shift = self._shift(beside)
        names: list[tuple[Trait, Trait]] = [
            (_name, _name),
            (
                chapter_number,
                lambda title: (*number[:-1], number[-1] - shift) if (number := chapter_number(title)) else None,
            ),
        ]
        for ours_by, theirs_by in names:
            named = alike_by(mine, others, ours_by, theirs_by)
            for chapter, other in named:
                self._judge(chapter, other)
            paired = {each for pair in named for each in pair}
            mine, others = [c for c in mine if c not in paired], [c for c in others if c not in paired]
        if len(beside) == 2 and len(mine) == len(others) and not any(map(self.copy_of, mine)):
            for chapter, other in zip(mine, others, strict=True):
                self._judge(chapter, other)
            return
        for other in others:
            if (new := self.copy_of(other)) is None:
                self.found.gaps.append(other)
            elif (mine and not chapter_number(other.title)) if new.is_pictures else self._is_notice(new):
                self.found.unsure.append(other)
            else:
                self.found.additions.append(other)

    def _shift(self, beside: list[Chapter]) -> int:
        """How far their numbers run ahead of ours here."""
        for other, chapter in self.found.pairs.items():
            if (
                chapter in beside
                and (ours := chapter_number(chapter.title))
                and (theirs := chapter_number(other.title))
            ):
                return theirs[-1] - ours[-1]
        return 0

    def _judge(self, chapter: Chapter, other: Chapter) -> None:
        """Decides about two chapters that stand in one place, but whose texts have not shown them to be one."""
        old, new = self.copy_of(chapter), self.copy_of(other)
        if old and new and likeness(old, new) >= MATCHING:
            self._pair(chapter, other)
        elif new is None or self._is_notice(new):
            return
        elif old is None or (self._is_notice(old) and new.words > _FULLER * old.words):
            self.found.pairs[other] = chapter
            self.found.fills.append(other)
        elif old.is_pictures and new.is_pictures:
            self.found.pairs[other] = chapter
        else:
            self.found.conflicts.append(other)

    def _pair(self, chapter: Chapter, other: Chapter) -> None:
        old, new = self.copy_of(chapter), self.copy_of(other)
        assert old is not None and new is not None
        self.found.matches += 1
        if new.words > _FULLER * old.words and not self._holds_a_neighbour(new, chapter):
            if old.words >= _SHORT_SHARE * self.usual_words:
                self.found.unsure.append(other)  # It may go on with a chapter that we lack.
            else:
                self.found.fills.append(other)
        self.found.pairs[other] = chapter

    def _holds_a_neighbour(self, new: Copy, chapter: Chapter) -> bool:
        at = self.ours.index(chapter)
        copies = (self.copy_of(each) for each in self.ours[max(at - 1, 0) : at + 2] if each is not chapter)
        return any(copy and likeness(copy, new) >= SAME_CHAPTER for copy in copies)

    def _is_notice(self, copy: Copy) -> bool:
        return not copy.is_pictures and copy.words < min(FEW_WORDS, 0.35 * self.usual_words)


def _marks(copy: Copy | None) -> set[int]:
    return {hash(sentence) for sentence in sentences(copy.html)} if copy else set()


def _name(title: str) -> str:
    """A title's letters without its number, which may differ between sites."""
    return bare(split_label(title)[1])
