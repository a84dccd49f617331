"""Drives the frontier: requests wait here until it admits or rejects them."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, assert_never

from serialist.core.frontier.addresses import classify
from serialist.core.frontier.selection import Frontier
from serialist.core.frontier.sites import Route
from serialist.core.frontier.verdicts import Admit, Defer, Permit, Reject, Result, Site, Ticket, Work
from serialist.fetch import clock
from serialist.fetch.jobs import FetchJob
from serialist.model.network.fetching import Failure

_log = logging.getLogger(__name__)


class Waiter(NamedTuple):
    job: FetchJob
    future: asyncio.Future[Permit | Failure]


class Dispatcher:
    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier
        self.waiting: dict[Site, dict[Ticket, Waiter]] = {}
        self.has_waiters = asyncio.Event()
        self.given_up: dict[Site, Failure] = {}
        self.on_work: Callable[[Work, Ticket, FetchJob], None] = lambda work, ticket, job: None
        self.before_admitting: Callable[[], None] = lambda: None
        self._loop = asyncio.get_running_loop()
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_poked = False
        self._timer: asyncio.TimerHandle | None = None
        self._is_stopping = False
        self._breakdown: Failure | None = None

    async def acquire(self, job: FetchJob, ticket: Ticket, *, first: bool = False) -> Permit | Failure:
        """Waits until the frontier admits or rejects the request. The caller must complete the permit."""
        if self._breakdown is not None:
            return self._breakdown
        verdict = self.frontier.judge(ticket, clock.now())
        if isinstance(verdict, Reject):
            return self._failure_of(verdict, ticket.site)
        future: asyncio.Future[Permit | Failure] = self._loop.create_future()
        self.waiting.setdefault(ticket.site, {})[ticket] = Waiter(job, future)
        self.frontier.enqueue(ticket, first=first)
        self.has_waiters.set()
        self.poke()
        try:
            return await future
        except asyncio.CancelledError:
            if future.cancelled():
                self._take(ticket)
            elif isinstance(permit := future.result(), Permit):
                self.complete(permit, "cancelled")
            raise

    def complete(self, permit: Permit, result: Result, retry_after: int | None = None) -> None:
        # The clock rounds down, and a pause must not end early.
        self.frontier.complete(permit, result, clock.now(), None if retry_after is None else retry_after + 1)
        self.poke()

    def fail(self, site: Site, failure: Failure, only: Callable[[Ticket, FetchJob], bool] | None = None) -> None:
        """Ends the wait of a site's requests."""
        for ticket, waiter in list(self.waiting.get(site, {}).items()):
            if only is None or only(ticket, waiter.job):
                self._answer(ticket, failure)

    def verdict_for(self, site: Site, now: int) -> Route | Defer | Reject:
        """The verdict on a site's first waiting request, or on its robots.txt while it waits for that."""
        verdict = self.frontier.judge(next(iter(self.waiting[site])), now)
        if isinstance(verdict, Defer) and verdict.kind == "rules_not_fetched":
            return self.frontier.judge(Ticket(site, "/robots.txt", needs_rules=False), now)
        return verdict

    def poke(self) -> None:
        """Looks at the queue after this turn of the loop, so that a refusal that has arrived is counted first."""
        if not self._is_poked:
            self._is_poked = True
            self._loop.call_soon(self._pump)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    async def stop(self) -> None:
        self._is_stopping = True
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) is not None:
            _log.error("A task of the fetcher failed", exc_info=error)
            # Requests may be waiting for what that task was doing, and would wait for ever.
            self._breakdown = Failure("gave_up", f"Serialist failed while fetching ({error!r}). Start it again.")
            for site in list(self.waiting):
                self.fail(site, self._breakdown)

    def _pump(self) -> None:
        self._is_poked = False
        if self._is_stopping:
            return
        self.before_admitting()
        now = clock.now()
        while (step := self.frontier.select(now)) is not None:
            ticket, action = step
            waiter = self.waiting[ticket.site][ticket]
            if waiter.future.cancelled():
                self._take(ticket)
            elif isinstance(action, Route):
                verdict = self.frontier.admit(ticket, now)
                assert isinstance(verdict, Admit)
                self._answer(ticket, verdict.permit)
            elif isinstance(action, Reject):
                self._answer(ticket, self._failure_of(action, ticket.site))
            else:
                self.frontier.begin(action)
                self.on_work(action, ticket, waiter.job)
        if self._timer is not None:
            self._timer.cancel()
        wake = self.frontier.next_wake()
        self._timer = None if wake is None else self._loop.call_later((wake - now) / 1000, self.poke)

    def _answer(self, ticket: Ticket, outcome: Permit | Failure) -> None:
        waiter = self._take(ticket)
        if waiter is not None and not waiter.future.done():
            waiter.future.set_result(outcome)

    def _take(self, ticket: Ticket) -> Waiter | None:
        self.frontier.withdraw(ticket)
        waiters = self.waiting.get(ticket.site, {})
        waiter = waiters.pop(ticket, None)
        if not waiters:
            self.waiting.pop(ticket.site, None)
        return waiter

    def _failure_of(self, verdict: Reject, site: Site) -> Failure:
        match verdict.kind:
            case "disallowed":
                rule = "".join(char if char.isprintable() else " " for char in verdict.detail[:300])
                return Failure("disallowed", f'The robots.txt of {site.authority} forbids it: "{rule}".')
            case "does_not_exist":
                return Failure("does_not_exist", f"The name {site.host} does not exist. Check the address.")
            case "forbidden_address":
                return forbidden_address(site, verdict.detail)
            case "abandoned":
                return self.given_up[site]
            case _:
                assert_never(verdict.kind)


def forbidden_address(site: Site, address: str) -> Failure:
    kind = classify(address).replace("_", "-").replace("unusable", "reserved")
    where = f"{site.host} is" if address == site.host else f"{site.host} leads to {address},"
    return Failure("forbidden_address", f"{where} a {kind} address, which may not be fetched for this work.")
