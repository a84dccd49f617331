"""Fetches and reads what the search wants: one page, or one chapter of several pages. Or it says why it can't."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import Struct

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import Failed, Read, TextFacts, Unchanged, Want
from serialist.library.archive.page_reader import FetchedPage
from serialist.library.archive.texts import facts_of, text_of
from serialist.library.download.page_loader import Fetched, PageFailure, PageLoader
from serialist.library.download.runner import Step
from serialist.model.labels.chapters import chapter_number
from serialist.model.pages import Page
from serialist.model.urls import page_key
from serialist.store.archive.saving import Text

MOST_PARTS = 200
_MOST_FORWARDS = 4


class PageAnswer(Struct, frozen=True):
    """What the search is told, and what the archive needs to keep it."""

    seen: Read | Failed | Unchanged
    pages: tuple[FetchedPage, ...] = ()
    text: Text | None = None


@dataclass(slots=True, kw_only=True)
class PageSource(PageLoader):
    """Makes one work's requests."""

    is_shared: bool = False

    def answer(self, want: Want, is_chapter: Callable[[str], bool], *, reusable: bool = False) -> Step[PageAnswer]:
        """Fetches and reads the wanted page and its later pages. An address that `is_chapter` is never one of them."""
        if want.why in ("feed", "sitemap"):
            first = yield from self._document(want)
        else:
            first = yield from self._page(want.url, want, reusable=reusable)
        if self.is_shared and want.is_walked and isinstance(first, FetchedPage) and not first.page.next:
            # Another tenant's copy may date from when this was the last chapter.
            first = yield from self._page(want.url, want)
        if first is None:
            return PageAnswer(Unchanged(want))
        passed: list[Page] = []
        first = yield from self._forwarded(first, want, passed)
        if isinstance(first, FetchedPage) and want.from_its_start:
            first = yield from self._first_part(first, want, is_chapter)
        if isinstance(first, FetchedPage) and want.why in ("story", "links"):
            pages = yield from self._parts(first, want, is_chapter)
        else:
            pages = [first] if isinstance(first, FetchedPage) else first
        if isinstance(pages, PageFailure):
            post = next((page for page in passed if page.next or page.previous), None)
            return PageAnswer(Failed(want, pages.kind, pages.reason, post or pages.page))
        return self._described(want, pages, passed)

    def _described(self, want: Want, pages: list[FetchedPage], passed: list[Page]) -> PageAnswer:
        first, last = pages[0], pages[-1]
        page = story = first.page
        is_full = want.why in ("look", "feed", "sitemap") or self.template is None
        if is_full and self.template and page.kind == "chapter":
            story = self.read(first.source)
        elif not is_full and (want.in_full or (want.is_walked and not (last.page.next and page.previous))):
            full = self.read(first.source, in_full=True)
            page = replace(full, kind=page.kind, title=page.title, next=page.next, previous=page.previous)
        page = replace(page, url=first.url, next=last.page.next) if len(pages) > 1 or page.url != first.url else page
        others = [each.url for each in pages[1:]]
        if post := next((each for each in passed if each.next or each.previous), None):
            # An announcement stands in the chain, and the text that it points to may have no links of its own.
            others.append(first.url)
            title = page.title if chapter_number(page.title) or not post.title else post.title
            page = replace(page, url=post.url, title=title, next=post.next, previous=post.previous)
            page = replace(page, contents=post.contents, categories=post.categories, links_by_date=post.links_by_date)
            pages = [replace(each, etag=None, last_modified=None) for each in pages]
        text = text_of(page.title, [story, *(each.page for each in pages[1:])], [each.source for each in pages])
        facts = facts_of(text) if want.why != "posts" else TextFacts(0, "")
        watched = WatchedPage(post.url) if post else last.watched()
        return PageAnswer(Read(want, page, facts, watched, tuple(others), first.moved_permanently), tuple(pages), text)

    def _another(self, url: str, want: Want) -> Step[Fetched]:
        found = yield from self._page(url, replace(want, since=None))
        assert found is not None
        return found

    def _forwarded(self, found: Fetched, want: Want, passed: list[Page]) -> Step[Fetched]:
        """Follows pages that only send the reader on, and notes them in `passed`."""
        while isinstance(found, FetchedPage) and (url := found.page.forwards_to):
            passed.append(found.page)
            if len(passed) > _MOST_FORWARDS or any(page_key(each.url) == page_key(url) for each in passed):
                return PageFailure("failed", "The page only forwards to others that do the same.")
            found = yield from self._another(url, want)
            if isinstance(found, PageFailure):
                return replace(found, reason=f"It leads on to {url}. {found.reason}")
        return found

    def _first_part(self, fetched: FetchedPage, want: Want, is_chapter: Callable[[str], bool]) -> Step[Fetched]:
        """Goes back from a chapter's later page to its first."""
        seen = {page_key(fetched.url)}
        while fetched.page.previous_is_part and (url := fetched.page.previous) and len(seen) < MOST_PARTS:
            if page_key(url) in seen or is_chapter(url):
                break
            seen.add(page_key(url))
            earlier = yield from self._another(url, want)
            if isinstance(earlier, PageFailure):
                return _of_part(url, earlier)
            self._keep(fetched.url, fetched)
            fetched = earlier
        return fetched

    def _parts(
        self, first: FetchedPage, want: Want, is_chapter: Callable[[str], bool]
    ) -> Step[list[FetchedPage] | PageFailure]:
        """Fetches all pages of the chapter that begins here. If one fails, the whole chapter does."""
        pages, seen = [first], {page_key(first.url)}
        while (last := pages[-1].page).next_is_part and (url := last.next) and len(pages) < MOST_PARTS:
            if page_key(url) in seen or is_chapter(url):
                break
            later = yield from self._another(url, want)
            if isinstance(later, PageFailure):
                return _of_part(url, later)
            if page_key(later.url) in seen or later.page.kind == "contents" or later.page.html == last.html:
                break
            seen.update((page_key(url), page_key(later.url)))
            pages.append(later)
        return pages


def _of_part(url: str, failure: PageFailure) -> PageFailure:
    reason = f"Its page {url} could not be had. {failure.reason}"
    return PageFailure("locked" if failure.kind == "locked" else "failed", reason)
