"""Lays the site's list of chapters over the stored one. Chapters match by identity, never by count or position."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from serialist.library.archive.stored_work import StoredWork
from serialist.model.pages import Link
from serialist.pages import chapter_number
from serialist.store.archive import Entry

UNLISTED = "The site no longer lists it."
IMPORTED_MARK = "imported-chapter="


def has_no_address(entry: Entry) -> bool:
    """It came from a book that doesn't say where each chapter was."""
    return IMPORTED_MARK in entry.url


def apply_list(holdings: StoredWork, links: Sequence[Link], *, is_whole: bool) -> list[Entry]:
    """Returns the stored chapters that the list has lost. They keep their text and their place."""
    _pair_imported(holdings, links)
    listed: dict[Entry, None] = {}
    for link in links:
        entry = holdings.find(link.url) or holdings.create(link.url, link.title)
        if entry in listed:
            continue
        listed[entry] = None
        before = (entry.listed, entry.volume, entry.title)
        if entry.state == "removed" and not entry.listed:
            entry.state, entry.reason = "stored", None
        entry.listed, entry.volume = True, link.volume or entry.volume
        if entry.version is None:
            entry.title = link.title or entry.title
        if before != (entry.listed, entry.volume, entry.title):
            holdings.has_changed = True
            holdings.touch(entry)
    lost = [entry for entry in holdings.entries if is_whole and entry.listed and entry not in listed]
    holdings.drop(lost)
    holdings.arrange(merged(list(listed), holdings.entries))
    for entry in (lost := [entry for entry in lost if entry.version is not None]):
        entry.listed, entry.state, entry.reason = False, "removed", UNLISTED
        holdings.touch(entry)
    return lost


def merged(order: Sequence[Entry], former: Sequence[Entry]) -> list[Entry]:
    """The new order, with each chapter that it lacks still after the one that it followed."""
    known = set(order)
    followers: dict[Entry | None, list[Entry]] = defaultdict(list)
    anchor = None
    for entry in former:
        if entry in known:
            anchor = entry
        else:
            followers[anchor].append(entry)
    leading = followers.pop(None, [])
    rest = [each for entry in order for each in (entry, *followers.get(entry, ()))]
    return _by_number(leading, rest)


def _by_number(leading: list[Entry], rest: list[Entry]) -> list[Entry]:
    """Chapters that followed none go first, unless their numbers say that they follow the whole list."""
    if leading and rest and not any(entry.pk for entry in rest):
        first, last = chapter_number(leading[0].title), chapter_number(rest[-1].title)
        if first and last and first > last and leading[0].state != "removed" and not leading[0].listed:
            return rest + leading
    return leading + rest


def _pair_imported(holdings: StoredWork, links: Sequence[Link]) -> None:
    traits: list[Callable[[str], Hashable]] = [lambda title: "".join(title.casefold().split()), chapter_number]
    for trait in traits:
        if not (unpaired := [entry for entry in holdings.entries if has_no_address(entry)]):
            return
        unknown = [link for link in links if not holdings.find(link.url)]
        counts = Counter(trait(entry.title) for entry in unpaired) + Counter(trait(link.title) for link in unknown)
        by_trait = {trait(link.title): link for link in unknown}
        for entry in unpaired:
            if (mark := trait(entry.title)) and counts[mark] == 2 and mark in by_trait:
                holdings.readdress(entry, by_trait[mark].url)
