"""Runs a page's scripts in the system's Chromium. The browser has no network: we fetch all that it asks for."""

import asyncio
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from serialist.fetch import clock
from serialist.fetch.jobs import FetchJob
from serialist.fetch.options import FetchOptions
from serialist.fetch.retries import Retries
from serialist.fetch.targets import Target, have_one_owner, target_of
from serialist.model.fetching import MAX_PAGE_BYTES, Failure, Outcome, Response

if TYPE_CHECKING:
    from playwright import async_api

MAX_SUBREQUESTS = 200
_PAGES_AT_ONCE = 2
_QUIET = 600
_QUIET_WHILE_EMPTY = 3_000
_SCRIPT_TIME = 15_000
_LOOK_EVERY = 100
_ENOUGH_TEXT = 400
_CACHE_BYTES = 32 * 2**20
_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
# Whatever escapes interception (a WebSocket, a prefetch, WebRTC) goes to a proxy whose name never resolves.
_NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_NEEDED = ("document", "script", "stylesheet", "xhr", "fetch")
_OURS_TO_SET = ("host", "cookie", "user-agent", "referer", "accept-encoding", "content-length", "connection", "range")
_WHY = "The page needs its scripts to be run"


class Browser:
    def __init__(self, retries: Retries, options: FetchOptions) -> None:
        self._retries = retries
        self._options = options
        self._starting = asyncio.Lock()
        self._pages = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._driver: async_api.Playwright | None = None
        self._chromium: async_api.Browser | None = None
        self._scripts: dict[tuple[str, str, str], Response] = {}

    async def render(self, job: FetchJob, target: Target) -> Outcome:
        chromium = await self._start()
        if isinstance(chromium, Failure):
            return chromium
        from playwright.async_api import Error  # Optional: the `browser` extra.

        async with self._pages:
            # An unchanged shell says nothing about what its scripts will put in it.
            job.request = replace(job.request, etag=None, last_modified=None)
            shell = await self._retries.fetch(job, target)
            if isinstance(shell, Failure) or shell.status != 200:
                return shell
            try:
                context = await chromium.new_context(
                    user_agent=self._options.user_agent, service_workers="block", accept_downloads=False
                )
                try:
                    return await _Rendering(self._retries, job, shell, self._scripts).run(context)
                finally:
                    await asyncio.wait_for(context.close(), 5)
            except (Error, TimeoutError):
                return Failure("over_limit", "The page's scripts hung or crashed the browser.")

    async def close(self) -> None:
        if self._driver is not None:
            await self._driver.stop()

    async def _start(self) -> "async_api.Browser | Failure":
        try:
            from playwright.async_api import Error, async_playwright  # Optional: the `browser` extra.
        except ImportError:
            return Failure("no_browser", f"{_WHY}. Install Chromium and the extra: pip install 'serialist[browser]'.")
        names = (self._options.browser,) if self._options.browser else _NAMES
        if (program := next(filter(None, map(shutil.which, names)), None)) is None:
            return Failure(
                "no_browser", f"{_WHY}, and {self._options.browser or 'Chromium'} was not found. Install it."
            )
        async with self._starting:
            try:
                self._driver = self._driver or await async_playwright().start()
                if self._chromium is None or not self._chromium.is_connected():
                    self._chromium = await self._driver.chromium.launch(
                        executable_path=Path(program), args=_NO_NETWORK, chromium_sandbox=_can_sandbox()
                    )
            except Error as error:
                return Failure("no_browser", f"{_WHY}, and {program} did not start: {error.message.splitlines()[0]}")
            return self._chromium


