"""Whether a page belongs to the same work as the chapters that are already known."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from serialist.model.labels import chapter_start, names_chapter
from serialist.model.pages import Link
from serialist.model.urls import page_key
from serialist.pages import chapter_number

_DATED = re.compile(r"/(?:19|20)\d\d/\d\d?/.*")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_FIRST_DIGIT = re.compile(r"\d")
_DIGITS = re.compile(r"([0-9]{1,18})")
_MOST = 0.7


@dataclass(frozen=True, slots=True)
class Scope:
    """The folder, and the query values, that a work's chapters share."""

    folder: str
    query: frozenset[str]

    @classmethod
    def of(cls, urls: Sequence[str]) -> "Scope":
        paths, queries = zip(*map(_split, _spread(urls)), strict=True)
        folder = "/".join(shared_start([_DATED.sub("/", path).split("/")[:-1] for path in paths]))
        shared = frozenset.intersection(*queries) if len(paths) > 1 else frozenset()
        return cls(folder or paths[0].partition("/")[0], shared)

    def holds(self, url: str) -> bool:
        path, query = _split(url)
        return path.startswith(f"{self.folder}/") and self.query <= query


def shared_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    return [same[0] for same in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))]


def _split(url: str) -> tuple[str, frozenset[str]]:
    path, _, query = page_key(url).partition("?")
    return path if "/" in path else f"{path}/", frozenset(query.split("&")) - {""}


def _spread(items: Sequence[str], most: int = 60) -> Sequence[str]:
    return items if len(items) <= most else [*items[:: len(items) // most], items[-1]]


def is_above(url: str, chapter_url: str) -> bool:
    """Whether the address is the home page, or a folder that holds the chapter."""
    return is_home(url) or page_key(chapter_url).startswith(f"{page_key(url)}/")


def extrapolated(one: str | None, other: str) -> str | None:
    """The third address in a row, if these two differ only in one number, and by one."""
    first, second = _DIGITS.split(one or ""), _DIGITS.split(other)
    differing = [at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]]
    if len(first) != len(second) or len(differing) != 1 or not (at := differing[0]) % 2:
        return None
    step = int(second[at]) - int(first[at])
    if abs(step) != 1 or (number := int(second[at]) + step) < 0:
        return None
    second[at] = str(number).zfill(min(len(first[at]), len(second[at])) if "0" in (first[at][0], second[at][0]) else 0)
    return "".join(second)


def is_home(url: str) -> bool:
    return page_key(url) == site_of(url)


def site_of(url: str) -> str:
    return page_key(url).partition("?")[0].partition("/")[0]


def stem(title: str) -> str:
    """The letters before a title's number, which on a blog name the serial."""
    start = chapter_start(title)
    if start is None and chapter_number(title) and (digit := _FIRST_DIGIT.search(title)):
        start = digit.start()
    return letters(title[: start or 0])


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


def continues(earlier: str, later: str) -> bool:
    """Whether the second title's number comes right after the first's."""
    first, second = chapter_number(earlier), chapter_number(later)
    if not first or not second:
        return False
    for level, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return other == one + 1 and (all(rest <= 1 for rest in second[level + 1 :]) or second[-1] == first[-1] + 1)
    return len(second) > len(first)


@dataclass(frozen=True, slots=True)
class Kin:
    """What marks a serial's posts among a blog's others."""

    stem: str
    is_numbered: bool
    categories: frozenset[str]

    @classmethod
    def of(cls, titles: Sequence[str], categories: Iterable[str] = ()) -> "Kin":
        titles = _spread(titles)
        numbered = [title for title in titles if chapter_number(title)]
        stems = Counter(map(stem, numbered)).most_common(1)
        shared = stems[0][0] if stems and stems[0][1] >= _MOST * len(numbered) else ""
        return cls(shared, bool(titles) and len(numbered) >= _MOST * len(titles), frozenset(categories))

    def names_another(self, title: str) -> bool:
        return bool(self.stem and stem(title) and self.stem not in letters(title))

    def disowns(self, title: str, categories: Sequence[Link]) -> bool:
        """The post is plainly something else."""
        filed = {page_key(link.url) for link in categories}
        return self.names_another(title) or bool(self.categories and filed and self.categories.isdisjoint(filed))

    def admits(self, title: str, categories: Sequence[Link] = ()) -> bool:
        looks_right = not self.is_numbered or bool(chapter_number(title)) or names_chapter(title)
        return looks_right and not self.disowns(title, categories)
