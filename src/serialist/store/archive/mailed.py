"""The chapters that this machine has mailed to the reader's e-reader."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import and_, exists, select

from serialist.store.intent import mine
from serialist.store.tables.books import mailed_chapters
from serialist.store.tables.works import chapters, versions, works
from serialist.store.transaction import Tx


def add(tx: Tx, work_pk: int, chapter_ids: Sequence[str]) -> None:
    tx.insert_new(mailed_chapters, [{"work_pk": work_pk, "chapter": each} for each in chapter_ids])


def awaiting(tx: Tx, since: float) -> dict[int, set[str]]:
    """By work, the chapters that came after this time and after its first download, and were never mailed."""
    first = and_(versions.c.chapter_pk == chapters.c.pk, versions.c.number == 1)
    is_mailed = exists().where(mailed_chapters.c.work_pk == works.c.pk, mailed_chapters.c.chapter == chapters.c.id)
    query = select(works.c.pk, chapters.c.id).select_from(works.join(chapters).join(versions, first))
    query = query.where(mine(tx, works), works.c.changed_at > since, chapters.c.stored_at > since, ~is_mailed)
    found = defaultdict(set)
    for pk, chapter in tx.sql.execute(
        query.where(versions.c.fetched_at > works.c.backlog_until, versions.c.fetched_at > since)
    ):
        found[pk].add(chapter)
    return found
