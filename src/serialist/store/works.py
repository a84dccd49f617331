"""Works: finding, creating and deleting them."""

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, or_, select, union

from serialist.model.errors import NotFoundError
from serialist.model.urls import host_of, page_key, without_www
from serialist.model.works import Work
from serialist.store import trash
from serialist.store.archive import blobs
from serialist.store.intent import mine
from serialist.store.tables.intent import corrections, follows
from serialist.store.tables.works import (
    IS_SOURCE,
    chapter_keys,
    chapters,
    images,
    placements,
    version_pages,
    work_aliases,
    works,
)
from serialist.store.transaction import Query, Row, Tx

_FOLLOW = and_(follows.c.project == works.c.project, follows.c.id == works.c.id)
_CORRECTION = and_(corrections.c.project == works.c.project, corrections.c.id == works.c.id)
_WORKS: Query = select(
    works.c.pk,
    works.c.id,
    func.coalesce(corrections.c.title, works.c.title),
    works.c.host,
    works.c.url,
    func.coalesce(corrections.c.author, works.c.author),
    works.c.language,
    works.c.right_to_left,
    works.c.description,
    func.coalesce(corrections.c.cover, works.c.cover),
    works.c.is_comic,
    works.c.contents_url,
    func.coalesce(follows.c.following, False),
    works.c.added_at,
    works.c.changed_at,
    works.c.checked_at,
    works.c.facts,
).select_from(works.outerjoin(follows, _FOLLOW).outerjoin(corrections, _CORRECTION))

_KEYS = {"url": "url_key", "contents_url": "contents_key"}
_UPDATE = works.update().where(works.c.pk == bindparam("row"))
_LEARNED = select(works.c.layout, works.c.trail).where(works.c.pk == bindparam("row"))


def on_shelf(tx: Tx, *conditions: ColumnElement[bool]) -> list[Work]:
    """The works that the actor sees."""
    captured = exists().where(placements.c.work_pk == works.c.pk, placements.c.reader == tx.actor.user)
    return _load(tx, or_(follows.c.id.is_not(None), captured), ~trash.has_it(tx.actor.user), *conditions)


def by_pk(tx: Tx, work_pk: int) -> Work:
    return _load(tx, works.c.pk == work_pk)[0]


def by_id(tx: Tx, work_id: str, *, hidden_too: bool = False) -> Work | None:
    """The work with this id, or the one that it became."""
    load = _load if hidden_too else on_shelf
    found = load(tx, works.c.id == work_id)
    if not found:
        became = select(work_aliases.c.work_pk).where(mine(tx, work_aliases), work_aliases.c.alias == work_id)
        found = load(tx, works.c.pk.in_(became))
    return found[0] if found else None


def holding(tx: Tx, key: str, *, hidden_too: bool = False) -> Work | None:
    """The work that has this page as a chapter, archived or captured."""
    load = _load if hidden_too else on_shelf
    archived = select(chapter_keys.c.work_pk).where(chapter_keys.c.key == key)
    captured = select(placements.c.work_pk).where(mine(tx, placements), placements.c.key == key)
    found = load(tx, works.c.pk.in_(archived), ~IS_SOURCE) or load(tx, works.c.pk.in_(captured))
    return found[0] if found else None


def starting_at(tx: Tx, key: str, *, hidden_too: bool = False) -> Work | None:
    """The work whose own address or contents page this is."""
    keyed = union(*(select(works.c.pk).where(column == key) for column in (works.c.url_key, works.c.contents_key)))
    if not (pks := tx.sql.scalars(keyed).all()):
        return None
    found = (_load if hidden_too else on_shelf)(tx, works.c.pk.in_(pks), ~IS_SOURCE)
    return found[0] if found else None


def on_host(tx: Tx, host: str) -> list[Work]:
    """The works on a host or its `www.`, hidden ones too."""
    bare = without_www(host)
    return _load(tx, works.c.host.in_([bare, f"www.{bare}"]), ~IS_SOURCE)


def with_keys(columns: Row) -> dict[str, object]:
    """A work's columns, with the keys of whichever addresses are among them."""
    keys = {key: columns[name] and page_key(columns[name]) for name, key in _KEYS.items() if name in columns}
    return {**columns, **keys}


def create(tx: Tx, work_id: str, *, title: str, url: str, now: float) -> int:
    """The row of the work with this id, made if there is none."""
    row = {"project": tx.actor.project, "id": work_id, "title": title, "url": url, "host": host_of(url)}
    tx.insert_new(works, [with_keys(row | {"added_at": now, "changed_at": now})])
    return int(tx.sql.execute(select(works.c.pk).where(mine(tx, works), works.c.id == work_id)).scalar_one())


def change(tx: Tx, work_pk: int, **columns: object) -> None:
    if not tx.sql.execute(_UPDATE, {"row": work_pk, **with_keys(columns)}).rowcount:
        raise NotFoundError("The work was removed from the library meanwhile.")


def end_backlog(tx: Tx, work_pk: int, now: float) -> None:
    """Notes that the work has been fetched to its end, unless that was so before."""
    tx.sql.execute(
        works.update().where(works.c.pk == work_pk, works.c.backlog_until.is_(None)).values(backlog_until=now)
    )


def hold(tx: Tx, work_pk: int, *, changed_at: float | None) -> None:
    """Makes sure that the work is still there before its chapters are written."""
    change(tx, work_pk, **({"project": tx.actor.project} if changed_at is None else {"changed_at": changed_at}))


def site_cover(tx: Tx, work_pk: int) -> str | None:
    """The cover's hash, whatever the reader has put in its place."""
    name: str | None = tx.sql.scalar(select(works.c.cover).where(works.c.pk == work_pk))
    return name


def learned(tx: Tx, work_pk: int) -> tuple[str | None, str | None]:
    """The work's page template, and the checkpoint of its last search for chapters, both as JSON."""
    layout, trail = tx.sql.execute(_LEARNED, {"row": work_pk}).first() or (None, None)
    return layout, trail


def add_alias(tx: Tx, alias: str, work_pk: int) -> None:
    """Keeps an id that a work once had usable."""
    tx.upsert(work_aliases, [{"project": tx.actor.project, "alias": alias, "work_pk": work_pk}])


def aliases(tx: Tx, work_pk: int) -> list[str]:
    return list(tx.sql.scalars(select(work_aliases.c.alias).where(work_aliases.c.work_pk == work_pk)))


def delete(tx: Tx, work_pk: int) -> None:
    """Deletes a work's row and its archive."""
    pages = select(version_pages.c.hash).join(chapters, chapters.c.pk == version_pages.c.chapter_pk)
    used = union(
        pages.where(chapters.c.work_pk == work_pk),
        select(images.c.hash).where(images.c.work_pk == work_pk),
        select(works.c.cover).where(works.c.pk == work_pk),
    )
    names = [name for name in tx.sql.scalars(used) if name]
    tx.sql.execute(works.delete().where(works.c.pk == work_pk))
    blobs.release(tx, names)


def _load(tx: Tx, *conditions: ColumnElement[bool]) -> list[Work]:
    return [Work(*row) for row in tx.sql.execute(_WORKS.where(mine(tx, works), *conditions).order_by(works.c.pk))]
