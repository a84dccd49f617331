"""From any page of a work to its name and the way to its chapters."""

import re
from dataclasses import dataclass, field, replace

from serialist.core.discovery.checkpoint import Checkpoint
from serialist.library.download import lists, sources
from serialist.library.download.kinship import is_above, is_home, letters
from serialist.library.download.lists import Found
from serialist.library.download.page_source import FetchedPage, PageFailure, PageSource
from serialist.library.download.run import WorkError
from serialist.library.download.runner import Step
from serialist.library.download.threads import first_page
from serialist.model.pages import Page
from serialist.model.urls import page_key
from serialist.model.works import Gap
from serialist.pages import describe_work, read_feed

_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)\b")
_NEWEST = re.compile(r"/(?:latest|newest|current)(?:\.\w+)?$")


@dataclass(slots=True)
class Discovery:
    trail: Checkpoint
    chapter: Page | None
    """One chapter, read thoroughly."""
    found: Found | None = None
    thread: FetchedPage | None = None
    gaps: list[Gap] = field(default_factory=list)

    @property
    def contents_url(self) -> str | None:
        if self.thread:
            return self.thread.url
        if self.found and self.found.way in ("contents", "archive"):
            return self.found.watched[0].url
        return self.found.page.url if self.found and self.found.page.kind == "contents" else None

    def details(self) -> dict[str, object]:
        """The work's columns, from the page that knows each best."""
        pages = [page for page in (self.found and self.found.page, self.chapter) if page]
        found = self.found
        contents = found.page if found and found.page is not self.chapter else None
        about = describe_work(
            [self.chapter] if self.chapter else [],
            contents,
            found.links if found else (),
            found.name if found else None,
        )
        values: dict[str, object] = {"title": about.title, "contents_url": self.contents_url}
        values |= {"author": about.author, "description": about.description}
        values["language"] = next((page.language for page in reversed(pages) if page.language), None)
        return values | {"right_to_left": pages[-1].right_to_left, "is_comic": pages[-1].is_comic}

    @property
    def cover(self) -> str | None:
        return next(
            (page.cover for page in (self.found and self.found.page, self.chapter) if page and page.cover), None
        )


def discover(visitor: PageSource, url: str, most_pages: int) -> Step[Discovery]:
    visit = yield from _open(visitor, url)
    page = visit.page
    assert page is not None
    if isinstance(visit, FetchedPage) and page.is_thread:
        return (yield from _thread(visitor, visit, most_pages))
    list_pages = min(most_pages, lists.MOST_LIST_PAGES)
    if isinstance(visit, FetchedPage) and page.kind != "chapter":
        return (yield from _from_contents(visitor, visit, most_pages))
    front = None
    if (
        isinstance(visit, FetchedPage)
        and page.previous
        and not page.next
        and _shows_the_newest(page.url, page.previous)
    ):
        # Tomorrow this address shows another chapter, so the work is entered by the one before.
        before = yield from visitor.page(page.previous, thorough=True)
        if isinstance(before, FetchedPage) and before.page.kind == "chapter":
            visitor.keep(visit)
            front, visit, page = visit.url, before, before.page
    if isinstance(visit, FetchedPage):
        first = yield from visitor.first_part(visit)
        if isinstance(first, PageFailure):
            raise WorkError(first.reason)
        page = page if first is visit else visitor.read(first.source, thorough=True)
        visitor.keep(first)
    found, gaps = yield from sources.find_list(visitor, page, list_pages)
    if found and page.canonical and found.index(page.url) is None and found.holds(page):
        page = replace(page, url=page.canonical)
    if isinstance(visit, PageFailure) and not (found or page.next or page.previous):
        raise WorkError(visit.reason)
    return Discovery(replace(_trail(found, page), front=None if found else front), page, found, gaps=gaps)


def _shows_the_newest(url: str, previous: str) -> bool:
    return is_above(url, previous) or bool(_NEWEST.search(page_key(url)))


