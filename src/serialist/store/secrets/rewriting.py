"""Rewrites the addresses in what is stored, wherever they stand: in columns, markup and archived pages."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import ColumnElement, Table, select, union

from serialist.model.errors import StorageError
from serialist.model.ids import id_from
from serialist.store import intent
from serialist.store.archive import blobs
from serialist.store.intent import TABLES
from serialist.store.tables.books import book_files, checks
from serialist.store.tables.server import server_jobs
from serialist.store.tables.works import chapter_keys, chapters, doubts, images, version_pages, versions, works
from serialist.store.transaction import Tx
from serialist.store.works import change

Rewrite = Callable[[str], str]


def work_rows(tx: Tx) -> list[tuple[int, str, str | None]]:
    """Each work's row, address and contents page, hidden ones too, in the same order on every device."""
    query = select(*works.c["id", "pk", "url", "contents_url"]).where(works.c.project == tx.actor.project)
    return [(pk, url, contents) for _, pk, url, contents in sorted(tx.sql.execute(query))]


def readers(tx: Tx) -> list[str]:
    tables = (table for table in TABLES.values() if "reader" in table.c)
    return list(tx.sql.scalars(union(*(select(each.c.reader).filter_by(project=tx.actor.project) for each in tables))))


def with_query_or_login(tx: Tx, kind: type[intent.Kind]) -> list[intent.Kind]:
    url = TABLES[kind].c.url
    return intent.matching(tx, kind, url.contains("=") | url.contains("@"))


def addresses(tx: Tx, work_pk: int) -> list[str]:
    """The addresses of the work's chapters and images."""
    return list(tx.sql.scalars(union(*(select(each.c.url).filter_by(work_pk=work_pk) for each in (chapters, images)))))


def rewrite_jobs(tx: Tx, address: Rewrite, text: Rewrite) -> None:
    ours = server_jobs.c.project == tx.actor.project
    _columns(tx, server_jobs, ours, address, "url")
    _columns(tx, server_jobs, ours, text, "title", "message", "notice", "doubts")


def rewrite_work(tx: Tx, work_pk: int, text: Rewrite, page: Callable[[str, bytes], bytes]) -> None:
    """Rewrites a work's addresses, which outdates its kept books. Ids stay, since repairs and e-readers use them."""
    _pages(tx, work_pk, text, page)
    _columns(tx, works, works.c.pk == work_pk, text, "title", "url", "description", "contents_url", "layout", "trail")
    change(tx, work_pk, **tx.sql.execute(select(*works.c["url", "contents_url"]).filter_by(pk=work_pk)).one()._asdict())
    named = ("url", "key", "title", "reason", "next_url", "previous_url")
    _columns(tx, chapters, chapters.c.work_pk == work_pk, text, *named)
    _columns(tx, doubts, doubts.c.work_pk == work_pk, text, "url", "message")
    _columns(tx, checks, checks.c.work_pk == work_pk, text, "failure")
    _rekey(tx, chapter_keys, work_pk, lambda row: row | {"key": text(row["key"])})

    def image(row: dict[str, Any]) -> dict[str, Any]:
        url = text(row["url"])
        names = {"url": url, "id": row["id"] if url == row["url"] else id_from(url)}
        return row | names | {"referer": text(row["referer"]), "reason": row["reason"] and text(row["reason"])}

    _rekey(tx, images, work_pk, image)
    tx.sql.execute(book_files.update().filter_by(work_pk=work_pk).values(fingerprint=""))


def _pages(tx: Tx, work_pk: int, text: Rewrite, page: Callable[[str, bytes], bytes]) -> None:
    theirs = select(chapters.c.pk).filter_by(work_pk=work_pk)
    replaced = []
    for row in tx.sql.execute(select(version_pages).where(version_pages.c.chapter_pk.in_(theirs))).all():
        url, name = text(row.url), row.hash
        with suppress(StorageError):  # A damaged page is for `check` to name.
            body = blobs.get(tx, row.hash) or b""
            if blobs.hash_of(body) == name and (rewritten := page(url, body)) != body:
                [name] = blobs.put(tx, [rewritten])
                replaced.append(row.hash)
        same = version_pages.update().filter_by(chapter_pk=row.chapter_pk, number=row.number, part=row.part)
        tx.sql.execute(same.values(url=url, hash=name))
    blobs.release(tx, replaced)
    numbers = select(*versions.c["chapter_pk", "number", "digest"]).where(versions.c.chapter_pk.in_(theirs))
    for pk, number, digest in tx.sql.execute(numbers).all():
        packed = tx.sql.execute(select(versions.c.html).filter_by(chapter_pk=pk, number=number)).scalar_one()
        try:
            before = blobs.unpack(packed).decode()
        except (StorageError, UnicodeError):
            continue
        # Only a text that its digest vouches for gets a new one.
        if id_from(before) == digest and (html := text(before)) != before:
            values = {"html": blobs.pack(html.encode()), "digest": id_from(html)}
            tx.sql.execute(versions.update().filter_by(chapter_pk=pk, number=number).values(values))
            tx.sql.execute(chapters.update().filter_by(pk=pk, version=number).values(digest=values["digest"]))


def _columns(tx: Tx, table: Table, which: ColumnElement[bool], text: Rewrite, *names: str) -> None:
    keys = table.primary_key.columns.keys()
    for row in tx.sql.execute(select(*table.c[(*keys, *names)]).where(which)).mappings().all():
        if changed := {name: new for name in names if row[name] and (new := text(row[name])) != row[name]}:
            tx.sql.execute(table.update().filter_by(**{key: row[key] for key in keys}).values(changed))


def _rekey(tx: Tx, table: Table, work_pk: int, changed: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Rewrites the work's rows of a table, keys included. Of two that become one, an image that is stored wins."""
    rows = [changed(dict(row)) for row in tx.sql.execute(select(table).filter_by(work_pk=work_pk)).mappings()]
    tx.sql.execute(table.delete().filter_by(work_pk=work_pk))
    tx.insert_new(table, sorted(rows, key=lambda row: not row.get("hash")))
