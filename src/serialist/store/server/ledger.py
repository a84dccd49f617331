"""Leases, budget holds and spending. Whoever admits or settles holds the tenant's lock."""

from collections.abc import Collection
from dataclasses import asdict
from functools import cache
from typing import Any

from sqlalchemy import Select, Table, bindparam, delete, func, insert, select, update

from serialist.core.policy.document import Scope
from serialist.model.accounts import Charge
from serialist.model.actor import Actor
from serialist.model.clocks import SLACK_SECONDS
from serialist.store.server.accounts import actor_columns, actor_of
from serialist.store.tables.server import budget_holds, leases, policy_fences, scope_ledgers, spending
from serialist.store.transaction import Tx

_CHARGES = [spending.c[name] for name in asdict(Charge())]


# Built once: these run for every request to a site, and building them costs more than running them.
_PIN = select(leases.c.expires).where(leases.c.id == bindparam("id")).with_for_update(read=True, key_share=True)
_ADD_HOLD = insert(budget_holds)
_TAKE_HOLD = delete(budget_holds).where(budget_holds.c.id == bindparam("id"), budget_holds.c.expires > bindparam("now"))
_ADD_SPENDING = (
    update(spending)
    .where(*(column == bindparam(f"of_{column.name}") for column in spending.primary_key))
    .values({column: column + bindparam(f"of_{column.name}") for column in _CHARGES})
)
_IS_SCOPE = (scope_ledgers.c.scope == bindparam("of_scope")) & (scope_ledgers.c.period == bindparam("of_period"))
_SCOPE_TOTAL = select(scope_ledgers.c.microdollars).where(_IS_SCOPE)
_ADD_TO_SCOPE = (
    update(scope_ledgers).where(_IS_SCOPE).values(microdollars=scope_ledgers.c.microdollars + bindparam("cost"))
)
_IN_FLIGHT = select(func.count()).where(leases.c.expires > bindparam("now"))
_HELD = select(func.sum(budget_holds.c.amount)).where(
    budget_holds.c.period == bindparam("period"), budget_holds.c.expires > bindparam("now")
)
_SPENT = select(*map(func.sum, _CHARGES)).where(spending.c.period == bindparam("period"))


@cache
def _narrowed(
    query: Select[*tuple[Any, ...]], table: Table, to_project: bool, to_subject: bool
) -> Select[*tuple[Any, ...]]:
    if to_project:
        query = query.where(table.c.project == bindparam("project"))
    else:
        with_own = select(policy_fences.c.project).where(policy_fences.c.project.is_not(None))
        query = query.where(table.c.tenant == bindparam("tenant"), table.c.project.not_in(with_own))
    return query.where(table.c.subject == bindparam("subject")) if to_subject else query


def _totals(
    tx: Tx, query: Select[*tuple[Any, ...]], table: Table, scope: Scope, subject: str | None, **values: float
) -> list[int]:
    """Over the projects that this scope's document governs."""
    narrowed = _narrowed(query, table, scope.project is not None, subject is not None)
    whose = {"tenant": scope.tenant, "project": scope.project, "subject": subject}
    return [int(total or 0) for total in tx.sql.execute(narrowed, whose | values).one()]


def add_lease(tx: Tx, lease: str, actor: Actor, now: float, life: float) -> None:
    tx.sql.execute(insert(leases).values(id=lease, expires=now + life, life=life, **actor_columns(actor)))


def in_flight(tx: Tx, scope: Scope, subject: str, now: float) -> int:
    return _totals(tx, _IN_FLIGHT, leases, scope, subject, now=now)[0]


def live_leases(tx: Tx, now: float) -> list[Actor]:
    return [actor_of(row) for row in tx.sql.execute(select(leases).where(leases.c.expires > now))]


def pin_lease(tx: Tx, lease: str) -> float | None:
    """When the lease ends. It can be renewed, but not swept, until this transaction is over."""
    return tx.sql.execute(_PIN, {"id": lease}).scalar()


def renew_lease(tx: Tx, lease: str, now: float, life: float) -> None:
    alive = update(leases).where(leases.c.id == lease, leases.c.expires > now)
    tx.sql.execute(alive.values(expires=now + life))


def drop_lease(tx: Tx, lease: str) -> None:
    tx.sql.execute(delete(leases).where(leases.c.id == lease))


def add_hold(tx: Tx, hold: str, actor: Actor, period: int, amount: int, now: float, life: float) -> None:
    row = {"id": hold, "period": period, "amount": amount, "expires": now + life, "life": life, **actor_columns(actor)}
    tx.sql.execute(_ADD_HOLD, row)


def renew_holds(tx: Tx, holds: Collection[str], now: float, life: float) -> None:
    alive = update(budget_holds).where(budget_holds.c.id.in_(holds), budget_holds.c.expires > now)
    tx.sql.execute(alive.values(expires=now + life))


def take_hold(tx: Tx, hold: str, now: float) -> bool:
    """Removes a hold. False if it has expired, or was settled before."""
    return tx.sql.execute(_TAKE_HOLD, {"id": hold, "now": now}).rowcount > 0


def held(tx: Tx, scope: Scope, subject: str | None, period: int, now: float) -> int:
    return _totals(tx, _HELD, budget_holds, scope, subject, period=period, now=now)[0]


def spent(tx: Tx, scope: Scope, subject: str | None, period: int) -> Charge:
    return Charge(*_totals(tx, _SPENT, spending, scope, subject, period=period))


def spending_in(tx: Tx, period: int) -> dict[Actor, Charge]:
    rows = tx.sql.execute(select(*_CHARGES, spending).where(spending.c.period == period))
    return {actor_of(row): Charge(*row[: len(_CHARGES)]) for row in rows}


def charge(tx: Tx, actor: Actor, scope: Scope, period: int, cost: Charge) -> None:
    row = {"period": period, **actor_columns(actor), **asdict(cost)}
    if not tx.sql.execute(_ADD_SPENDING, {f"of_{name}": value for name, value in row.items()}).rowcount:
        tx.sql.execute(insert(spending), row)
    tx.sql.execute(_ADD_TO_SCOPE, {"of_scope": scope.key, "of_period": period, "cost": cost.microdollars})


def scope_total(tx: Tx, scope: Scope, period: int) -> int:
    """A capped scope's running total. The first look in a period opens it from its subjects' spending."""
    total = tx.sql.execute(_SCOPE_TOTAL, {"of_scope": scope.key, "of_period": period}).scalar()
    if total is None:
        total = spent(tx, scope, None, period).microdollars
        tx.sql.execute(insert(scope_ledgers).values(scope=scope.key, period=period, microdollars=total))
    return int(total)


def close_scope_totals(tx: Tx) -> None:
    tx.sql.execute(delete(scope_ledgers))


def sweep(tx: Tx, now: float) -> None:
    """Removes what has expired, except a lease that a write has pinned."""
    for table in (leases, budget_holds):
        expired = select(table.c.id).where(table.c.expires <= now).with_for_update(skip_locked=True)
        tx.sql.execute(delete(table).where(table.c.id.in_(expired)))


def set_back(tx: Tx, now: float) -> None:
    """What a fast clock gave or renewed ends one life from now."""
    for table in (leases, budget_holds):
        latest = table.c.life + now
        tx.sql.execute(update(table).where(table.c.expires > latest + SLACK_SECONDS).values(expires=latest))
