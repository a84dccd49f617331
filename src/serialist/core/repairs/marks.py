"""Naming a chapter in a repair or a note, and finding it again on any device."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from serialist.model.repairs import ChapterMark
from serialist.model.urls import counts_by_one
from serialist.model.works import Chapter


class SiteChapters(Protocol):
    """A work's chapters with no repair applied. They are asked for only when an id is not enough."""

    def chapters(self) -> Sequence[Chapter]: ...

    def texts(self) -> Iterable[tuple[str, str]]:
        """A chapter's id and a digest, for each version of each."""

    def keys(self) -> Mapping[str, str]:
        """The chapter's id for every address that one has had."""


class ChapterFinder:
    def __init__(self, known_texts: Iterable[tuple[str, str]], site: SiteChapters) -> None:
        """`known_texts` are those of `site.texts()` that the marks are likely to name."""
        self._known_texts, self._site = set(known_texts), site

    def mark(self, chapter_id: str, text: str | None) -> ChapterMark:
        """Names a chapter for any device. A shared text or title is left out, or hiding a copy could hide both."""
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
        named = self._by_title.get(mark.title, []) if mark.title else []
        # A chapter that is posted in the place of a hidden gap is not hidden with it.
        namesake = named[0].id if len(named) == 1 and (named[0].version is None) == mark.is_gap else None
        if namesake and self._addresses_count:
            return namesake
        if mark.id in self._by_id:
            return mark.id
        at_address = self._by_id.get(self._by_key.get(mark.key, ""))
        # The address of a repeat or a gap may since have become another name for a real chapter.
        if at_address and (mark.text or (at_address.key, at_address.version is None) == (mark.key, mark.is_gap)):
            return at_address.id
        return namesake

    @cached_property
    def _addresses_count(self) -> bool:
        return counts_by_one([each.url for each in self._by_id.values() if each.state != "removed"][-3:])

    @cached_property
    def _by_id(self) -> dict[str, Chapter]:
        return {chapter.id: chapter for chapter in self._site.chapters()}

    @cached_property
    def _by_key(self) -> Mapping[str, str]:
        return self._site.keys()

    @cached_property
    def _by_text(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for chapter_id, text in self._site.texts():
            found[text].add(chapter_id)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[Chapter]]:
        found = defaultdict(list)
        for chapter in self._by_id.values():
            found[chapter.title].append(chapter)
        return found
