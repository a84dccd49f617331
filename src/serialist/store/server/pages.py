"""Public pages that one tenant fetched, kept so that the next need not."""

import zstandard
from sqlalchemy import delete, select, update

from serialist.model.clocks import SLACK_SECONDS
from serialist.model.network.fetching import Response
from serialist.store.tables.server import shared_pages
from serialist.store.transaction import Tx


def find(tx: Tx, key: str, since: float, now: float, unless_for: str | None) -> Response | None:
    query = select(shared_pages).where(shared_pages.c.key == key, shared_pages.c.fetched > since)
    query = query.where(shared_pages.c.fetched <= now + SLACK_SECONDS)
    row = tx.sql.execute(query.where(shared_pages.c.fetched_for != unless_for)).first()
    if row is None:
        return None
    body = zstandard.decompress(row.body)
    return Response(row.url, 200, body, row.content_type, row.etag, row.last_modified, row.moved_permanently)


def keep(tx: Tx, key: str, response: Response, now: float, fetched_for: str) -> None:
    row = {name: getattr(response, name) for name in ("url", "content_type", "etag", "last_modified")}
    row |= {"moved_permanently": response.moved_permanently, "fetched": now, "fetched_for": fetched_for}
    row["body"] = zstandard.compress(response.body)
    tx.upsert(shared_pages, [row | {"key": key}])


def forget(tx: Tx, url: str) -> None:
    tx.sql.execute(delete(shared_pages).where(shared_pages.c.url == url))


def sweep(tx: Tx, before: float, now: float) -> None:
    """A page from the future has no known age."""
    fetched = shared_pages.c.fetched
    tx.sql.execute(delete(shared_pages).where((fetched < before) | (fetched > now + SLACK_SECONDS)))


def confirm(tx: Tx, key: str, etag: str | None, last_modified: str | None, now: float, fetched_for: str) -> None:
    """The site says that the version with these validators is still current."""
    same = update(shared_pages).filter_by(key=key, etag=etag, last_modified=last_modified)
    tx.sql.execute(same.values(fetched=now, fetched_for=fetched_for))
