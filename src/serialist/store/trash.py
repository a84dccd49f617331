"""The works that readers have removed.

A `TRASH` record keeps a work off one reader's shelf, and has what is needed to follow it again. A `DELETED` record
tells other devices to delete their archives. It holds nothing but the work's id.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

import msgspec
from sqlalchemy import BindParameter, ColumnElement, literal, select

from serialist.model.ids import id_from
from serialist.model.intent import Follow, SiteRecord
from serialist.store import intent
from serialist.store.tables.intent import site_records
from serialist.store.tables.works import trash_clocks, works
from serialist.store.transaction import Tx
from serialist.store.work_records import DELETED, TRASH

_VERSION = 1
_FORGOTTEN = "forgotten:"
_NO_HOST = "removed.invalid"


@dataclass(frozen=True, slots=True)
class Removal:
    work: str
    reader: str
    at: float
    title: str = ""
    url: str = ""
    follow: Follow | None = None
    is_final: bool = False
    """The reader has deleted it for ever, and others of the project still have it."""


def has_it(reader: str | BindParameter[str]) -> ColumnElement[bool]:
    """Whether the reader has removed the work in this row."""
    kind = literal(TRASH) + reader + ":" + works.c.id
    return select(1).where(site_records.c.project == works.c.project, site_records.c.kind == kind).exists()


def of_project(tx: Tx) -> list[Removal]:
    """Every reader's removals, oldest first. Skips any that only a newer Serialist can read."""
    return [removal for record in _records(tx, TRASH) if (removal := _decode(record))]


def of_actor(tx: Tx) -> list[Removal]:
    return [each for each in of_project(tx) if each.reader == tx.actor.user]


def ids(tx: Tx) -> set[str]:
    """The ids of the works in the actor's trash."""
    return {each.work for each in of_actor(tx)}


def put(tx: Tx, removal: Removal) -> None:
    kind = _kind(removal)
    body = {name: getattr(removal, name) for name in ("title", "url", "is_final")}
    body |= {"version": _VERSION, "follow": removal.follow and asdict(removal.follow)}
    intent.put(tx, SiteRecord(id_from(kind), _NO_HOST, kind, json.dumps(body), removal.at))


def drop(tx: Tx, removal: Removal) -> None:
    intent.drop(tx, *intent.find(tx, SiteRecord, kind=_kind(removal)))


def note_deleted(tx: Tx, work_id: str, at: float) -> None:
    intent.put(tx, SiteRecord(id_from(DELETED, work_id), _NO_HOST, DELETED + work_id, f'{{"version":{_VERSION}}}', at))


def deletions(tx: Tx) -> dict[str, SiteRecord]:
    """The records of works that were deleted for ever, by the work's id."""
    return {record.kind.removeprefix(DELETED): record for record in _records(tx, DELETED)}


def note_forgotten(tx: Tx, page_keys: Iterable[str], at: float) -> None:
    """Keeps hashes of a deleted work's captured pages, so that the next import of a history can leave them out."""
    kind = _FORGOTTEN + tx.actor.user
    name = id_from(kind, str(at // 60))  # Works that go together share a record.
    earlier = intent.one(tx, SiteRecord, name)
    pages = {*map(page_hash, page_keys), *(json.loads(earlier.body)["pages"] if earlier else ())}
    intent.put(tx, SiteRecord(name, _NO_HOST, kind, json.dumps({"version": _VERSION, "pages": sorted(pages)}), at))


def forgettings(tx: Tx) -> list[SiteRecord]:
    return intent.find(tx, SiteRecord, host=_NO_HOST, kind=_FORGOTTEN + tx.actor.user)


def forgotten(tx: Tx) -> dict[str, float]:
    """When the actor deleted each such page, by its `page_hash`."""
    return {page: record.at for record in forgettings(tx) for page in json.loads(record.body)["pages"]}


def page_hash(key: str) -> str:
    return id_from(key)[:12]


def clock_reading(tx: Tx) -> float | None:
    found: float | None = tx.sql.scalar(select(trash_clocks.c.read_at).filter_by(project=tx.actor.project))
    return found


def set_clock_reading(tx: Tx, now: float) -> None:
    tx.upsert(trash_clocks, [{"project": tx.actor.project, "read_at": now}])


def _records(tx: Tx, prefix: str) -> list[SiteRecord]:
    return intent.matching(tx, SiteRecord, site_records.c.host == _NO_HOST, site_records.c.kind.startswith(prefix))


def _kind(removal: Removal) -> str:
    return f"{TRASH}{removal.reader}:{removal.work}"


def _decode(record: SiteRecord) -> Removal | None:
    reader, _, work = record.kind.removeprefix(TRASH).partition(":")
    try:
        values = msgspec.json.decode(record.body, type=dict) | {"work": work, "reader": reader, "at": record.at}
        return msgspec.convert(values, Removal) if values.get("version") == _VERSION else None
    except msgspec.DecodeError:
        return None


def transfer(tx: Tx, old_work_id: str, new_work_id: str) -> None:
    for removal in of_project(tx):
        if removal.work == old_work_id:
            drop(tx, removal)
            put(tx, replace(removal, work=new_work_id))
