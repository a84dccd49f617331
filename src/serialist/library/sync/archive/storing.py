"""Stores what another device has sent of one work, in one transaction."""

from collections.abc import Sequence, Set

import msgspec

from serialist.library.context import Context
from serialist.library.sync.archive import surveys
from serialist.library.sync.archive.merging import Merge
from serialist.library.sync.archive.outline import Outline, respelled, source_rows
from serialist.library.sync.archive.pieces import SITE_COVER, Image
from serialist.model.intent import Correction
from serialist.model.works import Work
from serialist.store import intent, works
from serialist.store.archive import blobs, saving, synced
from serialist.store.transaction import Tx
from serialist.sync.archive.messages import Holding, Piece


def take_texts(
    context: Context, tx: Tx, work: Work, token: int, outline: Outline, pieces: Sequence[Piece], coming: Set[int]
) -> tuple[Holding, int]:
    """Also gives the number of chapters that have gained their text."""
    rows = source_rows(tx, work)
    for chapter in outline.chapters:
        chapter.keys = respelled(chapter.keys, rows)
    ours = surveys.current(tx, work)
    held = ours.holding
    they_lead = not held.outline or (outline.stamp, token) > (ours.stamp, held.outline)
    merge = Merge(context, tx, work, outline, they_lead, coming, held.passed)
    merge.run(pieces)
    stored = {row.text_digest for versions in synced.versions_of(tx, work.pk).values() for row in versions}
    kept = {each.token for chapter in outline.chapters for each in chapter.versions if each.text_digest in stored}
    held = msgspec.structs.replace(held, passed=held.passed | kept.difference(coming))
    if not coming:
        ours = msgspec.structs.replace(ours, stamp=max(ours.stamp, outline.stamp))
        held = msgspec.structs.replace(held, merged=(token, *held.merged))
    after, _ = surveys.survey(tx, works.by_pk(tx, work.pk), msgspec.structs.replace(ours, holding=held), is_merge=True)
    surveys.save(tx, work.pk, after)
    return after.holding, merge.new_chapters


def take_images(context: Context, tx: Tx, work: Work, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        image = msgspec.msgpack.decode(piece.body, type=Image)
        saving.put_image(tx, work.pk, image.url, image.referer, image.data)
    works.hold(tx, work.pk, changed_at=context.now())


def take_covers(context: Context, tx: Tx, work: Work, pieces: Sequence[Piece]) -> None:
    correction = intent.one(tx, Correction, work.id)
    for piece in pieces:
        if piece.token == SITE_COVER and not works.site_cover(tx, work.pk):
            works.change(tx, work.pk, cover=blobs.put(tx, [piece.body])[0], changed_at=context.now())
        elif correction and correction.cover == blobs.hash_of(piece.body):
            blobs.put(tx, [piece.body])
            works.hold(tx, work.pk, changed_at=context.now())
