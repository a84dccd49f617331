"""Questions that only the reading app and its feeds ask."""

from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Result, Select, Table, and_, bindparam, exists, func, or_, select

from serialist.model.ids import id_from
from serialist.model.intent import Note
from serialist.store import trash
from serialist.store.intent import mine
from serialist.store.tables.books import checks
from serialist.store.tables.intent import captures, corrections, follows, notes, places, ratings, site_records
from serialist.store.tables.works import IS_GAP, chapter_keys, chapters, placements, versions, works
from serialist.store.transaction import Tx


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
_OURS = works.c.project == _PROJECT
_FAILING = select(checks.c.work_pk).join(works).where(_OURS, checks.c.failure.is_not(None))
_GAPS = select(chapters.c.work_pk, func.count()).join(works).where(_OURS, IS_GAP).group_by(chapters.c.work_pk)
_ARRIVED = (
    select(works.c.pk, versions.c.fetched_at)
    .select_from(
        works.join(chapters).join(versions, and_(versions.c.chapter_pk == chapters.c.pk, versions.c.number == 1))
    )
    .where(_OURS, works.c.changed_at > works.c.backlog_until, chapters.c.stored_at > works.c.backlog_until)
    .where(versions.c.fetched_at > works.c.backlog_until, versions.c.fetched_at > bindparam("since"))
)
_OWN_CAPTURES = and_(captures.c.project == _PROJECT, captures.c.reader == _READER)
_BY_HOST = (
    select(captures.c.host, func.count().label("pages")).where(_OWN_CAPTURES).group_by(captures.c.host).subquery()
)
_HAS_WORK = exists().where(
    _OURS, works.c.host.in_([_BY_HOST.c.host, "www." + _BY_HOST.c.host, func.substr(_BY_HOST.c.host, 5)])
)
_UNSORTED = select(func.sum(_BY_HOST.c.pages)).where(~_HAS_WORK)
_STAMP = select(
    *(
        select(figure).where(table.c.project == _PROJECT).scalar_subquery()
        for table, figure in (
            (works, func.count(works.c.pk)),
            (works, func.max(works.c.changed_at)),
            (places, func.max(places.c.at)),
            (works, func.max(works.c.checked_at)),
            (follows, func.count(follows.c.id).filter(follows.c.following)),
            (site_records, func.count(site_records.c.id)),
            (placements, func.count(placements.c.work_pk)),
        )
    )
)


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


def stamp(tx: Tx) -> tuple[object, ...]:
    """It changes when the library's page may have: first with its works and places, then with all else."""
    return tuple(_run(tx, _STAMP).one())


def unsorted(tx: Tx) -> int:
    return int(_run(tx, _UNSORTED).scalar() or 0)


def failing(tx: Tx) -> set[int]:
    return set(_run(tx, _FAILING).scalars())


def gap_counts(tx: Tx, pks: list[int] | None) -> dict[int, int]:
    """Of these works or of all, for those that have any."""
    query = _GAPS if pks is None else _GAPS.where(chapters.c.work_pk.in_(pks))
    return {row[0]: row[1] for row in _run(tx, query)}


def arrived(tx: Tx, pks: list[int], since: float) -> list[tuple[int, float]]:
    """The work and the time of each chapter that has come after this time, and after its work's first download."""
    query = _ARRIVED if len(pks) > 200 else _ARRIVED.where(works.c.pk.in_(pks))
    wanted = set(pks)
    return [(pk, at) for pk, at in _run(tx, query, since=since) if pk in wanted]


def words(tx: Tx, work_pk: int) -> int:
    shown = and_(versions.c.chapter_pk == chapters.c.pk, versions.c.number == chapters.c.version)
    query = select(func.sum(versions.c.words)).select_from(chapters.join(versions, shown))
    return int(tx.sql.scalar(query.where(chapters.c.work_pk == work_pk)) or 0)


def lately_read(tx: Tx, limit: int) -> list[int]:
    """The works of the latest places, and of the latest captures."""
    return [pk for query in (_BY_PLACE, _BY_CAPTURE) for pk in _run(tx, query.limit(limit)).scalars()]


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
