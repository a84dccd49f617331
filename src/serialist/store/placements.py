"""Captured pages, and the works in which they are placed. A page that is in no work has no placement."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Table, and_, bindparam, exists, func, or_, select

from serialist.model.urls import without_www
from serialist.store.intent import mine
from serialist.store.tables.intent import captures, follows
from serialist.store.tables.works import IS_SOURCE, chapter_keys, chapters, placements, work_aliases, works
from serialist.store.transaction import Tx, in_batches
from serialist.store.works import with_keys


class Visit(NamedTuple):
    reader: str
    key: str
    host: str
    url: str
    title: str
    at: float


class Placement(NamedTuple):
    reader: str
    key: str
    host: str
    url: str
    title: str
    last_read: float
    work_pk: int | None
    chapter: str | None
    rank: int | None


_BATCH = 5000
_SQLITE_MOVE = "UPDATE placements SET work_pk = ?, chapter = ?, rank = ? WHERE project = ? AND reader = ? AND key = ?"
_SQLITE_UPSERT = (
    f"INSERT INTO placements (project, {', '.join(Placement._fields)}) VALUES (?{', ?' * len(Placement._fields)})"
    f" ON CONFLICT (project, reader, key) DO UPDATE"
    f" SET {', '.join(f'{c} = excluded.{c}' for c in Placement._fields[2:])}"
)


class Activity(NamedTuple):
    host: str
    captures: int
    last_read: float


class Archived(NamedTuple):
    work_pk: int
    ordinal: int
    title: str


def readers(tx: Tx) -> list[str]:
    """Everyone in the project who has, or had, a captured page."""
    found = set()
    for table in (captures, placements):
        # One step of the index for each reader, where DISTINCT would walk every row.
        first = select(func.min(table.c.reader)).where(table.c.project == tx.actor.project)
        reader = tx.sql.scalar(first)
        while reader is not None:
            found.add(reader)
            reader = tx.sql.scalar(first.where(table.c.reader > reader))
    return sorted(found)


def has_pages(tx: Tx, site: str, of: Sequence[str]) -> bool:
    return any(tx.sql.scalar(select(exists().where(_on_site(tx, table, site, of)))) for table in (captures, placements))


def visits(tx: Tx, site: str, of: Sequence[str]) -> list[Visit]:
    """These readers' captures on a site, oldest first."""
    once = {name: name for name in (*of, site, f"www.{site}")}  # one string for all rows, to save memory
    rows = _streamed(tx, select(*captures.c[Visit._fields]).order_by(captures.c.at, captures.c.id), captures, site, of)
    return [Visit(once[reader], key, once[host], url, title, at) for reader, key, host, url, title, at in rows]


def activity(tx: Tx, site: str | None = None) -> list[Activity]:
    """The actor's hosts, most recently read first."""
    scope = mine(tx, captures) if site is None else _on_site(tx, captures, site, [tx.actor.user])
    query = select(captures.c.host, func.count(), func.max(captures.c.at)).where(scope).group_by(captures.c.host)
    return sorted(map(Activity._make, tx.sql.execute(query)), key=lambda each: (-each.last_read, each.host))


def count_and_newest(tx: Tx, site: str) -> tuple[int, str]:
    """How many captures the actor has on a site, and the newest one's id."""
    here = _on_site(tx, captures, site, [tx.actor.user])
    newest = select(captures.c.id).where(here).order_by(captures.c.at.desc(), captures.c.id.desc()).limit(1)
    return tx.sql.scalar(select(func.count()).where(here)) or 0, tx.sql.scalar(newest) or ""


def on_site(tx: Tx, site: str, of: Sequence[str]) -> list[Placement]:
    query = select(*placements.c[Placement._fields]).where(_on_site(tx, placements, site, of))
    return list(map(Placement._make, tx.sql.execute(query).all()))


def of_work(tx: Tx, work_pk: int) -> list[Placement]:
    """Every reader's captured pages that are placed in the work."""
    query = select(*placements.c[Placement._fields]).where(placements.c.work_pk == work_pk)
    return list(map(Placement._make, tx.sql.execute(query).all()))


def ranks(tx: Tx, work_pk: int) -> list[int]:
    """The ranks of the actor's pages in a work, in order."""
    query = select(placements.c.rank).where(placements.c.work_pk == work_pk, placements.c.reader == tx.actor.user)
    return sorted({rank for rank in tx.sql.scalars(query) if rank is not None})


def replace(tx: Tx, sites: Iterable[str], of: Sequence[str], new: Iterable[Placement]) -> set[tuple[str, int]]:
    """Writes what differs from the stored placements on these sites. Returns each page with the work that it left."""
    wanted: dict[str, dict[str, Placement]] = {reader: {} for reader in of}
    for row in new:
        wanted[row.reader][row.key] = row
    moved: list[Placement] = []
    changed: list[Placement] = []
    gone, leavers = [], set()
    for site in sites:
        for old in map(Placement._make, _streamed(tx, select(*placements.c[Placement._fields]), placements, site, of)):
            now = wanted[old.reader].pop(old.key, None)
            if now is None:
                gone.append({"gone_reader": old.reader, "gone_key": old.key})
            elif now != old:
                (moved if now[:6] == old[:6] else changed).append(now)
            if old.work_pk is not None and (now is None or now.work_pk != old.work_pk):
                leavers.add((old.key, old.work_pk))
    changed += [row for rows in wanted.values() for row in rows.values()]
    _write(tx, moved, changed)
    if gone:
        same = placements.c.reader == bindparam("gone_reader"), placements.c.key == bindparam("gone_key")
        tx.sql.execute(placements.delete().where(placements.c.project == tx.actor.project, *same), gone)
    return leavers


