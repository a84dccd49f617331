"""Everything that one search goes by: the evidence, where it began, and where it has resolved to look."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote

from serialist.core.discovery.addresses import filed_name, is_dated, lists_posts, parents
from serialist.core.discovery.checkpoint import Checkpoint, Way
from serialist.core.discovery.events import DownloadOptions, KnownChapter
from serialist.core.discovery.evidence import Evidence, Sight, keys_of
from serialist.core.discovery.titles import letters
from serialist.model.labels.ranges import Span, spans_of
from serialist.model.pages import Link, Page
from serialist.model.urls import is_home, page_key

_MOST_OWN_TAGS = 4
Via = Literal["linked", "guessed", "merely_mentioned"]


@dataclass(slots=True)
class SearchState:
    checkpoint: Checkpoint
    options: DownloadOptions
    work_title: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    seed: str | None = None
    """A page that is surely in the work."""
    given: str | None = None
    """The list that the search began at."""
    followed: str | None = None
    """The list that earlier runs went by, if this one reads it again."""
    front: str | None = None
    """A page that shows whichever chapter is newest."""
    places: dict[str, Way] = field(default_factory=dict)
    """Where a list may be, and of which kind."""
    leads: dict[str, Via] = field(default_factory=dict)
    """Pages that may be in the work, though no walk has reached them."""
    counting: set[tuple[str, bool]] = field(default_factory=set)
    """The chapters, by key, from which addresses are counted on; True is backwards."""
    trusts_dead_ends: bool = True

    @property
    def spans(self) -> list[Span] | None:
        """The chapters to fetch, if not all."""
        return spans_of(self.checkpoint.chapters) if self.checkpoint.chapters else None

    @property
    def seed_sight(self) -> Sight | None:
        return self.evidence.at(self.seed)

    @property
    def seed_page(self) -> Page | None:
        return sight.outline if (sight := self.seed_sight) else None

    @property
    def is_blog(self) -> bool:
        return self.checkpoint.by_date or ((seed := self.seed_sight) is not None and seed.by_date)

    @property
    def has_posts(self) -> bool:
        """Whether the seed looks like a blog's post, whatever its links, so that lists may mix other posts in."""
        if not (page := self.seed_page):
            return self.is_blog
        in_posts = lists_posts(parents(page.url)[0], page.url) and not is_home(parents(page.url)[0])
        signs = (is_dated(page.url), in_posts, page.published, page.feeds, self.categories)
        return self.is_blog or is_dated(page.url) or sum(map(bool, signs)) > 1

    @property
    def categories(self) -> list[Link]:
        """The categories that the seed is filed under, the likeliest to be the work first."""
        if not (page := self.seed_page):
            return []
        filed = {page_key(link.url): link for link in page.categories if not link.url.endswith(".xml")}
        linked = [link for link in page.links if filed_name(link.url) and page_key(link.url) not in filed]
        text = letters(f"{page.title} {unquote(page.url)}")
        named = [
            link for link in (*filed.values(), *linked) if len(letters(link.title)) > 1 and letters(link.title) in text
        ]
        # A cloud of all the blog's tags says nothing about this post.
        own = linked if len(linked) <= _MOST_OWN_TAGS else [link for link in linked if link.url in page.contents]
        if any(letters(link.title) in letters(page.title) for link in named):
            return [link for link in named if letters(link.title) in letters(page.title)]
        return list(dict.fromkeys([*named, *reversed(filed.values()), *own]))

    @property
    def category_keys(self) -> frozenset[str]:
        """What the work's posts are filed under."""
        page = self.seed_page
        own = keys_of(self.categories) & keys_of(page.categories) if page else frozenset()
        return frozenset(own or self.checkpoint.categories)

    def confirmed(self) -> list[KnownChapter]:
        """The library's chapters that are beyond question, and that the site is not known to have dropped."""
        known = self.evidence.known.values()
        return [each for each in known if not each.is_provisional and (each.is_listed or not each.is_removed)]