def _can_sandbox() -> bool:
    """Whether Chromium's sandbox can start. It refuses to as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0


class _Rendering:
    """One page, from its shell to the document that its scripts made."""

    def __init__(
        self, retries: Retries, job: FetchJob, shell: Response, scripts: dict[tuple[str, str, str], Response]
    ) -> None:
        self._retries = retries
        self._job = job
        self._shell = shell
        self._scripts = scripts
        self._fetches: set[asyncio.Task[Outcome]] = set()
        self._asked = 0
        self._last_activity = clock.now()
        self._failure: Failure | None = None

    async def run(self, context: "async_api.BrowserContext") -> Outcome:
        await context.route("**/*", self._serve)
        page = await context.new_page()
        try:
            await page.goto(self._shell.url, wait_until="commit")
            await self._settle(page)
            document = (await asyncio.wait_for(page.content(), _SCRIPT_TIME / 1000)).encode(errors="replace")
        finally:
            self._asked = MAX_SUBREQUESTS
            for fetch in self._fetches:
                fetch.cancel()
        if self._failure is not None:
            return self._failure
        if len(document) > MAX_PAGE_BYTES:
            return Failure(
                "over_limit", f"Its scripts made a page larger than the limit of {MAX_PAGE_BYTES >> 20} MiB."
            )
        return replace(
            self._shell,
            url=landed.url if (landed := target_of(page.url)) else self._shell.url,
            body=document,
            content_type="text/html; charset=utf-8",
            etag=None,
            last_modified=None,
            used_cookies=self._job.used_cookies,
        )

    async def _settle(self, page: "async_api.Page") -> None:
        """Waits until requests and text have stopped changing. Time spent on our fetches is not counted."""
        from playwright.async_api import Error  # Optional: the `browser` extra.

        length = 0
        for _ in range(_SCRIPT_TIME // _LOOK_EVERY):
            await asyncio.sleep(_LOOK_EVERY / 1000)
            while self._fetches:
                await asyncio.wait(self._fetches)
            try:
                measuring = page.evaluate(
                    "document.readyState == 'loading' ? -1 : document.body?.innerText.length ?? 0"
                )
                now_length = int(await asyncio.wait_for(measuring, _SCRIPT_TIME / 1000))
            except Error:  # it is navigating
                now_length = -1
            if now_length != length or now_length < 0 or self._fetches:
                length, self._last_activity = now_length, clock.now()
            elif clock.now() - self._last_activity >= (_QUIET if length >= _ENOUGH_TEXT else _QUIET_WHILE_EMPTY):
                return

    async def _serve(self, route: "async_api.Route") -> None:
        from playwright.async_api import Error  # Optional: the `browser` extra.

        with suppress(Error):  # the page may be gone by now
            outcome = await self._answer(route.request)
            self._last_activity = clock.now()
            if isinstance(outcome, Response):
                headers = {"Content-Type": outcome.content_type} if outcome.content_type else {}
                await route.fulfill(status=outcome.status, headers=headers, body=outcome.body)
            else:
                await route.abort("aborted")

    async def _answer(self, asked: "async_api.Request") -> Outcome | None:
        target, page = target_of(asked.url), target_of(self._shell.url)
        if target is None or page is None or asked.resource_type not in _NEEDED or self._asked >= MAX_SUBREQUESTS:
            return None
        if asked.resource_type == "document" and target.url == page.url:
            return self._shell
        is_own = have_one_owner(target.site.host, page.site.host)
        is_data = asked.resource_type in ("xhr", "fetch")
        if asked.method != "GET" and not (asked.method == "POST" and is_own and is_data):
            return None
        if asked.resource_type == "document" and not is_own:
            return None
        parent = self._job
        key = (parent.request.visitor, page.site.host, target.url)
        if key in self._scripts:
            return self._scripts[key]
        self._asked += 1
        # Only the site's own data is waited for like a page; an advertiser's script is as dispensable as an image.
        request = replace(parent.request, url=target.url, referer=page.url, purpose="page" if is_own else "feed")
        job = FetchJob(request, parent.typed, parent.jar, told=parent.told)
        job.script_headers = {name.title(): value for name, value in asked.headers.items() if name not in _OURS_TO_SET}
        job.posted = (asked.post_data_buffer or b"") if asked.method == "POST" else None
        fetch = asyncio.ensure_future(self._retries.fetch(job, target))
        self._fetches.add(fetch)
        fetch.add_done_callback(self._fetches.discard)
        await asyncio.wait([fetch])
        if fetch.cancelled():
            return None
        outcome = fetch.result()
        parent.used_cookies |= job.used_cookies
        if isinstance(outcome, Failure):
            # Without its own data the page may look whole, and not be.
            if (is_own and outcome.kind != "disallowed") or outcome.kind == "over_budget":
                self._failure = replace(outcome, reason=f"A part that the page's scripts need failed. {outcome.reason}")
        elif asked.resource_type in ("script", "stylesheet") and outcome.status == 200 and not job.used_cookies:
            if sum(len(kept.body) for kept in self._scripts.values()) > _CACHE_BYTES:
                self._scripts.clear()
            self._scripts[key] = outcome
        return outcome
