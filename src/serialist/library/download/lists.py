"""Reads a list of chapters through all of its pages."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from serialist.core.discovery.checkpoint import WatchedPage, Way
from serialist.library.download.kinship import Kin
from serialist.library.download.page_source import FetchedPage, PageFailure, PageSource
from serialist.library.download.runner import Step
from serialist.model.ids import id_from
from serialist.model.labels import names_chapter, volume_number
from serialist.model.pages import Link, Listing, Page
from serialist.model.urls import page_key
from serialist.model.works import Gap
from serialist.pages import chapter_number, read_feed, read_sitemap

MOST_LIST_PAGES = 1_000
_DIGITS = re.compile(r"(\d+)")


@dataclass(slots=True)
class Found:
    way: Way
    links: list[Link]
    page: Page
    """The list's first page."""
    watched: list[WatchedPage] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    """Pages of the list that could not be read."""
    name: str | None = None

    def index(self, url: str | None) -> int | None:
        key = url and page_key(url)
        return next((at for at, link in enumerate(self.links) if page_key(link.url) == key), None)

    def holds(self, page: Page) -> bool:
        return any(self.index(url) is not None for url in (page.url, page.canonical) if url)

    def scatters(self, page: Page) -> bool:
        """Whether it parts a chapter from both of its neighbours, as an alphabetical index does."""
        here, after, before = self.index(page.url), self.index(page.next), self.index(page.previous)
        if here is None or after is None or before is None or page.links_by_date:
            return False
        return min(abs(after - here), abs(before - here)) > 1 and (after - here) * (before - here) > 0

    def runs_backwards(self, page: Page) -> bool:
        """Whether a chapter's own links say that the list is newest first."""
        here, after, before = self.index(page.url), self.index(page.next), self.index(page.previous)
        if here is None or len(self.links) < 3:
            return False
        if page.links_by_date:
            # An author may post chapters out of order, so numbered titles are trusted over dates.
            turns = [*([after < here] if after is not None else []), *([before > here] if before is not None else [])]
            return bool(turns) and all(turns) and not Kin.of([link.title for link in self.links]).is_numbered
        return (after == here - 1 or before == here + 1) and after != here + 1 and before != here - 1


def digest_of(page: Page) -> str:
    """Changes when the page's chapters do."""
    listing = page.listings[0] if page.listings else Listing("contents", ())
    return id_from(*(f"{link.url}{link.locked}" for link in listing.links), *listing.more)


def led_by(visit: FetchedPage, is_ours: Callable[[str], bool]) -> FetchedPage:
    """The page with this work's list first, where a panel of other works would otherwise win."""
    listings = visit.page.listings
    ours = next((listing for listing in listings if any(is_ours(link.url) for link in listing.links)), None)
    if ours is None or ours is listings[0] or (listings[0].more and len(ours.links) <= len(listings[0].links)):
        return visit
    return replace(visit, page=replace(visit.page, listings=(ours, *(each for each in listings if each is not ours))))


def as_page(visit: FetchedPage, way: Way | None) -> FetchedPage:
    """A feed or a sitemap, read as if it were a contents page."""
    listing = (read_feed if way == "feed" else read_sitemap)(visit.source)
    return replace(visit, page=Page(visit.url, "contents", listings=(listing,) if listing else ()))


def visit_list(
    visitor: PageSource, url: str, way: Way | None, since: WatchedPage | None = None
) -> Step[FetchedPage | PageFailure]:
    if way not in ("feed", "sitemap"):
        return (yield from visitor.page(url, since, thorough=True))
    visit = yield from visitor.document(url, since)
    return as_page(visit, way) if isinstance(visit, FetchedPage) else visit


def walk(
    visitor: PageSource,
    first: FetchedPage,
    way: Way,
    most_pages: int = MOST_LIST_PAGES,
    is_chapter: Callable[[str], bool] = lambda _: False,
) -> Step[Found]:
    """The whole list, from any of its pages, with the chapters of each volume that has a page of its own."""
    found = yield from _walk_pages(visitor, first, way, most_pages)
    volumes = {page_key(link.url) for link in found.links if _names_volume(link) and not is_chapter(link.url)}
    if way != "contents" or 2 * len(volumes) < len(found.links) or len(volumes) > most_pages:
        return found
    links: list[Link] = []
    has_opened = False
    for link in found.links:
        visit = (yield from visitor.page(link.url, thorough=True)) if page_key(link.url) in volumes else None
        if isinstance(visit, FetchedPage) and _only_lists(visit.page, volumes):
            inner = yield from _walk_pages(visitor, visit, way, most_pages)
            links += [replace(each, volume=link.title) for each in inner.links if page_key(each.url) not in volumes]
            found.watched[1:] = inner.watched[-1:]
            found.gaps += inner.gaps
            has_opened = True
        elif isinstance(visit, PageFailure) and visit.kind != "locked":
            found.gaps.append(Gap(link.url, f"This volume's list of chapters could not be read. {visit.reason}"))
        else:
            links.append(link)
            if isinstance(visit, FetchedPage):
                visitor.keep(visit, link.url)
                if not has_opened and visit.page.kind == "chapter":
                    break
    if has_opened:
        found.links = _joined([Listing("contents", tuple(links))])
    else:
        found.gaps = [gap for gap in found.gaps if page_key(gap.url) not in volumes]
    return found


