"""One attempt: a permit, the toll, the request on the wire, and the permit completed on every path."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from serialist.core.frontier import robots
from serialist.core.frontier.verdicts import Permit, Site, Ticket
from serialist.core.liveness.requests import RequestWatch
from serialist.fetch import clock
from serialist.fetch.cookies import cookie_header
from serialist.fetch.dispatcher import Dispatcher, forbidden_address
from serialist.fetch.jobs import FetchJob
from serialist.fetch.options import FetchOptions
from serialist.fetch.resolver import Resolver
from serialist.fetch.responses import Fault, WireResponse
from serialist.fetch.site_events import SiteEvents
from serialist.fetch.targets import Target, target_of
from serialist.fetch.transport import Outgoing, Transport
from serialist.model.network.fetching import MAX_IMAGE_BYTES, MAX_PAGE_BYTES, Failure, Toll

_ACCEPT = {
    "page": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "image": "image/png,image/jpeg,image/gif,image/webp;q=0.9,*/*;q=0.5",
    "feed": "application/atom+xml,application/rss+xml,application/xml;q=0.9,*/*;q=0.8",
}
_Settle = Callable[[int | None], None]


class Attempts:
    def __init__(
        self, dispatcher: Dispatcher, routes: Resolver, transport: Transport, events: SiteEvents, options: FetchOptions
    ) -> None:
        self._dispatcher = dispatcher
        self._routes = routes
        self._transport = transport
        self._events = events
        self._options = options

    async def make(self, job: FetchJob, target: Target, *, first_in_line: bool) -> WireResponse | Fault | Failure:
        site = target.site
        reach = await self._routes.reach_for(job.typed, site)
        if hidden := await self._routes.hidden_by_proxy(site, reach):
            return forbidden_address(site, hidden)
        first_absence: Fault | None = None
        while True:
            queued_at = clock.now()
            ticket = Ticket(site, target.path, job.request.background, job.errand_for is None, reach)
            permit = await self._dispatcher.acquire(job, ticket, first=first_in_line)
            if isinstance(permit, Failure):
                return permit
            if job.watch is not None:
                job.watch.postpone(clock.now() - queued_at)
            outcome = await self._use(permit, job, target)
            first_in_line = True
            if isinstance(outcome, Fault) and outcome.received is None and outcome.kind in ("absent", "timeout"):
                has_another = self._routes.try_another(site, permit.address)
                if outcome.kind == "absent":
                    # The first address gives the reason: that IPv6 has no route from here would explain nothing.
                    first_absence = first_absence or outcome
                    outcome = None if has_another else first_absence
            elif isinstance(outcome, WireResponse):
                self._routes.connected(site, permit.address)
            if outcome is not None:
                return outcome

    async def _use(self, permit: Permit, job: FetchJob, target: Target) -> WireResponse | Fault | Failure | None:
        """None when a pause began while the toll was being paid."""
        outcome: WireResponse | Fault | None = None
        settle: _Settle | None = None
        received: int | None = None
        try:
            if job.request.toll is not None:
                paid = await _pay(job.request.toll)
                if isinstance(paid, Failure):
                    return paid
                settle, limit_of = paid, self._dispatcher.frontier.limit
                if any(limit_of(constraint).pause(clock.now()) for constraint in (permit.host, permit.origin)):
                    return None
            received = 0
            outcome = await self._send(permit, job, target)
            received = outcome.received
            return outcome
        finally:
            self._complete(permit, target.site, outcome, job.request.toll)
            if settle is not None:
                await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, settle, received))

    def _complete(self, permit: Permit, site: Site, outcome: WireResponse | Fault | None, toll: Toll | None) -> None:
        result = "cancelled" if outcome is None else outcome.result
        retry_after = outcome.retry_after if isinstance(outcome, WireResponse) else None
        self._dispatcher.complete(permit, result, retry_after)
        status = None if outcome is None else outcome.status if isinstance(outcome, WireResponse) else 0
        self._events.count(permit, status)
        if isinstance(outcome, WireResponse) and (result == "refusal" or retry_after):
            until = self._dispatcher.frontier.limit(permit.origin).pace.paused_until or clock.now()
            message = f"{site.authority}: {outcome.reason}. Paused until {clock.time_of_day(until)}."
            self._events.note("bot_check" if outcome.is_bot_check else "refused", message, permit.host, permit.origin)
            if toll is not None:
                toll.refused("bot_check" if outcome.is_bot_check else "refused", message)

    async def _send(self, permit: Permit, job: FetchJob, target: Target) -> WireResponse | Fault:
        request, site, now = job.request, target.site, clock.now()
        deadline = clock.milliseconds(self._options.deadline)
        watch = job.watch = job.watch or RequestWatch(now, deadline)
        time_left = max(1, watch.time_left(now))
        max_bytes = MAX_IMAGE_BYTES if request.purpose == "image" else MAX_PAGE_BYTES
        cookies = job.jar.cookies_for(target, job.typed.host if job.typed else "")
        logged_in = any(cookie.is_readers for cookie in cookies)
        job.used_cookies |= logged_in or bool(target.login)
        outgoing = Outgoing(
            target,
            self._headers(job, target) | ({"Cookie": cookie_header(cookies)} if cookies else {}),
            permit.address,
            proxy=None if permit.address else self._routes.proxy_for(site),
            max_bytes=robots.MAX_BYTES if job.errand_for else max_bytes,
            time_left=time_left,
            # A first attempt that stalls leaves time for another. A server that is merely slow gets the rest.
            silence=time_left if job.problem else deadline // 3,
            truncate=job.errand_for is not None,
            posted=job.posted,
        )
        timers, later = [], asyncio.get_running_loop().call_later
        if request.on_notice is not None:
            report_state(job, site)
            timers.append(later(watch.until_late(now) / 1000 + 0.002, report_state, job, site))
        if request.screen_is_waiting:  # That deadline frees the screen. The request goes on, since slow is not gone.
            message = f"No answer from {site.authority} this time; still trying."
            timers.append(later(self._options.screen_deadline, job.tell, "abandoned", site, message))
        try:
            outcome = await self._transport.send(outgoing)
        finally:
            for timer in timers:
                timer.cancel()
        if isinstance(outcome, WireResponse):
            job.jar.receive(target, outcome.headers.getall("Set-Cookie", ()), logged_in=logged_in)
        elif outcome.kind == "trickle" and time_left >= deadline // 2:
            reason = f"it was still trickling in after the limit of {deadline / 1000:g} s"
            return Fault("too_large", reason, True, outcome.received)
        return outcome

    def _headers(self, job: FetchJob, target: Target) -> dict[str, str]:
        request = job.request
        headers = {"User-Agent": self._options.user_agent, "Accept": "text/plain,*/*;q=0.5"}
        if job.errand_for is not None:
            return headers
        headers["Accept"] = _ACCEPT[request.purpose]
        if request.etag:
            headers["If-None-Match"] = request.etag
        if request.last_modified:
            headers["If-Modified-Since"] = request.last_modified
        referer = target_of(request.referer) if request.referer else None
        if referer and (referer.site.scheme == "http" or target.site.scheme == "https"):
            page = f"{referer.site}{referer.path}"
            headers["Referer"] = request.secrets.hide_text(page) if request.secrets else page
        if target.login:
            login = target.login if ":" in target.login else f"{target.login}:"
            headers["Authorization"] = f"Basic {b64encode(unquote_to_bytes(login)).decode()}"
        return headers | job.script_headers


def report_state(job: FetchJob, site: Site) -> None:
    report = job.watch.read(clock.now()) if job.watch else None
    if report is None:
        return
    since = clock.now() - report.age
    if report.state == "sent":
        job.tell("sent", site, f"Asking {site.authority}.", since)
    elif report.state == "late":
        job.tell("late", site, f"{site.authority} is slow to answer; still checking.", since)


async def _pay(toll: Toll) -> Failure | _Settle:
    """The toll runs to its end in its thread, so whoever is cancelled meanwhile must still settle it."""
    loop = asyncio.get_running_loop()
    paying = loop.run_in_executor(None, toll.admit)
    try:
        return await asyncio.shield(paying)
    except asyncio.CancelledError:
        if not isinstance(paid := await asyncio.shield(paying), Failure):
            await asyncio.shield(loop.run_in_executor(None, paid, None))
        raise
