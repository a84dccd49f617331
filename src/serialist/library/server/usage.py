"""What a user has spent and may spend, and the server's own figures."""

from dataclasses import dataclass

from serialist.core.policy.admission import Prices, period_at
from serialist.library.context import Context
from serialist.library.policy import revisions, server_config
from serialist.model.accounts import Charge
from serialist.model.actor import Actor
from serialist.model.errors import NotFoundError
from serialist.store.server import accounts, jobs, ledger, locks, policies


@dataclass(frozen=True, slots=True)
class Usage:
    """Amounts are microdollars, and times are Unix seconds."""

    user: str
    project: str
    period_start: int
    period_end: int
    spent: Charge
    held: int
    limit: int
    scope_used: int | None
    scope_limit: int | None
    in_flight: int
    max_in_flight: int
    prices: Prices


@dataclass(frozen=True, slots=True)
class Figures:
    revision: int
    jobs: dict[str, int]
    leases: list[Actor]
    spending: dict[Actor, Charge]
    """In this budget period."""


def of(context: Context) -> Usage:
    if not context.shared:
        raise NotFoundError("This library is not a shared server, so it has no limits.")
    settings, actor = server_config.of(context), context.actor
    with context.read() as tx:
        now = locks.now(tx)
        start, end = period_at(settings.budget_period, int(now))
        document = revisions.governing(tx, context, actor)
        scope, limits = document.scope, document.limits
        scope_limit = limits.namespace_budget_limit_microdollars
        together = ledger.spent(tx, scope, None, start).microdollars + ledger.held(tx, scope, None, start, now)
        user, project = accounts.user(tx, actor.user), accounts.project(tx, actor.tenant, actor.project)
        return Usage(
            user=user.name if user else "",
            project=project.name if project else "",
            period_start=start,
            period_end=end,
            spent=ledger.spent(tx, scope, actor.user, start),
            held=ledger.held(tx, scope, actor.user, start, now),
            limit=limits.budget_limit_microdollars,
            scope_used=None if scope_limit is None else together,
            scope_limit=scope_limit,
            in_flight=ledger.in_flight(tx, scope, actor.user, now),
            max_in_flight=limits.max_in_flight_per_subject,
            prices=settings.prices,
        )


def figures(context: Context) -> Figures:
    settings = server_config.of(context)
    with context.read() as tx:
        now, latest = locks.now(tx), policies.latest(tx)
        spending = ledger.spending_in(tx, period_at(settings.budget_period, int(now))[0])
        return Figures(latest.number if latest else 0, jobs.counts(tx), ledger.live_leases(tx, now), spending)


def check_health(context: Context) -> None:
    """Raises StorageError unless the database answers, and its policy can be read."""
    with context.read() as tx:
        revisions.current(tx, context)
