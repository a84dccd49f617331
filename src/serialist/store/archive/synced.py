"""The archive as sync reads and adds to it, and sync's records of who has what."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import and_, exists, func, select

from serialist.model.doubts import Doubt
from serialist.model.ids import id_from
from serialist.store.intent import mine
from serialist.store.tables.intent import corrections
from serialist.store.tables.sync import stock, surveys
from serialist.store.tables.works import blobs, chapters, doubts, images, version_pages, versions, works
from serialist.store.transaction import Tx

DETAILS = ("title", "author", "language", "right_to_left", "description", "is_comic", "contents_url", "layout", "facts")
_IS_FETCHED = and_(images.c.hash.is_not(None), ~images.c.url.startswith("data:"))
"""A picture that is written into its chapter travels with the text."""


class Glance(NamedTuple):
    pk: int
    id: str
    fingerprint: str
    """It changes whenever the work's chapters may have."""
    cover: str | None
    own_cover: str | None
    """The reader's, if this device has the picture."""


def token_of(digest: str) -> int:
    """The number by which devices know a piece of the archive. It is never 0, and fits 64 signed bits."""
    return int(digest[:15], 16) + 1


class SyncedVersion(Struct, eq=False):
    """One text of a chapter, as a work's outline lists it. The names of the fields are a stored format."""

    number: int
    text_digest: str
    title: str
    fetched_at: float
    words: int
    is_stub: bool
    has_pages: bool

    @property
    def token(self) -> int:
        return token_of(id_from(self.text_digest, self.title))


class ImageRow(NamedTuple):
    id: str
    url: str
    referer: str
    hash: str


def inventory_records(tx: Tx) -> dict[tuple[str, str], bytes]:
    rows = tx.sql.execute(select(*stock.c["device", "lot", "body"]).where(mine(tx, stock)))
    return {(device, lot): body for device, lot, body in rows}


def inventory_record(tx: Tx, device: str, lot: str) -> bytes | None:
    query = select(stock.c.body).where(mine(tx, stock), stock.c.device == device, stock.c.lot == lot)
    found: bytes | None = tx.sql.scalar(query)
    return found


def save_inventory_records(tx: Tx, records: Mapping[tuple[str, str], bytes | None]) -> None:
    rows = [
        {"project": tx.actor.project, "device": key[0], "lot": key[1], "body": body} for key, body in records.items()
    ]
    tx.upsert(stock, [row for row in rows if row["body"] is not None])
    for device, lot in (key for key, body in records.items() if body is None):
        tx.sql.execute(stock.delete().where(mine(tx, stock), stock.c.device == device, stock.c.lot == lot))


def surveys_of(tx: Tx, work_pk: int | None = None) -> dict[int, bytes]:
    query = select(surveys).join(works).where(mine(tx, works))
    rows = tx.sql.execute(query if work_pk is None else query.where(works.c.pk == work_pk))
    return {row.work_pk: row.body for row in rows}


def save_survey(tx: Tx, work_pk: int, body: bytes) -> None:
    tx.upsert(surveys, [{"work_pk": work_pk, "body": body}])


def glances(tx: Tx, work_pk: int | None = None) -> list[Glance]:
    """Of one work, or of all the project's."""
    shown = func.aggregate_strings(func.coalesce(chapters.c.digest, "-"), "")
    texts = select(shown).where(chapters.c.work_pk == works.c.pk).scalar_subquery()
    corrected = and_(corrections.c.project == works.c.project, corrections.c.id == works.c.id)
    own_cover = select(blobs.c.hash).join(corrections, corrections.c.cover == blobs.c.hash).where(corrected)
    query = select(
        *works.c["pk", "id", "cover"], own_cover.scalar_subquery(), texts, *works.c["changed_at", "checked_at"]
    )
    query = query.add_columns(works.c.url, func.length(works.c.layout), func.length(works.c.trail)).where(
        mine(tx, works)
    )
    rows = tx.sql.execute(query if work_pk is None else query.where(works.c.pk == work_pk))
    return [Glance(pk, name, id_from(*map(str, signs)), cover, own) for pk, name, cover, own, *signs in rows]


def neighbours(tx: Tx, work_pk: int, host: str) -> list[str]:
    """The ids of the site's other works that have chapters here."""
    hosts = [host.removeprefix("www."), f"www.{host.removeprefix('www.')}"]
    query = select(works.c.id).where(mine(tx, works), works.c.host.in_(hosts), works.c.pk != work_pk)
    return list(tx.sql.scalars(query.where(exists().where(chapters.c.work_pk == works.c.pk))))


