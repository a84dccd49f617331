"""A sample of a site's pages, and what can be counted over it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from serialist.core.rules.addresses import address_of
from serialist.core.rules.forms import Seen
from serialist.core.rules.labels import find_labels
from serialist.core.rules.non_chapter_urls import is_site_address, is_site_page
from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.landing_pages import landing_pages
from serialist.core.rules.proposer.url_guess import WorkGuess, guess_after_route, without_index
from serialist.core.rules.routes import OTHER_ROUTES, stem
from serialist.core.rules.text import Span, is_untitled, segments, squash, tidy
from serialist.model.urls import without_www

SAMPLE_SIZE = 21
_SPREAD = 36
_MOST_LOOKS = 24
_Item = TypeVar("_Item")
_OPAQUE_ID = re.compile(r"\d{7}|[0-9a-f]{8}-[0-9a-f]{4}-")
_TICKET = re.compile(r"#(\d+)")


class Evidence:
    def __init__(self, host: str, pages: Sequence[Seen]) -> None:
        self.host = host
        pages = [page for page in pages if not is_site_page(page.url)] if _has_much_furniture(pages) else pages
        clues = []
        ordered = sorted(pages)
        spread = neighbours(ordered, _SPREAD)
        parents = [page for page, after in pairwise(ordered) if after.key.startswith((f"{page.key}/", f"{page.key}?"))]
        for page in dict.fromkeys((*spread, *_one_of_each_look(pages), *neighbours(parents, 6))):
            address, title = address_of(page.url), tidy(page.title)
            if not is_site_address(address) and not is_untitled(title) and segments(title):
                clues.append(Clue(page, title, address))
        landing = landing_pages(clues, set(parents))
        self.pool = [clue for clue in clues if clue not in landing]
        typical = set(spread)
        self.sample = neighbours([clue for clue in self.pool if clue.page in typical] or self.pool, SAMPLE_SIZE)
        self.contents_titles = [clue.title for clue in clues if clue in landing][:SAMPLE_SIZE]
        self._holders: dict[str, list[Clue]] = {}
        self._points: dict[tuple[Clue, Span], float] = {}
        self.kin: dict[str | None, list[Clue]] = {}
        texts = Counter(text for clue in self.sample for text in {clue.title[slice(*span)] for span in clue.segments})
        _prefer_named_folders(self.pool)
        for clue in self.sample:
            self.kin.setdefault(clue.kin, []).append(clue)
            clue.forget_numbers_in(lambda text: texts[text] > 1)

    def holders(self, text: str) -> list[Clue]:
        """The sampled pages whose titles hold this text."""
        if text not in self._holders:
            self._holders[text] = [clue for clue in self.sample if text in clue.title]
        return self._holders[text]

    def remembered(self, clue: Clue, span: Span, judge: Callable[[Clue, Span, "Evidence"], float]) -> float:
        if (clue, span) not in self._points:
            self._points[clue, span] = judge(clue, span, self)
        return self._points[clue, span]

    def is_everywhere(self, text: str) -> bool:
        return len(self.sample) > 1 and len(self.holders(text)) > 0.75 * len(self.sample)

    def names_the_host(self, text: str) -> bool:
        name = squash(text)
        return len(name) > 2 and any(
            (label in name and 2.5 * len(label) >= len(name)) or (name in label and 2 * len(name) >= len(label))
            for label in self._host_labels
        )

    def share(self, holds: Callable[[Clue], object]) -> float:
        return sum(bool(holds(clue)) for clue in self.sample) / len(self.sample) if self.sample else 0

    @cached_property
    def _host_labels(self) -> list[str]:
        labels = [squash(label) for label in without_www(self.host).split(".")]
        return [label for label in (*labels[:-1], "".join(labels)) if len(label) > 3]

    @cached_property
    def has_sure_works(self) -> bool:
        """Whether the addresses themselves say that there are several works."""
        return len({clue.kin for clue in self.sample if clue.guess and clue.guess.is_sure}) > 1

    @cached_property
    def numbers_collide(self) -> bool:
        """Whether so many pages claim the same chapter number that they can hardly be one work."""
        numbers = Counter(
            (found, tuple(clue.title[slice(*span)] for span in clue.numbers))
            for clue in self.sample
            if (found := tuple((label.level, label.numbers) for label in find_labels(clue.title)))
        )
        return 4 * (sum(numbers.values()) - len(numbers)) >= len(self.sample)

    @cached_property
    def has_many_works(self) -> bool:
        """Whether the site hosts many works. Long ids say so, whatever the reader has read there."""
        is_large = self.share(lambda clue: any(_OPAQUE_ID.search(part) for part in clue.address.parts)) > 0.75
        return is_large or self.has_sure_works or self.numbers_collide

    @property
    def _is_one_folder(self) -> bool:
        return len({clue.folder for clue in self.sample}) == 1

    @cached_property
    def counts_one_series(self) -> bool:
        """Whether all the addresses are one short count, as in `/comic/12`."""
        paths = [without_index(clue.address) for clue in self.sample if not clue.address.names]
        return (
            len(paths) == len(self.sample) > 2
            and self._is_one_folder
            and all(path and re.fullmatch(r"\d{1,3}", stem(path[-1])) for path in paths)
            and not self.numbers_collide
        )

    @cached_property
    def counts_up(self) -> bool:
        """Whether the pages lie in one folder, and their labels count on with hardly a gap."""
        firsts = (next(iter(find_labels(clue.title)), None) for clue in self.sample)
        numbers = {label.numbers[0] for label in firsts if label and label.numbers}
        in_a_row = sum(not numbers.isdisjoint((number - 1, number + 1)) for number in numbers)
        is_one_count = len(numbers) == len(self.sample) > 3 and in_a_row >= 0.8 * len(numbers)
        return is_one_count and self._is_one_folder and not self.has_many_works

    @cached_property
    def has_recurring_names(self) -> bool:
        """Whether several texts each head some of the pages, as works do. Arcs, numbered `3.2`, don't count."""
        names = {
            clue: text
            for clue in self.sample
            for span in clue.segments
            if not any(span[0] <= mark[0] < span[1] for mark in clue.marks)
            and len(self.holders(text := clue.title[slice(*span)])) > 1
            and not self.is_everywhere(text)
            and not any(map(clue.is_dotted, clue.numbers))
        }
        return len(set(names.values())) > 1 and self.share(names.get) > 0.6

    @cached_property
    def numbered_share(self) -> float:
        return self.share(lambda clue: clue.marks or clue.is_counted)

    @cached_property
    def labelled_share(self) -> float:
        return self.share(lambda clue: clue.labels and not _is_a_ticket(clue))

    @cached_property
    def is_other_kind(self) -> bool:
        """Whether the site is a shop, a wiki, a code host or the like."""
        elsewhere = self.share(lambda clue: not OTHER_ROUTES.isdisjoint(clue.address.path[:4]))
        return (
            elsewhere > 0.4
            and self.labelled_share < 0.6
            and self.share(lambda clue: clue.numbers and not clue.labels) < 0.8
        )


