"""One page, or one chapter of several pages: fetched and read, or the reason why not."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Literal

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.library.download.runner import Interrupted, Step
from serialist.model.fetching import Failure, Fetching, Outcome, Request, Response
from serialist.model.pages import Overrides, Page, Source
from serialist.model.urls import clean_url, page_key
from serialist.pages import Template, UnreadablePageError, read_page

MOST_PARTS = 200
_MOST_BOT_CHECKS = 3
_BOT_CHECK = "The site showed a bot check, which Serialist does not defeat. Try later, or pass --cookies."
_OBSTACLES = {
    "bot_check": _BOT_CHECK,
    "error_page": "The site showed an error page in its place.",
    "login": "The site asks for a log-in. Pass your own with --cookies FILE.",
    "paywall": "It is a paid chapter, and the site shows only a teaser.",
    "age_gate": "The site asks the reader to confirm their age. Do that in a browser, and pass --cookies FILE.",
    "placeholder": "The site shows only a notice that it is not there yet. `serialist update` fetches it once it is.",
    "scrambled": "The site scrambles its text, which Serialist does not undo.",
    "script_shell": "The page is empty even after its scripts have run.",
}


@dataclass(frozen=True, slots=True)
class FetchedPage:
    source: Source
    page: Page
    etag: str | None = None
    last_modified: str | None = None
    moved_permanently: bool = False

    @property
    def url(self) -> str:
        return clean_url(self.source.url)

    def watched(self, digest: str = "") -> WatchedPage:
        return WatchedPage(self.url, digest, self.etag, self.last_modified, self.page.next)


@dataclass(frozen=True, slots=True)
class PageFailure:
    kind: Literal["unchanged", "gone", "locked", "unreadable", "refused", "failed"]
    """`refused` is by robots.txt or the address guard; `failed` may pass."""
    reason: str
    page: Page | None = None
    """What could be read all the same: a locked chapter still has its links."""
    source: Source | None = None


@dataclass(slots=True)
class Reader:
    """Reads one work's pages, with its site's overrides and its learned layout."""

    overrides: Callable[[str], Overrides]
    layout: Template | None = None

    def read(self, source: Source, *, thorough: bool = False) -> Page:
        return read_page(source, template=None if thorough else self.layout, overrides=self.overrides(source.url))


@dataclass(slots=True, kw_only=True)
class PageSource(Reader):
    """Makes one work's requests."""

    fetcher: Fetching
    template: Request
    needs_browser: bool = False
    _bot_checks: int = 0
    _kept: dict[str, FetchedPage] = field(default_factory=dict)

    def keep(self, visit: FetchedPage, asked_as: str | None = None) -> None:
        """Holds a page for its next use in this run, so that it isn't fetched twice."""
        self._kept[page_key(asked_as or visit.url)] = visit

    def release(self) -> None:
        self._kept.clear()

    def fetch(self, request: Request) -> Step[Response | PageFailure]:
        outcome: Outcome = yield request
        if isinstance(outcome, Failure):
            if outcome.kind == "over_budget":
                raise Interrupted(outcome.reason)
            self._bot_checks += outcome.kind == "bot_check"
            is_final = outcome.kind in ("disallowed", "forbidden_address")
            return PageFailure("refused" if is_final else "failed", outcome.reason)
        if outcome.status == HTTPStatus.NOT_MODIFIED and (request.etag or request.last_modified):
            return PageFailure("unchanged", "It has not changed.")
        return outcome

    def request(self, url: str, since: WatchedPage | None = None, *, reusable: bool = False) -> Request:
        etag, last_modified = (since.etag, since.last_modified) if since else (None, None)
        return replace(self.template, url=url, etag=etag, last_modified=last_modified, reusable=reusable)

    def document(self, url: str, since: WatchedPage | None = None) -> Step[FetchedPage | PageFailure]:
        """A feed or a sitemap, unread."""
        answer = yield from self.fetch(replace(self.request(url, since), purpose="feed"))
        if isinstance(answer, PageFailure) or answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            return answer if isinstance(answer, PageFailure) else refusal(answer.status)
        source = Source(answer.url, answer.body, answer.content_type)
        return FetchedPage(
            source, Page(answer.url, "other"), answer.etag, answer.last_modified, answer.moved_permanently
        )

    def page(
        self, url: str, since: WatchedPage | None = None, *, thorough: bool = False, reusable: bool = False
    ) -> Step[FetchedPage | PageFailure]:
        """`thorough` also looks for lists and the work's details, which reading by the layout skips."""
        if kept := self._kept.pop(page_key(url), None):
            return kept if thorough or self.layout is None else replace(kept, page=self.read(kept.source))
        if self._bot_checks >= _MOST_BOT_CHECKS:
            return PageFailure("failed", _BOT_CHECK)
        request = self.request(url, since, reusable=reusable)
        for render in (True,) if self.needs_browser else (False, True):
            if render:
                request = replace(request, render=True, etag=None, last_modified=None)
            answer = yield from self.fetch(request)
            found = answer if isinstance(answer, PageFailure) else self._read(answer, thorough)
            if isinstance(found, FetchedPage):
                self.needs_browser, self._bot_checks = render, 0
            if isinstance(found, FetchedPage) or found.page is None or found.page.obstacle != "script_shell":
                break
        return found

    def first_part(self, visit: FetchedPage, chapters: Container[str] = ()) -> Step[FetchedPage | PageFailure]:
        """Goes back from a chapter's later page to its first."""
        seen = {page_key(visit.url)}
        while visit.page.previous_is_part and (url := visit.page.previous) and len(seen) < MOST_PARTS:
            if (key := page_key(url)) in seen or key in chapters:
                break
            seen.add(key)
            earlier = yield from self.page(url)
            if isinstance(earlier, PageFailure):
                return _of_part(url, earlier)
            self.keep(visit)
            visit = earlier
        return visit

    def parts(self, first: FetchedPage, is_chapter: Callable[[str], bool]) -> Step[list[FetchedPage] | PageFailure]:
        """All pages of the chapter that begins here. Half a chapter is no chapter."""
        visits, seen = [first], {page_key(first.url)}
        while visits[-1].page.next_is_part and (url := visits[-1].page.next) and len(visits) < MOST_PARTS:
            if (key := page_key(url)) in seen or is_chapter(key):
                break
            later = yield from self.page(url)
            if isinstance(later, PageFailure):
                return replace(_of_part(url, later), page=None)
            if page_key(later.url) in seen or later.page.kind == "contents" or later.page.html == visits[-1].page.html:
                break
            seen.update((key, page_key(later.url)))
            visits.append(later)
        return visits

    def _read(self, answer: Response, thorough: bool) -> FetchedPage | PageFailure:
        is_success = answer.status < HTTPStatus.MULTIPLE_CHOICES
        if not is_success and answer.status != HTTPStatus.FORBIDDEN:
            return refusal(answer.status)
        source = Source(answer.url, answer.body, answer.content_type)
        try:
            page = self.read(source, thorough=thorough)
        except UnreadablePageError as error:
            return PageFailure("unreadable", str(error), source=source) if is_success else refusal(answer.status)
        if page.obstacle == "bot_check":
            self._bot_checks += 1
            self.fetcher.report_bot_check(answer.url)
        if page.obstacle and (is_success or page.obstacle in ("bot_check", "login", "paywall")):
            return obstacle(page)
        if not is_success:
            return refusal(answer.status)
        return FetchedPage(source, page, answer.etag, answer.last_modified, answer.moved_permanently)


def obstacle(page: Page) -> PageFailure:
    is_locked = page.obstacle in ("login", "paywall", "age_gate")
    return PageFailure("locked" if is_locked else "failed", _OBSTACLES[page.obstacle or "error_page"], page)


def refusal(status: int) -> PageFailure:
    name = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN):
        return PageFailure("locked", f"The site answered {status}{name}. If it needs your log-in, pass --cookies FILE.")
    is_gone = status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    return PageFailure("gone" if is_gone else "failed", f"The site answered {status}{name}.")


def _of_part(url: str, trouble: PageFailure) -> PageFailure:
    reason = f"Its page {url} could not be had. {trouble.reason}"
    return replace(trouble, kind="locked" if trouble.kind == "locked" else "failed", reason=reason)
