"""Addresses that a site has taken away from a chapter."""

from collections.abc import Sequence

from serialist.store.tables.works import chapter_keys
from serialist.store.transaction import Tx, in_batches


def forget(tx: Tx, work_pk: int, keys: Sequence[str]) -> None:
    for batch in in_batches(keys):
        tx.sql.execute(chapter_keys.delete().where(chapter_keys.c.work_pk == work_pk, chapter_keys.c.key.in_(batch)))
