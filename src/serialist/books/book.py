"""What every writer is given, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from msgspec import Struct

from serialist.model.facts import NO_FACTS, Facts


class Chapter(NamedTuple):
    id: str
    """Never changes, so it names the chapter's file inside a book."""
    title: str
    url: str
    keys: tuple[str, ...] = ()
    """The `page_key` of each address by which other chapters may link to it."""
    revision: str = ""
    """Changes whenever the body does."""
    volume: str | None = None
    gap: str | None = None
    """Why there is no body, in words for the reader."""


class Archive(Protocol):
    """Hands out bodies and images one at a time, so that no book is ever held in memory."""

    def body(self, chapter: Chapter) -> str:
        """An XHTML fragment, as described at `Page.html`."""

    def image_id(self, url: str) -> str | None:
        """A hash of the image that was fetched from this address; None when there is none."""

    def image(self, image_id: str) -> bytes: ...


@dataclass(frozen=True, slots=True)
class Style:
    author_notes: bool = True
    images: bool = True
    eink: bool = False
    """Images are made grey, and no larger than an e-reader's screen."""
    kobo: bool = field(default=False, repr=False)
    """The text of the others is part of the keys in a kept EPUB's record, so this one is left out of it."""


@dataclass(frozen=True, slots=True)
class Book:
    identifier: str
    """A URN that stays the same across updates."""
    title: str
    chapters: Sequence[Chapter]
    archive: Archive
    author: str | None = None
    language: str | None = None
    right_to_left: bool = False
    description: str | None = None
    facts: Facts = NO_FACTS
    source: str | None = None
    cover_id: str | None = None
    modified: float = 0.0
    """When the content last changed; never the time of writing."""
    style: Style = Style()


class Picture(Struct, frozen=True):
    data: bytes
    extension: str


class Unusable(Struct, frozen=True):
    reason: str
