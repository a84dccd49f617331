"""Copying a whole library, table by table, to and from a SQLite file. One way serves both kinds of database."""

import errno
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, NullPool, Table, create_engine, exc, func, select

from serialist.model.works import SOURCE_PREFIX
from serialist.store import schema
from serialist.store.archive import search
from serialist.store.intent import TABLES
from serialist.store.tables import whole_schema
from serialist.store.transaction import Tx

# Log-ins, and the claims of running processes. A backup doesn't hold them, and a restore doesn't touch them.
_LOCAL = {"web_sessions", "app_passwords", "fetchers", "site_claims"}
_STAMPS = [[(revision,)] for revision in schema.REVISIONS]
_BATCH_ROWS, _BATCH_BYTES = 500, 4_000_000


class Contents(NamedTuple):
    works: set[str]
    is_empty: bool


def _tables() -> list[Table]:
    return [table for table in whole_schema().sorted_tables if table.name not in _LOCAL]


def copy_tables(source: Tx, target: Tx, tables: Sequence[Table]) -> None:
    """Copies every row in small batches. New rows in the target are then numbered on from those."""
    for table in tables:
        batch, size = [], 0
        with source.sql.execute(select(table).execution_options(stream_results=True, max_row_buffer=16)) as rows:
            for row in rows:
                batch.append(row._asdict())
                size += sum(len(value) for value in row if isinstance(value, bytes))
                if len(batch) == _BATCH_ROWS or size > _BATCH_BYTES:
                    target.sql.execute(table.insert(), batch)
                    batch, size = [], 0
        if batch:
            target.sql.execute(table.insert(), batch)
        if target.is_postgresql and (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.sql.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))


def write(tx: Tx, path: Path) -> None:
    """Fills an empty file with what this transaction sees. A fault in that file is an `OSError`."""
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    try:
        with engine.begin() as copy:
            # The file is a draft, which is thrown away if anything fails.
            copy.exec_driver_sql("PRAGMA journal_mode=OFF")
            copy.exec_driver_sql("PRAGMA synchronous=OFF")
            schema.bring_up_to_date(Tx(copy, tx.actor), str(path))
            copy_tables(tx, Tx(copy, tx.actor), _tables())
    except exc.OperationalError as error:
        if not isinstance(error.orig, sqlite3.Error):
            raise
        is_full = error.orig.sqlite_errorname == "SQLITE_FULL"
        raise OSError(errno.ENOSPC if is_full else errno.EIO, str(error.orig)) from error


def replace_all(tx: Tx, source: Tx) -> None:
    search.drop(tx)
    for table in reversed(_tables()):
        tx.sql.execute(table.delete())
    copy_tables(source, tx, _tables())


def _worth_keeping() -> list[Table]:
    return [whole_schema().tables["works"], *TABLES.values()]


def is_empty(tx: Tx) -> bool:
    """Whether a restore would lose nothing: no work, and nothing that the reader decided."""
    return not any(tx.sql.execute(select(table).limit(1)).first() for table in _worth_keeping())


def work_ids(tx: Tx) -> set[str]:
    """The ids of all works, former ids too."""
    tables = whole_schema().tables
    return {*tx.sql.scalars(select(tables["works"].c.id)), *tx.sql.scalars(select(tables["work_aliases"].c.alias))}


def contents_of(path: Path) -> Contents | None:
    """What a backup holds; None if this version can't read it. A library, with its write-ahead log, is no backup."""
    with path.open("rb") as file:
        if file.read(20)[18:] != b"\1\1":
            return None
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as connection:
            if connection.execute(f"SELECT * FROM {schema.VERSION_TABLE}").fetchall() not in _STAMPS:
                return None
            names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            held = [table.name for table in _worth_keeping() if table.name in names]
            return Contents(
                {name for (name,) in connection.execute("SELECT id FROM works")},
                not any(connection.execute(f"SELECT 1 FROM {name} LIMIT 1").fetchone() for name in held),
            )
    except sqlite3.DatabaseError:
        return None


def totals(tx: Tx) -> tuple[int, int]:
    """How many works there are, and how many chapters that have text."""
    tables = whole_schema().tables
    works, chapters = tables["works"], tables["chapters"]
    books = select(works.c.pk).where(~works.c.id.startswith(SOURCE_PREFIX))
    with_text = select(func.count(chapters.c.version)).where(chapters.c.work_pk.in_(books))
    return tx.sql.scalar(select(func.count()).select_from(books.subquery())) or 0, tx.sql.scalar(with_text) or 0
