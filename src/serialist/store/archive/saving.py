"""Writing a work's chapters, their versions and their images."""

from base64 import b64decode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, select

from serialist.model.doubts import Doubt
from serialist.model.ids import id_from
from serialist.model.pages import Source
from serialist.model.urls import page_key
from serialist.model.works import NOT_FETCHED, ChapterState, Gap
from serialist.store.archive import blobs
from serialist.store.tables.works import (
    IS_GAP,
    IS_SOURCE,
    chapter_keys,
    chapters,
    images,
    version_pages,
    versions,
    works,
)
from serialist.store.transaction import Tx, in_batches


@dataclass(slots=True, eq=False)
class StoredChapter:
    """A chapter's row, to be changed in memory and saved."""

    id: str
    url: str
    key: str
    title: str
    ordinal: int
    volume: str | None = None
    state: ChapterState = "missing"
    reason: str | None = NOT_FETCHED
    listed: bool = False
    version: int | None = None
    digest: str | None = None
    stored_at: float | None = None
    published: float | None = None
    next_url: str | None = None
    previous_url: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    borrowed: bool = False
    """Only another of the work's sources has it."""
    choices: int = 0
    """How often a reader has chosen its version, on any device. The choice with the higher count stands."""
    pk: int = 0
    """0 until it is saved."""

    @classmethod
    def at(cls, url: str, title: str, ordinal: int = 0) -> "StoredChapter":
        key = page_key(url)
        return cls(id_from(key), url, key, title, ordinal)


@dataclass(frozen=True, slots=True)
class Text:
    """One version of a chapter."""

    title: str
    html: str
    text_digest: str
    words: int
    images: Sequence[str] = ()
    sources: Sequence[Source] = ()
    doubts: tuple[Doubt, ...] = ()
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "digest", id_from(self.html))


class Held(NamedTuple):
    number: int
    text_digest: str
    words: int
    is_stub: bool


class Saved(NamedTuple):
    entry: StoredChapter
    number: int
    text: Text
    is_stub: bool = False


_COLUMNS = [column.name for column in fields(StoredChapter) if column.name != "pk"]
_VALUES = attrgetter(*_COLUMNS)
_UPDATE = chapters.update().where(chapters.c.pk == bindparam("row"))
_UPDATE_EMPTY = _UPDATE.where(chapters.c.version.is_(None))


def entries(tx: Tx, work_pk: int) -> list[StoredChapter]:
    query = select(*chapters.c[(*_COLUMNS, "pk")]).where(chapters.c.work_pk == work_pk)
    return [StoredChapter(*row) for row in tx.sql.execute(query.order_by(chapters.c.ordinal, chapters.c.pk))]


def former_keys(tx: Tx, work_pk: int) -> list[tuple[str, int]]:
    """Each other address of a chapter, with its row."""
    query = select(chapter_keys.c.key, chapter_keys.c.chapter_pk).join(chapters)
    rows = tx.sql.execute(query.where(chapter_keys.c.work_pk == work_pk, chapter_keys.c.key != chapters.c.key))
    return [(key, pk) for key, pk in rows]


def text_digests(tx: Tx, work_pk: int) -> dict[str, int]:
    query = select(versions.c.text_digest, chapters.c.pk).join(chapters)
    rows = tx.sql.execute(query.where(chapters.c.work_pk == work_pk, ~versions.c.is_stub))
    return {row.text_digest: row.pk for row in rows}


def shown_texts(tx: Tx, work_pk: int, chapter_pk: int | None = None) -> dict[int, tuple[int, str]]:
    """The number of words and the text's digest of each chapter's shown version, or of one's."""
    query = select(chapters.c.pk, versions.c.words, versions.c.text_digest).join(versions)
    query = query.where(chapters.c.work_pk == work_pk, versions.c.number == chapters.c.version)
    rows = tx.sql.execute(query if chapter_pk is None else query.where(chapters.c.pk == chapter_pk))
    return {pk: (words, digest) for pk, words, digest in rows}


def version_text(tx: Tx, chapter_pk: int, number: int) -> tuple[str, str, int]:
    """A version's markup, the digest of its text, and its number of words."""
    query = select(*versions.c["html", "text_digest", "words"])
    row = tx.sql.execute(query.where(versions.c.chapter_pk == chapter_pk, versions.c.number == number)).one()
    return blobs.unpack(row.html).decode(), row.text_digest, row.words


