"""Opens the database, and turns its failures into errors that a user can act on."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from serialist.model.actor import OWNER, Actor
from serialist.model.errors import InputError, StorageError, StoreUnavailableError
from serialist.store import schema, search_path
from serialist.store.transaction import Tx

FILE_NAME = "library.db"
_SQLITE_PRAGMAS = (
    "foreign_keys=ON",
    "secure_delete=ON",
    "synchronous=FULL",
    "journal_size_limit=16777216",
    "temp_store=MEMORY",
)
_BUSY_SECONDS = 60
# A stopped process must not hold its locks for ever. The operator's own limit stands.
_LIMIT_IDLING = (
    "SELECT set_config('idle_in_transaction_session_timeout', '20000', true) "
    "WHERE current_setting('idle_in_transaction_session_timeout') = '0'"
)


class Database:
    def __init__(self, location: Path | str) -> None:
        """Opens a SQLite file or a database URL, and creates or upgrades its schema."""
        url = _parse(location)
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.name = str(self.path or url.render_as_string(hide_password=True).partition("?")[0])
        with self._explained():
            revision = schema.revision_of_file(self.path) if self.path else None
            self.engine = _sqlite_engine(url, self.path) if self.path else _postgresql_engine(url)
        if revision != schema.HEAD:
            try:
                with self.write(OWNER, lock="schema") as tx:
                    if not self.path:
                        search_path.require_usable(tx, self.name)
                    schema.bring_up_to_date(tx, self.name)
            except BaseException:
                self.close()
                raise

    @contextmanager
    def read(self, actor: Actor) -> Iterator[Tx]:
        """One consistent view."""
        with self._explained(), self.engine.connect() as connection:
            if self.path:
                _driver(connection).execute("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
                connection.exec_driver_sql(_LIMIT_IDLING)
            yield Tx(connection, actor)

    @contextmanager
    def write(self, actor: Actor, *, lock: str | None = None, durable: bool = True) -> Iterator[Tx]:
        """Commits when the block ends well. If not `durable`, that survives a crash, but maybe not a power cut."""
        with self._explained(), self.engine.connect() as connection, connection.begin():
            if self.path:
                if connection.info.get("durable", True) != durable:
                    _driver(connection).execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                    connection.info["durable"] = durable
                _driver(connection).execute("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(_LIMIT_IDLING)
            tx = Tx(connection, actor)
            if lock:
                tx.lock(lock)
            yield tx

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.ProgrammingError):
            raise
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.DatabaseError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            code = getattr(getattr(error, "orig", error), "sqlite_errorname", "")
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or "No space left" in cause:
                advice = "If the disk is full, free some space and run this again; nothing stored was lost."
                raise StorageError(f"Can't write to {self.name}: {cause}. {advice}") from error
            if code.startswith("SQLITE_CORRUPT"):
                raise StorageError(f"{self.name} is damaged ({cause}). Use `serialist restore`.") from error
            if self.path and not code.startswith("SQLITE_BUSY"):
                raise StorageError(f"Can't use {self.name}: {cause}. Check the file and its permissions.") from error
            raise StoreUnavailableError(f"Can't reach the database {self.name}: {cause}. Try again.") from error


def _parse(location: Path | str) -> URL:
    if isinstance(location, Path):
        return URL.create("sqlite", database=str(location))
    refusal = InputError("The database URL must look like postgresql://USER@HOST/NAME or sqlite:///PATH.")
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError):
        raise refusal from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise refusal
    return url


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def _sqlite_engine(url: URL, path: Path) -> Engine:
    # Opening an existing file here would drop the locks of this process's other connections to it.
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        pass
    except OSError as error:
        raise StorageError(f"Can't create {path}: {error.strerror}. Set SERIALIST_HOME to another folder.") from error
    # The driver's own transactions are off, so that ours can begin as writers and never fail to upgrade.
    engine = create_engine(url, connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            from filelock import FileLock  # Heavy: filelock loads asyncio.

            # SQLite refuses, without waiting, when two processes change the mode at once.
            with FileLock(f"{path}.lock"):
                connection.execute("PRAGMA journal_mode=WAL")
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    # A pooler such as PgBouncer takes few start-up parameters, and may give each transaction another connection.
    # So nothing is set for the session, and no statement is prepared.
    patient = url.update_query_dict({"connect_timeout": url.query.get("connect_timeout", "5")})
    try:
        return create_engine(patient, pool_pre_ping=True, connect_args={"prepare_threshold": None})
    except ImportError:
        raise InputError("PostgreSQL needs the `server` extra. Install Serialist with `[server]`.") from None
