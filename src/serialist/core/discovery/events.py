"""What the search is told, and what it asks for."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.model.doubts import Doubt
from serialist.model.errors import SerialistError
from serialist.model.pages import Page

FailureKind = Literal["gone", "locked", "unreadable", "refused", "failed"]
"""`refused` is by robots.txt or the address guard; `failed` may pass."""
Why = Literal["look", "feed", "sitemap", "links", "story", "posts"]
"""`look` is one page, read in full. `links` is a chapter with all its pages, and `story` also keeps its text."""


class SearchError(SerialistError):
    """This work can't be fetched or checked now. Others in the same call go on."""

    def __init__(self, message: str, *, bad_input: bool = False) -> None:
        super().__init__(message)
        self.bad_input = bad_input


@dataclass(frozen=True, slots=True)
class DownloadOptions:
    retry_everything: bool = False
    """Try all that is missing, as `get` does."""
    recheck: bool = False
    is_same_work: bool = False
    """The reader's word that the site still shows this work, whatever its texts are now."""
    one_page: bool = False
    """Take a page that leads to no other as a whole work."""
    is_listed: bool = False
    """A list of works has named the page, so it is one even if it leads to no other."""
    chapters: str | None = None
    """The ranges to fetch. With `retry_everything` they replace those of earlier runs."""
    is_preview: bool = False
    """Fetch only what is needed to know the chapters."""
    background: bool = False
    is_shared: bool = False
    """A shared server runs it, in turns."""
    most_pages: int = 10_000
    contents_url: str | None = None
    """The reader's own word on where the list is."""


@dataclass(frozen=True, slots=True)
class Want:
    url: str
    why: Why
    since: WatchedPage | None = None
    """Only if it has changed from this."""
    in_full: bool = False
    """Read it without the site's template, for its lists, links and names."""
    from_its_start: bool = False
    """The address may be a chapter's later page."""
    again: bool = False
    """Fetch it although the archive has its text."""
    is_walked: bool = False
    """No list names it, so its links must be current."""
    render: bool = False
    """Run its scripts, since nothing else has settled a doubt."""


class TextFacts(Struct, frozen=True):
    words: int
    digest: str
    has_images: bool = False
    doubts: tuple[Doubt, ...] = ()


class Read(Struct, frozen=True):
    want: Want
    page: Page
    """At the address where it was found. A chapter of several pages has its last one's next link."""
    text: TextFacts
    watched: WatchedPage
    """Its last page, with the validators."""
    other_urls: tuple[str, ...] = ()
    """Its later pages, and pages that only forward to it."""
    has_moved: bool = False


@dataclass(frozen=True, slots=True)
class Failed:
    want: Want
    kind: FailureKind
    reason: str
    page: Page | None = None
    """What could be read all the same: a locked chapter still has its links."""


class Unchanged(Struct, frozen=True):
    want: Want


@dataclass(frozen=True, slots=True)
class KnownChapter:
    """A chapter that the library has, with or without its text."""

    url: str
    key: str
    title: str
    volume: str | None = None
    is_listed: bool = False
    is_locked: bool = False
    is_untried: bool = False
    is_removed: bool = False
    """The site has dropped it, and the archive keeps it."""
    is_provisional: bool = False
    next: str | None = None
    previous: str | None = None
    published: float | None = None
    text: TextFacts | None = None
    watched: WatchedPage | None = None
    other_keys: tuple[str, ...] = ()


class Recalled(Struct, frozen=True):
    """The archive turned out to have the wanted chapter."""

    want: Want
    chapter: KnownChapter


Observation = Read | Failed | Unchanged | Recalled


class Take(Struct, frozen=True):
    """Tells the archive to keep the text that was just read, provisionally."""

    url: str
    beside: str | None = None
    before: bool = False
