"""The library as the archive that a carrier asks for. A work has three lots: its texts, its covers and its images."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import msgspec

from serialist.library.context import Context
from serialist.library.download.work_lock import try_lock
from serialist.library.sync.archive import pieces, surveys
from serialist.library.sync.archive.outline import Outline
from serialist.library.sync.archive.surveys import Survey
from serialist.model.errors import StorageError
from serialist.model.intent import Follow
from serialist.model.works import Work
from serialist.store import intent, sources, trash, works
from serialist.store.archive import synced
from serialist.store.archive.synced import Glance, token_of
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Holding, Piece

_COVERS, _IMAGES = "covers", "images"
_READERS = {"": pieces.texts, _COVERS: pieces.covers, _IMAGES: pieces.images}


def carried_works(tx: Tx) -> set[str]:
    """The ids of the works that are in the library or the trash, and of their further sources."""
    ids = {follow.id for follow in intent.find(tx, Follow)} | trash.ids(tx)
    return ids | {source.id for source in sources.of_project(tx) if source.work in ids}


@dataclass(slots=True)
class LibraryArchive:
    context: Context
    gained: Counter[str] = field(default_factory=Counter)
    """The works that it has added to, each with the number of its new chapters."""

    @property
    def takes_images(self) -> bool:
        return self.context.settings.sync_images

    def holdings(self) -> dict[str, Holding]:
        with self.context.read() as tx:
            ids, glances = carried_works(tx), {each.id: each for each in synced.glances(tx)}
            earlier, images = surveys.stored_surveys(tx), synced.image_ids(tx)
        found = {}
        for name in sorted(ids):
            glance = glances.get(name)
            found[name] = self._texts(glance, earlier.get(glance.pk, Survey())) if glance else Holding()
            found[f"{name}/{_COVERS}"] = _covers(glance) if glance else Holding()
            found[f"{name}/{_IMAGES}"] = _images(images[glance.pk] if glance else [])
        return found

    def _texts(self, glance: Glance, earlier: Survey) -> Holding:
        if earlier.fingerprint == glance.fingerprint:
            return earlier.holding
        with ExitStack() as locks:
            if not self._lock(glance.pk, locks):
                return msgspec.structs.replace(earlier.holding, is_fetching=not earlier.holding.outline)
            with self.context.write(durable=False) as tx:
                if (work := _work(tx, glance.id)) is None:
                    return Holding()
                surveys.save(tx, work.pk, survey := surveys.current(tx, work))
                return survey.holding

    def outline(self, lot: str, token: int) -> bytes | None:
        with self.context.read() as tx:
            if (work := _work(tx, lot)) is None:
                return None
            earlier = surveys.stored_surveys(tx, work.pk).get(work.pk, Survey())
            survey, outline = surveys.survey(tx, work, earlier)
            outline.neighbours = synced.neighbours(tx, work.pk, work.host)
        if survey.holding.outline == token:
            return msgspec.msgpack.encode(outline)
        with self.context.write(durable=False) as tx:
            if _work(tx, lot):
                surveys.save(tx, work.pk, msgspec.structs.replace(earlier, fingerprint=""))
        return None

    def pieces(self, lot: str, tokens: Set[int]) -> Iterator[Piece]:
        name, _, part = lot.partition("/")
        with self.context.read() as tx:
            work = _work(tx, name)
        return _READERS[part](self.context, work.pk, tokens) if work else iter(())

    def take(self, lot: str, outline: Piece | None, pieces: Sequence[Piece], coming: Set[int]) -> Holding | None:
        from serialist.library.sync.archive import same_work, storing  # Heavy: the page reader.

        name, _, part = lot.partition("/")
        with _explained(), ExitStack() as locks, self.context.write(durable=False) as tx:
            work = self._receiver(tx, name)
            if work is None or not self._lock(work.pk, locks):
                return None
            self.gained[name] += 0
            if part == _IMAGES:
                storing.take_images(self.context, tx, work, pieces)
                return _images(synced.image_ids(tx, work.pk)[work.pk])
            if part == _COVERS:
                storing.take_covers(self.context, tx, work, pieces)
                return _covers(synced.glances(tx, work.pk)[0])
            assert outline is not None
            theirs = msgspec.msgpack.decode(outline.body, type=Outline)
            if (twin := same_work.twin_of(tx, work, theirs)) and trash.ids(tx).isdisjoint((twin.id, work.id)):
                if not self._lock(twin.pk, locks):
                    return None
                work = same_work.unite(tx, twin, work, theirs)
            holding, new = storing.take_texts(self.context, tx, work, outline.token, theirs, pieces, coming)
            self.gained[work.id] += new
            return holding if work.id == name else None

    def _receiver(self, tx: Tx, name: str) -> Work | None:
        """The work's row, unless it has been deleted. Rows are made here only for further sources."""
        if name not in carried_works(tx):
            return None
        for source in sources.of_project(tx):
            if name in (source.id, source.work) and not sources.copy_of(tx, source):
                from serialist.library.download.further_sources import copy_for  # Heavy: the downloader.

                copy_for(tx, source, self.context.now())
        return _work(tx, name)

    def _lock(self, work_pk: int, locks: ExitStack) -> bool:
        """Holds the lock that a download takes, if it is free: a download keeps the chapters in memory."""
        if lock := try_lock(self.context, work_pk):
            locks.callback(lock.release)
        return lock is not None

    def records(self) -> dict[tuple[str, str], bytes]:
        with self.context.read() as tx:
            return synced.inventory_records(tx)

    def save_records(self, records: Mapping[tuple[str, str], bytes | None]) -> None:
        """Durably, and with it all that was taken before: an inventory is published only after this."""
        with self.context.write() as tx:
            synced.save_inventory_records(tx, records)


def _work(tx: Tx, name: str) -> Work | None:
    work = works.by_id(tx, name, hidden_too=True)
    return work if work and work.id == name else None


def _covers(glance: Glance) -> Holding:
    return Holding(frozenset(pieces.cover_hashes(glance)))


def _images(ids: Sequence[str]) -> Holding:
    return Holding(frozenset(map(token_of, ids)), is_images=bool(ids))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        raise StorageError(f"Another device sent chapters that can't be read ({error}). Upgrade Serialist.") from None
