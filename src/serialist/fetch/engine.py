"""The fetcher's parts, wired together on its event loop, and the errands that the frontier asks for."""

import time
from pathlib import Path
from typing import assert_never
from urllib.parse import urlencode

from serialist.core.frontier.robots import MAX_BYTES, parse_robots
from serialist.core.frontier.selection import Frontier
from serialist.core.frontier.verdicts import Claim, FetchRules, Resolve, Site, Ticket, Work
from serialist.fetch import clock
from serialist.fetch.attempts import Attempts
from serialist.fetch.browser.browser import Browser
from serialist.fetch.cookies import Cookie, Jar
from serialist.fetch.dispatcher import Dispatcher
from serialist.fetch.jobs import FetchJob
from serialist.fetch.options import FetchOptions
from serialist.fetch.process_claims import ProcessClaims
from serialist.fetch.resolver import LookUp, Resolver
from serialist.fetch.retries import Retries
from serialist.fetch.secrets import without_secrets
from serialist.fetch.servers import Servers
from serialist.fetch.site_events import SiteEvents
from serialist.fetch.targets import Target, target_of
from serialist.fetch.transport import Transport
from serialist.fetch.wait_limit import WaitLimit
from serialist.model.network.fetching import Failure, Outcome, Request, Response
from serialist.model.network.site_limits import Changes, RulesRecord, SharedLimits


