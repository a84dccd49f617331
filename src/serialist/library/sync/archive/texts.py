"""The texts that a merge has at hand, and how it stores them."""

import re
from collections.abc import Mapping, Sequence, Set
from html import unescape

import msgspec

from serialist.core.chapters.similarity import Copy
from serialist.library.sync.archive.outline import Chapter
from serialist.library.sync.archive.pieces import Body, body_of
from serialist.model.pages import Source
from serialist.store.archive import saving, synced
from serialist.store.archive.saving import Saved, StoredChapter, Text
from serialist.store.archive.synced import SyncedVersion
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Piece

DECLINED = "This device takes no images from the others, as `sync_images` is off."
_PICTURE = re.compile(r'<img\b[^>]*?\ssrc="([^"]+)"')


class Texts:
    def __init__(self, tx: Tx, ours: Mapping[int, Chapter], pieces: Sequence[Piece], coming: Set[int]) -> None:
        self._tx, self._coming = tx, coming
        self._arrived = {piece.token: piece.body for piece in pieces}
        self._rows = {version: (pk, version.number) for pk, each in ours.items() for version in each.versions}
        self._by_digest = {version.text_digest: version for version in self._rows}

    def body(self, version: SyncedVersion) -> Body | None:
        """A text that two chapters have is sent once, so it may be here already."""
        if version in self._rows:
            return body_of(self._tx, *self._rows[version])
        if arrived := self._arrived.get(version.token):
            return msgspec.msgpack.decode(arrived, type=Body)
        held = None if version.token in self._coming else self._by_digest.get(version.text_digest)
        return body_of(self._tx, *self._rows[held]) if held else None

    def copy(self, version: SyncedVersion) -> Copy | None:
        body = self.body(version)
        return Copy(version.title, body.html, version.text_digest, version.words) if body else None

    def newest(self, chapter: Chapter) -> Copy | None:
        return next(filter(None, map(self.copy, chapter.texts)), None)

    def text(self, version: SyncedVersion) -> Text | None:
        if (body := self.body(version)) is None:
            return None
        pictures = [unescape(url) for url in _PICTURE.findall(body.html)]
        pages = [Source(page.url, page.body, page.content_type) for page in body.pages]
        return Text(version.title, body.html, version.text_digest, version.words, pictures, pages)


def store_history(
    tx: Tx,
    work_pk: int,
    entry: StoredChapter,
    history: Sequence[SyncedVersion],
    new: Mapping[SyncedVersion, Text],
    *,
    takes_images: bool,
) -> None:
    """Numbers the versions in their order. No stored text is changed."""
    for version, number in reversed(numbers_of(history, new).items()):
        if version not in new:
            synced.renumber(tx, entry.pk, version.number, number, is_stub=version.is_stub)
            continue
        if not (takes_images or version.is_stub):
            synced.decline_images(tx, work_pk, new[version].images, entry.url, DECLINED)
        saving.add_versions(tx, work_pk, [Saved(entry, number, new[version], version.is_stub)], version.fetched_at)


def numbers_of(history: Sequence[SyncedVersion], new: Mapping[SyncedVersion, Text]) -> dict[SyncedVersion, int]:
    """A stored version's number can only rise."""
    numbers, last = {}, 0
    for version in history:
        numbers[version] = last = last + 1 if version in new else max(last + 1, version.number)
    return numbers
