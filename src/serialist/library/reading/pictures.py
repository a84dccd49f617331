"""Archived images, made fit for a browser. Their types come from their bytes, since sites mislabel them."""

from io import BytesIO

from PIL import Image

from serialist.books.book import Picture
from serialist.books.cover import draw_cover
from serialist.books.pictures import MEDIA_TYPES, prepare
from serialist.library.context import Context
from serialist.library.reading import shelf
from serialist.model.errors import NotFoundError

_SHOWN_AS_THEY_ARE = ("JPEG", "PNG", "GIF", "WEBP")
_THUMBNAIL = (320, 480)


def _prepared(data: bytes) -> tuple[bytes, str]:
    picture = prepare(data)
    if not isinstance(picture, Picture):
        raise NotFoundError(f"That image can't be shown: {picture.reason}.")
    return picture.data, MEDIA_TYPES[picture.extension]


def illustration(context: Context, work: str, image_id: str) -> tuple[bytes, str]:
    """The image and its media type."""
    data = shelf.image(context, work, image_id)
    try:
        with Image.open(BytesIO(data), formats=_SHOWN_AS_THEY_ARE) as image:
            return data, image.get_format_mimetype() or "application/octet-stream"
    except (OSError, ValueError, Image.DecompressionBombError):
        return _prepared(data)


def thumbnail(context: Context, work: str) -> bytes:
    """The cover as a small JPEG. A work with no cover that can be read gets a drawn one."""
    found, own = shelf.entry(context, work).work, shelf.cover(context, work)
    picture = prepare(own) if own else None
    if not isinstance(picture, Picture) or picture.extension == "svg":
        picture = draw_cover(found.title, found.author)
    small = BytesIO()
    with Image.open(BytesIO(picture.data)) as image:
        image.thumbnail(_THUMBNAIL)
        image.convert("RGB").save(small, "JPEG", quality=85)
    return small.getvalue()
