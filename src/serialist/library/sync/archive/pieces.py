"""Texts, images and covers, as they travel. The names of the fields are a stored format."""

from collections.abc import Iterator, Set

import msgspec
from msgspec import Struct

from serialist.library.context import Context
from serialist.library.sync.archive.outline import chapters_of
from serialist.model.errors import DamagedError
from serialist.store.archive import blobs, chapters, synced
from serialist.store.archive.synced import Glance, token_of
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Piece

SITE_COVER = 1
"""One token for whichever picture it was, since a device that has a work's cover wants no other."""


class Page(Struct):
    url: str
    content_type: str
    body: bytes


class Body(Struct):
    """A version's markup, and the pages that it was read from."""

    html: str
    pages: list[Page]


class Image(Struct):
    url: str
    referer: str
    data: bytes


def body_of(tx: Tx, chapter_pk: int, number: int) -> Body | None:
    """None if the text is damaged. It goes without its pages if only they are."""
    try:
        html = chapters.html(tx, chapter_pk, number)
    except DamagedError:
        return None
    if html is None:
        return None
    named = synced.page_hashes(tx, chapter_pk, number)
    pages = [Page(url, kind, body) for url, kind, name in named if (body := _whole(tx, name)) is not None]
    return Body(html, pages if len(pages) == len(named) else [])


def texts(context: Context, work_pk: int, tokens: Set[int]) -> Iterator[Piece]:
    with context.read() as tx:
        places = [(pk, version) for pk, each in chapters_of(tx, work_pk).items() for version in each.versions]
    unsent = set(tokens)
    for pk, version in places:
        if version.token in unsent:
            with context.read() as tx:
                # A download may have read the page again meanwhile.
                is_same = synced.text_digest(tx, pk, version.number) == version.text_digest
                body = body_of(tx, pk, version.number) if is_same else None
            if body:
                unsent.remove(version.token)
                yield Piece(version.token, msgspec.msgpack.encode(body))


def images(context: Context, work_pk: int, tokens: Set[int]) -> Iterator[Piece]:
    with context.read() as tx:
        rows = [row for row in synced.images_of(tx, work_pk) if token_of(row.id) in tokens]
    for row in rows:
        with context.read() as tx:
            data = _whole(tx, row.hash)
        if data:
            yield Piece(token_of(row.id), msgspec.msgpack.encode(Image(row.url, row.referer, data)))


def covers(context: Context, work_pk: int, tokens: Set[int]) -> Iterator[Piece]:
    with context.read() as tx:
        names = {token: name for each in synced.glances(tx, work_pk) for token, name in cover_hashes(each).items()}
        found = [Piece(token, data) for token, name in names.items() if token in tokens and (data := _whole(tx, name))]
    return iter(found)


def cover_hashes(glance: Glance) -> dict[int, str]:
    own = {token_of(glance.own_cover): glance.own_cover} if glance.own_cover else {}
    return own | ({SITE_COVER: glance.cover} if glance.cover else {})


def _whole(tx: Tx, name: str) -> bytes | None:
    try:
        return blobs.get(tx, name)
    except DamagedError:
        return None
