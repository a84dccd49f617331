"""Tells our database from a newer or a foreign one, and brings ours up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import inspect, text

from serialist.model.errors import StorageError
from serialist.store.tables import whole_schema
from serialist.store.transaction import Tx

REVISIONS = (
    "0001",
    "0002",
    "0003",
    "0004",
    "0005",
    "0006",
    "0007",
    "0008",
    "0009",
    "0010",
    "0011",
    "0012",
    "0013",
    "0014",
    "0015",
)
HEAD = REVISIONS[-1]
VERSION_TABLE = "serialist_version"


def revision_of_file(path: Path) -> str | None:
    """Looks without writing, so that a file that we refuse stays untouched. None for a new one."""
    if not path.is_file() or not path.stat().st_size:
        return None
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=60)) as connection:
        try:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname == "SQLITE_NOTADB":
                raise _foreign(str(path)) from None
            raise
        stamp = connection.execute(f"SELECT * FROM {VERSION_TABLE}").fetchone() if VERSION_TABLE in tables else None
    return _accepted(stamp and stamp[0], bool(tables), str(path))


def bring_up_to_date(tx: Tx, name: str) -> None:
    tables = inspect(tx.sql).get_table_names()
    stamp = tx.sql.scalar(text(f"SELECT * FROM {VERSION_TABLE}")) if VERSION_TABLE in tables else None
    revision = _accepted(stamp, bool(tables), name)
    if revision is None:
        # The same as running every migration (a test holds that), without the cost of importing Alembic.
        whole_schema().create_all(tx.sql, checkfirst=False)
        tx.sql.execute(text(f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
        tx.sql.execute(text(f"INSERT INTO {VERSION_TABLE} VALUES (:head)"), {"head": HEAD})
    elif revision != HEAD:
        migrate(tx)


def migrate(tx: Tx) -> None:
    from alembic import command  # Heavy: only an upgrade needs it.
    from alembic.config import Config

    config = Config(attributes={"connection": tx.sql})
    config.set_main_option("script_location", "serialist.store:migrations")
    command.upgrade(config, HEAD)


def _accepted(stamp: str | None, has_tables: bool, name: str) -> str | None:
    if stamp is None and has_tables:
        raise _foreign(name)
    if stamp is not None and stamp not in REVISIONS:
        raise StorageError(f"{name} was written by a newer Serialist, and was left untouched. Upgrade to open it.")
    return stamp


def _foreign(name: str) -> StorageError:
    return StorageError(f"{name} is not a Serialist library, and was left untouched. Choose another SERIALIST_HOME.")
