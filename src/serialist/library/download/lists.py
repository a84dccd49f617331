"""Finds a work's list of chapters, weighing what the site offers, and reads all of its pages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from serialist.library.download.kinship import Kin, Scope, letters, site_of
from serialist.library.download.steps import Step
from serialist.library.download.trail import Watched, Way
from serialist.library.download.visits import Trouble, Visit, Visitor
from serialist.model.ids import id_from
from serialist.model.pages import Link, Listing, Page
from serialist.model.urls import join_url, page_key
from serialist.model.works import Gap
from serialist.pages import read_feed, read_sitemap

MOST_LIST_PAGES = 1_000
_MOST_GUESSES = 4
_DIGITS = re.compile(r"(\d+)")


@dataclass(slots=True)
class Found:
    way: Way
    links: list[Link]
    page: Page
    """The list's first page."""
    watched: list[Watched] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    """Pages of the list that could not be read."""
    name: str | None = None

    def index(self, url: str | None) -> int | None:
        key = url and page_key(url)
        return next((at for at, link in enumerate(self.links) if page_key(link.url) == key), None)

    def holds(self, page: Page) -> bool:
        return any(self.index(url) is not None for url in (page.url, page.canonical) if url)

    def runs_backwards(self, page: Page) -> bool:
        """Whether a chapter's own links say that the list is newest first."""
        here, after, before = self.index(page.url), self.index(page.next), self.index(page.previous)
        if here is None or page.links_by_date or len(self.links) < 3:
            return False
        return (after == here - 1 or before == here + 1) and after != here + 1 and before != here - 1


def digest_of(page: Page) -> str:
    """Changes when the page's chapters do."""
    listing = page.listings[0] if page.listings else Listing("contents", ())
    return id_from(*(f"{link.url}{link.locked}" for link in listing.links), *listing.more)


def as_page(visit: Visit, way: Way | None) -> Visit:
    """A feed or a sitemap, read as if it were a contents page."""
    listing = (read_feed if way == "feed" else read_sitemap)(visit.source)
    return replace(visit, page=Page(visit.url, "contents", listings=(listing,) if listing else ()))


def visit_list(visitor: Visitor, url: str, way: Way | None, since: Watched | None = None) -> Step[Visit | Trouble]:
    if way not in ("feed", "sitemap"):
        return (yield from visitor.page(url, since, thorough=True))
    visit = yield from visitor.document(url, since)
    return as_page(visit, way) if isinstance(visit, Visit) else visit


def walk(visitor: Visitor, first: Visit, way: Way, most_pages: int = MOST_LIST_PAGES) -> Step[Found]:
    """The whole list, from any of its pages."""
    found = Found(way, [], first.page)
    listing = first.page.listings[0]
    read = {first.url: (listing, first.watched(digest_of(first.page)))}
    seen = {page_key(first.url), *(page_key(link.url) for link in listing.links)}
    waiting = list(listing.more)
    while waiting:
        if (key := page_key(url := waiting.pop(0))) in seen:
            continue
        seen.add(key)
        if len(read) >= most_pages:
            found.gaps.append(Gap(url, f"The list of chapters goes on, and stops here at {most_pages:,} pages."))
            break
        visit = yield from visit_list(visitor, url, way)
        if isinstance(visit, Trouble):
            if visit.kind != "gone" or waiting:
                found.gaps.append(Gap(url, f"This page of the list of chapters could not be read. {visit.reason}"))
        elif visit.page.listings:
            keys = {page_key(link.url) for link in visit.page.chapters}
            # A pager that adds nothing has run past its end, or repeats the first page under another address.
            if not keys <= seen or (way == "sitemap" and not keys):
                read[url] = visit.page.listings[0], visit.watched(digest_of(visit.page))
                waiting += visit.page.listings[0].more
            seen |= keys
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


def own_list(page: Page) -> Found | None:
    """A chapter's own drop-down, sidebar or data, if that names the chapter and agrees with its links."""
    for listing in page.listings:
        found = Found("own", list(listing.links), page)
        if listing.source not in ("dropdown", "sidebar", "json") or len(found.links) < 2 or not found.holds(page):
            continue
        # A blog's panel of recent posts names the chapter too.
        if listing.source == "sidebar" and (page.links_by_date or page.categories):
            continue
        return found
    return None


def find_list(visitor: Visitor, page: Page, most_pages: int) -> Step[tuple[Found | None, list[Gap]]]:
    """The best list for the work of this chapter, and the likeliest contents page if that could not be read.

    A list that doesn't hold the chapter is returned only if it looks like this work's, stopped halfway.
    """
    best, partial, unread = yield from _contents(visitor, page, most_pages)
    own = own_list(page)
    if own and (best is None or len(own.links) > len(best.links)):
        own.page = (best or partial or own).page
        return own, []
    if best is None and (page.links_by_date or not (page.next or page.previous)):
        best = yield from _category(visitor, page, most_pages)
    best = best or partial
    if best is None and not (page.next or page.previous):
        best = yield from _feed_or_sitemap(visitor, page, most_pages)
    return best, [] if best else unread


