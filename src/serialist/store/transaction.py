"""One transaction on behalf of one actor, and the few statements that differ between databases."""

import importlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any, TypeVar

from sqlalchemy import (
    BigInteger,
    Boolean,
    Connection,
    CursorResult,
    Double,
    Integer,
    LargeBinary,
    Select,
    Table,
    Text,
    Update,
    func,
    select,
)

from serialist.model.actor import Actor
from serialist.model.intent import Change

Item = TypeVar("Item")
Row = Mapping[str, Any]
Query = Select[*tuple[Any, ...]]
_PLAIN = (BigInteger, Boolean, Double, Integer, LargeBinary, Text)


@dataclass(slots=True)
class Tx:
    sql: Connection
    actor: Actor
    changes: list[Change] = field(default_factory=list)
    """The intent written so far, which sync records before the commit."""

    @property
    def is_postgresql(self) -> bool:
        return self.sql.dialect.name == "postgresql"

    def lock(self, name: str) -> None:
        """Makes writers that take the same name wait for this one. SQLite has only one writer anyway."""
        if self.is_postgresql:
            self.sql.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))

    def expect_many_rows(self) -> None:
        """Enlarges SQLite's cache. With the default, a bulk insert writes and rereads its index pages many times."""
        if not self.is_postgresql:
            self.sql.exec_driver_sql("PRAGMA cache_size=-64000")

    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        """Inserts rows, or sets the given columns where the primary key exists."""
        self._insert(table, rows, overwrite=True)

    def insert_new(self, table: Table, rows: Sequence[Row]) -> None:
        """Inserts the rows that are not there yet."""
        self._insert(table, rows, overwrite=False)

    def run(self, statement: Update | Query, rows: Sequence[Row]) -> CursorResult[Any]:
        """Runs a statement with less overhead than `execute`. It must have only plain columns and named parameters."""
        if self.is_postgresql:
            return self.sql.execute(statement, rows)
        text, names = _compiled(statement, tuple(rows[0]))
        return self.sql.exec_driver_sql(text, [tuple(map(row.__getitem__, names)) for row in rows])

    def _insert(self, table: Table, rows: Sequence[Row], *, overwrite: bool) -> None:
        if not rows:
            return
        statement = _insertion(self.sql.dialect.name, table, tuple(rows[0]), overwrite)
        if isinstance(statement, str):
            values = itemgetter(*(name for name in table.c.keys() if name in rows[0]))  # noqa: SIM118
            self.sql.exec_driver_sql(statement, list(map(values, rows)))
        else:
            self.sql.execute(statement, rows)


@cache
def _compiled(statement: Update | Query, columns: tuple[str, ...]) -> tuple[str, Sequence[str]]:
    dialect = importlib.import_module("sqlalchemy.dialects.sqlite").dialect()
    compiled = statement.compile(dialect=dialect, column_keys=list(columns))
    return str(compiled), compiled.positiontup or ()


@cache
def _insertion(database: str, table: Table, columns: tuple[str, ...], overwrite: bool) -> Any:
    """An INSERT that skips or overwrites. Plain SQL on SQLite where it can be, as preparing rows costs the most."""
    dialect = importlib.import_module(f"sqlalchemy.dialects.{database}")
    insert, keys = dialect.insert(table), table.primary_key.columns.keys()
    if overwrite:
        changed = {name: insert.excluded[name] for name in columns if name not in keys}
        statement = insert.on_conflict_do_update(index_elements=keys, set_=changed)
    else:
        statement = insert.on_conflict_do_nothing()
    is_plain = all(type(column.type) in _PLAIN if column.name in columns else not column.default for column in table.c)
    if database == "sqlite" and is_plain and len(columns) > 1:
        return str(statement.inline().compile(dialect=dialect.dialect(), column_keys=list(columns)))
    return statement


def in_batches(items: Sequence[Item], size: int = 900) -> Iterator[Sequence[Item]]:
    """Slices that fit into one `IN (...)` on any SQLite."""
    for start in range(0, len(items), size):
        yield items[start : start + size]
