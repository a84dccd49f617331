"""Which of another device's chapters are which of ours. Text comes before address, which a site may give to another."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from serialist.core.chapters.reconcile import RELATED, alike_by, former_self, is_another_chapter
from serialist.core.chapters.similarity import FEW_WORDS, Copy, likeness
from serialist.library.sync.archive.outline import Chapter
from serialist.model.labels.chapters import chapter_number, numbers_differ

_NEARBY = 4


@dataclass(slots=True)
class Pairer:
    ours: Sequence[Chapter]
    theirs: Sequence[Chapter]
    copy_of: Callable[[Chapter], Copy | None]
    """A chapter's newest text that is at hand."""
    is_coming: Callable[[Chapter], bool]
    pairs: dict[Chapter, Chapter] = field(default_factory=dict)
    """Ours for each of theirs."""
    _taken: set[Chapter] = field(default_factory=set)

    def run(self) -> dict[Chapter, Chapter]:
        self._by(lambda each: ((text.text_digest, each.key) for text in each.texts))
        self._by(lambda each: ((text.text_digest, each.title) for text in each.texts))
        self._by(lambda each: (text.text_digest for text in each.texts), lambda mine, _: self._is_story(mine))
        self._by(_keys, self._are_related)
        self._by_likeness()
        self._by(_keys, partial(self._is_in_its_place, is_doubtful=self._are_addresses_doubtful()))
        mine, others = self._left()
        for chapter, other in alike_by(mine, others, _name, _name):
            if not (chapter.versions and other.versions):
                self._pair(chapter, other)
        return self.pairs

    def _left(self) -> tuple[list[Chapter], list[Chapter]]:
        return [c for c in self.ours if c not in self._taken], [c for c in self.theirs if c not in self.pairs]

    def _pair(self, chapter: Chapter, other: Chapter) -> None:
        self.pairs[other] = chapter
        self._taken.add(chapter)

    def _by(
        self,
        traits: Callable[[Chapter], Iterable[Hashable]],
        agree: Callable[[Chapter, Chapter], bool] = lambda *_: True,
    ) -> None:
        mine, others = self._left()
        index = defaultdict(list)
        for chapter in mine:
            for trait in traits(chapter):
                index[trait].append(chapter)
        for other in others if index else ():
            sharers = (each for trait in traits(other) for each in index.get(trait, ()) if each not in self._taken)
            if found := next((each for each in sharers if agree(each, other)), None):
                self._pair(found, other)

    def _by_likeness(self) -> None:
        """Chapters that have both another address and an edited text."""
        mine = [each for each in self._left()[0] if each.versions]
        namesakes = defaultdict(list)
        for chapter in mine:
            namesakes[chapter_number(chapter.title) or chapter.title].append(chapter)
        for other, near in self._with_neighbours() if mine else ():
            named = namesakes.get(chapter_number(other.title) or other.title, ())
            free = [each for each in dict.fromkeys((*near, *named)) if each.versions and each not in self._taken]
            free = [each for each in free if other.volume == each.volume or not (other.volume and each.volume)]
            new = self.copy_of(other) if free else None
            if new and (found := former_self(new, [each for each in free if self.copy_of(each)], self._held)):
                self._pair(found, other)

    def _with_neighbours(self) -> Iterator[tuple[Chapter, Sequence[Chapter]]]:
        """Each of theirs that has no pair, with ours that follow the last pair."""
        places, at = {chapter: index for index, chapter in enumerate(self.ours)}, 0
        for other in self.theirs:
            if other not in self.pairs:
                yield other, self.ours[at : at + _NEARBY]
            if other in self.pairs:
                at = places[self.pairs[other]] + 1

    def _held(self, chapter: Chapter) -> Copy:
        copy = self.copy_of(chapter)
        assert copy is not None
        return copy

    def _is_story(self, chapter: Chapter) -> bool:
        """A short text may be a notice, which stands for any chapter."""
        return chapter.texts[0].words > FEW_WORDS or bool((copy := self.copy_of(chapter)) and copy.is_pictures)

    def _are_related(self, chapter: Chapter, other: Chapter) -> bool:
        new = self.copy_of(other) if chapter.versions else None
        return bool(new and (old := self.copy_of(chapter)) and likeness(old, new) >= RELATED)

    def _are_addresses_doubtful(self) -> bool:
        """Some text is at another's address, or the two have no text in common and may be different stories."""
        keys = {each.key for each in self.ours if each.versions}
        has_shifted = any(other.key != chapter.key and other.key in keys for other, chapter in self.pairs.items())
        return has_shifted or (len(keys) > 1 and not self.pairs)

    def _is_in_its_place(self, chapter: Chapter, other: Chapter, *, is_doubtful: bool) -> bool:
        """Of two at one address, whose texts have not shown them to be one."""
        if chapter.versions and other.versions:
            ours, theirs = self.copy_of(chapter), self.copy_of(other)
            if ours and theirs:
                is_newer = other.texts[0].fetched_at >= chapter.texts[0].fetched_at
                old, new = (ours, theirs) if is_newer else (theirs, ours)
                are_stories = min(old.words, new.words) > FEW_WORDS
                return not (is_another_chapter(old, new) or (is_doubtful and are_stories))
            if not theirs and self.is_coming(other):
                return False
        return not numbers_differ(chapter.title, other.title)


def _keys(chapter: Chapter) -> list[str]:
    return [chapter.key, *chapter.keys]


def _name(title: str) -> str:
    return title.casefold()