def held_versions(tx: Tx, chapter_pk: int) -> list[Held]:
    query = select(*versions.c[Held._fields]).where(versions.c.chapter_pk == chapter_pk).order_by(versions.c.number)
    return [Held(*row) for row in tx.sql.execute(query)]


def save(tx: Tx, work_pk: int, changed: Sequence[StoredChapter]) -> None:
    """Inserts or updates the rows. A new one gets its `pk`, also when another process has just added it."""
    if old := [entry for entry in changed if entry.pk]:
        # A stale row in memory must not hide text that another process has stored meanwhile.
        for statement, rows in (
            (_UPDATE, [entry for entry in old if entry.version is not None]),
            (_UPDATE_EMPTY, [entry for entry in old if entry.version is None]),
        ):
            if rows:
                tx.run(statement, [_row(entry) | {"row": entry.pk} for entry in rows])
    for batch in in_batches([entry for entry in changed if not entry.pk]):
        tx.insert_new(chapters, [_row(entry) | {"work_pk": work_pk} for entry in batch])
        by_id = {entry.id: entry for entry in batch}
        query = select(chapters.c.id, chapters.c.pk).where(chapters.c.work_pk == work_pk, chapters.c.id.in_(by_id))
        for chapter_id, pk in tx.sql.execute(query):
            by_id[chapter_id].pk = pk
        add_keys(tx, work_pk, [(entry.key, entry) for entry in batch])


def add_keys(tx: Tx, work_pk: int, keys: Iterable[tuple[str, StoredChapter]]) -> None:
    rows = {key: {"key": key, "work_pk": work_pk, "chapter_pk": entry.pk} for key, entry in keys}
    tx.upsert(chapter_keys, list(rows.values()))


def forget_keys(tx: Tx, work_pk: int, keys: Sequence[str]) -> None:
    for batch in in_batches(keys):
        tx.sql.execute(chapter_keys.delete().where(chapter_keys.c.work_pk == work_pk, chapter_keys.c.key.in_(batch)))


def drop_empty(tx: Tx, chapter_pks: Sequence[int]) -> None:
    """Deletes rows that never had text. One with text is never deleted."""
    for batch in in_batches(chapter_pks):
        tx.sql.execute(chapters.delete().where(chapters.c.pk.in_(batch), chapters.c.version.is_(None)))


def retract(tx: Tx, work_pk: int, unwanted: Sequence[StoredChapter]) -> None:
    """Deletes chapters that were stored provisionally, with the pages and the images that only they have."""
    names: list[str] = []
    pictures: dict[str, str] = {}
    for batch in in_batches(unwanted):
        rows, urls = [entry.pk for entry in batch], [entry.url for entry in batch]
        names += tx.sql.scalars(select(version_pages.c.hash).where(version_pages.c.chapter_pk.in_(rows)))
        theirs = (images.c.work_pk == work_pk, images.c.referer.in_(urls), images.c.hash.is_(None))
        pictures |= {row.id: row.url for row in tx.sql.execute(select(images.c.id, images.c.url).where(*theirs))}
        tx.sql.execute(chapters.delete().where(chapters.c.pk.in_(rows)))
    kept = select(versions.c.html).join(chapters).where(chapters.c.work_pk == work_pk)
    for packed in tx.sql.scalars(kept) if pictures else ():
        html = blobs.unpack(packed).decode()
        pictures = {name: url for name, url in pictures.items() if url.partition("&")[0] not in html}
    for ids in in_batches(list(pictures)):
        tx.sql.execute(images.delete().where(images.c.work_pk == work_pk, images.c.id.in_(ids)))
    blobs.release(tx, names)


def add_versions(tx: Tx, work_pk: int, saved: Sequence[Saved], now: float) -> None:
    """Stores new versions with their pages, and notes which images they need."""
    tx.insert_new(versions, [_version(item) | {"fetched_at": now, "is_stub": item.is_stub} for item in saved])
    pages = [(item, part, source) for item in saved for part, source in enumerate(item.text.sources)]
    names = blobs.put(tx, [source.body for _, _, source in pages])
    rows = [
        {"chapter_pk": item.entry.pk, "number": item.number, "part": part, "hash": name}
        | {"url": source.url, "content_type": source.content_type}
        for (item, part, source), name in zip(pages, names, strict=True)
    ]
    tx.insert_new(version_pages, rows)
    _want_images(tx, work_pk, saved)


