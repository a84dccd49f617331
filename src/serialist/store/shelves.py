"""The reader's own shelves. Each work on a shelf is one site record, so that two devices' additions both stand."""

import json
from collections import defaultdict
from contextlib import suppress

from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.store import intent
from serialist.store.tables.intent import site_records
from serialist.store.transaction import Tx
from serialist.store.work_records import SHELF

_NO_HOST = "shelves.invalid"


def _held(tx: Tx, work_id: str | None = None) -> list[tuple[SiteRecord, str]]:
    """The actor's records, each with its shelf's name, oldest first."""
    which = site_records.c.kind == SHELF + work_id if work_id else site_records.c.host == _NO_HOST
    found = []
    for record in intent.matching(tx, SiteRecord, which):
        with suppress(ValueError, KeyError, TypeError):  # Only a newer Serialist can read it.
            body = json.loads(record.body)
            found += [(record, str(body["name"]))] if (body["version"], body["reader"]) == (1, tx.actor.user) else []
    return found


def by_name(tx: Tx) -> dict[str, set[str]]:
    """The ids of each shelf's works. Names that differ only in case are one, spelled as it was first."""
    spellings: dict[str, str] = {}
    found = defaultdict(set)
    for record, name in _held(tx):
        found[spellings.setdefault(name.casefold(), name)].add(record.kind.removeprefix(SHELF))
    return dict(sorted(found.items(), key=lambda pair: pair[0].casefold()))


def put(tx: Tx, name: str, work_id: str, now: float) -> None:
    body = json.dumps({"version": 1, "reader": tx.actor.user, "name": name})
    record_id = id_from(SHELF, tx.actor.user, work_id, name.casefold())
    intent.put_new(tx, [SiteRecord(record_id, _NO_HOST, SHELF + work_id, body, now)])


def drop(tx: Tx, name: str, work_id: str) -> None:
    intent.drop(tx, *(record for record, held in _held(tx, work_id) if held.casefold() == name.casefold()))