def details(tx: Tx, work_pk: int) -> dict[str, str | bool | None]:
    """As the site gave them, whatever the reader has corrected."""
    return tx.sql.execute(select(*works.c[DETAILS]).where(works.c.pk == work_pk)).one()._asdict()


def versions_of(tx: Tx, work_pk: int) -> dict[int, list[SyncedVersion]]:
    """By the chapter's row, oldest first."""
    paged = exists().where(version_pages.c.chapter_pk == chapters.c.pk, version_pages.c.number == versions.c.number)
    query = select(chapters.c.pk, *versions.c[SyncedVersion.__struct_fields__[:-1]], paged).join_from(
        chapters, versions
    )
    found = defaultdict(list)
    for pk, *values in tx.sql.execute(query.where(chapters.c.work_pk == work_pk).order_by(versions.c.number)):
        found[pk].append(SyncedVersion(*values))
    return found


def text_digest(tx: Tx, chapter_pk: int, number: int) -> str | None:
    query = select(versions.c.text_digest).where(versions.c.chapter_pk == chapter_pk, versions.c.number == number)
    found: str | None = tx.sql.scalar(query)
    return found


def page_hashes(tx: Tx, chapter_pk: int, number: int) -> list[tuple[str, str, str]]:
    """The address, the type and the hash of each page that a version was read from."""
    query = select(*version_pages.c["url", "content_type", "hash"]).order_by(version_pages.c.part)
    rows = tx.sql.execute(query.where(version_pages.c.chapter_pk == chapter_pk, version_pages.c.number == number))
    return [(url, content_type, name) for url, content_type, name in rows]


def renumber(tx: Tx, chapter_pk: int, number: int, new_number: int, *, is_stub: bool) -> None:
    """Gives a version a number that is free, or its own."""
    own = (versions.c.chapter_pk == chapter_pk, versions.c.number == number)
    if new_number == number:
        tx.sql.execute(versions.update().where(*own).values(is_stub=is_stub))
        return
    row = tx.sql.execute(select(versions).where(*own)).one()._asdict()
    tx.sql.execute(versions.insert(), row | {"number": new_number, "is_stub": is_stub})
    pages = version_pages.update().where(version_pages.c.chapter_pk == chapter_pk, version_pages.c.number == number)
    tx.sql.execute(pages.values(number=new_number))
    tx.sql.execute(versions.delete().where(*own))


def image_ids(tx: Tx, work_pk: int | None = None) -> dict[int, list[str]]:
    """Of the stored images of one work, or of all the project's."""
    query = select(images.c.work_pk, images.c.id).join(works).where(mine(tx, works), _IS_FETCHED)
    found = defaultdict(list)
    for pk, image_id in tx.sql.execute(query if work_pk is None else query.where(works.c.pk == work_pk)):
        found[pk].append(image_id)
    return found


def images_of(tx: Tx, work_pk: int) -> list[ImageRow]:
    """The stored ones, in the order of the chapters that first wanted them."""
    places = tx.sql.execute(select(chapters.c.url, chapters.c.ordinal).where(chapters.c.work_pk == work_pk))
    ordinals = {row.url: row.ordinal for row in places}
    rows = tx.sql.execute(select(*images.c[ImageRow._fields]).where(images.c.work_pk == work_pk, _IS_FETCHED))
    return sorted((ImageRow(*row) for row in rows), key=lambda row: (ordinals.get(row.referer, 0), row.url))


def decline_images(tx: Tx, work_pk: int, urls: Iterable[str], referer: str, reason: str) -> None:
    """Keeps an update from fetching these."""
    row = {"work_pk": work_pk, "referer": referer, "reason": reason}
    tx.insert_new(images, [row | {"id": id_from(url), "url": url} for url in urls if not url.startswith("data:")])


def all_doubts(tx: Tx, work_pk: int) -> list[tuple[Doubt, bool]]:
    """Each with whether it is dismissed."""
    rows = tx.sql.execute(select(doubts).where(doubts.c.work_pk == work_pk).order_by(doubts.c.ordinal))
    return [(Doubt(row.code, row.url, row.message, row.is_loss), row.is_dismissed) for row in rows]
