"""Which servers are unreachable, and the probes that find them again."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

from serialist.core.frontier.verdicts import Site
from serialist.core.liveness.servers import Outage, Reachability
from serialist.fetch import clock
from serialist.fetch.dispatcher import Dispatcher
from serialist.fetch.jobs import FetchJob
from serialist.fetch.site_events import SiteEvents


class _Server:
    def __init__(self, job: FetchJob) -> None:
        self.state = Reachability()
        self.last_job = job
        self.news = asyncio.Event()
        self.is_probed = False
        self.is_owed_a_probe = False
        """The reader said "try now" while there was no request that could pay a shared server's toll for it."""


class Servers:
    """Only servers in some trouble have an entry."""

    def __init__(
        self, dispatcher: Dispatcher, events: SiteEvents, probe: Callable[[Site, FetchJob], Awaitable[None]]
    ) -> None:
        self._dispatcher = dispatcher
        self._frontier = dispatcher.frontier
        self._events = events
        self._probe = probe
        self._servers: dict[Site, _Server] = {}

    def outage(self, site: Site) -> Outage | None:
        return server.state.outage if (server := self._servers.get(site)) else None

    def sites_of(self, host: str) -> list[Site]:
        return [site for site in self._servers if site.host == host]

    def answered(self, site: Site) -> None:
        server = self._servers.pop(site, None)
        if server is None or not server.state.answered():
            return
        server.news.set()
        self._frontier.set_suspended(site, False)
        self._frontier.set_abandoned(site, None)
        self._frontier.make_due(site)
        message = f"{site.authority} is answering again."
        self._events.note_at_host("recovered", message, site)
        for job in (server.last_job, *(waiter.job for waiter in self._dispatcher.waiting.get(site, {}).values())):
            job.told.pop("unreachable", None)
            job.tell("recovered", site, message)

    def absent(self, site: Site, job: FetchJob, cause: str) -> None:
        if self._server(site, job).state.absent(clock.now(), cause):
            self._began(site)

    def abandoned(self, site: Site, job: FetchJob, cause: str) -> None:
        if self._server(site, job).state.abandoned(clock.now(), cause):
            self._began(site)

    def try_now(self, site: Site) -> None:
        if server := self._servers.get(site):
            server.is_owed_a_probe = site not in self._dispatcher.waiting and server.last_job.request.toll is not None
            self._probe_afresh(site, server, at_once=not server.is_owed_a_probe)

    def asked(self, site: Site, job: FetchJob) -> None:
        """Starts probing an unreachable site afresh, if the request is the reader's."""
        if (server := self._servers.get(site)) and (server.is_owed_a_probe or not job.request.background):
            at_once = server.is_owed_a_probe or job.request.screen_is_waiting
            server.last_job, server.is_owed_a_probe = job, False
            self._probe_afresh(site, server, at_once=at_once)

    def _probe_afresh(self, site: Site, server: _Server, *, at_once: bool) -> None:
        if server.state.outage:
            server.state.reader_asked(clock.now(), at_once=at_once)
            self._keep_probing(site, server)

    def _server(self, site: Site, job: FetchJob) -> _Server:
        server = self._servers.setdefault(site, _Server(job))
        server.last_job = job.errand_for or job
        return server

    def _began(self, site: Site) -> None:
        server = self._servers[site]
        assert server.state.outage is not None
        message = f"{site.authority} can't be reached: {server.state.outage.cause}."
        self._events.note_at_host("unreachable", message, site)
        self._keep_probing(site, server)

    def _keep_probing(self, site: Site, server: _Server) -> None:
        self._frontier.set_suspended(site, True)
        server.news.set()
        if not server.is_probed:
            server.is_probed = True
            self._dispatcher.spawn(self._probe_until_found(site, server))

    async def _probe_until_found(self, site: Site, server: _Server) -> None:
        while (outage := server.state.outage) and outage.next_probe is not None:
            if (wait := outage.next_probe - clock.now()) > 0:
                server.news.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(server.news.wait(), wait / 1000)
            else:
                # A job that has ended can't pay a shared server's toll.
                waiting = (waiter.job for waiter in self._dispatcher.waiting.get(site, {}).values())
                await self._probe(site, next(waiting, server.last_job))
                server.state.probe_failed(clock.now(), random.random())
        server.is_probed = False
        if self._servers.get(site) is server:
            # The hour is over. The next request that is due finds out for itself.
            del self._servers[site]
            self._frontier.set_suspended(site, False)
            self._dispatcher.poke()
