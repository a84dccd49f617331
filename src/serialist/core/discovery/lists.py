"""Joins a list of chapters from all of its pages and volumes, as far as they have been read."""

from collections import deque
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace

from serialist.core.discovery.addresses import UrlScope
from serialist.core.discovery.book import Slot
from serialist.core.discovery.checkpoint import WatchedPage, Way
from serialist.core.discovery.evidence import Evidence, Sight, keys_of
from serialist.core.discovery.titles import names_volume, quoted
from serialist.model.doubts import Doubt
from serialist.model.ids import id_from
from serialist.model.pages import Listing, Page
from serialist.model.urls import counts_by_one, is_above, natural, page_key, without_numbers

MOST_LIST_PAGES = 1_000
_DEEPEST = 3
_LONGEST_BLURB = 150


@dataclass(slots=True)
class ChapterList:
    way: Way
    page: Sight
    """Where it was found."""
    listing: Listing
    slots: list[Slot] = field(default_factory=list)
    watched: list[WatchedPage] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Its pages and volumes that have not been asked for."""
    doubts: list[Doubt] = field(default_factory=list)
    """Its pages that could not be read."""
    volume_pages: list[Slot] = field(default_factory=list)
    goes_on: bool = False
    category: str | None = None
    is_on_a_shelf: bool = False
    """A far longer list names its page among those of other books."""
    left_out: list[Slot] = field(default_factory=list)
    """What was cut from it as other works: those in other folders, or a blog's other posts."""

    @property
    def is_whole(self) -> bool:
        return not (self.unread or self.doubts or self.goes_on) and self.way != "feed"


def digest_of(listing: Listing) -> str:
    """A digest that changes when the list's chapters do. It takes in the titles where addresses count positions."""
    rows = (f"{link.url}{link.locked}" for link in listing.links)
    titles = [link.title for link in listing.links] if counts_by_one([link.url for link in listing.links[-2:]]) else []
    return id_from(*rows, *listing.more, *titles)


def watching(sight: Sight, listing: Listing) -> WatchedPage:
    seen = sight.watched or WatchedPage(sight.url)
    return WatchedPage(seen.url, digest_of(listing), seen.etag, seen.last_modified)


def join_pages(evidence: Evidence, first: Sight, listing: Listing, way: Way, most_pages: int) -> ChapterList:
    """Joins a list's pages into one list, starting from any of them, and notes those that are unread or failed."""
    found = ChapterList(way, first, listing)
    read = {first.url: (listing, first)}
    seen = {first.key, *keys_of(listing.links)}
    waiting = deque(listing.more if way != "own" else ())
    empty: list[str] = []
    while waiting:
        if (key := evidence.key(url := waiting.popleft())) in seen:
            continue
        seen.add(key)
        sight = evidence.at(url)
        if len(read) + len(found.unread) >= most_pages:
            message = f"The list of chapters goes on, and stops here at {most_pages:,} pages."
            found.doubts.append(Doubt("limit", url, message, True))
            break
        if sight is None or not evidence.is_answered(url):
            found.unread.append(url)
        elif sight.failure:
            if sight.failure != "gone" or waiting or _promises_more(read, listing):
                message = f"This page of the list of chapters could not be read. {sight.reason}"
                found.doubts.append(Doubt("list_page", url, message, True))
        elif later := _continuation(sight, listing, first.outline):
            keys = keys_of(later.links)
            # A pager that adds nothing has run past its end, or repeats the first page under another address.
            if not keys <= seen or (way == "sitemap" and not keys):
                read[url] = later, sight
                waiting += later.more
            if not keys <= seen and way != "sitemap":
                message = "This page of the list of chapters is empty, though later ones are not."
                found.doubts += [Doubt("list_page", e, message, True) for e in empty if natural(e) < natural(url)]
                empty.clear()
            seen |= keys
        else:
            empty.append(url)
    pages = [read[url] for url in _in_pager_order(list(read))]
    found.watched = [watching(sight, each) for each, sight in (pages[0], pages[-1])][: len(pages)]
    found.slots = _joined([each for each, _ in pages])
    found.goes_on = pages[-1][0].goes_on or (len(pages) == 1 and bool(empty) and _promises_more(read, listing))
    return found


def open_volumes(evidence: Evidence, found: ChapterList, opened_before: Container[str], most_pages: int) -> None:
    """Puts in the chapters of each listed page that has a list of its own. One that only lists gives way to them."""
    for _ in range(_DEEPEST):
        keys = {slot.key for slot in found.slots} | {slot.key for slot in found.volume_pages} | {found.page.key}
        named = [slot for slot in found.slots if slot.key not in evidence.held and names_volume(slot.label)]
        # Volumes that turn out to be chapters are left to be fetched as such.
        is_story = bool(named) and (first := evidence.at(named[0].url)) is not None and first.is_story
        is_story &= not found.volume_pages
        volumes = set(named) if 2 * len(named) >= len(found.slots) and not is_story else set()
        slots: list[Slot] = []
        for slot in found.slots:
            is_expected = slot in volumes or slot.key in opened_before
            slots += _opened(evidence, found, slot, keys, is_expected, most_pages)
        if slots == found.slots:
            break
        found.slots = slots
    if named and not evidence.at(named[0].url) and named[0].url in found.unread:
        found.unread = found.unread[: found.unread.index(named[0].url) + 1]
    if any(names_volume(slot.label) for slot in found.volume_pages):
        _open_short_volumes(evidence, found)


