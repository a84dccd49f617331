"""Weighs the lists that a site offers: contents pages, a chapter's own, category archives, feeds and sitemaps."""

from collections.abc import Iterable, Sequence

from serialist.core.discovery.checkpoint import Way
from serialist.library.download.kinship import Kin, Scope, is_above, is_home, letters, site_of
from serialist.library.download.lists import Found, led_by, siblings, visit_list, walk
from serialist.library.download.page_source import FetchedPage, PageFailure, PageSource
from serialist.library.download.runner import Step
from serialist.model.pages import Link, Page
from serialist.model.urls import join_url, page_key
from serialist.model.works import Gap
from serialist.pages import chapter_number

_MOST_GUESSES = 4
_LONGEST_PANEL = 10
_MOST_SITEMAPS = 50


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


def find_list(visitor: PageSource, page: Page, most_pages: int) -> Step[tuple[Found | None, list[Gap]]]:
    """The best list for the work of this chapter, and the likeliest contents page if that could not be read.

    A list that doesn't hold the chapter is returned only if it looks like this work's, stopped halfway.
    """
    best, partial, unread = yield from contents_of(visitor, page, most_pages)
    own = own_list(page)
    if own and (best is None or len(own.links) > len(best.links)):
        own.page = (best or partial or own).page
        return own, []
    if best is None and (page.links_by_date or not (page.next or page.previous)):
        best = yield from _category(visitor, page, most_pages)
    elif best and best.way == "archive":
        # The home page or a month's archive holds the chapter too, among every other post.
        best = (yield from _category(visitor, page, most_pages)) or best
    best = best or partial
    if best is None and not (page.next or page.previous):
        best = yield from _feed_or_sitemap(visitor, page, most_pages)
    return best, [] if best else unread


def contents_of(visitor: PageSource, page: Page, most_pages: int) -> Step[tuple[Found | None, Found | None, list[Gap]]]:
    """From the chapter's guesses: the list that holds it, one that stops short of it, and what could not be read."""
    best = partial = None
    unread: list[Gap] = []
    guesses, tried = list(page.contents), {page_key(page.url)}
    neighbourhood = {page_key(url) for url in (page.url, page.canonical, page.previous) if url}
    while guesses and len(tried) <= _MOST_GUESSES:
        if (key := page_key(url := guesses.pop(0))) in tried:
            continue
        tried.add(key)
        visit = yield from visitor.page(url, thorough=True)
        if isinstance(visit, PageFailure):
            if visit.kind in ("failed", "refused") and url == page.contents[0]:
                unread.append(Gap(url, f"The contents page could not be read. {visit.reason}"))
            continue
        visitor.keep(visit)
        visit = led_by(visit, lambda link: page_key(link) in neighbourhood)
        if not _may_list(visit.page, page):
            # A work's front page may only point to its list.
            guesses += visit.page.contents[:1] if best is None else ()
            continue
        if _is_archive(visit.page) and page.categories and is_home(url):
            continue
        found = yield from walk(visitor, visit, "archive" if _is_archive(visit.page) else "contents", most_pages)
        if not found.holds(page):
            partial = partial or (found if _stops_short(found, page) else None)
        elif found.scatters(page):
            partial = partial or found
        elif best is None or is_whole_of(found, best) or _is_book_within(found, best) or completes(found, best):
            best = _without_strangers(found, page)
            inner = [guess for guess in guesses if is_above(guess, page.url) and found.index(guess) is not None]
            is_section = visit.page.kind == "chapter" or (visit.page.previous and visit.page.next)
            guesses = [*guesses, *visit.page.contents] if is_section or starts_late(found) else inner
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


def starts_late(found: Found) -> bool:
    """It may be a front page's panel of the latest chapters."""
    first = chapter_number(found.links[0].title) if found.links else None
    return first[-1] > 1 if first else len(found.links) <= _LONGEST_PANEL


def completes(larger: Found, part: Found) -> bool:
    if larger.way == "archive" or len(larger.links) <= len(part.links) or not starts_late(part):
        return False
    has_the_end = all(larger.index(link.url) is not None for link in part.links[-3:])
    return has_the_end and _scope(larger.links).folder == _scope(part.links).folder


def _is_book_within(part: Found, larger: Found) -> bool:
    """The larger list is a shelf of many books, each in its own folder, and the part is no numbered volume."""
    if larger.index(part.page.url) is None or chapter_number(part.page.title) or len(part.links) < 5:
        return False
    return 5 * len(part.links) < len(larger.links) and _scope(part.links).folder != _scope(larger.links).folder


def is_same_work(visit: FetchedPage, asked_url: str, title: str) -> bool:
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
    near = Scope.of([url for url in (page.url, page.previous, page.next) if url])
    if not page.links_by_date and not all(near.holds(link.url) for link in found.links[-3:]):
        return False
    return kin.is_numbered and kin.admits(page.title) and _scope(found.links).holds(page.url)


def _without_strangers(found: Found, page: Page) -> Found:
    """A blog's archive may mix this serial with other posts."""
    if found.way in ("archive", "feed"):
        found.links = kindred(found.links, Kin.of([page.title]), is_filed=found.name is not None)
    return found


def kindred(links: Iterable[Link], kin: Kin, *, is_filed: bool) -> list[Link]:
    """A post that is filed under the serial is taken unless it names another; others must look like its chapters."""
    return [link for link in links if (not kin.names_another(link.title) if is_filed else kin.admits(link.title))]


def _category(visitor: PageSource, page: Page, most_pages: int) -> Step[Found | None]:
    named = [link for link in page.categories if letters(link.title) and letters(link.title) in letters(page.title)]
    best = None
    for category in (named or page.categories)[:3]:
        visit = yield from visitor.page(category.url, thorough=True)
        if isinstance(visit, PageFailure) or not visit.page.listings:
            continue
        found = yield from walk(visitor, visit, "archive", most_pages)
        found.name = category.title
        if len(_without_strangers(found, page).links) > 1 and found.holds(page):
            best = found if best is None or len(found.links) > len(best.links) else best
    return best


def _feed_or_sitemap(visitor: PageSource, page: Page, most_pages: int) -> Step[Found | None]:
    sitemap = join_url(page.url, "/sitemap.xml") or page.url
    ways: list[tuple[Way, str]] = [("feed", url) for url in page.feeds[:2]]
    ways.append(("sitemap", sitemap))
    best = None
    for way, url in ways:
        visit = yield from visit_list(visitor, url, way)
        if isinstance(visit, FetchedPage) and visit.page.listings:
            found = _without_strangers((yield from walk(visitor, visit, way, min(most_pages, _MOST_SITEMAPS))), page)
            found.page, found.links = page, siblings(found.links, page.url) if way == "sitemap" else found.links
            if found.holds(page) and len(found.links) > (len(best.links) if best else 1):
                best = found
    return best
