"""Questions that only the reading app and its feeds ask."""

from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Result, Select, Table, and_, bindparam, exists, func, or_, select

from serialist.model.ids import id_from
from serialist.model.intent import Note
from serialist.model.works import Work
from serialist.store import trash
from serialist.store.intent import mine
from serialist.store.tables.intent import corrections, follows, notes, places, ratings
from serialist.store.tables.works import chapter_keys, chapters, placements, versions, works
from serialist.store.transaction import Tx
from serialist.store.works import on_shelf


class PlacedNote(NamedTuple):
    note: Note
    chapter: str
    chapter_title: str


class Arrival(NamedTuple):
    work_pk: int
    work: str
    work_title: str
    author: str | None
    chapter: str
    title: str
    url: str
    at: float


# What every page asks is built once, since building a statement costs more than running it.
_WORK: BindParameter[int] = bindparam("work")
_PROJECT: BindParameter[str] = bindparam("project")
_READER: BindParameter[str] = bindparam("reader")
_STATES = select(chapters.c.state, func.count()).where(chapters.c.work_pk == _WORK).group_by(chapters.c.state)
_VERSIONS = select(versions.c.chapter_pk, func.count()).where(
    versions.c.chapter_pk.in_(bindparam("pks", expanding=True))
)
_VERSIONS = _VERSIONS.group_by(versions.c.chapter_pk).having(func.count() > 1)
_CAPTURED = and_(placements.c.work_pk == works.c.pk, placements.c.reader == _READER)
_FOLLOWED = and_(follows.c.project == works.c.project, follows.c.id == works.c.id)
_SHELVED = and_(
    works.c.project == _PROJECT, or_(exists().where(_FOLLOWED), exists().where(_CAPTURED)), ~trash.has_it(_READER)
)
_SHELF_SIZE = select(func.count()).select_from(works).where(_SHELVED)
_BY_CHANGE = select(works.c.pk).where(_SHELVED).order_by(works.c.changed_at.desc(), works.c.pk)
_BY_PLACE = (
    select(chapter_keys.c.work_pk)
    .select_from(places.join(chapter_keys, chapter_keys.c.key == places.c.key))
    .where(places.c.project == _PROJECT, places.c.reader == _READER)
    .where(exists().where(works.c.pk == chapter_keys.c.work_pk, _SHELVED))
    .order_by(places.c.at.desc())
)
_LAST_CAPTURE = select(func.max(placements.c.last_read)).where(_CAPTURED).scalar_subquery()
_BY_CAPTURE = select(works.c.pk).where(_LAST_CAPTURE.is_not(None), _SHELVED)
_BY_CAPTURE = _BY_CAPTURE.order_by(_LAST_CAPTURE.desc())


def _about_work(table: Table, *columns: str) -> Select[*tuple[Any, ...]]:
    """A reader's records on a work's pages, with the chapter's id and title where the archive has it."""
    in_archive = and_(chapter_keys.c.key == table.c.key, chapter_keys.c.work_pk == _WORK)
    same_page = (placements.c[name] == table.c[name] for name in ("project", "reader", "key"))
    captured = exists().where(*same_page, placements.c.work_pk == _WORK)
    return (
        select(table.c.key, chapters.c.id, chapters.c.title, *table.c[columns])
        .select_from(table.outerjoin(chapter_keys, in_archive).outerjoin(chapters))
        .where(table.c.project == _PROJECT, table.c.reader == _READER, or_(chapters.c.pk.is_not(None), captured))
        .order_by(table.c.at, table.c.id)
    )


_NOTES = _about_work(notes, "id", "url", "text", "at")
_RATINGS = _about_work(ratings, "stars")


def _run(tx: Tx, query: Select[*tuple[Any, ...]], **arguments: object) -> Result[*tuple[Any, ...]]:
    return tx.sql.execute(query, {"project": tx.actor.project, "reader": tx.actor.user, **arguments})


def shelf_size(tx: Tx) -> int:
    return int(_run(tx, _SHELF_SIZE).scalar_one())


def lately_changed(tx: Tx, offset: int, limit: int) -> list[int]:
    return list(_run(tx, _BY_CHANGE.offset(offset).limit(limit)).scalars())


def lately_read(tx: Tx, limit: int) -> list[int]:
    """The works of the latest places, and of the latest captures."""
    return [pk for query in (_BY_PLACE, _BY_CAPTURE) for pk in _run(tx, query.limit(limit)).scalars()]


def shelved(tx: Tx, pks: list[int]) -> list[Work]:
    return on_shelf(tx, works.c.pk.in_(pks))


def states(tx: Tx, work_pk: int) -> dict[str, int]:
    return {row[0]: row[1] for row in _run(tx, _STATES, work=work_pk)}


def version_counts(tx: Tx, chapter_pks: list[int]) -> dict[int, int]:
    """How many versions each of these chapters has, for those with more than one."""
    return {row[0]: row[1] for row in _run(tx, _VERSIONS, pks=chapter_pks)}


def notes_on(tx: Tx, work_pk: int) -> list[PlacedNote]:
    rows = _run(tx, _NOTES, work=work_pk)
    return [PlacedNote(Note(*note), chapter or id_from(key), title or key) for key, chapter, title, *note in rows]


def stars_on(tx: Tx, work_pk: int) -> dict[str, int]:
    """The actor's ratings on a work, by chapter id."""
    return {chapter or id_from(key): stars for key, chapter, _, stars in _run(tx, _RATINGS, work=work_pk)}


def arrivals(tx: Tx, limit: int, each_work: int) -> list[Arrival]:
    """The latest chapters to be stored, newest first. A long download counts only with its last few."""
    corrected = and_(corrections.c.project == works.c.project, corrections.c.id == works.c.id)
    lately = select(works.c.pk).join(follows, _FOLLOWED).where(mine(tx, works), ~trash.has_it(tx.actor.user))
    lately = lately.order_by(works.c.changed_at.desc()).limit(limit).correlate(None)
    from_end = func.row_number().over(partition_by=chapters.c.work_pk, order_by=chapters.c.ordinal.desc())
    last = select(*chapters.c["pk", "work_pk", "id", "title", "url", "ordinal"], from_end.label("from_end"))
    ends = last.where(chapters.c.work_pk.in_(lately), chapters.c.version.is_not(None)).subquery()
    first_stored = select(func.min(versions.c.fetched_at)).where(versions.c.chapter_pk == ends.c.pk).scalar_subquery()
    query: Select[*tuple[Any, ...]] = (
        select(
            works.c.pk,
            works.c.id,
            func.coalesce(corrections.c.title, works.c.title),
            func.coalesce(corrections.c.author, works.c.author),
            *ends.c["id", "title", "url"],
            first_stored.label("at"),
        )
        .select_from(ends.join(works, works.c.pk == ends.c.work_pk).outerjoin(corrections, corrected))
        .where(ends.c.from_end <= each_work)
    )
    rows = tx.sql.execute(query.order_by(query.selected_columns.at.desc(), ends.c.ordinal.desc()).limit(limit))
    return [Arrival(*row) for row in rows]