def _names_volume(link: Link) -> bool:
    number = None if names_chapter(link.title) else volume_number(link.title)
    return bool(number) and number == chapter_number(link.title)


def _only_lists(page: Page, volumes: set[str]) -> bool:
    """A page that the book's own links pass through is a part of the book instead."""
    pager = {page_key(url) for listing in page.listings for url in listing.more}
    neighbours = {page_key(url) for url in (page.next, page.previous) if url}
    inner = {page_key(link.url) for link in page.chapters} - volumes
    return page.kind != "chapter" and bool(inner) and neighbours <= volumes | pager


def _walk_pages(visitor: PageSource, first: FetchedPage, way: Way, most_pages: int) -> Step[Found]:
    found = Found(way, [], first.page)
    listing = first.page.listings[0]
    read = {first.url: (listing, first.watched(digest_of(first.page)))}
    seen = {page_key(first.url), *(page_key(link.url) for link in listing.links)}
    waiting = list(listing.more)
    empty: list[str] = []
    while waiting:
        if (key := page_key(url := waiting.pop(0))) in seen:
            continue
        seen.add(key)
        if len(read) >= most_pages:
            found.gaps.append(Gap(url, f"The list of chapters goes on, and stops here at {most_pages:,} pages."))
            break
        visit = yield from visit_list(visitor, url, way)
        if isinstance(visit, PageFailure):
            if visit.kind != "gone" or waiting:
                found.gaps.append(Gap(url, f"This page of the list of chapters could not be read. {visit.reason}"))
        elif visit.page.listings:
            keys = {page_key(link.url) for link in visit.page.chapters}
            # A pager that adds nothing has run past its end, or repeats the first page under another address.
            if not keys <= seen or (way == "sitemap" and not keys):
                read[url] = visit.page.listings[0], visit.watched(digest_of(visit.page))
                waiting += visit.page.listings[0].more
            if not keys <= seen and way != "sitemap":
                reason = "This page of the list of chapters is empty, though later ones are not."
                found.gaps += [Gap(each, reason) for each in empty if _natural(each) < _natural(url)]
                empty.clear()
            seen |= keys
        else:
            empty.append(url)
    pages = [read[url] for url in _in_pager_order(list(read))]
    found.watched = [pages[0][1], pages[-1][1]][: len(pages)]
    found.links = _joined([listing for listing, _ in pages])
    return found


def _in_pager_order(urls: list[str]) -> list[str]:
    """A pager names far pages before near ones, so its numbers decide where it has them."""
    shapes = [_DIGITS.sub("", url) for url in urls]
    usual = max(reversed(shapes), key=shapes.count)
    numbered = [url for url, shape in zip(urls, shapes, strict=True) if shape == usual]
    if len(urls) - len(numbered) > 1:
        return urls
    if len(urls) == 2 and len(numbered) == 1:
        return sorted(urls, key=lambda url: len(_DIGITS.findall(url)))
    return [url for url in urls if url not in numbered] + sorted(numbered, key=_natural)


def _natural(url: str) -> list[str | int]:
    return [int(piece[:18]) if at % 2 else piece for at, piece in enumerate(_DIGITS.split(url))]


def _joined(listings: list[Listing]) -> list[Link]:
    if 2 * sum(len(each.links) for each in listings if each.newest_first) > sum(len(each.links) for each in listings):
        listings.reverse()
    # A chapter that is named twice belongs at its later place: the earlier is a panel of the latest chapters.
    links: dict[str, Link] = {}
    volume = None
    for link in (link for listing in listings for link in listing.links):
        volume = link.volume or (volume if len(listings) > 1 else None)
        links.pop(key := page_key(link.url), None)
        links[key] = link if link.volume == volume else replace(link, volume=volume)
    return list(links.values())


def siblings(links: Iterable[Link], url: str) -> list[Link]:
    """The addresses that differ from a chapter's only in its last number and the words after it, in that order."""
    *before, _, after = _DIGITS.split(page_key(url)) if _DIGITS.search(page_key(url).partition("/")[2]) else ["", ""]
    if not before:
        return []
    pattern = re.compile(re.escape("".join(before)) + r"(\d{1,9})[^/]*" + "/[^/]*" * after.count("/"))
    numbered = [(int(match[1]), link) for link in links if (match := pattern.fullmatch(page_key(link.url)))]
    return [link for _, link in sorted(numbered, key=lambda pair: pair[0])]
