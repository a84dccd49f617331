"""Reading a work's chapters and their stored text. The caller has checked that the work is the actor's."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, func, select

from serialist.model.ids import id_from
from serialist.model.pages import Source
from serialist.model.works import Chapter, Version
from serialist.store.archive import blobs
from serialist.store.intent import mine
from serialist.store.tables.works import chapter_keys, chapters, images, placements, version_pages, versions
from serialist.store.transaction import Query, Tx, in_batches

_CHAPTERS: Query = select(
    *chapters.c["pk", "id", "url", "key", "title", "volume", "ordinal", "state", "reason", "version"]
)
ONLY_CAPTURED = "read on the site, not downloaded"
UNRANKED = 1_000_000
_OF_WORK = chapters.c.work_pk == bindparam("work")
_OUTLINE: Query = (
    select(*chapters.c["id", "ordinal", "version"]).where(_OF_WORK).order_by(chapters.c.ordinal, chapters.c.pk)
)
_BY_IDS = _CHAPTERS.where(_OF_WORK, chapters.c.id.in_(bindparam("ids", expanding=True)))


class Outline(NamedTuple):
    """A work's chapters in the site's order, at a fraction of the cost of loading them."""

    ids: list[str]
    ordinals: list[int]
    with_text: set[str]


def of_work(tx: Tx, work_pk: int, *, offset: int = 0, limit: int | None = None) -> list[Chapter]:
    """The archive's chapters in the site's order, gaps included. No repair is applied here."""
    query = _CHAPTERS.where(chapters.c.work_pk == work_pk).order_by(chapters.c.ordinal, chapters.c.pk)
    return [Chapter(*row) for row in tx.sql.execute(query.offset(offset).limit(limit))]


def starting_at(tx: Tx, work_pk: int, chapter_id: str, limit: int) -> list[Chapter]:
    """This chapter and those that follow it."""
    start = select(chapters.c.ordinal).where(chapters.c.work_pk == work_pk, chapters.c.id == chapter_id)
    query = _CHAPTERS.where(
        chapters.c.work_pk == work_pk, chapters.c.ordinal >= start.correlate(None).scalar_subquery()
    )
    return [Chapter(*row) for row in tx.sql.execute(query.order_by(chapters.c.ordinal).limit(limit))]


def outline(tx: Tx, work_pk: int) -> Outline:
    rows = tx.sql.execute(_OUTLINE, {"work": work_pk}).all()
    return Outline([row[0] for row in rows], [row[1] for row in rows], {row[0] for row in rows if row[2] is not None})


def volumes(tx: Tx, work_pk: int) -> dict[str, str]:
    """Each chapter's volume by the chapter's id, for those that are in one."""
    query = select(chapters.c.id, chapters.c.volume).where(_OF_WORK, chapters.c.volume.is_not(None))
    return {row[0]: row[1] for row in tx.sql.execute(query, {"work": work_pk}).all()}


def by_ids(tx: Tx, work_pk: int, ids: Sequence[str]) -> list[Chapter]:
    batches = (tx.sql.execute(_BY_IDS, {"work": work_pk, "ids": batch}) for batch in in_batches(ids))
    return [Chapter(*row) for rows in batches for row in rows]


def captured(tx: Tx, work_pk: int) -> list[Chapter]:
    """The work's captured pages that the archive lacks, in reading order."""
    archived = exists().where(chapter_keys.c.key == placements.c.key, chapter_keys.c.work_pk == work_pk)
    rank = func.coalesce(placements.c.rank, UNRANKED)
    query = select(placements.c.url, placements.c.key, func.coalesce(placements.c.chapter, placements.c.title), rank)
    query = query.where(mine(tx, placements), placements.c.work_pk == work_pk, ~archived)
    return [
        Chapter(None, id_from(key), url, key, title, None, ordinal, "missing", ONLY_CAPTURED, None)
        for url, key, title, ordinal in tx.sql.execute(query.order_by(rank, placements.c.last_read))
    ]


