"""Procrastinate's own tables."""

from sqlalchemy import text

from serialist.store.server.locks import lock_origin
from serialist.store.transaction import Tx


def has_tables(tx: Tx) -> bool:
    """Whether they exist. Workers that start together wait for each other here, so that only one creates them."""
    lock_origin(tx, "")
    return bool(tx.sql.scalar(text("SELECT to_regclass('procrastinate_jobs') IS NOT NULL")))


def create_tables(tx: Tx, schema: str) -> None:
    tx.sql.exec_driver_sql(schema, execution_options={"no_parameters": True})


def address(tx: Tx) -> str:
    """The database's address as libpq takes it. As a URL it would have "+" for the spaces in `options`."""
    from psycopg.conninfo import make_conninfo  # Optional: the `server` extra.

    _, parameters = tx.sql.dialect.create_connect_args(tx.sql.engine.url)
    return make_conninfo(**{name: value for name, value in parameters.items() if name != "context"})
