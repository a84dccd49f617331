"""The database's clock, and the locks that put admissions in one order. SQLite has one writer, and needs none."""

import time
from functools import cache

from sqlalchemy import text

from serialist.store.transaction import Tx

_NOW = "extract(epoch from clock_timestamp())::float8"
_POLICY, _TENANT, _QUEUE = 0x5E71, 0x5E72, 0x5E73
_text = cache(text)


def _then_now(tx: Tx, locks: str, **values: str) -> float:
    if not tx.is_postgresql:
        return time.time()
    return float(tx.sql.execute(_text(f"SELECT {locks}{_NOW}"), values).one()[-1])


def now(tx: Tx) -> float:
    """One clock for every machine, so that a worker's own can't lengthen its lease."""
    return _then_now(tx, "")


def lock_tenant(tx: Tx, tenant: str) -> float:
    """Keeps out the tenant's other admissions, and any publication. Returns the time after the wait."""
    locks = f"pg_advisory_xact_lock_shared({_POLICY}, 0), pg_advisory_xact_lock({_TENANT}, hashtext(:tenant)), "
    return _then_now(tx, locks, tenant=tenant)


def lock_policy(tx: Tx) -> float:
    """Keeps out every admission."""
    return _then_now(tx, f"pg_advisory_xact_lock({_POLICY}, 0), ")


def lock_origin(tx: Tx, origin: str) -> float:
    return _then_now(tx, f"pg_advisory_xact_lock({_QUEUE}, hashtext(:origin)), ", origin=origin)


def end_if_idle(tx: Tx, seconds: float) -> None:
    """Has the database drop this transaction if its process stalls for longer than that."""
    if tx.is_postgresql:
        limit = str(max(1, int(seconds * 1000)))
        tx.sql.execute(
            _text("SELECT set_config('idle_in_transaction_session_timeout', :limit, true)"), {"limit": limit}
        )
