"""Everything that one search goes by: the evidence, where it began, and where it has resolved to look."""

from dataclasses import dataclass, field
from typing import Literal

from serialist.core.discovery.checkpoint import Checkpoint, Way
from serialist.core.discovery.events import DownloadOptions, KnownChapter
from serialist.core.discovery.evidence import Evidence, Sight, keys_of
from serialist.core.discovery.titles import letters
from serialist.model.pages import Link, Page

Lead = Literal["linked", "merely_mentioned"]


@dataclass(slots=True)
class Case:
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
    leads: dict[str, Lead] = field(default_factory=dict)
    """Pages that may be in the work, though no walk has reached them."""
    counting: set[tuple[str, bool]] = field(default_factory=set)
    """The chapters, by key, from which addresses are counted on; True is backwards."""
    trusts_dead_ends: bool = True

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
    def categories(self) -> list[Link]:
        """Those that the seed is filed under; only the ones that its title names, if it names any."""
        if not (page := self.seed_page):
            return []
        named = [link for link in page.categories if letters(link.title) and letters(link.title) in letters(page.title)]
        return named or list(page.categories)

    @property
    def category_keys(self) -> frozenset[str]:
        return frozenset(self.checkpoint.categories) or keys_of(self.categories)

    def confirmed(self) -> list[KnownChapter]:
        """The library's chapters that are beyond question, and that the site is not known to have dropped."""
        known = self.evidence.known.values()
        return [each for each in known if not each.is_provisional and (each.is_listed or not each.is_removed)]
