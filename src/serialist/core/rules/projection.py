"""What rules do to every page of a site."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from serialist.core.rules.addresses import Address, address_of, read_url, read_url_layout
from serialist.core.rules.forms import WHOLE_TITLE, Rules, Seen, UrlLayout
from serialist.core.rules.labels import find_labels
from serialist.core.rules.non_chapter_urls import is_site_address
from serialist.core.rules.ordering import NumberedPage, reading_order
from serialist.core.rules.routes import stem
from serialist.core.rules.text import is_not_found, is_untitled, name_key, tidy
from serialist.core.rules.titles import read_title
from serialist.core.rules.url_inference import is_one_page
from serialist.model.urls import without_www

Status = Literal[
    "placed",
    "unsettled",  # it has a work, but neither side says which chapter it is
    "aside",  # not a chapter
    "untitled",  # the browser recorded no real title, and the address alone doesn't place it
    "title_fails",
    "url_fails",
    "untaught",
]
FAILURES: tuple[Status, ...] = ("title_fails", "url_fails")
ONE_WORK = "site"


@dataclass(slots=True)
class Reading:
    page: Seen
    status: Status
    group: str | None = None
    """Equal for the pages of one work, on every device."""
    name: str | None = None
    chapter: str | None = None
    sequence: str | None = None


@dataclass(frozen=True, slots=True)
class Group:
    key: str
    name: str
    readings: tuple[Reading, ...]


@dataclass(frozen=True, slots=True)
class Projection:
    readings: tuple[Reading, ...]
    groups: tuple[Group, ...]

    def count(self, *statuses: Status) -> int:
        return sum(reading.status in statuses for reading in self.readings)


def project(rules: Rules, pages: Iterable[Seen], host: str) -> Projection:
    aside = Aside(rules.aside)
    readings = tuple(_read(rules, aside, page) for page in pages)
    _join_by_name(readings)
    members: dict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        if reading.group is not None:
            members[reading.group].append(reading)
    groups = tuple(
        Group(key, _name(key, each, host, rules.title is not None), tuple(each)) for key, each in members.items()
    )
    has_one_shots = rules.title is not None and any("chapter" in each.slots for each in rules.title.layouts)
    has_one_shots |= rules.url is not None and any(map(_has_sequence, rules.url.layouts))
    for group in groups:
        if has_one_shots:
            _settle_one_shot(group)
        for reading in group.readings:
            reading.name = group.name
    return Projection(readings, groups)


def in_order(readings: Sequence[Reading]) -> tuple[list[Reading], list[Reading]]:
    """One work's pages in reading order, and those whose place is unknown."""
    order = reading_order([NumberedPage(each.page.url, each.chapter, each.sequence) for each in readings])
    known = set(order)
    return [readings[index] for index in order], [each for index, each in enumerate(readings) if index not in known]


class Aside:
    """Matches addresses against the shapes that are not chapters, of which single pages may be many."""

    def __init__(self, shapes: Iterable[UrlLayout]) -> None:
        self._wide: list[UrlLayout] = []
        self._by_path: dict[tuple[str, ...], list[UrlLayout]] = {}
        for shape in shapes:
            if is_one_page(shape) and not shape.open_end:
                self._by_path.setdefault(tuple(step.text for step in shape.path), []).append(shape)
            else:
                self._wide.append(shape)

    def holds(self, address: Address) -> bool:
        if not (self._wide or self._by_path):
            return False
        for shape in (*self._wide, *self._by_path.get(address.path, ())):
            # The names must be the same: `view.php?story=7` is not `view.php?story=7&part=2`.
            if len(shape.query) == len(set(address.names)) and read_url_layout(shape, address) is not None:
                return True
        return False


def _read(rules: Rules, aside: Aside, page: Seen) -> Reading:
    if rules.mode == "articles" or not rules.is_taught:
        return Reading(page, "untaught")
    address = address_of(page.url)
    if aside.holds(address) or is_not_found(page.title):
        return Reading(page, "aside")
    in_url = read_url(rules.url, address) if rules.url else None
    if is_site_address(address) and not (in_url and in_url.work and in_url.chapter and address.depth > 3):
        return Reading(page, "aside")
    if rules.url and rules.url.layouts and in_url is None:
        return Reading(page, "url_fails")
    identity, sequence = (address.text(in_url.work), address.text(in_url.chapter)) if in_url else (None, None)
    title_rule = rules.title or WHOLE_TITLE
    group = f"url:{identity}" if identity else None
    if title_rule.one_work is not None or (rules.url and rules.url.one_work):
        group = ONE_WORK
    title = tidy(page.title)
    if is_untitled(title):
        return Reading(page, "placed", group, None, None, sequence) if group and sequence else Reading(page, "untitled")
    if (marks := read_title(title_rule, title, address.folders)) is None:
        return Reading(page, "title_fails")
    name = title_rule.one_work or (title[slice(*marks.work)] if marks.work else None)
    chapter = title[slice(*marks.chapter)] if marks.chapter else None
    if group is None:
        if name is None:
            return Reading(page, "title_fails")
        group = f"title:{name_key(name)}"
    return Reading(page, "placed" if chapter or sequence else "unsettled", group, name, chapter, sequence)


def _join_by_name(readings: Sequence[Reading]) -> None:
    """Puts a page whose address names no work into the one work of its name whose addresses do."""
    owners: dict[str, set[str]] = defaultdict(set)
    for group, name in {(each.group, each.name) for each in readings}:
        if group and name and group.startswith("url:"):
            owners[f"title:{name_key(name)}"].add(group)
    for reading in readings:
        if reading.group and len(found := owners.get(reading.group, set())) == 1:
            (reading.group,) = found


def _settle_one_shot(group: Group) -> None:
    """Counts a work's only page with no chapter as placed: it is a one-shot, or the work's opening page."""
    bare = [reading for reading in group.readings if reading.status == "unsettled"]
    if len(bare) == 1:
        bare[0].status = "placed"


def _has_sequence(layout: UrlLayout) -> bool:
    return any("chapter" in step.kind for step in (*layout.path, *(step for _, step in layout.query)))


def _name(key: str, readings: Sequence[Reading], host: str, is_taught: bool) -> str:
    """A work's name: the commonest in its titles or, if those only name chapters, one made from its slug or host."""
    names = Counter(reading.name for reading in readings if reading.name)
    is_slug = key == ONE_WORK or (key.startswith("url:") and not any(map(str.isdecimal, key)))
    if names and (is_taught or not is_slug or (len(names) == 1 and not find_labels(next(iter(names))))):
        return min(names, key=lambda name: (-names[name], len(name), name))
    if key == ONE_WORK:
        return without_www(host)
    words = re.sub(r"[-_+]+", " ", stem(key.partition(":")[2])).strip()
    return words.title() if any(map(str.isalpha, words)) else f"{without_www(host)} {words}"
