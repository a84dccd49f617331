"""Says in words why requests are waiting, and gives up on them after the longest wait with no progress."""

import asyncio
from collections.abc import Callable

from msgspec import Struct

from serialist.core.frontier.verdicts import Constraint, Defer, Site, Ticket
from serialist.fetch import clock
from serialist.fetch.dispatcher import Dispatcher
from serialist.fetch.jobs import FetchJob
from serialist.fetch.servers import Servers
from serialist.fetch.site_events import SiteEvents
from serialist.model.errors import StorageError, StoreUnavailableError
from serialist.model.network.fetching import Failure, FailureKind, NoticeKind

_LOOK_EVERY = 0.2
_ORDINARY_GAP = 1_000
_FOR_OTHERS_IMAGES = 5_000
_GIVEN_UP_FOR = 60


class _Obstacle(Struct, frozen=True):
    notice: NoticeKind
    failure: FailureKind
    cause: str
    since: int | None = None
    until: int | None = None
    is_pace: bool = False
    """The site is well, and only wants us to wait."""

    @property
    def message(self) -> str:
        if self.is_pace or self.until is None:
            return self.cause
        return f"{self.cause} Next try at {clock.time_of_day(self.until)}."


class WaitLimit:
    def __init__(
        self,
        dispatcher: Dispatcher,
        servers: Servers,
        events: SiteEvents,
        max_wait: float,
        store_trouble: Callable[[], StorageError | None],
    ) -> None:
        self.rules_problems: dict[Site, str] = {}
        self._dispatcher = dispatcher
        self._frontier = dispatcher.frontier
        self._servers = servers
        self._events = events
        self._max_wait = clock.milliseconds(max_wait)
        self._store_trouble = store_trouble
        self._progress: dict[Site | Constraint, int] = {}
        self._given_up_until: dict[Site, float] = {}

    def progressed(self, site: Site) -> None:
        self._progress[site] = now = clock.now()
        if route := self._frontier.facts(site).route:
            self._progress[route.origin] = now

    def left_for(self, job: FetchJob, site: Site) -> int:
        """How much longer a request that keeps failing is worth trying."""
        return max(job.since, self._progress.get(site, job.since)) + self._max_wait - clock.now()

    def renew(self, site: Site, *, at_once: bool) -> None:
        """Lets a given-up site be tried again. That takes a minute, so that the rest of a book doesn't wait anew."""
        if site in self._given_up_until and (at_once or clock.now() >= self._given_up_until[site]):
            del self._given_up_until[site]
            self._frontier.set_abandoned(site, None)

    async def run(self) -> None:
        while await self._dispatcher.has_waiters.wait():
            await asyncio.sleep(_LOOK_EVERY)
            for site in list(self._dispatcher.waiting):
                self._look_at(site, clock.now())
            if not self._dispatcher.waiting:
                self._dispatcher.has_waiters.clear()

    def _look_at(self, site: Site, now: int) -> None:
        verdict = self._dispatcher.verdict_for(site, now)
        if not isinstance(verdict, Defer):
            return
        jobs = [waiter.job for waiter in self._dispatcher.waiting[site].values() if not waiter.job.is_probe]
        trouble = self._store_trouble() if verdict.kind == "not_our_turn" else None
        if trouble is not None and not isinstance(trouble, StoreUnavailableError):
            self._dispatcher.fail(site, Failure("gave_up", str(trouble)))
        elif (
            obstacle := _Obstacle("waiting", "gave_up", str(trouble)) if trouble else self._obstacle(site, verdict, now)
        ):
            message = obstacle.message
            for job in jobs:
                job.tell(obstacle.notice, site, message, obstacle.since, obstacle.until)
            self._give_up_if_due(site, obstacle, jobs, now)
        else:
            whose = "another Serialist process to finish" if verdict.kind == "not_our_turn" else "our turn"
            for job in jobs:
                if not job.told and job.errand_for is None and now - job.since >= _LOOK_EVERY * 1000:
                    job.tell("waiting", site, f"Waiting for {whose} at {site.authority}.")

    def _obstacle(self, site: Site, verdict: Defer, now: int) -> _Obstacle | None:
        """What keeps the site's requests waiting, if anything. Queueing behind moving requests doesn't count."""
        name, until = site.authority, verdict.resume_at if verdict.resume_at > now else None
        if outage := self._servers.outage(site):
            cause = f"{name} can't be reached: {outage.cause}."
            return _Obstacle("unreachable", "unreachable", cause, outage.since, outage.next_probe)
        if until is None:
            return None
        if verdict.kind == "retry_after":
            cause = f"{name} has asked us to wait until {clock.time_of_day(until)}."
            return _Obstacle("paused", "gave_up", cause, until=until, is_pace=True)
        if verdict.kind == "rules_unreachable":
            problem = self.rules_problems.get(site, "it did not answer")
            cause = f"The robots.txt of {name} can't be read ({problem}), so nothing may be fetched from it yet."
            facts = self._frontier.facts(site)
            return _Obstacle("paused", "gave_up", cause, facts.rules_failed_at, facts.rules_due)
        if verdict.kind == "resolution_failed":
            return _Obstacle("unreachable", "unreachable", f"The name {site.host} could not be looked up.", until=until)
        if until - now > _ORDINARY_GAP:
            cause = f"{name} wants requests {self._frontier.limit(verdict.constraint).gap / 1000:g} s apart."
            return _Obstacle("waiting", "gave_up", cause, is_pace=True)
        return None

    def _give_up_if_due(self, site: Site, obstacle: _Obstacle, jobs: list[FetchJob], now: int) -> None:
        if not jobs:
            return
        facts = self._frontier.facts(site)
        retry_at = None if obstacle.until is None else clock.to_wall(obstacle.until)
        stuck_since = min(job.since for job in jobs)
        for place in (site, facts.route.origin) if facts.route and obstacle.is_pace else (site,):
            stuck_since = max(stuck_since, self._progress.get(place, stuck_since))
        if now - stuck_since >= self._max_wait:
            problem = next((f" Before that, {job.problem}." for job in jobs if job.problem and obstacle.is_pace), "")
            reason = f"{obstacle.cause}{problem} Gave up after {self._max_wait / 1000:g} s with no progress."
            failure = self._dispatcher.given_up[site] = Failure(obstacle.failure, reason, retry_at)
            self._given_up_until[site] = min(now + _GIVEN_UP_FOR * 1000, obstacle.until or float("inf"))
            self._frontier.set_abandoned(site, reason)
            self._events.note_at_host("gave_up", reason, site)
            self._dispatcher.fail(site, failure, lambda _, job: not job.is_probe)
            self._dispatcher.poke()
        elif obstacle.since is not None and now - obstacle.since >= _FOR_OTHERS_IMAGES:
            self._dispatcher.fail(site, Failure(obstacle.failure, obstacle.cause, retry_at), _is_others_image)


def _is_others_image(ticket: Ticket, job: FetchJob) -> bool:
    """Whether it is an image or a feed on another site. Old chapters are full of pictures on hosts long gone."""
    return job.is_dispensable and ticket.site != job.typed and not job.is_probe
