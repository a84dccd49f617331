"""How a work's chapters were found, kept so that the next check takes a request or two."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

_VERSION = 1
Way = Literal["contents", "archive", "feed", "sitemap", "own", "chain", "thread"]
"""`own` is a list on each chapter's page, such as a drop-down."""


@dataclass(slots=True)
class WatchedPage:
    """A page whose change announces new chapters."""

    url: str
    digest: str = ""
    etag: str | None = None
    last_modified: str | None = None
    next_url: str | None = None


@dataclass(slots=True)
class Checkpoint:
    way: Way | None = None
    list_pages: list[WatchedPage] = field(default_factory=list)
    """The list's first page, and its last if it has several."""
    is_reversed: bool = False
    """The chapters' own links showed that the list reads the other way."""
    feed: WatchedPage | None = None
    tail: WatchedPage | None = None
    """The last page of the chain, which on a blog may be some other post."""
    front: str | None = None
    """A page that shows whichever chapter is newest, where no link leads to that chapter's own address."""
    tail_checked_at: float = 0
    outruns_list: bool = False
    """The chain goes on beyond the list, so an unchanged list proves nothing."""
    by_date: bool = False
    categories: list[str] = field(default_factory=list)
    dead_ends: list[str] = field(default_factory=list)
    needs_browser: bool = False
    is_settled: bool = False
    """The last run went to its end."""
    listed_at: float = 0
    """When the list was read, if the run then stopped for its budget."""

    def to_json(self) -> str:
        return json.dumps({"version": _VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str | None) -> "Checkpoint":
        """An empty trail for another version's or a damaged one: the chapters are then looked for afresh."""
        try:
            values = json.loads(text or "{}")
            if values.pop("version", None) != _VERSION:
                return cls()
            values["list_pages"] = [WatchedPage(**page) for page in values["list_pages"]]
            for name in ("feed", "tail"):
                values[name] = values[name] and WatchedPage(**values[name])
            return cls(**values)
        except (ValueError, TypeError, KeyError, AttributeError):
            return cls()