def _open(visitor: PageSource, url: str) -> Step[FetchedPage | PageFailure]:
    """The page, or the newest entry if it is a feed. A locked chapter will do, for its links."""
    visit = yield from visitor.page(url, thorough=True)
    if visit.source and _FEED.search(visit.source.body[:2048]) and (feed := read_feed(visit.source)) and feed.links:
        visit = yield from visitor.page(feed.links[-1].url, thorough=True)
    elif isinstance(visit, FetchedPage) and is_home(visit.url) and not is_home(url) and visit.page.kind != "chapter":
        visit = PageFailure("gone", "The site redirects it to its home page.")
    if isinstance(visit, PageFailure) and not (visit.kind == "locked" and visit.page):
        advice = " Check the address." if visit.kind == "gone" else ""
        raise WorkError(visit.reason + advice, bad_input=visit.kind == "unreadable")
    return visit


def _from_contents(visitor: PageSource, visit: FetchedPage, most_pages: int) -> Step[Discovery]:
    front, list_pages = visit.page, min(most_pages, lists.MOST_LIST_PAGES)
    if front.kind == "contents" and front.next and front.previous:
        # A section's opening page inside a larger book.
        larger, _ = yield from sources.find_list(visitor, front, list_pages)
        if (
            larger
            and larger.holds(front)
            and sources.is_whole_of(larger, Found("contents", list(front.chapters), front))
        ):
            visitor.keep(visit)
            return Discovery(_trail(larger, front), front, larger)
    for url in front.contents[:2] if front.kind == "other" else ():
        listed = yield from visitor.page(url, thorough=True)
        if isinstance(listed, FetchedPage) and listed.page.kind == "contents":
            visit = listed
            break
    if visit.page.kind != "contents" or not visit.page.chapters:
        if onward := front.first or front.next:
            chapter = yield from visitor.page(onward, thorough=True)
            if isinstance(chapter, FetchedPage) and chapter.page.kind == "chapter":
                visitor.keep(chapter)
                return (yield from discover(visitor, chapter.url, most_pages))
        raise no_serial()
    way = visit.page.listings[0].source
    found = yield from lists.walk(visitor, visit, "archive" if way == "archive" else "contents", list_pages)
    sample = yield from visitor.page(found.links[len(found.links) // 2].url, thorough=True)
    if isinstance(sample, PageFailure):
        return Discovery(_trail(found, None), None, found)
    if sample.page.is_thread:
        return (yield from _thread(visitor, sample, most_pages))
    visitor.keep(sample)
    if sample.page.kind == "chapter" and (own := sources.own_list(sample.page)) and len(own.links) > len(found.links):
        own.page, found = found.page, own
    elif sources.starts_late(found):
        guesses = [url for url in (*front.contents, *sample.page.contents) if page_key(url) != page_key(visit.url)]
        fuller, _, _ = yield from sources.contents_of(visitor, replace(sample.page, contents=(*guesses,)), list_pages)
        if fuller and sources.completes(fuller, found):
            fuller.page, found = found.page, fuller
    return Discovery(_trail(found, sample.page), sample.page if found.holds(sample.page) else None, found)


def _thread(visitor: PageSource, visit: FetchedPage, most_pages: int) -> Step[Discovery]:
    first = yield from first_page(visitor, visit, most_pages)
    return Discovery(Checkpoint("thread"), first.page, thread=first)


def _trail(found: Found | None, chapter: Page | None) -> Checkpoint:
    trail = Checkpoint(found.way if found else "chain", list(found.watched) if found else [])
    if chapter:
        trail.by_date = chapter.links_by_date
        named = [link for link in chapter.categories if letters(link.title) in letters(chapter.title)]
        trail.categories = [page_key(link.url) for link in named or chapter.categories]
        if found and found.runs_backwards(chapter):
            trail.is_reversed = True
            found.links.reverse()
    return trail


def no_serial() -> WorkError:
    return WorkError(
        "This page is neither a chapter nor a list of chapters, as far as Serialist can tell. "
        "Give a chapter's address, or see why with `serialist inspect`.",
        bad_input=True,
    )
