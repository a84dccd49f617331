"""This library's full addresses, and the synced sign that a work needs one.

The sign is a `SiteRecord`, for the reason that `work_records.py` gives. It holds nothing of the secret.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import exists, select

from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.model.secrets.url_parts import plain_url, secret_pairs
from serialist.model.urls import clean_url, host_of, page_key, without_www
from serialist.store import intent
from serialist.store.intent import mine
from serialist.store.tables.intent import captures
from serialist.store.tables.secrets import full_addresses
from serialist.store.tables.works import chapter_keys, works
from serialist.store.transaction import Tx, in_batches

Kind = Literal["given", "proven", "captured", "signed"]
"""Typed by the reader; and since accepted by the site; seen in the reader's browser; one of the site's own links."""
_SIGN = "needs_full_address"


class FullAddress(NamedTuple):
    id: str
    key: str
    url: str
    kind: Kind
    at: float
    work_pk: int | None = None

    @classmethod
    def of(cls, url: str, kind: Kind, at: float, work_pk: int | None = None) -> "FullAddress":
        """Makes the row for a URL. A page has one for a capture, one for the site's link, and any number typed."""
        plain = plain_url(url)
        name = id_from(url) if kind in ("given", "proven") else id_from(kind, plain, str(work_pk))
        return cls(name, page_key(plain), url, kind, at, work_pk)


_ROWS = select(*full_addresses.c[FullAddress._fields]).order_by(full_addresses.c.at.desc(), full_addresses.c.id)


def put(tx: Tx, rows: Iterable[FullAddress]) -> None:
    tx.upsert(full_addresses, list({row.id: row._asdict() | {"project": tx.actor.project} for row in rows}.values()))


def drop(tx: Tx, rows: Sequence[FullAddress]) -> None:
    for ids in in_batches([row.id for row in rows]):
        tx.sql.execute(full_addresses.delete().where(mine(tx, full_addresses), full_addresses.c.id.in_(ids)))


def find(tx: Tx, **equal: object) -> list[FullAddress]:
    """The actor's full addresses whose columns have these values, newest first."""
    return [FullAddress(*row) for row in tx.sql.execute(_ROWS.where(mine(tx, full_addresses)).filter_by(**equal))]


def of_readers(tx: Tx) -> list[FullAddress]:
    """The full addresses that readers gave or captured, newest first: all but the sites' signed links."""
    query = _ROWS.where(mine(tx, full_addresses), full_addresses.c.kind != "signed")
    return [FullAddress(*row) for row in tx.sql.execute(query)]


def drop_uncaptured(tx: Tx) -> None:
    is_held = exists().where(captures.c.project == full_addresses.c.project, captures.c.key == full_addresses.c.key)
    tx.sql.execute(full_addresses.delete().where(mine(tx, full_addresses), ~is_held).filter_by(kind="captured"))


def was_given(tx: Tx, url: str) -> bool:
    return bool(find(tx, id=id_from(clean_url(url))))


def hosts_with_chapters(tx: Tx) -> set[str]:
    query = select(works.c.host).where(mine(tx, works), exists().where(chapter_keys.c.work_pk == works.c.pk))
    return {without_www(host) for host in tx.sql.scalars(query)}


def names_a_chapter(tx: Tx, url: str) -> bool:
    """Whether stored chapters show that what looks like a token here tells one page from another."""
    if not (pairs := secret_pairs(url)) or was_given(tx, url):
        return False
    keys, key = chapter_keys.c.key, page_key(url)
    start = f"{key.partition('?')[0]}?"
    query = select(keys).join(works).where(mine(tx, works), keys.startswith(start, autoescape=True))
    query = query.where(keys.contains(f"{pairs[0].partition('=')[0]}=", autoescape=True))
    siblings = {each for each in tx.sql.scalars(query) if plain_url(each) == plain_url(key)}
    return key in siblings or len(siblings) > 1


def sign_id(url: str) -> str:
    return id_from(_SIGN, page_key(url))


def signs(tx: Tx) -> set[str]:
    return {record.id for record in intent.find(tx, SiteRecord, kind=_SIGN)}


def add_sign(tx: Tx, url: str, now: float) -> None:
    """Tells other devices that the work at this address needs more than they have."""
    intent.put_new(tx, [SiteRecord(sign_id(url), host_of(url), _SIGN, '{"version": 1}', now)])


def drop_sign(tx: Tx, url: str) -> None:
    intent.drop(tx, *intent.find(tx, SiteRecord, id=sign_id(url)))
