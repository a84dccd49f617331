"""Fetches and reads what the search wants: one page, or one chapter of several pages. Or it says why it can't."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import Failed, FailureKind, Read, SearchError, TextFacts, Unchanged, Want
from serialist.library.archive.page_reader import OBSTACLES, FetchedPage, PageReader
from serialist.library.archive.texts import SHEET_TYPE, facts_of, text_of
from serialist.library.download.runner import Interrupted, Step
from serialist.model.fetching import Failure, Fetching, Outcome, Request, Response
from serialist.model.labels.chapters import chapter_number
from serialist.model.pages import Page, Source
from serialist.model.secrets.full_addresses import FullAddresses
from serialist.model.secrets.url_parts import plain_url
from serialist.model.urls import clean_url, host_of, page_key
from serialist.pages.feeds import read_feed, read_sitemap
from serialist.pages.parse.limits import UnreadablePageError
from serialist.store.archive.saving import Text

MOST_PARTS = 200
_MOST_BOT_CHECKS = 3
_MOST_FORWARDS = 4
_MOST_KEPT = 40
_MOST_SHEETS = 24
_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)\b")


@dataclass(frozen=True, slots=True)
class PageFailure:
    kind: FailureKind
    reason: str
    page: Page | None = None


@dataclass(frozen=True, slots=True)
class PageAnswer:
    """What the search is told, and what the archive needs to keep it."""

    seen: Read | Failed | Unchanged
    pages: tuple[FetchedPage, ...] = ()
    text: Text | None = None


Fetched = FetchedPage | PageFailure


@dataclass(slots=True, kw_only=True)
class PageSource(PageReader):
    """Makes one work's requests."""

    fetcher: Fetching
    request: Request
    """What all the work's requests have in common."""
    is_shared: bool = False
    needs_browser: bool = False
    refusal: str | None = None
    """Why the site is not to be asked at all."""
    on_landing: Callable[[Request, Response], FullAddresses | None] | None = None
    """Gives the secrets to go on with, if a request has been redirected to an address that has some."""
    _bot_checks: int = 0
    _kept: dict[str, FetchedPage] = field(default_factory=dict)
    """Pages that were only looked at, so that they aren't fetched again for their text."""
    _sheets: dict[str, Source] = field(default_factory=dict)
    _sheet_requests: dict[str, Future[Outcome]] = field(default_factory=dict)
    """The request for each style sheet, since several chapters may wait for the same one."""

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

    def release(self) -> None:
        self._kept.clear()

    def fetch(self, request: Request | Future[Outcome]) -> Step[Response | PageFailure]:
        if self.refusal:
            raise SearchError(self.refusal)
        outcome: Outcome = yield request
        if isinstance(outcome, Failure):
            if outcome.kind == "over_budget":
                raise Interrupted(outcome.reason)
            self._bot_checks += outcome.kind == "bot_check"
            is_final = outcome.kind in ("disallowed", "forbidden_address")
            return PageFailure("refused" if is_final else "failed", outcome.reason)
        if isinstance(request, Request) and self.on_landing and (secrets := self.on_landing(request, outcome)):
            self.request = replace(self.request, secrets=secrets)
            return (yield from self.fetch(replace(request, url=plain_url(secrets.given), secrets=secrets)))
        return outcome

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

    def _document(self, want: Want) -> Step[Fetched | None]:
        """A feed or a sitemap, read as if it were a contents page."""
        answer = yield from self.fetch(replace(self._request(want.url, want.since), purpose="feed"))
        if isinstance(answer, PageFailure):
            return answer
        if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            return None if _is_unchanged(answer, want.since) else refusal(answer.status)
        return _as_list(answer, is_sitemap=want.why == "sitemap")

    def _request(self, url: str, since: WatchedPage | None = None, *, reusable: bool = False) -> Request:
        etag, last_modified = (since.etag, since.last_modified) if since else (None, None)
        return replace(self.request, url=url, etag=etag, last_modified=last_modified, reusable=reusable)

    def _page(self, url: str, want: Want, *, reusable: bool = False) -> Step[Fetched | None]:
        """Fetches and reads one page, in a browser if it needs scripts. None if it has not changed."""
        in_full, since = want.why == "look", want.since if url == want.url else None
        if kept := self._kept.pop(page_key(url), None):
            found: Fetched = replace(kept, page=self.read(kept.source, in_full=in_full)) if self.template else kept
        elif self._bot_checks >= _MOST_BOT_CHECKS:
            return PageFailure("failed", OBSTACLES["bot_check"])
        else:
            request, shell = self._request(url, since, reusable=reusable), None
            for render in (True,) if self.needs_browser else (False, True):
                if render:
                    request = replace(request, render=True, etag=None, last_modified=None)
                answer = yield from self.fetch(request)
                if isinstance(answer, Response) and _is_unchanged(answer, since):
                    if not answer.moved_permanently or page_key(answer.url) == page_key(url):
                        return None
                    answer = yield from self.fetch(self._request(url))  # Its new address is news.
                if isinstance(answer, PageFailure):
                    return replace(answer, page=shell)
                found = yield from self._read(answer, url, in_full)
                shell = found.page
                if isinstance(found, FetchedPage):
                    self.needs_browser, self._bot_checks = render, 0
                if isinstance(found, FetchedPage) or found.page is None or found.page.obstacle != "script_shell":
                    break
        if isinstance(found, FetchedPage) and want.why in ("look", "links"):
            self._keep(url, found)
        return found

    def _another(self, url: str, want: Want) -> Step[Fetched]:
        found = yield from self._page(url, replace(want, since=None))
        assert found is not None
        return found

    def _keep(self, url: str, fetched: FetchedPage) -> None:
        if len(self._kept) < _MOST_KEPT or fetched.page.kind == "chapter":
            self._kept[page_key(url)] = self._kept[page_key(fetched.url)] = fetched
        while len(self._kept) > 2 * _MOST_KEPT:
            del self._kept[next(reversed(self._kept))]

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

    def _read(self, answer: Response, url: str, in_full: bool) -> Step[Fetched]:
        is_success = answer.status < HTTPStatus.MULTIPLE_CHOICES
        if not is_success and answer.status != HTTPStatus.FORBIDDEN:
            return refusal(answer.status)
        if in_full and _FEED.search(answer.body[:2048]) and (feed := _as_list(answer)).page.chapters:
            return feed
        source = Source(answer.url, answer.body, answer.content_type, tuple(self._sheets.values()))
        try:
            page = self.read(source, in_full=in_full)
            while page.kind == "chapter" and (yield from self._fetch_sheets(page, len(source.sheets))):
                source = replace(source, sheets=tuple(self._sheets.values()))
                page = self.read(source, in_full=in_full)
        except UnreadablePageError as error:
            return PageFailure("unreadable", str(error)) if is_success else refusal(answer.status)
        if page.obstacle == "bot_check":
            self._bot_checks += 1
            self.fetcher.report_bot_check(answer.url)
        if page.obstacle and (is_success or page.obstacle in ("bot_check", "login", "paywall")):
            is_locked = page.obstacle in ("login", "paywall", "age_gate")
            # A sign-in page elsewhere has no links or title of the chapter's.
            own = page if page_key(answer.url) == page_key(url) or not is_locked or page.next or page.previous else None
            return PageFailure("locked" if is_locked else "failed", OBSTACLES[page.obstacle], own)
        if not is_success:
            return refusal(answer.status)
        return FetchedPage(source, page, answer.etag, answer.last_modified, answer.moved_permanently)

    def _fetch_sheets(self, page: Page, had: int) -> Step[bool]:
        """Fetches the site's own style sheets that the page wants, each once. True if there are any new to it."""
        domain = host_of(page.url).split(".")[-2:]
        for url in page.wanted_sheets:
            if url not in self._sheets and len(self._sheets) < _MOST_SHEETS and host_of(url).split(".")[-2:] == domain:
                if url not in self._sheet_requests:
                    request = replace(self._request(url, reusable=True), purpose="feed", referer=page.url)
                    self._sheet_requests[url] = self.fetcher.submit(request)
                answer = yield from self.fetch(self._sheet_requests[url])
                is_sheet = isinstance(answer, Response) and answer.status == HTTPStatus.OK
                self._sheets[url] = Source(
                    url, answer.body if isinstance(answer, Response) and is_sheet else b"", SHEET_TYPE
                )
        return bool(page.wanted_sheets) and len(self._sheets) > had


def refusal(status: int) -> PageFailure:
    name = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN):
        return PageFailure("locked", f"The site answered {status}{name}. If it needs your log-in, pass --cookies FILE.")
    is_gone = status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    return PageFailure("gone" if is_gone else "failed", f"The site answered {status}{name}.")


def _is_unchanged(answer: Response, since: WatchedPage | None) -> bool:
    return answer.status == HTTPStatus.NOT_MODIFIED and since is not None and bool(since.etag or since.last_modified)


def _as_list(answer: Response, *, is_sitemap: bool = False) -> FetchedPage:
    source = Source(answer.url, answer.body, answer.content_type)
    listing = (read_sitemap if is_sitemap else read_feed)(source)
    page = Page(clean_url(answer.url), "contents", listings=(listing,) if listing else ())
    return FetchedPage(source, page, answer.etag, answer.last_modified, answer.moved_permanently)


def _of_part(url: str, failure: PageFailure) -> PageFailure:
    reason = f"Its page {url} could not be had. {failure.reason}"
    return PageFailure("locked" if failure.kind == "locked" else "failed", reason)
