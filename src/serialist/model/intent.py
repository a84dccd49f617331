"""What the reader decided. These records, and nothing else, travel between devices. Times are Unix seconds."""

from dataclasses import dataclass

from serialist.model.errors import InputError


@dataclass(frozen=True, slots=True)
class Follow:
    """A work is in the library. Its id is the work's."""

    id: str
    url: str
    title: str
    following: bool
    at: float


@dataclass(frozen=True, slots=True)
class Correction:
    """The reader's own title, author or cover (an image's hash) for the work with this id."""

    id: str
    title: str | None = None
    author: str | None = None
    cover: str | None = None


@dataclass(frozen=True, slots=True)
class Capture:
    """One reading of a page, exactly as seen. Never altered."""

    id: str
    url: str
    title: str
    at: float


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    url: str
    text: str
    at: float
    mark: str | None = None
    """Names the chapter in a way that outlasts its address. See `library.reading.chapter_marks`."""


@dataclass(frozen=True, slots=True)
class Rating:
    """The reader's stars for a page. The id comes from the page's key, unless that was another chapter's before."""

    id: str
    url: str
    stars: int
    at: float
    mark: str | None = None


def checked_stars(stars: int) -> int:
    if not 1 <= stars <= 5:
        raise InputError(f"A rating is 1 to 5 stars, not {stars}.")
    return stars


@dataclass(frozen=True, slots=True)
class Place:
    """Where a device left off. A move drops the places that it saw, so those that remain were concurrent."""

    id: str
    url: str
    paragraph: int
    device: str
    at: float
    mark: str | None = None
    share: float = 0.0
    """How far into the paragraph, from 0 to 1. It may be a comic strip of many screens."""
    finished: bool | None = None
    """Whether the chapter was read to its end. None where that is not known, as for a capture."""
    passed: str = ""
    """The ids of earlier chapters that had no text when the reader went by, with spaces between."""


@dataclass(frozen=True, slots=True)
class SiteRecord:
    """A site's rule version, overrides or grouping. The body is JSON that carries its own version."""

    id: str
    host: str
    kind: str
    body: str
    at: float


@dataclass(frozen=True, slots=True)
class Queue:
    works: tuple[str, ...]
    id: str = "queue"


Record = Follow | Correction | Capture | Note | Rating | Place | SiteRecord | Queue


@dataclass(frozen=True, slots=True)
class Put:
    record: Record


@dataclass(frozen=True, slots=True)
class Drop:
    record: Record


Change = Put | Drop