def count(tx: Tx, work_pk: int, *, before: int | None = None) -> int:
    query = select(func.count()).where(chapters.c.work_pk == work_pk)
    return tx.sql.scalar(query if before is None else query.where(chapters.c.ordinal < before)) or 0


def by_id(tx: Tx, work_pk: int, chapter_id: str) -> Chapter | None:
    return _first(tx, work_pk, chapters.c.id == chapter_id)


def by_key(tx: Tx, work_pk: int, key: str) -> Chapter | None:
    """The chapter that has or once had this address."""
    named = select(chapter_keys.c.chapter_pk).where(chapter_keys.c.key == key, chapter_keys.c.work_pk == work_pk)
    return _first(tx, work_pk, chapters.c.pk == named.scalar_subquery())


def neighbours(tx: Tx, work_pk: int, ordinal: int) -> tuple[Chapter | None, Chapter | None]:
    return (
        _first(tx, work_pk, chapters.c.ordinal < ordinal, from_end=True),
        _first(tx, work_pk, chapters.c.ordinal > ordinal),
    )


def html(tx: Tx, chapter_pk: int, number: int) -> str | None:
    query = select(*versions.c["html", "digest"])
    row = tx.sql.execute(query.where(versions.c.chapter_pk == chapter_pk, versions.c.number == number)).first()
    return None if row is None else blobs.verified(row.html, row.digest).decode()


def history(tx: Tx, chapter_pk: int) -> list[Version]:
    shown = func.coalesce(chapters.c.version, 0) == versions.c.number
    query: Query = (
        select(*versions.c["number", "title", "fetched_at", "words", "is_stub"]).add_columns(shown).join(chapters)
    )
    query = query.where(versions.c.chapter_pk == chapter_pk).order_by(versions.c.number)
    return [Version(*row) for row in tx.sql.execute(query)]


def with_several_versions(tx: Tx, work_pk: int) -> list[Chapter]:
    several = exists().where(versions.c.chapter_pk == chapters.c.pk, versions.c.number > 1)
    query = _CHAPTERS.where(chapters.c.work_pk == work_pk, several).order_by(chapters.c.ordinal)
    return [Chapter(*row) for row in tx.sql.execute(query)]


def show_version(tx: Tx, chapter_pk: int, number: int) -> None:
    query = select(*versions.c["title", "digest"]).where(
        versions.c.chapter_pk == chapter_pk, versions.c.number == number
    )
    title, digest = tx.sql.execute(query).one()
    chosen = {"version": number, "title": title, "digest": digest, "choices": chapters.c.choices + 1}
    tx.sql.execute(chapters.update().where(chapters.c.pk == chapter_pk).values(chosen))


def sources(tx: Tx, chapter_pk: int, number: int) -> list[Source]:
    """The pages that a version was read from, as fetched; none for an imported chapter."""
    query = select(*version_pages.c["url", "hash", "content_type"]).order_by(version_pages.c.part)
    rows = tx.sql.execute(query.where(version_pages.c.chapter_pk == chapter_pk, version_pages.c.number == number))
    return [Source(url, blobs.get(tx, name) or b"", content_type) for url, name, content_type in rows.all()]


def image(tx: Tx, work_pk: int, image_id: str) -> bytes | None:
    """The bytes of a stored image, whose id is `id_from(src)`."""
    name = tx.sql.scalar(select(images.c.hash).where(images.c.work_pk == work_pk, images.c.id == image_id))
    return blobs.get(tx, name) if name else None


def _first(tx: Tx, work_pk: int, condition: ColumnElement[bool], *, from_end: bool = False) -> Chapter | None:
    order = chapters.c.ordinal.desc() if from_end else chapters.c.ordinal
    row = tx.sql.execute(_CHAPTERS.where(chapters.c.work_pk == work_pk, condition).order_by(order).limit(1)).first()
    return Chapter(*row) if row else None
