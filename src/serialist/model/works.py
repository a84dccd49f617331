"""Works and chapters, as the library holds and shows them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from serialist.model.doubts import Doubt
from serialist.model.facts import Facts
from serialist.model.pages import Link

ChapterState = Literal["stored", "missing", "locked", "removed", "skipped"]
NOT_FETCHED = "not fetched yet"
SOURCE_PREFIX = "source-"
_facts_from = lru_cache(maxsize=4096)(Facts.from_json)


@dataclass(frozen=True, slots=True)
class Work:
    """A work, with the reader's corrections applied."""

    pk: int
    """Its row in this database only. `id` is the name to show and keep."""
    id: str
    title: str
    host: str
    url: str
    author: str | None
    language: str | None
    right_to_left: bool
    description: str | None
    cover: str | None
    """The hash of its cover image."""
    is_comic: bool
    contents_url: str | None
    following: bool
    added_at: float
    changed_at: float
    """When a chapter last came or changed."""
    checked_at: float | None
    """When its site was last asked, whatever came of that."""
    facts_json: str | None = None

    @property
    def facts(self) -> Facts:
        return _facts_from(self.facts_json)

    @property
    def is_source(self) -> bool:
        """Whether it only keeps the chapters of another work's further source."""
        return self.id.startswith(SOURCE_PREFIX)


@dataclass(frozen=True, slots=True)
class Chapter:
    pk: int | None
    """None for a page that was captured but is not in the archive."""
    id: str
    url: str
    key: str
    title: str
    volume: str | None
    ordinal: int
    """Sorts chapters into reading order; it need not start at 0 or be free of gaps."""
    state: ChapterState
    reason: str | None
    version: int | None
    """The version that is shown; None when no text is stored."""
    hidden: bool = False
    moved: bool = False
    site_title: str | None = None
    """Set when `title` is the reader's own."""


@dataclass(frozen=True, slots=True)
class Position:
    url: str
    title: str
    chapter: str
    paragraph: int
    ordinal: int
    at: float
    resume: str
    """The chapter where reading goes on: `chapter`, unless that is hidden."""
    id: str = ""
    """Another for each move."""
    share: float = 0.0
    finished: bool | None = None
    late: tuple[str, ...] = ()
    """The chapters that were passed as gaps, and have arrived since."""

    @property
    def is_begun(self) -> bool:
        """Whether the reader has got past the chapter's top."""
        return bool(self.paragraph or self.share or self.finished)


@dataclass(frozen=True, slots=True)
class ShelfEntry:
    work: Work
    chapters: int
    unread: int
    position: Position | None


@dataclass(frozen=True, slots=True)
class Version:
    number: int
    title: str
    fetched_at: float
    words: int
    is_stub: bool
    is_shown: bool


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that belongs in the book and is not there."""

    url: str
    reason: str


@dataclass(frozen=True, slots=True)
class Question:
    """What only the reader can answer: whether they are of age or, with `works`, which of these they want."""

    works: tuple[Link, ...] = ()
    unread: tuple[str, ...] = ()
    """Why the list of works may have more."""


@dataclass(frozen=True, slots=True)
class Result:
    """What one `get` or `update` did for one work."""

    url: str
    work: str | None = None
    title: str = ""
    chapters: int = 0
    new: int = 0
    edited: int = 0
    removed: int = 0
    missing: tuple[Gap, ...] = ()
    warnings: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """Each one's message is in `warnings` too, and likely loss in `missing`."""
    file: str | None = None
    error: str | None = None
    """Why the work could not be fetched or checked at all."""
    bad_input: bool = False
    """The error lies in what was asked for, so asking again won't help."""
    interrupted: bool = False
    """It was cancelled or ran out of budget; running it again carries on."""
    interruption: str = ""
    """The one of the `warnings` that says so."""
    question: Question | None = None


@dataclass(frozen=True, slots=True)
class Progress:
    url: str
    work: str | None
    title: str
    done: int
    total: int | None


def other_warnings(result: Result) -> list[str]:
    messages = {doubt.message for doubt in result.doubts}
    return [warning for warning in result.warnings if warning not in messages]


def other_gaps(result: Result) -> list[Gap]:
    losses = {Gap(doubt.url, doubt.message) for doubt in result.doubts}
    return [gap for gap in result.missing if gap not in losses]


Part = Literal["text", "older text", "original page", "image", "cover"]


class Damage(NamedTuple):
    """A part of the archive that is gone, or no longer what was stored."""

    work: str
    title: str
    url: str
    part: Part
    blob: str | None = None