def _prefer_named_folders(clues: Sequence[Clue]) -> None:
    """Takes the folder after a word such as `books` for the work, where titles show those below it to be sections."""
    filed: dict[str, dict[Clue, WorkGuess]] = {}
    for clue in clues:
        if guess := guess_after_route(clue.address):
            filed.setdefault(clue.address.parts[guess.spot.part], {})[clue] = guess
    for guesses in filed.values() if len(filed) > 1 else ():
        shared = set.intersection(*({clue.title[slice(*span)] for span in clue.segments} for clue in guesses))
        others = [clue.title for clue in clues if clue not in guesses]
        is_named = any(all(text not in title for title in others) for text in shared)
        if is_named and len({clue.kin for clue in guesses}) > 1 and not any(clue.is_counted for clue in guesses):
            for clue, guess in guesses.items():
                clue.file_under(guess)


def _is_a_ticket(clue: Clue) -> bool:
    return any(number in clue.address.path for number in _TICKET.findall(clue.title))


def _has_much_furniture(pages: Sequence[Seen]) -> bool:
    """Whether a quarter of the pages are searches, profiles and the like, which would crowd the sample."""
    tried = neighbours(pages, 12)
    return 4 * sum(is_site_page(page.url) for page in tried) >= len(tried)


def _one_of_each_look(pages: Sequence[Seen]) -> list[Seen]:
    """A few pages of each rough shape, so that a rare layout is seen too."""
    alike: dict[tuple[int, ...], list[Seen]] = {}
    for page in pages:
        url, title = page.url, page.title
        look = url.count("/"), url.count("="), title.count(" - "), title.count("|"), title.count(" – ")
        alike.setdefault(look, []).append(page)
    commonest = sorted(alike, key=lambda look: (-len(alike[look]), look))[:_MOST_LOOKS]
    return [page for look in commonest for page in sorted(alike[look])[:3]]


def neighbours(items: Sequence[_Item], most: int) -> list[_Item]:
    """Picks at most `most` items, evenly spread in runs of three, so that pages of one work meet in the sample."""
    if len(items) <= most:
        return list(items)
    runs = most // 3
    starts = (run * (len(items) - 3) // (runs - 1) for run in range(runs))
    return [items[index] for index in sorted({start + step for start in starts for step in range(3)})]
