"""What ties a reader's places, captures and notes, which name pages, to works."""

from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Select, and_, func, literal, null, select, union

from serialist.model.intent import Capture, Note, Place, Rating
from serialist.store import intent
from serialist.store.chapters import UNRANKED
from serialist.store.intent import mine
from serialist.store.tables.intent import places
from serialist.store.tables.works import chapter_keys, chapters, placements, works
from serialist.store.transaction import Tx

AboutPage = TypeVar("AboutPage", Capture, Note, Place, Rating)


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
    unread: int


def of_work(tx: Tx, kind: type[AboutPage], work_pk: int) -> list[AboutPage]:
    """The actor's records about any page of the work, oldest first."""
    keys = union(
        select(chapter_keys.c.key).where(chapter_keys.c.work_pk == work_pk),
        select(placements.c.key).where(placements.c.work_pk == work_pk, placements.c.reader == tx.actor.user),
    )
    return intent.matching(tx, kind, intent.TABLES[kind].c.key.in_(keys))


def chapter_counts(tx: Tx, work_pk: int | None = None) -> dict[int, tuple[int, int]]:
    """For each work, the chapters that have text and the pages that were captured."""
    stored = select(func.count(chapters.c.version)).where(chapters.c.work_pk == works.c.pk)
    captured = select(func.count()).where(placements.c.work_pk == works.c.pk, placements.c.reader == tx.actor.user)
    query = select(works.c.pk, stored.scalar_subquery(), captured.scalar_subquery()).where(_among(tx, work_pk))
    return {pk: (with_text, pages) for pk, with_text, pages in tx.sql.execute(query)}


def stops(tx: Tx, work_pk: int | None = None) -> list[Stop]:
    among = _among(tx, work_pk)
    place = (places.c.paragraph, places.c.device, places.c.at)
    in_archive = (
        select(chapters.c.work_pk, *chapters.c["url", "key", "title", "id", "ordinal"], *place, _unread_after())
        .select_from(places.join(chapter_keys, chapter_keys.c.key == places.c.key))
        .join(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
        .join(works, works.c.pk == chapters.c.work_pk)
        .where(mine(tx, places), among)
    )
    same_page = and_(mine(tx, places), places.c.key == placements.c.key)
    only_captured = (
        _captured(*place).join(places, same_page).where(mine(tx, placements), among, chapters.c.pk.is_(None))
    )

    other = placements.alias()
    newest = select(other.c.key).where(other.c.work_pk == works.c.pk, other.c.reader == tx.actor.user)
    newest = newest.order_by(other.c.last_read.desc(), func.coalesce(other.c.rank, -1).desc()).limit(1)
    last_pages = select(newest.scalar_subquery()).select_from(works).where(among).correlate(None)
    last_read = _captured(literal(0), null(), placements.c.last_read)
    last_read = last_read.where(mine(tx, placements), placements.c.key.in_(last_pages))
    return [Stop(*row) for query in (in_archive, only_captured, last_read) for row in tx.sql.execute(query)]


def _captured(*when: ColumnElement[Any]) -> Select[Any]:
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


def _among(tx: Tx, work_pk: int | None) -> ColumnElement[bool]:
    return mine(tx, works) if work_pk is None else works.c.pk == work_pk
