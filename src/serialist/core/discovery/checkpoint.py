"""What the next check of a work needs to know, so that it takes a request or two. It is stored as JSON."""

import json
from dataclasses import asdict, dataclass, field, fields
from typing import Literal

from serialist.model.doubts import Doubt

_VERSION = 2
_DAY = 86_400
_LONGEST_RETRY_WAIT = 64 * _DAY

Way = Literal["contents", "archive", "feed", "sitemap", "own", "chain", "thread"]
"""What leads to the chapters. `own` is a list on each chapter's page, such as a drop-down."""
Scripted = Literal["unknown", "list", "text", "links"]
"""What a site's scripts add to. It is unknown if a page called for them, and they could not be run."""


@dataclass(slots=True)
class WatchedPage:
    """A page whose change announces new chapters."""

    url: str
    digest: str = ""
    etag: str | None = None
    last_modified: str | None = None
    next_url: str | None = None
    """A link onward that led nowhere when it was last tried."""


@dataclass(slots=True)
class Checkpoint:
    way: Way | None = None
    list_pages: list[WatchedPage] = field(default_factory=list)
    """The list's first page, and its last if it has several."""
    volume_pages: list[str] = field(default_factory=list)
    """The keys of listed pages that only list further chapters."""
    stated_count: int | None = None
    goes_on: bool = False
    feed: WatchedPage | None = None
    tail: WatchedPage | None = None
    """The last page of the chain, which on a blog may be some other post."""
    front: WatchedPage | None = None
    """A page that shows whichever chapter is newest."""
    tail_checked_at: float = 0
    outruns_list: bool = False
    """The chain goes on beyond the list, so an unchanged list proves nothing."""
    is_on_a_shelf: bool = False
    """The site has many books, each in a folder, and its links run on from one into the next."""
    by_date: bool = False
    """The work is on a blog, whose links between posts may leave it."""
    categories: list[str] = field(default_factory=list)
    dead_ends: list[str] = field(default_factory=list)
    """The keys of pages that links name, and that turned out not to be in the work."""
    not_chapters: list[str] = field(default_factory=list)
    """The keys of pages that the list names, and that turned out not to be in the work."""
    notices: list[str] = field(default_factory=list)
    """The digests of texts that the site shows in the place of chapters."""
    text_doubts: list[Doubt] = field(default_factory=list)
    """Doubts about single chapters, which last until those are read again."""
    scripted: list[Scripted] = field(default_factory=list)
    """What the site's scripts add to, so that it takes the browser."""
    is_one_story: bool = False
    """The site says that the work has one chapter."""
    chapters: str | None = None
    """The ranges that the reader wants, if not all."""
    is_settled: bool = False
    """The last run went to its end."""
    listed_at: float = 0
    """When the list was read, if the run then stopped for its budget."""
    provisional_from: int | None = None
    """Chapters from this row on were stored by a run that has not yet shown that they belong."""
    doubted_runs: int = 0
    """How many searches in a row have ended with a doubt."""
    retry_at: float = 0
    """When the schedule tries the doubts again."""

    rows: str = ""
    """A short digest of the title and date in each row of the list or feed. See `recheck/changed_rows.py`."""
    empty_list: str | None = None
    """A contents page that no longer lists anything."""
    rotated_at: float = 0
    rotated: str = ""
    """The id of the older chapter that the schedule last compared with the site."""

    def note_doubts(self, has_doubts: bool, now: float) -> None:
        """Sets when to try the doubts again. The wait doubles each time that a search settles nothing."""
        self.retry_at = now + min(_DAY * 2 ** min(self.doubted_runs, 10) / 4, _LONGEST_RETRY_WAIT) if has_doubts else 0
        self.doubted_runs = self.doubted_runs + 1 if has_doubts else 0

    def is_retry_due(self, now: float) -> bool:
        """Whether it is time to try the doubts again. A date beyond the longest wait was set by a fast clock."""
        return not now < self.retry_at <= now + _LONGEST_RETRY_WAIT

    def to_json(self) -> str:
        return json.dumps({"version": _VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str | None) -> "Checkpoint":
        """Reads a checkpoint. A newer or damaged one gives an empty one, so the chapters are looked for afresh."""
        try:
            values = json.loads(text or "{}")
            if values.get("version") not in (1, _VERSION):
                return cls()
            if values["version"] == 1:
                values["front"] = values["front"] and {"url": values["front"]}
            values["list_pages"] = [WatchedPage(**page) for page in values["list_pages"]]
            values["text_doubts"] = [Doubt(**doubt) for doubt in values.get("text_doubts", ())]
            for name in ("feed", "tail", "front"):
                values[name] = values[name] and WatchedPage(**values[name])
            return cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})
        except (ValueError, TypeError, KeyError, AttributeError):
            return cls()
