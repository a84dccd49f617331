"""A work's repairs, and what is needed to find their chapters."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict

import msgspec
from sqlalchemy import and_, bindparam, literal, select

from serialist.model.intent import SiteRecord
from serialist.model.repairs import Repair
from serialist.model.works import Work
from serialist.store import intent
from serialist.store.tables.intent import site_records
from serialist.store.tables.works import chapter_keys, chapters, images, versions, works
from serialist.store.transaction import Tx, in_batches
from serialist.store.work_records import REPAIR

_VERSION = 1
_OF_WORK = and_(site_records.c.project == works.c.project, site_records.c.kind == literal(REPAIR) + works.c.id)
_REPAIRS = select(*site_records.c["id", "at", "body"]).select_from(works.join(site_records, _OF_WORK))
_REPAIRS = _REPAIRS.where(works.c.pk == bindparam("work"))
_REPAIRED = select(works.c.id, works.c.pk).where(
    works.c.project == bindparam("project"), select(1).where(_OF_WORK).exists()
)
_REPAIRED_AMONG = _REPAIRED.where(works.c.pk.in_(bindparam("pks", expanding=True)))
_TEXTS = select(chapters.c.id, versions.c.text_digest).join(versions)
_TEXTS = _TEXTS.where(chapters.c.work_pk == bindparam("work"), ~versions.c.is_stub)
_SOME_TEXTS = _TEXTS.where(chapters.c.id.in_(bindparam("ids", expanding=True)))


def of_work(tx: Tx, work_pk: int) -> list[Repair]:
    """The work's repairs, oldest first and alike on every device. Skips any that only a newer Serialist can read."""
    found = (_decode(*row) for row in tx.sql.execute(_REPAIRS, {"work": work_pk}).all())
    return sorted(filter(None, found), key=lambda repair: (repair.at, repair.id))


def _decode(record_id: str, at: float, body: str) -> Repair | None:
    try:
        values = msgspec.json.decode(body, type=dict)
        return (
            msgspec.convert(values | {"id": record_id, "at": at}, Repair) if values.get("version") == _VERSION else None
        )
    except msgspec.DecodeError:
        return None


def repaired_works(tx: Tx, among: Sequence[int] | None = None) -> dict[str, int]:
    """The id and row of each of the project's works that has repairs."""
    query = _REPAIRED if among is None else _REPAIRED_AMONG
    return {row.id: row.pk for row in tx.sql.execute(query, {"project": tx.actor.project, "pks": among})}


def add(tx: Tx, work: Work, repairs: Sequence[Repair]) -> None:
    intent.put(tx, *(SiteRecord(each.id, work.host, REPAIR + work.id, _encode(each), each.at) for each in repairs))


def _encode(repair: Repair) -> str:
    values = {name: value for name, value in asdict(repair).items() if value and name not in ("id", "at")}
    return json.dumps({"version": _VERSION, **values}, separators=(",", ":"))


def records(tx: Tx, work_id: str) -> list[SiteRecord]:
    return intent.find(tx, SiteRecord, kind=REPAIR + work_id)


def drop(tx: Tx, work_id: str, repair_ids: Collection[str]) -> None:
    intent.drop(tx, *(record for record in records(tx, work_id) if record.id in repair_ids))


def texts(tx: Tx, work_pk: int, chapter_ids: Sequence[str] | None = None) -> list[tuple[str, str]]:
    """A chapter's id and a digest, for each version of these chapters or of all."""
    if chapter_ids is None:
        rows = tx.sql.execute(_TEXTS, {"work": work_pk}).all()
    else:
        batches = in_batches(chapter_ids)
        rows = [row for ids in batches for row in tx.sql.execute(_SOME_TEXTS, {"work": work_pk, "ids": ids})]
    return [(chapter_id, digest) for chapter_id, digest in rows]


def shown_texts(tx: Tx, work_pk: int) -> dict[str, str]:
    """The digest of each chapter's text, by the chapter's id."""
    rows = tx.sql.execute(_TEXTS.where(versions.c.number == chapters.c.version), {"work": work_pk})
    return {row.id: row.text_digest for row in rows}


def outgrown(tx: Tx, work_pk: int, digests: Sequence[str]) -> set[str]:
    """Those of these texts whose chapter now shows one of over twice the length."""
    shown = versions.alias()
    query = (
        select(versions.c.text_digest)
        .select_from(versions.join(chapters))
        .join(shown, shown.c.chapter_pk == chapters.c.pk)
    )
    query = query.where(chapters.c.work_pk == work_pk, shown.c.number == chapters.c.version)
    query = query.where(shown.c.words > 2 * versions.c.words)
    found = (tx.sql.scalars(query.where(versions.c.text_digest.in_(batch))) for batch in in_batches(digests))
    return {digest for batch in found for digest in batch}


def keys(tx: Tx, work_pk: int) -> dict[str, str]:
    """The chapter's id for every address that one has had."""
    query = select(chapter_keys.c.key, chapters.c.id).join(chapters).where(chapter_keys.c.work_pk == work_pk)
    return {row.key: row.id for row in tx.sql.execute(query)}


def lacking_images(tx: Tx, work_pk: int) -> list[tuple[str, str]]:
    """The address of each image that is not stored, and of the first chapter that wanted it."""
    query = select(images.c.url, images.c.referer).where(images.c.work_pk == work_pk, images.c.hash.is_(None))
    return [(url, referer) for url, referer in tx.sql.execute(query)]