def _contents(visitor: Visitor, page: Page, most_pages: int) -> Step[tuple[Found | None, Found | None, list[Gap]]]:
    best = partial = None
    unread: list[Gap] = []
    guesses, tried = list(page.contents), {page_key(page.url)}
    while guesses and len(tried) <= _MOST_GUESSES:
        if (key := page_key(url := guesses.pop(0))) in tried:
            continue
        tried.add(key)
        visit = yield from visitor.page(url, thorough=True)
        if isinstance(visit, Trouble):
            if visit.kind in ("failed", "refused") and url == page.contents[0]:
                unread.append(Gap(url, f"The contents page could not be read. {visit.reason}"))
            continue
        visitor.keep(visit)
        if not _may_list(visit.page, page):
            # A work's front page may only point to its list.
            guesses += visit.page.contents[:1] if best is None else ()
            continue
        found = yield from walk(visitor, visit, "archive" if _is_archive(visit.page) else "contents", most_pages)
        if not found.holds(page):
            partial = partial or (found if _stops_short(found, page) else None)
        elif best is None or is_whole_of(found, best):
            best = _without_strangers(found, page)
            if not (visit.page.previous and visit.page.next and visit.page.contents):
                break
            guesses += visit.page.contents
    return best, partial, unread


def _is_archive(page: Page) -> bool:
    return page.listings[0].source == "archive"


def _may_list(candidate: Page, chapter: Page) -> bool:
    return bool(candidate.chapters) and any(site_of(link.url) == site_of(chapter.url) for link in candidate.chapters)


def is_whole_of(larger: Found, part: Found) -> bool:
    """The part's page is one section of the larger list, in the same folder."""
    if larger.index(part.page.url) is None or len(larger.links) <= len(part.links):
        return False
    return _scope(larger.links).folder == _scope(part.links).folder


def is_same_work(visit: Visit, asked_url: str, title: str) -> bool:
    """For a list that names no known chapter: it is where it was, or it bears the work's name."""
    names = letters(f"{visit.page.work_title} {visit.page.title}")
    return page_key(visit.url) == page_key(asked_url) or letters(title) in names


def _scope(links: Sequence[Link]) -> Scope:
    return Scope.of([link.url for link in links])


def _stops_short(found: Found, page: Page) -> bool:
    if found.page.kind != "contents" or found.way != "contents" or not (page.previous or page.next):
        return False
    if found.index(page.previous) is not None and not page.links_by_date:
        return True
    kin = Kin.of([link.title for link in found.links])
    return kin.is_numbered and kin.admits(page.title) and _scope(found.links).holds(page.url)


def _without_strangers(found: Found, page: Page) -> Found:
    """A blog's archive may mix this serial with other posts."""
    if found.way in ("archive", "feed"):
        found.links = kindred(found.links, Kin.of([page.title]), is_filed=found.name is not None)
    return found


def kindred(links: Iterable[Link], kin: Kin, *, is_filed: bool) -> list[Link]:
    """A post that is filed under the serial is taken unless it names another; others must look like its chapters."""
    return [link for link in links if (not kin.names_another(link.title) if is_filed else kin.admits(link.title))]


def _category(visitor: Visitor, page: Page, most_pages: int) -> Step[Found | None]:
    named = [link for link in page.categories if letters(link.title) and letters(link.title) in letters(page.title)]
    best = None
    for category in (named or page.categories)[:3]:
        visit = yield from visitor.page(category.url, thorough=True)
        if isinstance(visit, Trouble) or not visit.page.listings:
            continue
        found = yield from walk(visitor, visit, "archive", most_pages)
        found.name = category.title
        if len(_without_strangers(found, page).links) > 1 and found.holds(page):
            best = found if best is None or len(found.links) > len(best.links) else best
    return best


def _feed_or_sitemap(visitor: Visitor, page: Page, most_pages: int) -> Step[Found | None]:
    sitemap = join_url(page.url, "/sitemap.xml") or page.url
    ways: list[tuple[Way, str]] = [*(("feed", url) for url in page.feeds[:2]), ("sitemap", sitemap)]  # type: ignore[list-item]
    best = None
    for way, url in ways:
        visit = yield from visit_list(visitor, url, way)
        if isinstance(visit, Visit) and visit.page.listings:
            found = _without_strangers((yield from walk(visitor, visit, way, min(most_pages, 50))), page)
            found.page, found.links = page, siblings(found.links, page.url) if way == "sitemap" else found.links
            if found.holds(page) and len(found.links) > (len(best.links) if best else 1):
                best = found
    return best


def siblings(links: Iterable[Link], url: str) -> list[Link]:
    """The addresses that differ from a chapter's only in its last number and the words after it, in that order."""
    *before, _, after = _DIGITS.split(page_key(url)) if _DIGITS.search(page_key(url).partition("/")[2]) else ["", ""]
    if not before:
        return []
    pattern = re.compile(re.escape("".join(before)) + r"(\d{1,9})[^/]*" + "/[^/]*" * after.count("/"))
    numbered = [(int(match[1]), link) for link in links if (match := pattern.fullmatch(page_key(link.url)))]
    return [link for _, link in sorted(numbered, key=lambda pair: pair[0])]
