"""Copies every table from one database into another, and proves that both hold the same."""

import json
from hashlib import sha256

from sqlalchemy import Table, select

from serialist.model.errors import StorageError
from serialist.store.snapshot import copy_tables
from serialist.store.tables import whole_schema
from serialist.store.transaction import Tx


def _digests(tx: Tx, table: Table) -> list[bytes]:
    """One for each row, sorted, since the two databases order text differently."""
    rows = tx.sql.execute(select(table), execution_options={"yield_per": 50})  # A row may be an image.
    texts = (json.dumps(tuple(row), sort_keys=True, default=lambda data: sha256(data).hexdigest()) for row in rows)
    return sorted(sha256(text.encode()).digest() for text in texts)


def is_empty(tx: Tx) -> bool:
    return all(tx.sql.execute(select(table).limit(1)).first() is None for table in whole_schema().sorted_tables)


def copy(source: Tx, target: Tx) -> int:
    """Copies and compares every table, and returns the number of rows."""
    total = 0
    for table in whole_schema().sorted_tables:
        copy_tables(source, target, [table])
        if (copied := _digests(target, table)) != _digests(source, table):
            raise StorageError(f"The copy of {table.name} differs from the original, so nothing was moved.")
        total += len(copied)
    return total
