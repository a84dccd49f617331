"""Verifying the archive, and rebuilding all that is derived from it."""

from contextlib import suppress
from dataclasses import dataclass

from serialist.library.catalogue.grouping import regroup
from serialist.library.context import Context
from serialist.library.export.kept_copies import keep_current
from serialist.library.reading import search
from serialist.model.errors import SerialistError, StorageError
from serialist.model.intent import Capture
from serialist.model.urls import host_of
from serialist.model.works import Damage
from serialist.store import intent, snapshot, works
from serialist.store.archive import audit, books
from serialist.store.archive import search as index


@dataclass(frozen=True, slots=True)
class Checked:
    works: int
    chapters: int
    mended: tuple[Damage, ...]
    damaged: tuple[Damage, ...]
    warnings: tuple[str, ...]


def check(context: Context) -> Checked:
    """Offline. A damaged text is read again from its original page; a damaged image waits for the next update.

    The database file itself is verified by opening it with `is_checked`.
    """
    with context.read() as tx:
        texts, blobs = list(audit.damaged_texts(tx)), list(audit.damaged_blobs(tx))
        totals = snapshot.totals(tx)
    left = _mend_texts(context, texts) if texts else []
    _rebuild(context, blobs)
    warnings = []
    # Until these are fetched again, the kept book may have the only copy.
    waiting = {damage.work for damage in blobs if damage.part != "original page"}
    with context.read() as tx:
        shelf = works.on_shelf(tx)
    for work in shelf:
        try:
            search.update_index(context, work.pk)
            if work.id not in waiting:
                keep_current(context, work.id)
        except StorageError as error:
            warnings.append(f"{work.title}: {error}")
    return Checked(*totals, tuple(text for text in texts if text not in left), (*left, *blobs), tuple(warnings))


def _mend_texts(context: Context, texts: list[Damage]) -> list[Damage]:
    from serialist.library.works.reextract import reextract  # Heavy: the page reader.

    for work_id in sorted({text.work for text in texts}):
        with suppress(SerialistError):  # Its page may be damaged too; what is left is reported.
            reextract(context, [work_id])
    with context.read() as tx:
        return list(audit.damaged_texts(tx))


def _rebuild(context: Context, blobs: list[Damage]) -> None:
    with context.write() as tx:
        for damage in blobs:
            if damage.blob and damage.part != "original page":
                audit.forget_blob(tx, damage.blob)
        index.drop(tx)
        books.distrust_copies(tx)
        regroup(tx, sorted({host_of(capture.url) for capture in intent.find(tx, Capture)}))