def rederive(tx: Tx, work_pk: int, saved: Sequence[Saved]) -> None:
    """Replaces what was read from versions' pages. The pages stay as they are."""
    for item in saved:
        same = (versions.c.chapter_pk == item.entry.pk, versions.c.number == item.number)
        tx.sql.execute(versions.update().where(*same), _version(item))
    _want_images(tx, work_pk, saved)


def wanted_images(tx: Tx, work_pk: int, *, refused_too: bool) -> list[tuple[str, str]]:
    """The address and referring page of each image that is not stored."""
    query = select(images.c.url, images.c.referer).where(images.c.work_pk == work_pk, images.c.hash.is_(None))
    return [
        (url, page) for url, page in tx.sql.execute(query if refused_too else query.where(images.c.reason.is_(None)))
    ]


def put_image(tx: Tx, work_pk: int, url: str, referer: str, data: bytes | None, reason: str | None = None) -> None:
    """Stores an image, or the reason why the site won't give it."""
    name = blobs.put(tx, [data])[0] if data else None
    row = {"work_pk": work_pk, "id": id_from(url), "url": url, "referer": referer, "hash": name, "reason": reason}
    tx.upsert(images, [row])


_STORED = select(func.count(chapters.c.version), func.count()).where(chapters.c.work_pk == bindparam("work"))

_LACKS = select(
    exists().where(chapters.c.work_pk == bindparam("work"), IS_GAP)
    | exists().where(images.c.work_pk == bindparam("work"), images.c.hash.is_(None), images.c.reason.is_(None))
)


def lacks_something(tx: Tx, work_pk: int) -> bool:
    """Whether a chapter or an image is worth another try."""
    return bool(tx.sql.scalar(_LACKS, {"work": work_pk}))


def tally(tx: Tx, work_pk: int) -> tuple[int, list[Gap]]:
    """How many chapters have text, and which have none."""
    stored, total = tx.sql.execute(_STORED, {"work": work_pk}).one()
    if stored == total:
        return stored, []
    query = select(chapters.c.url, chapters.c.reason).where(chapters.c.work_pk == work_pk, IS_GAP)
    return stored, [
        Gap(url, reason or NOT_FETCHED) for url, reason in tx.sql.execute(query.order_by(chapters.c.ordinal))
    ]


def overlaps(tx: Tx, work_pk: int) -> list[tuple[int, int]]:
    """The project's other works that have some of this one's chapters, and how many."""
    other = chapter_keys.alias()
    query = (
        select(other.c.work_pk, func.count(other.c.chapter_pk.distinct()))
        .join(chapter_keys, chapter_keys.c.key == other.c.key)
        .join(works, works.c.pk == other.c.work_pk)
        .where(chapter_keys.c.work_pk == work_pk, other.c.work_pk != work_pk, works.c.project == tx.actor.project)
        .where(~IS_SOURCE)
    )
    return [(pk, shared) for pk, shared in tx.sql.execute(query.group_by(other.c.work_pk))]


def copy_images(tx: Tx, source_pk: int, target_pk: int) -> None:
    rows = tx.sql.execute(select(images).where(images.c.work_pk == source_pk, images.c.hash.is_not(None))).mappings()
    tx.upsert(images, [{**row, "work_pk": target_pk} for row in rows])


def _row(entry: StoredChapter) -> dict[str, object]:
    return dict(zip(_COLUMNS, _VALUES(entry), strict=True))


def _version(item: Saved) -> dict[str, object]:
    text = item.text
    identity = {"chapter_pk": item.entry.pk, "number": item.number, "title": text.title, "words": text.words}
    return identity | {"text_digest": text.text_digest, "digest": text.digest, "html": blobs.pack(text.html.encode())}


def _want_images(tx: Tx, work_pk: int, saved: Sequence[Saved]) -> None:
    wanted = {url: item.entry.url for item in saved if not item.is_stub for url in item.text.images}
    rows = []
    for url, page in wanted.items():
        # A picture that is written into the page needs no fetching.
        kind, _, data = url.partition(",") if url.startswith("data:") else (url, "", "")
        name = blobs.put(tx, [b64decode(data)])[0] if kind.endswith(";base64") and data else None
        if name or not data:
            rows.append({"work_pk": work_pk, "id": id_from(url), "url": kind, "referer": page, "hash": name})
    tx.insert_new(images, rows)