def _write(tx: Tx, moved: list[Placement], changed: list[Placement]) -> None:
    project = tx.actor.project
    if tx.is_postgresql:
        for batch in in_batches(moved + changed, _BATCH):
            tx.upsert(placements, [row._asdict() | {"project": project} for row in batch])
        return
    # Straight to the driver: building each row's parameters would cost more than storing it.
    for batch in in_batches(moved, _BATCH):
        tx.sql.exec_driver_sql(_SQLITE_MOVE, [(*row[6:], project, *row[:2]) for row in batch])
    for batch in in_batches(sorted(changed, key=attrgetter("key")), _BATCH):
        tx.sql.exec_driver_sql(_SQLITE_UPSERT, [(project, *row) for row in batch])


def _streamed(tx: Tx, query: Select[Any], table: Table, site: str, of: Sequence[str]) -> Iterator[Any]:
    return chain.from_iterable(tx.sql.execute(query.where(_on_site(tx, table, site, of))).partitions(_BATCH))


def archived(tx: Tx, keys: Sequence[str]) -> dict[str, Archived]:
    """Those of these pages that are chapters of a downloaded work."""
    found: dict[str, Archived] = {}
    if tx.sql.scalar(select(chapter_keys.c.key).limit(1)) is None:
        return found
    query = select(chapter_keys.c.key, *chapters.c["work_pk", "ordinal", "title"])
    query = query.join(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
    query = query.where(chapter_keys.c.key.in_(bindparam("keys", expanding=True)))
    query = query.where(exists().where(works.c.pk == chapters.c.work_pk, mine(tx, works), ~IS_SOURCE))
    for batch in in_batches(keys):
        for key, *chapter in tx.sql.execute(query.order_by(chapters.c.work_pk), {"keys": list(batch)}):
            found.setdefault(key, Archived(*chapter))
    return found


def archive_extent(tx: Tx, work_pk: int) -> tuple[int, int] | None:
    """The least and the greatest ordinal of a work's chapters, if it has any."""
    query = select(func.min(chapters.c.ordinal), func.max(chapters.c.ordinal)).where(chapters.c.work_pk == work_pk)
    first, last = tx.sql.execute(query).one()
    return None if first is None else (first, last)


class WorkRow(NamedTuple):
    pk: int
    id: str
    title: str
    url: str
    site: str
    is_kept: bool
    """It is followed or has an archive, so it stays whatever the rules say."""
    chapter_url: str | None


def work_rows(tx: Tx, sites: Collection[str], pks: Collection[int] = (), ids: Collection[str] = ()) -> list[WorkRow]:
    """The works on these sites, and those with these rows or ids."""
    followed = exists().where(follows.c.project == works.c.project, follows.c.id == works.c.id)
    chapter = select(chapters.c.url).where(chapters.c.work_pk == works.c.pk).order_by(chapters.c.ordinal.desc())
    query = select(*works.c["pk", "id", "title", "url", "host"], followed, chapter.limit(1).scalar_subquery())
    hosts = [host for site in sites for host in (site, f"www.{site}")]
    wanted = [and_(mine(tx, works), works.c.host.in_(hosts))] if hosts else []
    wanted += [and_(mine(tx, works), works.c.id.in_(ids))] if ids else []
    wanted += [works.c.pk.in_(batch) for batch in in_batches(list(pks))]
    rows: Sequence[Any] = tx.sql.execute(query.where(or_(*wanted))).all()
    return [
        WorkRow(pk, work_id, title, url, without_www(host), bool(is_followed or last), last)
        for pk, work_id, title, url, host, is_followed, last in rows
    ]


def create_works(tx: Tx, rows: Sequence[dict[str, object]]) -> dict[str, int]:
    """Makes works that only captures know, and gives each id's row."""
    tx.insert_new(works, [with_keys(row | {"project": tx.actor.project}) for row in rows])
    made: dict[str, int] = {}
    for ids in in_batches([row["id"] for row in rows]):
        tx.sql.execute(work_aliases.delete().where(mine(tx, work_aliases), work_aliases.c.alias.in_(ids)))
        made |= {
            row.id: row.pk
            for row in tx.sql.execute(select(works.c.id, works.c.pk).where(mine(tx, works), works.c.id.in_(ids)))
        }
    return made


def is_unused(tx: Tx, work_pk: int) -> bool:
    return not tx.sql.scalar(select(exists().where(placements.c.work_pk == work_pk)))


def _on_site(tx: Tx, table: Table, site: str, of: Sequence[str]) -> ColumnElement[bool]:
    return and_(table.c.project == tx.actor.project, table.c.reader.in_(of), table.c.host.in_([site, f"www.{site}"]))
