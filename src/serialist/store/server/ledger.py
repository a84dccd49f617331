"""Leases, budget holds and spending. Whoever admits or settles holds the tenant's lock."""

from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import ColumnElement, Table, delete, func, insert, select, update

from serialist.core.policy.document import Scope
from serialist.model.accounts import Charge
from serialist.model.actor import Actor
from serialist.store.server.accounts import actor_columns, actor_of
from serialist.store.tables.server import budget_holds, leases, policy_fences, scope_ledgers, spending
from serialist.store.transaction import Tx

_CHARGES = [spending.c[name] for name in asdict(Charge())]


def _governed(table: Table, scope: Scope, subject: str | None) -> ColumnElement[bool]:
    """Rows of the projects that this scope's document governs."""
    if scope.project:
        condition = table.c.project == scope.project
    else:
        with_own = select(policy_fences.c.project).where(policy_fences.c.project.is_not(None))
        condition = (table.c.tenant == scope.tenant) & table.c.project.not_in(with_own)
    return condition if subject is None else condition & (table.c.subject == subject)


def add_lease(tx: Tx, lease: str, actor: Actor, expires: float) -> None:
    tx.sql.execute(insert(leases).values(id=lease, expires=expires, **actor_columns(actor)))


def in_flight(tx: Tx, scope: Scope, subject: str, now: float) -> int:
    live = select(func.count()).where(_governed(leases, scope, subject), leases.c.expires > now)
    return int(tx.sql.execute(live).scalar_one())


def live_leases(tx: Tx, now: float) -> list[Actor]:
    return [actor_of(row) for row in tx.sql.execute(select(leases).where(leases.c.expires > now))]


def pin_lease(tx: Tx, lease: str) -> float | None:
    """When the lease ends. It can be renewed, but not swept, until this transaction is over."""
    query = select(leases.c.expires).where(leases.c.id == lease).with_for_update(read=True, key_share=True)
    return tx.sql.execute(query).scalar()


def renew_lease(tx: Tx, lease: str, now: float, life: float) -> bool:
    alive = update(leases).where(leases.c.id == lease, leases.c.expires > now)
    return tx.sql.execute(alive.values(expires=now + life)).rowcount > 0


def drop_lease(tx: Tx, lease: str) -> None:
    tx.sql.execute(delete(leases).where(leases.c.id == lease))


def add_hold(tx: Tx, hold: str, actor: Actor, period: int, amount: int, expires: float) -> None:
    row = {"id": hold, "period": period, "amount": amount, "expires": expires, **actor_columns(actor)}
    tx.sql.execute(insert(budget_holds).values(row))


def renew_holds(tx: Tx, holds: Collection[str], now: float, life: float) -> None:
    alive = update(budget_holds).where(budget_holds.c.id.in_(holds), budget_holds.c.expires > now)
    tx.sql.execute(alive.values(expires=now + life))


def take_hold(tx: Tx, hold: str, now: float) -> bool:
    """Removes a hold. False if it has expired, or was settled before."""
    return (
        tx.sql.execute(delete(budget_holds).where(budget_holds.c.id == hold, budget_holds.c.expires > now)).rowcount > 0
    )


def held(tx: Tx, scope: Scope, subject: str | None, period: int, now: float) -> int:
    live = (budget_holds.c.period == period) & (budget_holds.c.expires > now)
    query = select(func.sum(budget_holds.c.amount)).where(_governed(budget_holds, scope, subject), live)
    return int(tx.sql.execute(query).scalar() or 0)


def spent(tx: Tx, scope: Scope, subject: str | None, period: int) -> Charge:
    query = select(*map(func.sum, _CHARGES)).where(_governed(spending, scope, subject), spending.c.period == period)
    return Charge(*(int(total or 0) for total in tx.sql.execute(query).one()))


def spending_in(tx: Tx, period: int) -> dict[Actor, Charge]:
    rows = tx.sql.execute(select(*_CHARGES, spending).where(spending.c.period == period))
    return {actor_of(row): Charge(*row[: len(_CHARGES)]) for row in rows}


def charge(tx: Tx, actor: Actor, scope: Scope, period: int, cost: Charge) -> None:
    key = {"period": period, **actor_columns(actor)}
    added = {name: spending.c[name] + amount for name, amount in asdict(cost).items()}
    if not tx.sql.execute(update(spending).filter_by(**key).values(added)).rowcount:
        tx.sql.execute(insert(spending).values(**key, **asdict(cost)))
    total = update(scope_ledgers).filter_by(scope=scope.key, period=period)
    tx.sql.execute(total.values(microdollars=scope_ledgers.c.microdollars + cost.microdollars))


def scope_total(tx: Tx, scope: Scope, period: int) -> int:
    """A capped scope's running total. The first look in a period opens it from its subjects' spending."""
    total = tx.sql.execute(select(scope_ledgers.c.microdollars).filter_by(scope=scope.key, period=period)).scalar()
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
