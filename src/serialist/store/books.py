"""What a book is made from, and where its kept copies are. The caller has checked that the work is the actor's."""

import os
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from sqlalchemy import and_, bindparam, select

from serialist.store import blobs
from serialist.store.intent import mine
from serialist.store.tables.books import book_files
from serialist.store.tables.works import chapter_keys, chapters, images, versions, works
from serialist.store.transaction import Tx

Role = Literal["got", "folder"]
ListedChapter = tuple[int, str, str, str, str, str | None, int, str, str | None, int | None, str | None]

_OF_WORK = bindparam("work", type_=chapters.c.work_pk.type)
_LISTING = (
    select(*chapters.c["pk", "id", "title", "url", "key", "volume", "ordinal", "state", "reason", "version", "digest"])
    .where(chapters.c.work_pk == _OF_WORK)
    .order_by(chapters.c.ordinal, chapters.c.pk)
)
_FORMER_KEYS = (
    select(chapter_keys.c.chapter_pk, chapter_keys.c.key)
    .join(chapters, chapters.c.pk == chapter_keys.c.chapter_pk)
    .where(chapter_keys.c.work_pk == _OF_WORK, chapter_keys.c.key != chapters.c.key)
    .order_by(chapter_keys.c.key)
)
_SHOWN = and_(versions.c.chapter_pk == chapters.c.pk, versions.c.number == chapters.c.version)
_BODY = (
    select(versions.c.html)
    .join(chapters, _SHOWN)
    .where(chapters.c.work_pk == _OF_WORK, chapters.c.id == bindparam("id"))
)
_IMAGES = select(images.c.id, images.c.hash).where(images.c.work_pk == _OF_WORK).order_by(images.c.id)
_COPIES = select(*book_files.c["role", "path", "fingerprint"]).where(book_files.c.work_pk == _OF_WORK)


class Copy(NamedTuple):
    path: Path
    fingerprint: str


def listing(tx: Tx, work_pk: int) -> list[ListedChapter]:
    """Plain rows in reading order, since a long work is listed for each new chapter."""
    return [tuple(row) for row in tx.sql.execute(_LISTING, {"work": work_pk}).all()]


def former_keys(tx: Tx, work_pk: int) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for chapter_pk, key in tx.sql.execute(_FORMER_KEYS, {"work": work_pk}):
        found.setdefault(chapter_pk, []).append(key)
    return found


def body(tx: Tx, work_pk: int, chapter_id: str) -> str | None:
    packed = tx.run(_BODY, [{"work": work_pk, "id": chapter_id}]).scalar()
    return None if packed is None else blobs.unpack(packed).decode(errors="replace")


def image_hashes(tx: Tx, work_pk: int) -> dict[str, str]:
    return {image_id: name for image_id, name in tx.sql.execute(_IMAGES, {"work": work_pk}) if name}


def copies(tx: Tx, work_pk: int) -> dict[Role, Copy]:
    return {
        role: Copy(Path(os.fsdecode(unquote_to_bytes(path))), fingerprint)
        for role, path, fingerprint in tx.sql.execute(_COPIES, {"work": work_pk})
    }


def left_behind(tx: Tx) -> set[str]:
    """The ids of the works that changed after a kept copy was written."""
    query = select(works.c.id, works.c.changed_at, book_files.c.fingerprint).join(book_files).where(mine(tx, works))
    return {work for work, changed_at, made in tx.sql.execute(query) if not made.startswith(f"{changed_at} ")}


def remember_copy(tx: Tx, work_pk: int, role: Role, copy: Copy) -> None:
    path = quote_from_bytes(bytes(copy.path))
    tx.upsert(book_files, [{"work_pk": work_pk, "role": role, "path": path, "fingerprint": copy.fingerprint}])


def distrust_copies(tx: Tx) -> None:
    """Makes every kept EPUB count as behind."""
    tx.sql.execute(book_files.update().values(fingerprint=""))
