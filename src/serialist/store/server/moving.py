"""Copies every table from one database into another, and proves that both hold the same."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Row, Table, func, select

from serialist.model.errors import StorageError
from serialist.store.tables import whole_schema
from serialist.store.transaction import Tx

_BATCH = 50
"""Small, since a row may be an image."""


def _batches(tx: Tx, table: Table) -> Iterator[Sequence[Row[Any]]]:
    yield from tx.sql.execute(select(table), execution_options={"yield_per": _BATCH}).partitions()


def _digest(rows: Sequence[Row[Any]]) -> int:
    """A sum, since the two databases sort text differently."""
    texts = (
        json.dumps(tuple(row), sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest()) for row in rows
    )
    return sum(int.from_bytes(hashlib.sha256(text.encode()).digest()) for text in texts)


def is_empty(tx: Tx) -> bool:
    return all(tx.sql.execute(select(table).limit(1)).first() is None for table in whole_schema().sorted_tables)


def copy(source: Tx, target: Tx) -> int:
    """Returns the number of rows. The target is PostgreSQL."""
    total = 0
    for table in whole_schema().sorted_tables:
        expected = 0
        for rows in _batches(source, table):
            target.sql.execute(table.insert(), [row._asdict() for row in rows])
            expected += _digest(rows)
            total += len(rows)
        if sum(map(_digest, _batches(target, table))) != expected:
            raise StorageError(f"The copy of {table.name} differs from the original, so nothing was moved.")
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            target.sql.execute(select(func.setval(sequence, func.max(key))))
    return total
