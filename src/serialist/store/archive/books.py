"""What a book is made from, and where its kept copies are. The caller has checked that the work is the actor's."""

import os
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from sqlalchemy import and_, bindparam, select

from serialist.model.errors import DamagedError
from serialist.store.archive import blobs
from serialist.store.intent import mine
from serialist.store.tables.books import book_files, written_files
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
    select(versions.c.html, versions.c.digest)
    .join(chapters, _SHOWN)
    .where(chapters.c.work_pk == _OF_WORK, chapters.c.id == bindparam("id"))
)
_IMAGES = select(images.c.id, images.c.hash).where(images.c.work_pk == _OF_WORK).order_by(images.c.id)
_COPIES = select(*book_files.c["role", "path", "fingerprint"]).where(book_files.c.work_pk == _OF_WORK)
_WRITTEN = select(*written_files.c["stamp", "work_pk"]).where(written_files.c.place == bindparam("place"))


class Copy(NamedTuple):
    path: Path
    fingerprint: str


class HeldVersion(NamedTuple):
    chapter_pk: int
    chapter: str
    url: str
    chapter_title: str
    volume: str | None
    number: int
    title: str


class Written(NamedTuple):
    """What this library last wrote at a path."""

    stamp: str
    work_pk: int | None


def listing(tx: Tx, work_pk: int) -> list[ListedChapter]:
    """The chapters in reading order, as plain tuples for speed: a long work is listed for each new chapter."""
    return [tuple(row) for row in tx.sql.execute(_LISTING, {"work": work_pk}).all()]


def former_keys(tx: Tx, work_pk: int) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for chapter_pk, key in tx.sql.execute(_FORMER_KEYS, {"work": work_pk}):
        found.setdefault(chapter_pk, []).append(key)
    return found


def body(tx: Tx, work_pk: int, chapter_id: str) -> str | None:
    row = tx.run(_BODY, [{"work": work_pk, "id": chapter_id}]).first()
    return None if row is None else blobs.verified(row.html, row.digest).decode(errors="replace")


def every_version(tx: Tx, work_pk: int) -> list[HeldVersion]:
    """Every version of each of the work's chapters, hidden ones too."""
    columns = (*chapters.c["pk", "id", "url", "title", "volume"], *versions.c["number", "title"])
    query = select(*columns).join(versions).where(chapters.c.work_pk == work_pk)
    return [HeldVersion(*row) for row in tx.sql.execute(query.order_by(chapters.c.ordinal, versions.c.number))]


def site_names(tx: Tx, work_pk: int) -> tuple[str, str | None]:
    """The title and the author, before the reader's corrections."""
    title, author = tx.sql.execute(select(works.c.title, works.c.author).where(works.c.pk == work_pk)).one()
    return title, author


def whole_text(tx: Tx, version: HeldVersion) -> str | None:
    """A version's markup, or None if it is damaged."""
    same = (versions.c.chapter_pk == version.chapter_pk, versions.c.number == version.number)
    try:
        return blobs.verified(*tx.sql.execute(select(*versions.c["html", "digest"]).where(*same)).one()).decode()
    except DamagedError:
        return None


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


def _place(path: Path) -> str:
    return blobs.hash_of(os.fsencode(os.path.realpath(path)))


def written(tx: Tx, path: Path) -> Written | None:
    row = tx.sql.execute(_WRITTEN, {"place": _place(path)}).first()
    return Written(*row) if row else None


def remember_written(tx: Tx, path: Path, what: Written) -> None:
    tx.upsert(written_files, [{"place": _place(path), **what._asdict()}])


def distrust_copies(tx: Tx) -> None:
    """Marks every kept EPUB as out of date."""
    tx.sql.execute(book_files.update().values(fingerprint=""))
