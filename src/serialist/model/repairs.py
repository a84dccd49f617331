"""The reader's repairs to a book. The names of these fields are a stored format."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class ChapterMark:
    """How any device knows a chapter again, though it may have fetched it from another address."""

    id: str
    key: str
    text: str | None = None
    """The digest of its text, unless another chapter had the same."""
    title: str | None = None
    """The site's title, unless another chapter had the same."""
    is_gap: bool = False


@dataclass(frozen=True, slots=True)
class Repair:
    """One change to one chapter. It is never edited: undoing it drops it, and of two that disagree the later stands."""

    id: str
    at: float
    action: Literal["hide", "rename", "move"]
    chapter: ChapterMark
    title: str | None = None
    after: tuple[ChapterMark | None, ...] = ()
    """A moved chapter follows the first of these that the work has. None is the front."""
