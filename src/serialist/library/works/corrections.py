"""The reader's own title, author and cover for a work."""

from dataclasses import replace
from io import BytesIO

from serialist.library.catalogue.lookup import resolve
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.intent import Correction
from serialist.model.text import one_line
from serialist.model.works import Work
from serialist.store import intent, works
from serialist.store.archive import blobs


def correct(
    context: Context, work: str, *, title: str | None = None, author: str | None = None, cover: bytes | None = None
) -> Work:
    """Overrides what the site says, through every update. None leaves a field alone, and an empty value resets it."""
    from serialist.library.export.kept_copies import keep_current  # Heavy: the book writers.

    if cover:
        _check_picture(cover)
    with context.write() as tx:
        found = resolve(tx, work)
        correction = intent.one(tx, Correction, found.id) or Correction(found.id)
        if title is not None:
            correction = replace(correction, title=one_line(title) or None)
        if author is not None:
            correction = replace(correction, author=one_line(author) or None)
        if cover is not None:
            correction = replace(correction, cover=blobs.put(tx, [cover])[0] if cover else None)
        intent.put(tx, correction)
        found = works.by_pk(tx, found.pk)
    keep_current(context, found.id)
    return found


def _check_picture(data: bytes) -> None:

    from PIL import Image  # Heavy: Pillow.

    try:
        Image.open(BytesIO(data)).verify()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError("That cover is not a picture that can be read. Give a JPEG, PNG or WebP file.") from None
