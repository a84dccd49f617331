"""Checking, converting and shrinking bitmaps within a bounded amount of memory."""

import warnings
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from serialist.books.book import Picture, Unusable

# Pillow would otherwise hand EPS and the like to outside programs.
_READABLE = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
_KEPT_AS_IS = {"JPEG": "jpg", "PNG": "png", "GIF": "gif"}
_MAX_PIXELS = 25_000_000
# Converting holds up to four copies of a picture at once.
_MAX_CONVERTED_PIXELS = 13_000_000
# A progressive JPEG is held whole, at whatever size it is decoded.
_MAX_PROGRESSIVE_PIXELS = 32_000_000
_MAX_JPEG_SIDE = 65_000
_EINK_WIDTH, _EINK_HEIGHT = 1072, 1448
_TOO_LARGE = Unusable("the image has too many pixels")

# Our own limits are lower, and the omission is reported in words.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def prepare_raster(data: bytes, *, eink: bool) -> Picture | Unusable | None:
    """None when the data is no bitmap at all."""
    try:
        with Image.open(BytesIO(data), formats=[name for name in _READABLE if _can_open(name)]) as image:
            return _prepared(image, data, eink)
    except UnidentifiedImageError:
        return None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, MemoryError):
        return _TOO_LARGE
    except Exception:  # Decoders raise nearly anything on damaged input, and no image may stop a book.
        return Unusable("the image is damaged")


def _can_open(name: str) -> bool:
    Image.init()
    return name in Image.OPEN


def _eink_size(width: int, height: int) -> tuple[int, int]:
    is_strip = height > 2 * width  # A strip is scrolled; fitted to one screen it could not be read.
    return _EINK_WIDTH, height if is_strip else _EINK_HEIGHT


def _prepared(image: Image.Image, data: bytes, eink: bool) -> Picture | Unusable:
    kind, pixels = image.format or "", image.width * image.height
    if image.info.get("progressive") and pixels > _MAX_PROGRESSIVE_PIXELS:
        return _TOO_LARGE
    if kind in _KEPT_AS_IS and pixels <= _MAX_PIXELS and not eink and image.mode != "CMYK":
        _check_whole(image)
        return Picture(data, _KEPT_AS_IS[kind])
    # A JPEG can be decoded at a half, a quarter or an eighth of its size.
    step = next((step for step in (1, 2, 4) if pixels / step**2 < _MAX_CONVERTED_PIXELS * 0.9), 8)
    image.draft(None, (max(1, image.width // step), max(1, image.height // step)))
    if image.width * image.height > (_MAX_PIXELS if eink and kind == "PNG" else _MAX_CONVERTED_PIXELS):
        return _TOO_LARGE
    is_drawing = image.mode in ("1", "P") or kind in ("PNG", "GIF")
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 256).convert("L")
    image = _converted(image, eink)
    ImageOps.exif_transpose(image, in_place=True)
    if eink:
        image.thumbnail(_eink_size(*image.size), Image.Resampling.LANCZOS)
    out = BytesIO()
    if image.mode == "RGBA" or (is_drawing and not eink) or max(image.size) > _MAX_JPEG_SIDE:
        image.save(out, "PNG", icc_profile=None)
        return Picture(out.getvalue(), "png")
    image.save(out, "JPEG", quality=75 if eink else 88)
    return Picture(out.getvalue(), "jpg")


def _check_whole(image: Image.Image) -> None:
    if image.format == "PNG":
        image.verify()
    else:
        image.draft(None, (1, 1))
        image.load()


def _converted(image: Image.Image, eink: bool) -> Image.Image:
    if not image.has_transparency_data:
        mode = "L" if eink or image.mode in ("1", "L") else "RGB"
        return image if image.mode == mode else image.convert(mode)
    clear = image if image.mode == "RGBA" else image.convert("RGBA")
    if not eink:
        return clear
    paper = Image.new("L", clear.size, 255)
    paper.paste(clear.convert("L"), mask=clear.getchannel("A"))
    return paper
