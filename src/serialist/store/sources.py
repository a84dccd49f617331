"""The further sites that carry a work.

Each is one of the `work_records`. Its chapters are kept under a row of `works` that has the record's id, and that each
device makes for itself.
"""

import json
from dataclasses import dataclass

from sqlalchemy import select

from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.model.urls import host_of, page_key
from serialist.model.works import SOURCE_PREFIX, Work
from serialist.store import intent, works
from serialist.store.archive import chapters
from serialist.store.intent import mine
from serialist.store.tables.intent import site_records
from serialist.store.tables.works import IS_SOURCE
from serialist.store.tables.works import works as works_table
from serialist.store.transaction import Tx
from serialist.store.work_records import SOURCE

_VERSION = 1


@dataclass(frozen=True, slots=True)
class Source:
    id: str
    work: str
    url: str
    """As the reader gave it."""


def at(url: str, work: Work) -> Source:
    return Source(SOURCE_PREFIX + id_from(page_key(url)), work.id, url)


def of_project(tx: Tx) -> list[Source]:
    """The project's further sources, oldest first. Skips any that only a newer Serialist can read."""
    query = select(*site_records.c["id", "kind", "body"]).where(mine(tx, site_records))
    query = query.where(site_records.c.kind.startswith(SOURCE)).order_by(site_records.c.at, site_records.c.id)
    found = []
    for row in tx.sql.execute(query):
        try:
            body = json.loads(row.body)
            if body["version"] == _VERSION and isinstance(body["url"], str) and row.id.startswith(SOURCE_PREFIX):
                found.append(Source(row.id, row.kind.removeprefix(SOURCE), body["url"]))
        except (ValueError, TypeError, KeyError):
            continue
    return found


def of_work(tx: Tx, work: Work) -> list[Source]:
    return [source for source in of_project(tx) if source.work == work.id]


def copy_of(tx: Tx, source: Source) -> Work | None:
    """The row that keeps its chapters, if this device has read it."""
    return works.by_id(tx, source.id, hidden_too=True)


def has_page(tx: Tx, work: Work, url: str) -> bool:
    """Whether the page is one of a further source's, and so no way into the work's own site."""
    key, copies = page_key(url), filter(None, (copy_of(tx, source) for source in of_work(tx, work)))
    return any(key in map(page_key, (c.url, c.contents_url or c.url)) or chapters.by_key(tx, c.pk, key) for c in copies)


def add(tx: Tx, source: Source, now: float) -> None:
    body = json.dumps({"version": _VERSION, "url": source.url})
    intent.put(tx, SiteRecord(source.id, host_of(source.url), SOURCE + source.work, body, now))


def drop(tx: Tx, source: Source) -> None:
    intent.drop(tx, *intent.find(tx, SiteRecord, id=source.id))
    if copy := copy_of(tx, source):
        works.delete(tx, copy.pk)


def delete_unused_copies(tx: Tx) -> None:
    """Deletes the chapters kept for sources that another device has removed."""
    unused = select(works_table.c.pk).where(mine(tx, works_table), IS_SOURCE)
    for pk in tx.sql.scalars(unused.where(works_table.c.id.not_in(select(site_records.c.id)))).all():
        works.delete(tx, pk)
