"""One transaction on behalf of one actor, and the few statements that differ between databases."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, Table, func, select

from serialist.model.actor import Actor
from serialist.model.intent import Change

Item = TypeVar("Item")
Row = Mapping[str, Any]
Query = Select[*tuple[Any, ...]]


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

    def upsert(self, table: Table, rows: Sequence[Row]) -> None:
        """Inserts rows, or sets the given columns where the primary key exists."""
        if rows:
            insert, keys = self._insert(table), table.primary_key.columns.keys()
            changed = {name: insert.excluded[name] for name in rows[0] if name not in keys}
            self.sql.execute(insert.on_conflict_do_update(index_elements=keys, set_=changed), rows)

    def insert_new(self, table: Table, rows: Sequence[Row]) -> None:
        """Inserts the rows that are not there yet."""
        if rows:
            self.sql.execute(self._insert(table).on_conflict_do_nothing(), rows)

    def _insert(self, table: Table) -> Any:
        if self.is_postgresql:
            from sqlalchemy.dialects import postgresql

            return postgresql.insert(table)
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)


def in_batches(items: Sequence[Item], size: int = 900) -> Iterator[Sequence[Item]]:
    """Slices that fit into one `IN (...)` on any SQLite."""
    for start in range(0, len(items), size):
        yield items[start : start + size]
