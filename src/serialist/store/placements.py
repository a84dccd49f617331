"""Captured pages, and the works in which they are placed."""

from collections.abc import Collection, Sequence
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, and_, bindparam, exists, func, or_, select

from serialist.model.captures import site_of
from serialist.store.intent import mine
from serialist.store.tables.intent import captures, follows
from serialist.store.tables.works import chapter_keys, chapters, placements, work_aliases, works
from serialist.store.transaction import Tx, in_batches


class Visit(NamedTuple):
    reader: str
    key: str
    host: str
    url: str
    title: str
    at: float
    id: str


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
    query = select(*captures.c[Visit._fields]).where(_on_site(tx, captures, site, of))
    return sorted(map(Visit._make, tx.sql.execute(query).all()), key=attrgetter("at", "id"))


def activity(tx: Tx, site: str | None = None) -> list[Activity]:
    """The actor's hosts, most recently read first."""
    scope = mine(tx, captures) if site is None else _on_site(tx, captures, site, [tx.actor.user])
    query = select(captures.c.host, func.count(), func.max(captures.c.at)).where(scope).group_by(captures.c.host)
    return sorted(map(Activity._make, tx.sql.execute(query)), key=lambda each: (-each.last_read, each.host))


def count_and_newest(tx: Tx, site: str) -> tuple[int, str]:
    """How many captures the actor has on a site, and the newest one's id."""
    query = select(captures.c.at, captures.c.id).where(_on_site(tx, captures, site, [tx.actor.user]))
    rows = tx.sql.execute(query).all()
    return len(rows), max(map(tuple, rows))[1] if rows else ""


def on_site(tx: Tx, site: str, of: Sequence[str]) -> list[Placement]:
    query = select(*placements.c[Placement._fields]).where(_on_site(tx, placements, site, of))
    return list(map(Placement._make, tx.sql.execute(query).all()))


def of_work(tx: Tx, work_pk: int) -> list[Placement]:
    """Every reader's."""
    query = select(*placements.c[Placement._fields]).where(placements.c.work_pk == work_pk)
    return list(map(Placement._make, tx.sql.execute(query).all()))


def ranks(tx: Tx, work_pk: int) -> list[int]:
    """The ranks of the actor's pages in a work, in order."""
    query = select(placements.c.rank).where(placements.c.work_pk == work_pk, placements.c.reader == tx.actor.user)
    return sorted({rank for rank in tx.sql.scalars(query) if rank is not None})


def replace(tx: Tx, old: Sequence[Placement], new: Sequence[Placement]) -> None:
    """Writes only what differs."""
    unchanged, kept = set(old), {row[:2] for row in new}
    changed = sorted((row for row in new if row not in unchanged), key=itemgetter(0, 1))
    if tx.is_postgresql:
        for batch in in_batches(changed, 5000):
            tx.upsert(placements, [row._asdict() | {"project": tx.actor.project} for row in batch])
    elif changed:
        # Straight to the driver: building each row's parameters would cost more than storing it.
        same_visit = {row[:6] for row in old}
        if moved := [(*row[6:], tx.actor.project, *row[:2]) for row in changed if row[:6] in same_visit]:
            tx.sql.exec_driver_sql(_SQLITE_MOVE, moved)
        if others := [(tx.actor.project, *row) for row in changed if row[:6] not in same_visit]:
            tx.sql.exec_driver_sql(_SQLITE_UPSERT, others)
    if gone := [{"gone_reader": row.reader, "gone_key": row.key} for row in old if row[:2] not in kept]:
        same = placements.c.reader == bindparam("gone_reader"), placements.c.key == bindparam("gone_key")
        tx.sql.execute(placements.delete().where(placements.c.project == tx.actor.project, *same), gone)


def archived(tx: Tx, keys: Sequence[str]) -> dict[str, Archived]:
    """Those of these pages that are chapters of a downloaded work."""
    found: dict[str, Archived] = {}
    if tx.sql.scalar(select(chapter_keys.c.key).limit(1)) is None:
        return found
    query = select(chapter_keys.c.key, *chapters.c["work_pk", "ordinal", "title"])
    query = query.join(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
    query = query.where(chapter_keys.c.key.in_(bindparam("keys", expanding=True)))
    query = query.where(exists().where(works.c.pk == chapters.c.work_pk, mine(tx, works)))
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
    wanted = [and_(mine(tx, works), works.c.host.in_(hosts))]
    wanted += [and_(mine(tx, works), works.c.id.in_(ids))] if ids else []
    wanted += [works.c.pk.in_(batch) for batch in in_batches(list(pks))]
    rows: Sequence[Any] = tx.sql.execute(query.where(or_(*wanted))).all()
    return [
        WorkRow(pk, work_id, title, url, site_of(host), bool(is_followed or last), last)
        for pk, work_id, title, url, host, is_followed, last in rows
    ]


def create_works(tx: Tx, rows: Sequence[dict[str, object]]) -> dict[str, int]:
    """Makes works that only captures know, and gives each id's row."""
    tx.insert_new(works, [row | {"project": tx.actor.project} for row in rows])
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
