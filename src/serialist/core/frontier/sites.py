"""What must be known of a site before it is asked for a page: where it is, and what it allows."""

from msgspec import Struct

from serialist.core.frontier.robots import Rules
from serialist.core.frontier.verdicts import Constraint, Defer, FetchRules, Reject, Resolve, Site

RETRY_AFTER_FAILURE = 60_000
ROUTE_LIFE = 300_000
RULES_LIFE = 86_400_000
RULES_WAIVED_AFTER = 30 * RULES_LIFE


class Route(Struct, frozen=True):
    origin: Constraint
    address: str | None
    """None when a proxy resolves for us."""


class SiteFacts:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.host = Constraint("host", site.host)
        self.abandoned: str | None = None
        self.suspended = False

        self.route: Route | None = None
        self.does_not_exist = False
        self.lookup_failed = False
        self.lookup_due: int | None = None
        self.looking_up = False

        self.rules: Rules | None = None
        self.rules_due: int | None = None
        self.rules_failing_since: int | None = None
        self.rules_failed_at: int | None = None
        self.fetching_rules = False

    def judge_route(self, now: int) -> Route | Defer | Reject:
        if self.lookup_due is not None and now < self.lookup_due:
            if self.does_not_exist:
                return Reject("does_not_exist")
            return self.route or Defer("resolution_failed", self.lookup_due, self.host)
        work = None if self.looking_up else Resolve(self.site)
        return Defer("resolution_failed" if self.lookup_failed else "origin_unmapped", now, self.host, work)

    def judge_path(self, path: str, now: int) -> Defer | Reject | None:
        due = self.rules_due if self.rules_due is not None and now < self.rules_due else None
        if self.rules is not None and due is not None:
            line = self.rules.forbidding(path)
            return None if line is None else Reject("disallowed", line)
        work = None if self.fetching_rules else FetchRules(self.site)
        if self.rules_failing_since is None or self.rules_failed_at is None:
            return Defer("rules_not_fetched", now, self.host, work)
        waived_at = self.rules_failing_since + RULES_WAIVED_AFTER
        if now >= waived_at:
            # "No rules" grows stale like any other rules.
            is_stale = now >= max(waived_at, self.rules_failed_at) + RULES_LIFE
            return Defer("rules_not_fetched", now, self.host, work) if is_stale else None
        if due is not None:
            return Defer("rules_unreachable", min(due, waived_at), self.host)
        return Defer("rules_unreachable", now if work else waived_at, self.host, work)