def _open_short_volumes(evidence: Evidence, found: ChapterList) -> None:
    """Replaces each volume's page that has no story by the chapters it links, even if those are one or none."""
    others = (evidence.outline(slot.url) for slot in found.volume_pages)
    common = {key for page in (found.page.outline, *others) if page for key in keys_of(page.links)}
    common |= {found.page.key, *(slot.key for slot in found.slots)}
    scope, slots, empty = UrlScope.of([slot.url for slot in found.slots]), [], []
    for slot in found.slots:
        page = evidence.outline(slot.url) if names_volume(slot.label) else None
        text = evidence.sights[evidence.key(slot.url)].text if page else None
        if not (page and text) or text.words >= _LONGEST_BLURB or len(page.images) > 1:
            slots.append(slot)
            continue
        own = [link for link in page.links if page_key(link.url) not in common and scope.holds_path(link.url)]
        slots += [Slot(link.url, page_key(link.url), link.title, slot.label, is_listed=True) for link in own]
        empty += [] if own else [slot]
        found.volume_pages.append(slot)
    found.slots = slots
    if empty:
        message = f"No chapters are linked from {quoted([slot.label for slot in empty])}."
        found.doubts.append(Doubt("list_page", empty[0].url, message))


def _opened(
    evidence: Evidence, found: ChapterList, slot: Slot, listed: set[str], is_expected: bool, most_pages: int
) -> list[Slot]:
    sight = evidence.at(slot.url)
    if is_expected and not evidence.is_answered(slot.url) and slot.url not in found.unread:
        found.unread.append(slot.url)
    if sight and is_expected and sight.failure and sight.failure != "locked" and slot.key not in evidence.held:
        message = f"This volume's list of chapters could not be read. {sight.reason}"
        found.doubts.append(Doubt("list_page", slot.url, message, True))
        return []
    page = sight.outline if sight and not sight.failure else None
    if not (sight and page and page.kind == "contents" and page.listings) or page.listings[0].is_panel:
        return [slot]
    scope = UrlScope.of([found.page.url, slot.url, found.slots[0].url, found.slots[-1].url])
    links = page.listings[0].links
    fresh = [link for link in links if evidence.key(link.url) not in listed and scope.holds_path(link.url)]
    if 2 * len(fresh) <= len(links):
        return [slot]
    # The book's own links go past an appendix that lists figures or the like.
    if all(url and evidence.key(url) in listed for url in (page.next, page.previous)) and not names_volume(slot.label):
        return [slot]
    inner = join_pages(evidence, sight, page.listings[0], found.way, most_pages)
    chapters = [each for each in inner.slots if evidence.key(each.url) not in listed and scope.holds_path(each.url)]
    listed.update(each.key for each in chapters)
    found.unread += inner.unread
    found.doubts += inner.doubts
    found.goes_on |= inner.goes_on
    # A page that the book's own links pass through is a part of the book.
    onward = {evidence.key(url) for url in (page.next, page.previous) if url}
    is_bare = onward.isdisjoint(each.key for each in chapters) and slot.key not in evidence.known.keys() & evidence.held
    for each in chapters:
        each.volume, each.is_listed = (slot.label if is_bare else each.volume or slot.volume), is_bare
    if not is_bare:
        return [slot, *chapters]
    found.volume_pages.append(slot)
    found.watched[1:] = inner.watched[-1:]
    return chapters


def _promises_more(read: dict[str, tuple[Listing, Sight]], listing: Listing) -> bool:
    return sum(len(each.links) for each, _ in read.values()) < (listing.stated_count or 0)


def _continuation(sight: Sight, first: Listing, first_page: Page | None) -> Listing | None:
    """The list on a later page that carries on from the first."""
    if not (page := sight.outline):
        return None
    listings = [each for each in page.listings if not each.is_panel]
    if later := next((each for each in listings if each.links != first.links), None):
        return later
    if not first.links:
        return None
    # The last page may have too few rows to look like a list. They are the links that the first page lacks.
    common = keys_of(first_page.links if first_page else ()) | {page_key(url) for url in first.more}
    scope, depths = UrlScope.of([link.url for link in first.links]), {key.count("/") for key in keys_of(first.links)}
    fresh = [link for link in page.links if page_key(link.url) not in common and scope.holds(link.url)]
    rows = [
        link
        for link in fresh
        if page_key(link.url).count("/") in depths and without_numbers(link.url) != without_numbers(page.url)
    ]
    rows = [link for link in rows if not is_above(link.url, first.links[0].url)]
    if rows and len(rows) <= len(first.links):
        return replace(first, links=tuple(rows[::-1] if first.newest_first else rows), more=(), goes_on=False)
    return next(iter(listings), None)


def _in_pager_order(urls: list[str]) -> list[str]:
    """Sorts a list's pages by their numbers, if they have them, since a pager names far pages before near ones."""
    shapes = [without_numbers(url) for url in urls]
    usual = max(reversed(shapes), key=shapes.count)
    numbered = [url for url, each in zip(urls, shapes, strict=True) if each == usual]
    if len(urls) - len(numbered) > 1:
        return urls
    if len(urls) == 2 and len(numbered) == 1:
        return sorted(urls, key=lambda url: len(natural(url)))
    return [url for url in urls if url not in numbered] + sorted(numbered, key=natural)


def _joined(listings: Sequence[Listing]) -> list[Slot]:
    if 2 * sum(len(each.links) for each in listings if each.newest_first) > sum(len(each.links) for each in listings):
        listings = listings[::-1]
    # A chapter that is named twice belongs at its later place: the earlier is a panel of the latest chapters.
    slots: dict[str, Slot] = {}
    volume = None
    for link in (link for listing in listings for link in listing.links):
        volume = link.volume or (volume if len(listings) > 1 else None)
        slots.pop(key := page_key(link.url), None)
        slots[key] = Slot(link.url, key, link.title, volume, is_listed=True, date=link.date)
    return list(slots.values())