class Engine:
    def __init__(self, options: FetchOptions, ledger: SharedLimits | None, look_up: LookUp) -> None:
        self.frontier = Frontier(options.politeness, shared=ledger is not None)
        self.dispatcher = dispatcher = Dispatcher(self.frontier)
        self._options = options
        self._events = events = SiteEvents(self.frontier)
        self._turns = turns = None if ledger is None else ProcessClaims(dispatcher, events, ledger, options)
        self._routes = Resolver(self.frontier, options, look_up)
        self._transport = Transport()
        self._servers = servers = Servers(dispatcher, events, self._probe)
        self._wait_limit = WaitLimit(
            dispatcher, servers, events, options.max_wait, lambda: turns.trouble if turns else None
        )
        attempts = Attempts(dispatcher, self._routes, self._transport, events, options)
        self._retries = Retries(attempts, servers, self._wait_limit)
        self._jars: dict[tuple[str, Path | None], tuple[list[Cookie], Jar]] = {}
        self._browser: Browser | None = None
        dispatcher.on_work = self._begin
        dispatcher.spawn(self._wait_limit.run())
        if turns is not None:
            dispatcher.before_admitting = turns.before_admitting
            dispatcher.spawn(turns.run())

    async def fetch(self, request: Request, readers_cookies: list[Cookie]) -> Outcome:
        return without_secrets(request, await self._fetch(request, readers_cookies))

    async def _fetch(self, request: Request, readers_cookies: list[Cookie]) -> Outcome:
        target, typed = target_of(request.url), target_of(request.typed_url)
        if target is None:
            return Failure("forbidden_address", "It is not an http or https address of a usable length.")
        key = (request.visitor, request.cookie_file)
        if key not in self._jars or self._jars[key][0] != readers_cookies:
            self._jars[key] = readers_cookies, Jar(readers_cookies)
        job = FetchJob(request, typed.site if typed else None, self._jars[key][1])
        if request.form is not None:
            job.posted = urlencode(request.form).encode()
            job.script_headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if not request.render:
            return await self._retries.fetch(job, target)
        if self._browser is None:
            self._browser = Browser(self._retries, self._options)
        return await self._browser.render(job, target, request.render)

    def report_bot_check(self, url: str) -> None:
        if (target := target_of(url)) is not None:
            charged = self.frontier.found_bot_check(target.site, clock.now())
            self._events.note("bot_check", f"{target.site.authority} answered with a bot check.", *charged)
            self.dispatcher.poke()

    def try_now(self, host: str) -> None:
        known = {*self._servers.sites_of(host), *self.dispatcher.waiting, *self.dispatcher.given_up}
        for site in sorted(site for site in known if site.host == host):
            self._wait_limit.renew(site, at_once=True)
            self._servers.try_now(site)
            self.frontier.make_due(site)
        self.dispatcher.poke()

    async def stop(self) -> Changes:
        """Ends all requests, and returns what is still to be saved."""
        await self.dispatcher.stop()
        return self._turns.parting_changes() if self._turns else Changes()

    async def close(self) -> None:
        await self._transport.close()
        if self._browser is not None:
            await self._browser.close()

    def _begin(self, work: Work, ticket: Ticket, job: FetchJob) -> None:
        match work:
            case Resolve(site):
                self.dispatcher.spawn(self._resolve(site, job))
            case FetchRules(site):
                self.dispatcher.spawn(self._fetch_rules(site, job.errand()))
            case Claim(constraint):
                route = self.frontier.facts(ticket.site).route
                assert self._turns is not None
                self._turns.claim(constraint, route.origin if route else None)
            case _:
                assert_never(work)

    async def _resolve(self, site: Site, job: FetchJob) -> None:
        if not await self._routes.resolve(site):
            cause = "its name could not be looked up, so this machine may be offline"
            self._servers.absent(site, job, cause)
            self.dispatcher.fail(site, Failure("unreachable", cause), lambda ticket, _: not ticket.needs_rules)
        self.dispatcher.poke()

    async def _probe(self, site: Site, job: FetchJob) -> None:
        """Asks an unreachable site for its robots.txt, the one address that may always be asked for."""
        if not self.frontier.facts(site).fetching_rules:
            self.frontier.make_due(site)
            self.frontier.begin(FetchRules(site))
            await self._fetch_rules(site, job.errand(is_probe=True))

    async def _fetch_rules(self, site: Site, errand: FetchJob) -> None:
        outcome = await self._retries.fetch(errand, Target(f"{site}/robots.txt", site, "/robots.txt"))
        facts = self.frontier.facts(site)
        match outcome:
            case Response(status=status) if status < 500 and status != 429:
                self._keep_rules(site, outcome.body[: MAX_BYTES + 1] if 200 <= status < 300 else b"")
            case Failure(kind="over_limit" | "forbidden_address") if errand.redirects and not errand.problem:
                self._keep_rules(site, b"")  # RFC 9309, 2.3.1.2: redirects that can't be followed mean no rules
            case Failure(kind="over_budget"):
                self.dispatcher.fail(site, outcome, lambda _, job: job is errand.errand_for)
                self.frontier.rules_not_tried(site)
            case Failure() if errand.is_hopeless:
                self.dispatcher.fail(site, outcome)
                self.frontier.rules_not_tried(site)
            case _ if (errand.is_probe and facts.rules is not None) or facts.does_not_exist:
                self.frontier.rules_not_tried(site)
            case _:
                self._rules_failed(
                    site, errand.problem or (outcome.reason if isinstance(outcome, Failure) else "a bot check")
                )
        self.dispatcher.poke()

    def _keep_rules(self, site: Site, body: bytes) -> None:
        self.frontier.rules_fetched(site, parse_robots(body, self._options.robots_names), clock.now())
        self._events.rules[site] = RulesRecord(str(site), site.host, body, time.time())

    def _rules_failed(self, site: Site, problem: str) -> None:
        facts = self.frontier.facts(site)
        self.frontier.rules_failed(site, clock.now())
        self._wait_limit.rules_problems[site] = problem
        assert facts.rules_failing_since is not None
        self._events.rules[site] = RulesRecord(str(site), site.host, None, clock.to_wall(facts.rules_failing_since))
        if not self._servers.outage(site):
            message = f"The robots.txt of {site.authority} can't be read: {problem}."
            self._events.note_at_host("robots_failed", message, site)
