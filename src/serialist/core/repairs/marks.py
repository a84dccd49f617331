"""Naming a chapter in a repair, and finding it again on any device."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from serialist.model.repairs import ChapterMark
from serialist.model.works import Chapter


class ChapterFinder:
    """`chapters` have the site's titles. The two functions are asked only when a chapter's id is not enough."""

    def __init__(
        self,
        chapters: Sequence[Chapter],
        known_texts: Iterable[tuple[str, str]],
        all_texts: Callable[[], Iterable[tuple[str, str]]],
        all_keys: Callable[[], Mapping[str, str]],
    ) -> None:
        """Texts are pairs of a chapter's id and the digest of one of its versions. Keys lead to ids."""
        self._by_id = {chapter.id: chapter for chapter in chapters}
        self._known_texts, self._all_texts, self._all_keys = set(known_texts), all_texts, all_keys

    def mark(self, chapter_id: str, text: str | None) -> ChapterMark:
        """A text or title that two chapters share is left out, or hiding a repeat could hide the original elsewhere."""
        chapter = self._by_id[chapter_id]
        return ChapterMark(
            chapter.id,
            chapter.key,
            text if self._by_text.get(text or "") == {chapter.id} else None,
            chapter.title if len(self._by_title[chapter.title]) == 1 else None,
            is_gap=chapter.version is None,
        )

    def find(self, mark: ChapterMark) -> str | None:
        """The chapter's id here; None if this device doesn't have it."""
        if (mark.id, mark.text) in self._known_texts:
            return mark.id
        # Text comes before address: where addresses count positions, an insertion gives each to another chapter.
        if mark.text and len(same_text := self._by_text.get(mark.text, set())) == 1:
            return min(same_text)
        if mark.id in self._by_id:
            return mark.id
        at_address = self._by_id.get(self._by_key.get(mark.key, ""))
        # The address of a repeat or a gap may since have become another name for a real chapter.
        if at_address and (mark.text or (at_address.key, at_address.version is None) == (mark.key, mark.is_gap)):
            return at_address.id
        named = self._by_title.get(mark.title, []) if mark.title else []
        # A chapter that is posted in the place of a hidden gap is not hidden with it.
        return named[0].id if len(named) == 1 and (named[0].version is None) == mark.is_gap else None

    @cached_property
    def _by_key(self) -> Mapping[str, str]:
        return self._all_keys()

    @cached_property
    def _by_text(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for chapter_id, text in self._all_texts():
            found[text].add(chapter_id)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[Chapter]]:
        found = defaultdict(list)
        for chapter in self._by_id.values():
            found[chapter.title].append(chapter)
        return found
