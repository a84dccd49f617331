"""A sample of a site's pages, and what can be counted over it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from serialist.core.rules.addresses import Address, address_of
from serialist.core.rules.forms import Seen
from serialist.core.rules.furniture import is_furniture_address
from serialist.core.rules.labels import find_labels
from serialist.core.rules.proposer.url_guess import WorkGuess, guess_work
from serialist.core.rules.routes import OTHER_ROUTES, stem
from serialist.core.rules.text import Span, is_untitled, segments, squash, tidy
from serialist.core.rules.titles import landmarks

POOL_SIZE = 240
SAMPLE_SIZE = 24
_Item = TypeVar("_Item")
_COUNTED = re.compile(
    r"(?<![a-z])(?:chapter|chap|ch|episode|ep|part)[-_/=]?\d|(?:^|/)\d{1,4}(?:[-_.]\d+)?(?:\.html?)?$"
)


@dataclass(eq=False)
class Clue:
    """One page."""

    page: Seen
    title: str
    address: Address

    @cached_property
    def segments(self) -> list[Span]:
        return segments(self.title)

    @cached_property
    def labels(self) -> tuple[Span, ...]:
        return landmarks(self.title, "label")

    @cached_property
    def numbers(self) -> tuple[Span, ...]:
        """Bare numbers, which count only where there is no label."""
        return () if self.labels and self.labels[0][0] == 0 else landmarks(self.title, "number")

    @cached_property
    def guess(self) -> WorkGuess | None:
        return guess_work(self.address)

    @cached_property
    def kin(self) -> str | None:
        """Equal for pages whose addresses seem to be of one work."""
        return self.address.text(self.guess.spot) if self.guess else None

    @cached_property
    def slugs(self) -> list[str]:
        return [squash(stem(part)) for part in self.address.parts]

    @cached_property
    def is_numbered(self) -> bool:
        if self.labels or self.numbers:
            return True
        address = self.address
        query = "&".join(map("=".join, zip(address.names, address.parts[address.depth :], strict=True)))
        return _COUNTED.search(f"{query}/{'/'.join(address.path)}".lower()) is not None


class Evidence:
    def __init__(self, host: str, pages: Sequence[Seen]) -> None:
        self.host = host
        clues = []
        for page in neighbours(sorted(pages, key=lambda page: page.key), POOL_SIZE):
            address, title = address_of(page.url), tidy(page.title)
            if not is_furniture_address(address) and not is_untitled(title):
                clues.append(Clue(page, title, address))
        self.pool = _without_contents_pages(clues)
        self.sample = neighbours(self.pool, SAMPLE_SIZE)
        self._holders: dict[str, list[Clue]] = {}
        self.kin: dict[str | None, list[Clue]] = {}
        for clue in self.sample:
            self.kin.setdefault(clue.kin, []).append(clue)

    def holders(self, text: str) -> list[Clue]:
        """The sampled pages whose titles hold this text."""
        if text not in self._holders:
            self._holders[text] = [clue for clue in self.sample if text in clue.title]
        return self._holders[text]

    def is_everywhere(self, text: str) -> bool:
        return len(self.sample) > 1 and len(self.holders(text)) > 0.75 * len(self.sample)

    def names_the_host(self, text: str) -> bool:
        name = squash(text)
        return len(name) > 2 and any(
            (label in name and 2.5 * len(label) >= len(name)) or (name in label and 2 * len(name) >= len(label))
            for label in self._host_labels
        )

    def share(self, count: int) -> float:
        return count / len(self.sample) if self.sample else 0

    @cached_property
    def _host_labels(self) -> list[str]:
        labels = [squash(label) for label in self.host.removeprefix("www.").split(".")]
        return [label for label in (*labels[:-1], "".join(labels)) if len(label) > 3]

    @cached_property
    def has_sure_works(self) -> bool:
        """The addresses themselves say that there are several works."""
        return len({clue.kin for clue in self.sample if clue.guess and clue.guess.is_sure}) > 1

    @cached_property
    def numbers_collide(self) -> bool:
        """Many pages claim the same chapter number, so they can hardly be one work."""
        numbers = Counter(
            (found, tuple(clue.title[slice(*span)] for span in clue.numbers))
            for clue in self.sample
            if (found := tuple((label.level, label.number) for label in find_labels(clue.title)))
        )
        return self.share(sum(numbers.values()) - len(numbers)) >= 0.25

    @cached_property
    def numbered_share(self) -> float:
        return self.share(sum(clue.is_numbered for clue in self.sample))

    @cached_property
    def is_other_kind(self) -> bool:
        """A shop, a wiki, a code host or the like."""
        return self.share(sum(not OTHER_ROUTES.isdisjoint(clue.address.path[:4]) for clue in self.sample)) > 0.4


def neighbours(items: Sequence[_Item], most: int) -> list[_Item]:
    """An even spread in runs of three, so that pages of one work still meet in the sample."""
    if len(items) <= most:
        return list(items)
    runs = most // 3
    starts = (run * (len(items) - 3) // (runs - 1) for run in range(runs))
    return [items[index] for index in sorted({start + step for start in starts for step in range(3)})]


def _without_contents_pages(clues: list[Clue]) -> list[Clue]:
    """A page that other pages lie under is a contents page, and so are the pages shaped like it."""
    parents = {clue.address.path[:depth] for clue in clues for depth in range(1, clue.address.depth)}
    parents |= {clue.address.path for clue in clues if clue.address.names}

    def shape(clue: Clue) -> tuple[int, str]:
        return clue.address.depth, clue.address.path[0] if clue.address.depth > 1 else ""

    def is_plain(clue: Clue) -> bool:
        return not clue.address.names and not clue.labels and not clue.numbers

    found = [clue for clue in clues if clue.address.path in parents and is_plain(clue)]
    numbered = {shape(clue) for clue in clues if not clue.address.names and clue.labels}
    shapes = {shape(clue) for clue in found} - numbered
    kept = [clue for clue in clues if clue not in found and (clue.address.names or shape(clue) not in shapes)]
    return kept or clues
