"""The site records that are about one work. Each one's kind is a prefix and the work's id.

Release 0.1.0 stores, backs up and passes on site records of any kind, whereas it would delete a new kind of record from
the whole group when it joined again.
"""

from dataclasses import replace

from serialist.model.intent import Record, SiteRecord
from serialist.store import intent
from serialist.store.transaction import Tx

REPAIR, SOURCE, SHELF, TRASH, DELETED = "repair:", "source:", "shelf:", "trash:", "deleted:"


def work_of(record: Record, *prefixes: str) -> str | None:
    """The work's id, if the record is of one of these kinds."""
    is_one = isinstance(record, SiteRecord) and record.kind.startswith(prefixes)
    return record.kind.rpartition(":")[2] if isinstance(record, SiteRecord) and is_one else None


def about(tx: Tx, work_id: str) -> list[SiteRecord]:
    """The records of a work's repairs, sources and shelves."""
    return [
        record for prefix in (REPAIR, SOURCE, SHELF) for record in intent.find(tx, SiteRecord, kind=prefix + work_id)
    ]


def transfer(tx: Tx, old_work_id: str, new_work_id: str) -> None:
    records = about(tx, old_work_id)
    intent.put(tx, *(replace(each, kind=each.kind.removesuffix(old_work_id) + new_work_id) for each in records))
