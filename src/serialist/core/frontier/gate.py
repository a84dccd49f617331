"""The verdict on one request, and the events that change it."""

from serialist.core.frontier.addresses import classify
from serialist.core.frontier.limits import Limit, Pace, Politeness
from serialist.core.frontier.robots import Rules
from serialist.core.frontier.sites import RETRY_AFTER_FAILURE, ROUTE_LIFE, RULES_LIFE, Route, SiteFacts
from serialist.core.frontier.verdicts import (
    EGRESS,
    Admit,
    Claim,
    Constraint,
    Defer,
    FetchRules,
    Permit,
    PermitError,
    Reject,
    Resolve,
    Result,
    Site,
    Ticket,
    Verdict,
    Work,
)

_DEFAULT_GAP = 500
_TIE_ORDER = {"host": 0, "origin": 1, "egress": 2}


class Gate:
    """With `shared`, other processes use the same limits, and a host or origin is ours only during our turn."""

    def __init__(self, settings: Politeness, *, shared: bool = False) -> None:
        self.settings = settings
        self._shared = shared
        self._sites: dict[Site, SiteFacts] = {}
        self._limits: dict[Constraint, Limit] = {}
        self._delays: dict[str, dict[Site, int]] = {}
        self._outstanding: set[int] = set()
        self._issued = 0

    def facts(self, site: Site) -> SiteFacts:
        if (facts := self._sites.get(site)) is None:
            facts = self._sites[site] = SiteFacts(site)
        return facts

    def limit(self, constraint: Constraint) -> Limit:
        if (limit := self._limits.get(constraint)) is None:
            limit = self._limits[constraint] = Limit(constraint, self.settings, ours=not self._shared)
        return limit

    def judge(self, ticket: Ticket, now: int) -> Route | Defer | Reject:
        """The route by which the request may go now, or why it may not. Changes no later verdict."""
        facts = self.facts(ticket.site)
        if facts.abandoned is not None and ticket.needs_rules:
            return Reject("abandoned", facts.abandoned)
        route = facts.judge_route(now)
        if not isinstance(route, Route):
            return route
        destination = route.address or ticket.site.host
        if ticket.reach is not None and not ticket.reach.allows(destination):
            return Reject("forbidden_address", destination)
        by_rules = facts.judge_path(ticket.path, now) if ticket.needs_rules else None
        if isinstance(by_rules, Reject):
            return by_rules
        if facts.suspended and ticket.needs_rules:
            return Defer("unreachable", now, facts.host)
        if by_rules is not None and by_rules.resume_at > now:
            return by_rules
        host, origin = self.limit(facts.host), self.limit(route.origin)
        # The turn comes before the rules, which the process before us may have fetched.
        for limit in (origin, host):
            if limit.turn != "ours":
                claim = Claim(limit.constraint) if limit.turn == "unclaimed" else None
                return _longest(host.pause(now), origin.pause(now)) or Defer(
                    "not_our_turn", now, limit.constraint, claim
                )
        is_full = len(self._outstanding) >= self.settings.egress_window
        egress = Defer("rate_limited", now, EGRESS) if is_full else None
        return by_rules or _longest(host.hold(now), origin.hold(now), egress) or route

    def admit(self, ticket: Ticket, now: int) -> Verdict:
        route = self.judge(ticket, now)
        if not isinstance(route, Route):
            return route
        host, origin = self.limit(self.facts(ticket.site).host), self.limit(route.origin)
        host.take(now)
        origin.take(now)
        self._issued += 1
        self._outstanding.add(self._issued)
        windows = (host.pace.window, origin.pace.window)
        return Admit(Permit(self._issued, host.constraint, origin.constraint, route.address, windows, self))

    def complete(self, permit: Permit, result: Result, now: int, retry_after: int | None = None) -> None:
        if permit.issuer is not self:
            raise PermitError(f"Permit {permit.number} was issued by another frontier.")
        if permit.number not in self._outstanding:
            raise PermitError(f"Permit {permit.number} was already completed.")
        self._outstanding.remove(permit.number)
        for constraint, level in zip((permit.host, permit.origin), permit.windows, strict=True):
            limit = self._limits[constraint]
            limit.held -= 1
            if result == "success":
                limit.succeed()
            elif result == "failure":
                limit.fail()
            elif result == "refusal":
                limit.refuse(now, level, retry_after)
            if retry_after is not None:
                limit.pause_until(now + retry_after)
            self._changed(constraint)

    def found_bot_check(self, site: Site, now: int) -> list[Constraint]:
        """Counts an answer that turned out to be a bot check as a refusal. Returns the host and origin charged."""
        facts = self.facts(site)
        charged = [facts.host, facts.route.origin] if facts.route else [facts.host]
        for constraint in charged:
            self.limit(constraint).refuse_afterwards(now)
        return charged

    def begin(self, work: Work) -> None:
        """Notes that a look-up, a fetch of robots.txt or a claim has begun, so that it is not offered again."""
        match work:
            case Resolve(site):
                self.facts(site).looking_up = True
            case FetchRules(site):
                self.facts(site).fetching_rules = True
            case Claim(constraint):
                self.limit(constraint).turn = "awaited"

    def resolved(self, site: Site, origin: str, address: str | None, now: int) -> None:
        route = Route(Constraint("origin", origin), address)
        gap = self.settings.min_gap
        if gap is None:
            gap = 0 if classify(address or site.host) == "loopback" else _DEFAULT_GAP
        self.limit(route.origin).least_gap = gap
        self._changed(route.origin)
        self._looked_up(site, route, now + ROUTE_LIFE)

    def resolution_failed(self, site: Site, now: int, *, does_not_exist: bool = False) -> None:
        self._looked_up(site, None, now + RETRY_AFTER_FAILURE, does_not_exist)

    def rules_fetched(self, site: Site, rules: Rules, fetched_at: int) -> None:
        facts = self.facts(site)
        facts.rules, facts.rules_due, facts.fetching_rules = rules, fetched_at + RULES_LIFE, False
        facts.rules_failing_since = facts.rules_failed_at = None
        if rules.crawl_delay or site.host in self._delays:
            delays = self._delays.setdefault(site.host, {})
            delays[site] = rules.crawl_delay
            self.limit(facts.host).least_gap = max(delays.values())
        self._changed(facts.host)

    def rules_failed(self, site: Site, now: int) -> None:
        facts = self.facts(site)
        facts.rules, facts.rules_due, facts.fetching_rules = None, now + RETRY_AFTER_FAILURE, False
        facts.rules_failed_at = now
        if facts.rules_failing_since is None:
            facts.rules_failing_since = now
        self._changed(facts.host)

    def rules_not_tried(self, site: Site) -> None:
        """Offers the fetch of robots.txt again, because the one that was begun ended with no result."""
        self.facts(site).fetching_rules = False
        self._changed(self.facts(site).host)

    def rules_failed_earlier(self, site: Site, since: int) -> None:
        """Notes since when another process has failed to get robots.txt. It counts once we have failed too."""
        facts = self.facts(site)
        if facts.rules is None and facts.rules_failing_since is None:
            facts.rules_failing_since = since

    def make_due(self, site: Site) -> None:
        """A failed look-up or fetch of robots.txt may be tried again at once. No pause gets shorter."""
        facts = self.facts(site)
        if facts.route is None:
            facts.lookup_due = None
        if facts.rules is None:
            facts.rules_due = None
        self._changed(facts.host)

    def set_abandoned(self, site: Site, reason: str | None) -> None:
        """Gives a site up for this run; None begins a new run."""
        self.facts(site).abandoned = reason
        self._changed(self.facts(site).host)

    def set_suspended(self, site: Site, suspended: bool) -> None:
        """Stops or resumes a site's requests. While a server is unreachable, only probes go out."""
        self.facts(site).suspended = suspended
        self._changed(self.facts(site).host)

    def begin_turn(self, constraint: Constraint, pace: Pace | None) -> None:
        limit = self.limit(constraint)
        limit.turn = "ours"
        if pace is not None:
            limit.adopt(pace)
        self._changed(constraint)

    def end_turn(self, constraint: Constraint, *, may_claim: bool) -> None:
        """Ends our turn at a host or origin. The next may be claimed once the open requests have finished."""
        self.limit(constraint).turn = "unclaimed" if may_claim else "awaited"
        self._changed(constraint)

    def _looked_up(self, site: Site, route: Route | None, due: int, does_not_exist: bool = False) -> None:
        facts = self.facts(site)
        facts.route, facts.lookup_due, facts.looking_up = route, due, False
        facts.does_not_exist = does_not_exist
        facts.lookup_failed = route is None and not does_not_exist
        self._changed(facts.host)

    def _changed(self, constraint: Constraint) -> None:
        """Tells a subclass that the requests which this host or origin held back may now be judged otherwise."""


def _longest(*holds: Defer | None) -> Defer | None:
    binding = [hold for hold in holds if hold is not None]
    if len(binding) < 2:
        return binding[0] if binding else None
    return min(
        binding, key=lambda hold: (-hold.resume_at, hold.kind != "retry_after", _TIE_ORDER[hold.constraint.kind])
    )
