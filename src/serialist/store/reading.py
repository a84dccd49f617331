"""What ties a reader's places, captures and notes, which name pages, to works."""

from functools import cache
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BindParameter, ColumnElement, Table, and_, bindparam, func, literal, null, select, union

from serialist.model.intent import Capture, Note, Place, Rating
from serialist.model.works import NOT_FETCHED
from serialist.store import intent
from serialist.store.archive.chapters import UNRANKED
from serialist.store.tables.intent import places
from serialist.store.tables.works import IS_GAP, chapter_keys, chapters, placements, works
from serialist.store.transaction import Query, Tx

AboutPage = TypeVar("AboutPage", Capture, Note, Place, Rating)
Which = int | list[int] | None
"""The row of one work or of several; None for all."""
_PROJECT: BindParameter[str] = bindparam("project")
_READER: BindParameter[str] = bindparam("reader")


class Stop(NamedTuple):
    """A page at which the reader may have left off: a place, or a work's newest capture (with no device)."""

    work_pk: int
    url: str
    key: str
    title: str
    chapter: str | None
    ordinal: int
    paragraph: int
    device: str | None
    at: float
    id: str
    share: float
    finished: bool | None
    passed: str
    unread: int


def of_work(tx: Tx, kind: type[AboutPage], work_pk: int) -> list[AboutPage]:
    """The actor's records about any page of the work, oldest first."""
    keys = union(
        select(chapter_keys.c.key).where(chapter_keys.c.work_pk == work_pk),
        select(placements.c.key).where(placements.c.work_pk == work_pk, placements.c.reader == tx.actor.user),
    )
    return intent.matching(tx, kind, intent.TABLES[kind].c.key.in_(keys))


def readers_of(tx: Tx, work_pk: int) -> set[str]:
    """Everyone in the project who has left something on the work."""
    keys = select(chapter_keys.c.key).where(chapter_keys.c.work_pk == work_pk)
    tables = (intent.TABLES[kind] for kind in (Note, Place, Rating))
    left = (select(each.c.reader).where(each.c.project == tx.actor.project, each.c.key.in_(keys)) for each in tables)
    return set(tx.sql.scalars(union(select(placements.c.reader).where(placements.c.work_pk == work_pk), *left)))


def gaps_between(tx: Tx, work_pk: int, after: int, before: int) -> list[str]:
    """The ids of the chapters between these ordinals that the site would not give."""
    is_between = and_(chapters.c.work_pk == work_pk, chapters.c.ordinal > after, chapters.c.ordinal < before)
    query = select(chapters.c.id).where(is_between, IS_GAP, chapters.c.reason != NOT_FETCHED)
    return list(tx.sql.scalars(query.order_by(chapters.c.ordinal)))


def chapter_counts(tx: Tx, which: Which = None) -> dict[int, tuple[int, int]]:
    """For each work, the chapters that have text and the pages that were captured."""
    rows = tx.sql.execute(_counts_query(which is not None), _arguments(tx, which))
    return {pk: (with_text, pages) for pk, with_text, pages in rows}


@cache
def _counts_query(only_some: bool) -> Query:
    stored = select(func.count(chapters.c.version)).where(chapters.c.work_pk == works.c.pk)
    captured = select(func.count()).where(placements.c.work_pk == works.c.pk, placements.c.reader == _READER)
    return select(works.c.pk, stored.scalar_subquery(), captured.scalar_subquery()).where(_among(only_some))


def stops(tx: Tx, which: Which = None) -> list[Stop]:
    queries, arguments = _stop_queries(which is not None), _arguments(tx, which)
    return [Stop(*row) for query in queries for row in tx.sql.execute(query, arguments)]


@cache
def _stop_queries(only_some: bool) -> tuple[Query, ...]:
    """The queries that find where a reader left off. Building them costs more than running them, so it is done once."""
    among = _among(only_some)
    place = places.c["paragraph", "device", "at", "id", "share", "finished", "passed"]
    in_archive = (
        select(chapters.c.work_pk, *chapters.c["url", "key", "title", "id", "ordinal"], *place, _unread_after())
        .select_from(places.join(chapter_keys, chapter_keys.c.key == places.c.key))
        .join(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
        .join(works, works.c.pk == chapters.c.work_pk)
        .where(_own(places), among)
    )
    same_page = and_(_own(places), places.c.key == placements.c.key)
    only_captured = _captured(*place).join(places, same_page).where(_own(placements), among, chapters.c.pk.is_(None))

    other = placements.alias()
    newest = select(other.c.key).where(other.c.work_pk == works.c.pk, other.c.reader == _READER)
    newest = newest.order_by(other.c.last_read.desc(), func.coalesce(other.c.rank, -1).desc()).limit(1)
    last_pages = select(newest.scalar_subquery()).select_from(works).where(among).correlate(None)
    last_read = _captured(literal(0), null(), placements.c.last_read, literal(""), literal(0.0), null(), literal(""))
    last_read = last_read.where(_own(placements), placements.c.key.in_(last_pages))
    return in_archive, only_captured, last_read


def _captured(*when: ColumnElement[Any]) -> Query:
    """Captured pages as stops, described by the archive where it holds them."""
    in_archive = and_(chapter_keys.c.key == placements.c.key, chapter_keys.c.work_pk == placements.c.work_pk)
    return (
        select(
            placements.c.work_pk,
            func.coalesce(chapters.c.url, placements.c.url),
            placements.c.key,
            func.coalesce(chapters.c.title, placements.c.chapter, placements.c.title),
            chapters.c.id,
            func.coalesce(chapters.c.ordinal, placements.c.rank, UNRANKED),
            *when,
            _unread_after(),
        )
        .select_from(placements.join(works, works.c.pk == placements.c.work_pk))
        .outerjoin(chapter_keys, in_archive)
        .outerjoin(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
    )


def _unread_after() -> ColumnElement[int]:
    later = chapters.alias()
    query = select(func.count(later.c.version))
    return query.where(later.c.work_pk == chapters.c.work_pk, later.c.ordinal > chapters.c.ordinal).scalar_subquery()


def _own(table: Table) -> ColumnElement[bool]:
    return and_(table.c.project == _PROJECT, table.c.reader == _READER)


def _among(only_some: bool) -> ColumnElement[bool]:
    return works.c.pk.in_(bindparam("pks", expanding=True)) if only_some else works.c.project == _PROJECT


def _arguments(tx: Tx, which: Which) -> dict[str, object]:
    return {"project": tx.actor.project, "reader": tx.actor.user, "pks": [which] if isinstance(which, int) else which}
