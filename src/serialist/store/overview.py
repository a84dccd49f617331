"""Questions about chapters that only the reading app and its feeds ask."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import and_, func, select

from serialist.store.intent import mine
from serialist.store.tables.intent import corrections, follows
from serialist.store.tables.works import chapter_keys, chapters, versions, works
from serialist.store.transaction import Tx, in_batches


class Arrival(NamedTuple):
    work: str
    work_title: str
    author: str | None
    chapter: str
    title: str
    url: str
    at: float


def states(tx: Tx, work_pk: int) -> dict[str, int]:
    query = select(chapters.c.state, func.count()).where(chapters.c.work_pk == work_pk).group_by(chapters.c.state)
    return {row[0]: row[1] for row in tx.sql.execute(query)}


def version_counts(tx: Tx, work_pk: int) -> dict[str, int]:
    """For each chapter that has more than one version."""
    query = select(chapters.c.id, func.count() + 1).join(versions, versions.c.chapter_pk == chapters.c.pk)
    query = query.where(chapters.c.work_pk == work_pk, versions.c.number > 1).group_by(chapters.c.id)
    return {row[0]: row[1] for row in tx.sql.execute(query)}


def chapters_by_key(tx: Tx, work_pk: int, keys: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The id and title of the chapter that each page is, or once was."""
    query = select(chapter_keys.c.key, chapters.c.id, chapters.c.title).join(chapters)
    query = query.where(chapter_keys.c.work_pk == work_pk)
    rows = (row for batch in in_batches(keys) for row in tx.sql.execute(query.where(chapter_keys.c.key.in_(batch))))
    return {key: (chapter, title) for key, chapter, title in rows}


def arrivals(tx: Tx, limit: int, each_work: int) -> list[Arrival]:
    """The latest chapters to be stored, newest first. A long download counts only with its last few."""
    followed = and_(follows.c.project == works.c.project, follows.c.id == works.c.id)
    corrected = and_(corrections.c.project == works.c.project, corrections.c.id == works.c.id)
    lately = select(works.c.pk).join(follows, followed).where(mine(tx, works))
    lately = lately.order_by(works.c.changed_at.desc()).limit(limit).correlate(None)
    from_end = func.row_number().over(partition_by=chapters.c.work_pk, order_by=chapters.c.ordinal.desc())
    last = select(*chapters.c["pk", "work_pk", "id", "title", "url", "ordinal"], from_end.label("from_end"))
    ends = last.where(chapters.c.work_pk.in_(lately), chapters.c.version.is_not(None)).subquery()
    first_stored = select(func.min(versions.c.fetched_at)).where(versions.c.chapter_pk == ends.c.pk).scalar_subquery()
    query = (
        select(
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
