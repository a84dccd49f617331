"""What a work's addresses have in common: a folder, and perhaps a number that counts the chapters."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from typing import TypeVar

from msgspec import Struct

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import DIGITS, is_home, page_key

Item = TypeVar("Item")
_DATED = lazy_pattern(r"/(?:19|20)\d\d/\d\d?/.*")
_NUMBER = lazy_pattern(r"%[0-9A-Fa-f]{2}|([0-9]{1,18})")

_FILED = lazy_pattern(
    r"/(?:tags?|categor(?:y|ies|ia|ie)|series?|label|kategorie)/(?!page/)(?:[^/?]+/)*([^/?.]+)(?:\.html)?$"
)
_DATE = lazy_pattern(r"/(?:19|20)\d\d(?:/\d\d?){0,2}(?=/)")
_POSTS = lazy_pattern(r"/(?:posts?|blog|archives?|articles)(?:\.html)?(?:/page/\d+)?$")
_COUNTED_SLUG = lazy_pattern(r"/([^/\d?]{5,80})\d{1,3}(?:\.html)?$")
_LARGEST_LONE_COUNT = 1_900


class UrlScope(Struct, frozen=True):
    """The folder, and the query values, that a work's chapters share."""

    folder: str
    query: frozenset[str] = frozenset()

    @classmethod
    def of(cls, urls: Sequence[str]) -> "UrlScope":
        paths, queries = zip(*map(_split, spread(urls)), strict=True)
        site = paths[len(paths) // 2].partition("/")[0]
        folders = [_DATED.sub("/", path).split("/")[:-1] for path in paths if path.startswith(f"{site}/")]
        shared = frozenset.intersection(*queries) if len(set(queries)) > 1 else frozenset()
        return cls("/".join(shared_start(folders)), shared)

    @property
    def is_whole_site(self) -> bool:
        return "/" not in self.folder and not self.query

    def holds(self, url: str) -> bool:
        path, query = _split(url)
        return path.startswith(f"{self.folder}/") and self.query <= query

    def holds_path(self, url: str) -> bool:
        return _split(url)[0].startswith(f"{self.folder}/")


class AddressCount(Struct, frozen=True):
    """Addresses that differ only in a number that counts, such as `ch-07.html`."""

    before: str
    after: str
    width: int

    @classmethod
    def of(cls, urls: Sequence[str]) -> "AddressCount | None":
        """Finds the counting number that most of these addresses share, if any. Ids that merely differ are none."""
        urls = list(dict.fromkeys(urls))
        middle = max(len(urls) // 2 - 30, 0)
        sample = urls[middle : middle + 60]
        slots: dict[tuple[str, str], list[str]] = defaultdict(list)
        for url in sample:
            for match in _NUMBER.finditer(url, url.find("/", 8)):
                if match[1]:
                    slots[url[: match.start()], url[match.end() :]].append(match[1])
        if not slots:
            return None
        (before, after), digits = max(reversed(slots.items()), key=lambda slot: len(slot[1]))
        steps = [high - low for low, high in pairwise(sorted(map(int, digits)))]
        if len(sample) == 1:
            counts = int(digits[0]) < _LARGEST_LONE_COUNT
        else:
            is_dense = 2 * steps.count(1) >= len(steps) or max(map(int, digits)) <= 3 * len(digits) + 20
            counts = len(digits) > 1 and 2 * len(digits) >= len(sample) and is_dense
        padded = [len(each) for each in digits if each[0] == "0" and len(each) > 1]
        return cls(before, after, max(padded, default=0)) if counts else None

    def number(self, url: str) -> int | None:
        digits = url.removeprefix(self.before).removesuffix(self.after)
        fits = len(digits) == len(url) - len(self.before) - len(self.after)
        return int(digits) if fits and DIGITS.fullmatch(digits) else None

    def step(self, url: str, by: int) -> str | None:
        number = self.number(url)
        if number is None or number + by < 0:
            return None
        return f"{self.before}{number + by:0{self.width}}{self.after}"


def shared_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    return [same[0] for same in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))]


def spread(items: Sequence[Item], most: int = 60) -> Sequence[Item]:
    """Picks at most `most` of the items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[at * (len(items) - 1) // (most - 1)] for at in range(most)]


def filed_name(url: str) -> str | None:
    """The name of the category, tag or series whose page this is, by the addresses that blog software gives those."""
    match = _FILED.search(page_key(url))
    return match[1].replace("-", " ") if match else None


def serial_folder(url: str) -> str | None:
    """The folder that a blog's post is in, dates aside, unless that is the one for all posts."""
    folder = _DATE.sub("", page_key(url)).rpartition("/")[0]
    return folder if "/" in folder and not _POSTS.search(folder) else None


def serial_slug(url: str) -> str | None:
    """The words before the small number that ends a post's address, as in `salt-road-04`."""
    match = _COUNTED_SLUG.search(page_key(url))
    return match[1] if match else None


def is_dated(url: str) -> bool:
    return _DATED.search(url) is not None


def lists_posts(url: str, post_url: str) -> bool:
    """Whether this is where a blog that has that post lists all of its posts."""
    key, post = page_key(url), page_key(post_url)
    folder = post.rpartition("/")[0]
    is_root = key == _DATED.sub("", post) or (key == _POSTS.sub("", folder) and key != folder)
    return is_root or is_home(url) or _POSTS.search(key) is not None


def parents(url: str) -> list[str]:
    """The folders above a page, nearest first, down to the home page."""
    address = url.partition("?")[0]
    pieces = _DATED.sub("/x", address).rstrip("/").split("/")
    return ["/".join(pieces[:end]) + "/" for end in range(max(len(pieces) - 1, 3), 2, -1)]


def numbered_like(urls: Iterable[str], model: str) -> list[str]:
    """The addresses that differ from the model only in its last number and the words after it, in that order."""
    key = page_key(model)
    if not DIGITS.search(key.partition("/")[2]):
        return []
    *before, _, after = DIGITS.split(key)
    pattern = re.compile(re.escape("".join(before)) + r"(\d{1,9})[^/]*" + "/[^/]*" * after.count("/"))
    numbered = [(int(match[1]), url) for url in urls if (match := pattern.fullmatch(page_key(url)))]
    return [url for _, url in sorted(numbered)]


def _split(url: str) -> tuple[str, frozenset[str]]:
    path, _, query = page_key(url).partition("?")
    return path if "/" in path else f"{path}/", frozenset(query.split("&")) - {""}
