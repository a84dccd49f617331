"""Starts the browser when the first page needs it, and gives each page a tab of its own."""

import asyncio
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from serialist.fetch.browser.programs import find_program
from serialist.fetch.browser.tab import BrowserTab
from serialist.fetch.browser.traffic import Traffic
from serialist.fetch.jobs import FetchJob
from serialist.fetch.options import FetchOptions
from serialist.fetch.retries import Retries
from serialist.fetch.targets import Target
from serialist.model.network.browsing import BrowsingError, Shown
from serialist.model.network.fetching import MAX_PAGE_BYTES, Failure, Outcome, Rendering, Response

if TYPE_CHECKING:
    from playwright import async_api

_TABS_AT_ONCE = 2
_SECONDS_TO_CLOSE = 5
# Whatever escapes interception (a WebSocket, a prefetch, WebRTC) goes to a proxy whose name never resolves.
_NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Spare and toolbar renderers cost 100 MB each. This list replaces the driver's own, so it also has the features that
# talk to the network or upset steering.
_UNWANTED_FEATURES = (
    "SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI",
    "InitialWebUI,LensOverlay,AimEnabled,Translate,MediaRouter,DialMediaRouteProvider,GlobalMediaControls",
    "OptimizationHints,NetworkTimeServiceQuerying,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding",
    "DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync,ThirdPartyStoragePartitioning",
    "AvoidCorsURLLoaderRestartOnRedirect,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion",
    "PreconnectToSearch,TcpPortRandomizationWin",
)
_FRUGAL = (
    "--js-flags=--max-old-space-size=384",
    "--disable-gpu",
    "--disable-3d-apis",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
)
_HTML = "text/html; charset=utf-8"


class Browser:
    def __init__(self, retries: Retries, options: FetchOptions) -> None:
        self._retries = retries
        self._options = options
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(_TABS_AT_ONCE)
        self._driver: async_api.Playwright | None = None
        self._chromium: async_api.Browser | None = None

    async def render(self, job: FetchJob, target: Target, rendering: Rendering) -> Outcome:
        if shown := rendering.steering.recall(job.request.url):
            return Response(shown.url, shown.status, shown.html.encode(errors="replace"), _HTML, used_cookies=True)
        async with self._tabs:
            chromium = await self._start()
            if isinstance(chromium, Failure):
                return chromium
            # An unchanged shell says nothing about what its scripts will put in it.
            job.request = replace(job.request, etag=None, last_modified=None)
            shell = rendering.shell or await self._retries.fetch(job, target)
            if isinstance(shell, Failure) or shell.status != 200:
                return shell
            traffic = Traffic(self._retries, job, shell, rendering)
            outcome = await self._show(chromium, traffic)
        if failure := traffic.failure or (outcome if isinstance(outcome, Failure) else None):
            return failure
        assert isinstance(outcome, Shown)
        if len(body := outcome.html.encode(errors="replace")) > MAX_PAGE_BYTES:
            reason = f"Its scripts made a page larger than the limit of {MAX_PAGE_BYTES >> 20} MiB."
            return Failure("over_limit", reason)
        used_cookies = job.used_cookies or shell.used_cookies
        return Response(outcome.url, outcome.status, body, _HTML, None, None, shell.moved_permanently, used_cookies)

    async def _show(self, chromium: "async_api.Browser", traffic: Traffic) -> Shown | Failure:
        from playwright.async_api import Error  # Optional: the `browser` extra.

        try:
            context = await chromium.new_context(
                user_agent=self._options.user_agent, service_workers="block", accept_downloads=False
            )
            try:
                return await traffic.rendering.steering.steer(await BrowserTab.open(context, traffic))
            finally:
                traffic.close()
                await asyncio.wait_for(context.close(), _SECONDS_TO_CLOSE)
        except BrowsingError as error:
            return Failure("over_limit", str(error))
        except (Error, TimeoutError):
            return Failure("over_limit", "The page's scripts hung or crashed the browser.")

    async def close(self) -> None:
        if self._driver is not None:
            with suppress(Exception):  # After Ctrl-C the driver has ended by itself.
                await self._driver.stop()

    async def _start(self) -> "async_api.Browser | Failure":
        try:
            from playwright.async_api import Error, async_playwright  # Optional: the `browser` extra.
        except ImportError:
            advice = "Install Chromium, Chrome or Edge, and the browser extra: pip install 'serialist[browser]'."
            return Failure("no_browser", advice)
        if (program := find_program(self._options.browser)) is None:
            named = self._options.browser
            lack = f"The browser {named!r} was not found" if named else "No browser was found"
            return Failure("no_browser", f"{lack}. Install Chromium, Chrome or Edge, or give its path as `browser`.")
        async with self._starting:
            try:
                self._driver = self._driver or await async_playwright().start()
                if self._chromium is None or not self._chromium.is_connected():
                    self._chromium = await self._driver.chromium.launch(
                        executable_path=Path(program), args=(*_NO_NETWORK, *_FRUGAL), chromium_sandbox=_can_sandbox()
                    )
            except Error as error:
                return Failure("no_browser", f"The browser {program} did not start: {error.message.splitlines()[0]}")
            return self._chromium


def _can_sandbox() -> bool:
    """Whether Chromium's sandbox can start. It refuses to as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0
