"""Fetches and reads one page: past its age gate, with its style sheets, and in the browser if it needs that."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from http import HTTPStatus

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import FailureKind, SearchError, Want
from serialist.library.archive.page_reader import GATE_STAYS, OBSTACLES, FetchedPage, PageReader
from serialist.library.download.companions import Companions
from serialist.library.download.runner import Interrupted, Step
from serialist.library.download.scripts import Scripts
from serialist.model.network.fetching import Failure, Fetching, Outcome, Request, Response
from serialist.model.pages import SCRIPT_TYPE, SHEET_TYPE, Consent, Page, Source
from serialist.model.patterns import lazy_pattern
from serialist.model.secrets.full_addresses import FullAddresses
from serialist.model.secrets.url_parts import plain_url
from serialist.model.urls import clean_url, page_key, route_of, view_of
from serialist.pages.feeds import read_feed, read_sitemap
from serialist.pages.parse.limits import UnreadablePageError

_MOST_BOT_CHECKS = 3
_MOST_KEPT = 40
_FEED = lazy_pattern(rb"<(?:rss|feed|rdf:RDF)\b")


@dataclass(frozen=True, slots=True)
class PageFailure:
    kind: FailureKind
    reason: str
    page: Page | None = None
    consent: Consent | None = None


Fetched = FetchedPage | PageFailure


@dataclass(slots=True, kw_only=True)
class PageLoader(PageReader):
    fetcher: Fetching
    request: Request
    """What all the work's requests have in common."""
    studies_scripts: bool = False
    """Fetch the site's scripts to see what they load, which a routine check does only if they are known to."""
    scripts: Scripts = field(default_factory=Scripts)
    warnings: list[str] = field(default_factory=list)
    """About the files that were too costly to read, and that are no chapter."""
    refusal: str | None = None
    """Why the site is not to be asked at all."""
    on_landing: Callable[[Request, Response], FullAddresses | None] | None = None
    """Gives the secrets to go on with, if a request has been redirected to an address that has some."""
    has_met_gate: bool = False
    """The site has asked the reader's age, and they have not said that they are of age."""
    _bot_checks: int = 0
    _kept: dict[str, FetchedPage] = field(default_factory=dict)
    """Pages that were only looked at, so that they aren't fetched again for their text."""
    _companions: Companions = field(default_factory=Companions)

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
            if outcome.kind == "no_browser":
                self.scripts.no_browser = outcome.reason
            is_final = outcome.kind in ("disallowed", "forbidden_address")
            return PageFailure("refused" if is_final else "failed", outcome.reason)
        if isinstance(request, Request) and self.on_landing and (secrets := self.on_landing(request, outcome)):
            self.request = replace(self.request, secrets=secrets)
            return (yield from self.fetch(replace(request, url=plain_url(secrets.given), secrets=secrets)))
        return outcome

    def _document(self, want: Want) -> Step[Fetched | None]:
        """A feed or a sitemap, read as if it were a contents page."""
        answer = yield from self.fetch(replace(self._request(want.url, want.since), purpose="feed"))
        if isinstance(answer, PageFailure):
            return answer
        if answer.status >= HTTPStatus.MULTIPLE_CHOICES:
            return None if _is_unchanged(answer, want.since) else refusal(answer.status)
        return self._as_list(answer, is_sitemap=want.why == "sitemap")

    def _request(self, url: str, since: WatchedPage | None = None, *, reusable: bool = False) -> Request:
        etag, last_modified = (since.etag, since.last_modified) if since else (None, None)
        return replace(self.request, url=url, etag=etag, last_modified=last_modified, reusable=reusable)

    def _page(self, url: str, want: Want, *, reusable: bool = False) -> Step[Fetched | None]:
        """Fetches and reads one page, in a browser if it needs scripts. None if it has not changed."""
        in_full, since = want.why == "look", want.since if url == want.url else None
        kept = self._kept.pop(page_key(url), None)
        if kept and not (want.render and kept.page.may_change):
            found: Fetched = replace(kept, page=self.read(kept.source, in_full=in_full)) if self.template else kept
        elif self._bot_checks >= _MOST_BOT_CHECKS:
            return PageFailure("failed", OBSTACLES["bot_check"])
        elif route_of(url):
            found = yield from self._routed(url, want)
        else:
            answer = yield from self.fetch(self._request(url, since, reusable=reusable))
            if isinstance(answer, Response) and _is_unchanged(answer, since):
                if not answer.moved_permanently or page_key(answer.url) == page_key(url):
                    return None
                answer = yield from self.fetch(self._request(url))  # Its new address is news.
            found = answer if isinstance(answer, PageFailure) else (yield from self._whole(answer, url, want))
        if isinstance(found, FetchedPage):
            self._bot_checks = 0
        if isinstance(found, FetchedPage) and want.why in ("look", "links"):
            self._keep(url, found)
        return found

    def _whole(self, answer: Response, url: str, want: Want) -> Step[Fetched]:
        """Reads the page, past its age gate if the reader is of age, and in the browser if its scripts have more."""
        found = yield from self._read(answer, url, want)
        if self.request.is_adult and isinstance(found, PageFailure) and found.consent:
            passed = yield from self._past_the_gate(found.consent, url)
            if isinstance(passed, PageFailure):
                return passed
            answer, found = passed, (yield from self._read(passed, url, want))
        if isinstance(found, PageFailure) and found.reason == GATE_STAYS:
            rendered = yield from self._rendered(url, want, None, None)
            return found if self.scripts.no_browser else rendered
        is_called_for = found.page is not None and self.scripts.calls_for_browser(found.page, want)
        if not (is_called_for or (want.render and found.page and found.page.may_change)):
            return found
        rendered = yield from self._rendered(url, want, answer, found.page)
        if isinstance(rendered, FetchedPage) or isinstance(found, PageFailure):
            return (
                rendered if isinstance(rendered, FetchedPage) or rendered.page else replace(rendered, page=found.page)
            )
        if is_called_for:
            self.scripts.note_missed()
        if self.scripts.is_no_use_unrendered(found.page) or rendered.kind == "locked":
            return replace(rendered, page=rendered.page or found.page)
        # What the site sent stands, with its doubts. It is fetched in full next time, when there may be a browser.
        return replace(found, etag=None, last_modified=None) if is_called_for else found

    def _past_the_gate(self, consent: Consent, url: str) -> Step[Response | PageFailure]:
        answer = yield from self.fetch(replace(self._request(consent.url), form=consent.form, referer=url))
        if isinstance(answer, PageFailure):
            return replace(answer, reason=f"The site's age gate could not be answered. {answer.reason}")
        # Some sites set no cookie, and show the page at once under an address that says yes.
        if answer.status == HTTPStatus.OK and _only_adds_to_query(url, answer.url):
            return replace(answer, url=url, etag=None, last_modified=None, moved_permanently=False)
        return (yield from self.fetch(self._request(url)))

    def _routed(self, url: str, want: Want) -> Step[Fetched]:
        """A page that only the fragment names. All such pages of a site have one shell."""
        files, address = self.scripts.visit.files, url.partition("#")[0]
        shell = files.get(address) or (yield from self.fetch(self._request(address)))
        if isinstance(shell, PageFailure):
            return shell
        if address not in files:
            plain = yield from self._read(shell, address, want)
            is_chapter = (
                isinstance(plain, FetchedPage)
                and plain.page.kind == "chapter"
                and (plain.page.next or plain.page.previous)
            )
            if shell.status != HTTPStatus.OK or (is_chapter and view_of(url) is None):  # The fragment is idle.
                return (yield from self._whole(shell, address, want))
            files[address] = shell
        return (yield from self._rendered(url, want, shell, None))

    def _rendered(self, url: str, want: Want, shell: Response | None, plain: Page | None) -> Step[Fetched]:
        scripts = self.scripts
        if scripts.no_browser is None:
            read = partial(self.read, in_full=want.why == "look")
            rendering = scripts.rendering(
                want, read, None if self.request.secrets else shell, is_adult=self.request.is_adult
            )
            answer = yield from self.fetch(replace(self._request(url), render=rendering))
            if isinstance(answer, Response):
                found = yield from self._read(answer, url, want)
                if isinstance(found, FetchedPage):
                    scripts.learn(plain, found.page)
                return found
            if scripts.no_browser is None:
                return answer
        return PageFailure("failed", f"The page needs its scripts to be run. {scripts.no_browser}")

    def _keep(self, url: str, fetched: FetchedPage) -> None:
        if len(self._kept) < _MOST_KEPT or fetched.page.kind == "chapter":
            self._kept[page_key(url)] = self._kept[page_key(fetched.url)] = fetched
        while len(self._kept) > 2 * _MOST_KEPT:
            del self._kept[next(reversed(self._kept))]

    def _read(self, answer: Response, url: str, want: Want) -> Step[Fetched]:
        is_success, in_full = answer.status < HTTPStatus.MULTIPLE_CHOICES, want.why == "look"
        if not is_success and answer.status != HTTPStatus.FORBIDDEN:
            return refusal(answer.status)
        feed = self._as_list(answer) if in_full and _FEED.search(answer.body[:2048]) else None
        if isinstance(feed, PageFailure) or (feed and feed.page.chapters):
            return feed
        try:
            source, page = self._read_with_companions(answer, in_full=in_full)
            while (yield from self._fetch_companions(page, want, len(source.sheets))):
                source, page = self._read_with_companions(answer, in_full=in_full)
        except UnreadablePageError as error:
            return PageFailure("unreadable", str(error)) if is_success else refusal(answer.status)
        if page.obstacle == "bot_check":
            self._bot_checks += 1
            self.fetcher.report_bot_check(answer.url)
        if page.obstacle and (is_success or page.obstacle in ("bot_check", "login", "paywall", "age_gate")):
            is_locked = page.obstacle in ("login", "paywall", "age_gate")
            # A sign-in page elsewhere has no links or title of the chapter's.
            own = page if page_key(answer.url) == page_key(url) or not is_locked or page.next or page.previous else None
            if own and page.obstacle == "age_gate" and not page.links_say_chapter:  # Its "go back" is a refusal.
                own = replace(page, next=None, previous=None, contents=(), links=())
            self.has_met_gate |= page.obstacle == "age_gate" and not self.request.is_adult
            reason = GATE_STAYS if page.obstacle == "age_gate" and self.request.is_adult else OBSTACLES[page.obstacle]
            return PageFailure("locked" if is_locked else "failed", reason, own, page.consent)
        if not is_success:
            return refusal(answer.status)
        return FetchedPage(source, page, answer.etag, answer.last_modified, answer.moved_permanently)

    def _read_with_companions(self, answer: Response, *, in_full: bool) -> tuple[Source, Page]:
        """Reads a page with the site's sheets and scripts. New ones that cost too much are kept as empty files."""
        companions = self._companions
        source = Source(answer.url, answer.body, answer.content_type, tuple(companions.kept.values()))
        try:
            page = self.read(source, in_full=in_full)
        except UnreadablePageError as error:
            if not (emptied := {url: replace(companions.kept[url], body=b"") for url in companions.untried()}):
                raise
            source = replace(source, sheets=tuple((companions.kept | emptied).values()))
            page = self.read(source, in_full=in_full)
            companions.kept |= emptied
            self._pass_over(", ".join(emptied), error)
        companions.tried = len(source.sheets)
        return source, page

    def _as_list(self, answer: Response, *, is_sitemap: bool = False) -> Fetched:
        source = Source(answer.url, answer.body, answer.content_type)
        try:
            listing = (read_sitemap if is_sitemap else read_feed)(source)
        except UnreadablePageError as error:
            self._pass_over(answer.url, error)
            return PageFailure("unreadable", str(error))
        page = Page(clean_url(answer.url), "contents", listings=(listing,) if listing else ())
        return FetchedPage(source, page, answer.etag, answer.last_modified, answer.moved_permanently)

    def _pass_over(self, what: str, error: UnreadablePageError) -> None:
        self.warnings.append(f"{what} was not used. {error}")

    def _fetch_companions(self, page: Page, want: Want, had: int) -> Step[bool]:
        """Fetches the style sheets and scripts that bear on the page. True if there are any new to it."""
        is_studied = (self.studies_scripts and want.why == "look") or bool(self.scripts.needed_for)
        sheets = page.wanted_sheets if page.kind == "chapter" else ()
        scripts = page.scripts if is_studied and page.may_change and page.kind != "blocked" else ()
        for urls, kind in (sheets, SHEET_TYPE), (scripts, SCRIPT_TYPE):
            if urls:
                request, files = self._request(page.url), self.scripts.visit.files
                yield from self._companions.fetch(urls, kind, request, self.fetcher, self.fetch, files)
        return bool(sheets or scripts) and len(self._companions.kept) > had


def refusal(status: int) -> PageFailure:
    name = next((f" {known.phrase}" for known in HTTPStatus if known == status), "")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN):
        return PageFailure("locked", f"The site answered {status}{name}. If it needs your log-in, pass --cookies FILE.")
    is_gone = status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    return PageFailure("gone" if is_gone else "failed", f"The site answered {status}{name}.")


def _only_adds_to_query(url: str, longer: str) -> bool:
    (path, _, query), (other_path, _, other_query) = page_key(url).partition("?"), page_key(longer).partition("?")
    return path == other_path and set(query.split("&")) <= {"", *other_query.split("&")}


def _is_unchanged(answer: Response, since: WatchedPage | None) -> bool:
    return answer.status == HTTPStatus.NOT_MODIFIED and since is not None and bool(since.etag or since.last_modified)
