"""Reading the whole archive, of every project, to find what is damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Row, Select, and_, select

from serialist.model.errors import StorageError
from serialist.model.works import Damage, Part
from serialist.store.archive import blobs
from serialist.store.tables import works as tables
from serialist.store.tables.books import written_files
from serialist.store.tables.works import chapters, images, version_pages, versions, works
from serialist.store.transaction import Tx


def file_fault(path: Path) -> str | None:
    """The first thing that SQLite finds wrong with a file. One that is merely busy or unreadable is not damaged."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=60)) as connection:
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
            orphan = connection.execute("PRAGMA foreign_key_check").fetchone() if verdict == "ok" else None
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return str(error)
        raise StorageError(f"Can't read {path}: {error}.") from error
    if orphan:
        return f"rows of {orphan[0]} belong to nothing"
    return None if verdict == "ok" else " ".join(verdict.split())


def _streamed(tx: Tx, query: Select[*tuple[Any, ...]]) -> Iterator[Row[*tuple[Any, ...]]]:
    with tx.sql.execute(query.execution_options(stream_results=True, max_row_buffer=16)) as rows:
        yield from rows


def _unpacked(packed: bytes | None) -> bytes | None:
    try:
        return None if packed is None else blobs.unpack(packed)
    except StorageError:
        return None


def damaged_blobs(tx: Tx) -> Iterator[Damage]:
    """Pages, images and covers that are gone, or no longer match their hash."""
    whole = {
        name
        for name, packed in _streamed(tx, select(tables.blobs))
        if (data := _unpacked(packed)) is not None and blobs.hash_of(data) == name
    }
    work = select(works.c.id, works.c.title).select_from(works)
    pages = work.join(chapters).join(version_pages, version_pages.c.chapter_pk == chapters.c.pk)
    uses: dict[Part, Select[*tuple[Any, ...]]] = {
        "original page": pages.add_columns(version_pages.c.url, version_pages.c.hash),
        "image": work.join(images).add_columns(images.c.url, images.c.hash),
        "cover": work.add_columns(works.c.url, works.c.cover),
    }
    for part, query in uses.items():
        for work_id, title, url, name in tx.sql.execute(query).all():
            if name is not None and name not in whole:
                yield Damage(work_id, title, url, part, name)


def damaged_texts(tx: Tx) -> Iterator[Damage]:
    work = select(works.c.id, works.c.title, chapters.c.url).select_from(works).join(chapters)
    is_shown = versions.c.number == chapters.c.version
    stored = work.join(versions).add_columns(is_shown, versions.c.digest, versions.c.html)
    for work_id, title, url, shown, digest, packed in _streamed(tx, stored):
        if (html := _unpacked(packed)) is None or not blobs.hash_of(html).startswith(digest):
            yield Damage(work_id, title, url, "text" if shown else "older text")
    lost = work.outerjoin(versions, and_(versions.c.chapter_pk == chapters.c.pk, is_shown))
    for work_id, title, url in tx.sql.execute(lost.where(chapters.c.version.is_not(None), versions.c.number.is_(None))):
        yield Damage(work_id, title, url, "text")


def forget_blob(tx: Tx, name: str) -> None:
    """Makes room for a whole copy, and marks the images that used it as still to be fetched."""
    users = select(images.c.work_pk).where(images.c.hash == name)
    tx.sql.execute(written_files.delete().where(written_files.c.work_pk.in_(users)))  # They may have the only copy.
    tx.sql.execute(tables.blobs.delete().where(tables.blobs.c.hash == name))
    tx.sql.execute(images.update().where(images.c.hash == name).values(hash=None, reason=None))
    tx.sql.execute(works.update().where(works.c.cover == name).values(cover=None))
