"""Answers all that one tab asks for, by requests that pass the frontier like any other."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from serialist.fetch.cookies import Cookie
from serialist.fetch.jobs import FetchJob
from serialist.fetch.retries import Retries
from serialist.fetch.targets import Target, have_one_owner, target_of
from serialist.model.network.fetching import Failure, Outcome, Rendering, Response
from serialist.model.urls import route_of

if TYPE_CHECKING:
    from playwright import async_api

MOST_REQUESTS = 2_500
MOST_FOREIGN_REQUESTS = 100
_MOST_PICTURES = 3_000
_MOST_LOADED_BYTES = 8 * 2**20
_KEPT_BYTES = 32 * 2**20
_FILES = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_OURS_TO_SET = ("host", "cookie", "user-agent", "referer", "accept-encoding", "content-length", "connection", "range")
# Pictures are fetched later, if they are the book's. Scripts that wait for one, or hide a broken one, get this.
_BLANK = Response("", 200, b'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="1000"/>', "image/svg+xml")


class Traffic:
    def __init__(self, retries: Retries, job: FetchJob, shell: Response, rendering: Rendering) -> None:
        self.rendering = rendering
        self.page_url = shell.url.partition("#")[0] + route_of(job.request.url)
        self.loaded: list[bytes] = []
        self.refusals: list[str] = []
        self.failure: Failure | None = None
        self.answered = 0
        self.cookies_of_scripts: Callable[[], Awaitable[list[Cookie]]] | None = None
        self._retries, self._job, self._shell = retries, job, shell
        page = target_of(shell.url)
        assert page is not None
        self._page = page
        self._fetches: set[asyncio.Future[Outcome]] = set()
        self._asked: set[str] = set()
        self._requests = self._foreign = self._pictures = 0
        self._is_closed = False

    def cookies(self) -> list[Cookie]:
        return self._job.jar.cookies_for(self._page, self._page.site.host)

    async def wait(self) -> None:
        while self._fetches:
            await asyncio.wait(self._fetches)

    def close(self) -> None:
        self._is_closed = True
        for fetch in self._fetches:
            fetch.cancel()

    async def serve(self, route: "async_api.Route") -> None:
        from playwright.async_api import Error  # Optional: the `browser` extra.

        with suppress(Error):  # The page may be gone by now.
            outcome = await self._answer(route.request)
            if isinstance(outcome, Response):
                headers = dict(outcome.headers) | {"Content-Type": outcome.content_type or "text/plain"}
                await route.fulfill(status=outcome.status, headers=headers, body=outcome.body)
            else:
                await route.abort("aborted")

    async def _answer(self, asked: "async_api.Request") -> Outcome | None:
        target, kind = target_of(asked.url), asked.resource_type
        if target is None or self._is_closed:
            return None
        if kind == "image":
            self._pictures += 1
            return _BLANK if self._pictures <= _MOST_PICTURES else None
        if kind == "document" and target.url == self._page.url and not self.cookies_of_scripts:
            return self._shell
        is_own = have_one_owner(target.site.host, self._page.site.host)
        if not (kind in _FILES + _DATA or (kind == "document" and is_own)):
            return None
        may_post = is_own and (kind in _DATA or self.cookies_of_scripts is not None)
        if asked.method != "GET" and not (
            asked.method == "POST" and may_post and self.rendering.steering.may_post(target.path)
        ):
            return None
        outcome = await self._kept_or_fetched(asked, target, is_own=is_own)
        self.answered += 1
        if outcome is not None:
            self._note(outcome, is_own=is_own, is_data=kind in _DATA)
        if kind == "document" and isinstance(outcome, Response) and outcome.url != target.url:
            # The browser would follow a real redirect by itself, into its dead proxy.
            onward = f'<meta http-equiv="refresh" content="0;url={escape(outcome.url)}">'
            return Response(target.url, 200, onward.encode(), "text/html")
        return outcome

    async def _kept_or_fetched(self, asked: "async_api.Request", target: Target, *, is_own: bool) -> Outcome | None:
        """Scripts and styles are fetched once for a whole work. So is data, once two pages have got the same."""
        visit, url = self.rendering.visit, target.url
        is_file = asked.resource_type in _FILES
        is_data = asked.resource_type in _DATA and asked.method == "GET" and url not in self._asked
        self._asked.add(url)
        if not (is_file or is_data):
            return await self._fetch(asked, target, is_own=is_own)
        async with visit.locks.setdefault(url, asyncio.Lock()) if is_file else nullcontext():
            if kept := visit.files.get(url):
                self._job.used_cookies |= kept.used_cookies
                return kept
            outcome = None if url in visit.lost else await self._fetch(asked, target, is_own=is_own)
            if isinstance(outcome, Failure) and is_file and not is_own and outcome.kind != "over_budget":
                visit.lost[url] = outcome.reason if asked.resource_type == "script" else ""
            if isinstance(outcome, Response) and (is_file or outcome.status in (200, 404)):
                is_steady = is_file or visit.digests.get(url) == hash(outcome.body)
                visit.digests[url] = hash(outcome.body)
                if is_steady and sum(len(each.body) for each in list(visit.files.values())) < _KEPT_BYTES:
                    visit.files[url] = outcome
            return outcome

    async def _fetch(self, asked: "async_api.Request", target: Target, *, is_own: bool) -> Outcome | None:
        self._requests += is_own
        self._foreign += not is_own
        if is_own and self._requests > MOST_REQUESTS:
            return Failure("over_limit", f"They made more than the limit of {MOST_REQUESTS:,} requests.")
        if self._is_closed or (not is_own and self._foreign > MOST_FOREIGN_REQUESTS):
            return None
        parent = self._job
        # Only the site's own data is waited for like a page; an advertiser's script is as dispensable as an image.
        request = replace(parent.request, url=target.url, referer=self._page.url, purpose="page" if is_own else "feed")
        job = FetchJob(request, parent.typed, parent.jar, told=parent.told)
        job.script_headers = {name.title(): value for name, value in asked.headers.items() if name not in _OURS_TO_SET}
        job.posted = (asked.post_data_buffer or b"") if asked.method == "POST" else None
        fetch = asyncio.ensure_future(self._send(job, target))
        self._fetches.add(fetch)
        fetch.add_done_callback(self._fetches.discard)
        await asyncio.wait([fetch])
        parent.used_cookies |= job.used_cookies
        return None if fetch.cancelled() else fetch.result()

    async def _send(self, job: FetchJob, target: Target) -> Outcome:
        if self.cookies_of_scripts:
            job.jar.add_new(await self.cookies_of_scripts())
        return await self._retries.fetch(job, target)

    def _note(self, outcome: Outcome, *, is_own: bool, is_data: bool) -> None:
        if isinstance(outcome, Failure):
            # Without its own data the page may look whole, and not be.
            if (is_own and outcome.kind != "disallowed") or outcome.kind == "over_budget":
                self.failure = replace(outcome, reason=f"A part that the page's scripts need failed. {outcome.reason}")
            elif is_own:
                self.refusals.append(outcome.reason)
        elif is_own and is_data and outcome.status >= 400:
            self.refusals += [f"The site answered {outcome.status} to its own script."] * (outcome.status != 404)
        elif is_own and is_data and outcome.body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[")):
            has_room = sum(map(len, self.loaded)) + len(outcome.body) <= _MOST_LOADED_BYTES
            self.loaded += [outcome.body] * (has_room and outcome.body not in self.loaded)
