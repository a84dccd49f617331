"""Procrastinate's own tables."""

from sqlalchemy import text

from serialist.store.server.locks import lock_origin
from serialist.store.transaction import Tx


def has_tables(tx: Tx) -> bool:
    """Workers that start together take turns here, so that only one of them creates the tables."""
    lock_origin(tx, "")
    return bool(tx.sql.execute(text("SELECT count(*) FROM pg_tables WHERE tablename = 'procrastinate_jobs'")).scalar())


def create_tables(tx: Tx, schema: str) -> None:
    tx.sql.exec_driver_sql(schema, execution_options={"no_parameters": True})


def address(tx: Tx) -> str:
    """The database's URL as libpq takes it."""
    return tx.sql.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
