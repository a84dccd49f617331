"""Images as sites serve them, turned into ones that every e-reader shows."""

from functools import partial

from serialist.books.book import Book, Picture, Unusable
from serialist.books.cover import draw_cover
from serialist.model.works import Gap
from serialist.system.capped import Caps, OverCapError, run_capped

MEDIA_TYPES = {"jpg": "image/jpeg", "png": "image/png", "gif": "image/gif", "svg": "image/svg+xml"}
NOT_FETCHED = "the image could not be fetched"
_CAPS = Caps(seconds=3, megabytes=280)


def prepare(data: bytes, *, eink: bool = False) -> Picture | Unusable:
    """The type is read from the bytes, since sites mislabel it."""
    try:
        return run_capped(partial(_prepared, data, eink), _CAPS).value
    except OverCapError as error:
        return Unusable(f"the image takes too much {error} to read")


def _prepared(data: bytes, eink: bool) -> Picture | Unusable:
    from serialist.books.raster import prepare_raster  # Heavy: Pillow, which a rewritten book seldom needs.
    from serialist.books.svg import clean_svg  # Heavy: an XML parser.

    prepared = prepare_raster(data, eink=eink)
    if prepared is not None:
        return prepared
    drawing = clean_svg(data)
    return Picture(drawing, "svg") if drawing else Unusable("the file is not an image that can be used")


def omission(url: str, reason: str) -> Gap:
    """A picture that is left out. One that was written into the page is named by the start of its address."""
    return Gap(f"{url[:60]}…" if url.startswith("data:") else url, reason)


def picture_at(book: Book, url: str) -> Picture | Unusable:
    image_id = book.archive.image_id(url)
    return prepare(book.archive.image(image_id), eink=book.style.eink) if image_id else Unusable(NOT_FETCHED)


def cover_of(book: Book) -> Picture:
    own = prepare(book.archive.image(book.cover_id), eink=book.style.eink) if book.cover_id else None
    return own if isinstance(own, Picture) else draw_cover(book.title, book.author)
