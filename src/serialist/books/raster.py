"""Checking, converting and shrinking bitmaps within a bounded amount of memory."""

import math
import warnings
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from serialist.books.pictures import Picture, Unusable

# Pillow would otherwise hand EPS and the like to outside programs.
_READABLE = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
_KEPT_AS_IS = {"JPEG": "jpg", "PNG": "png", "GIF": "gif"}
_MAX_DECODED_PIXELS = 24_000_000
# These decoders hold several copies of the picture at once.
_MAX_COSTLY_PIXELS = 12_000_000
_COSTLY = ("WEBP", "AVIF")
_MAX_WIDTH = 3200
_MAX_PIXELS = 16_000_000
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


def _scale(width: int, height: int, eink: bool) -> float:
    scale = min(1.0, (_EINK_WIDTH if eink else _MAX_WIDTH) / width, math.sqrt(_MAX_PIXELS / (width * height)))
    is_strip = height > 2 * width  # A strip is scrolled; fitted to one screen it could not be read.
    return min(scale, _EINK_HEIGHT / height) if eink and not is_strip else scale


def _prepared(image: Image.Image, data: bytes, eink: bool) -> Picture | Unusable:
    kind = image.format or ""
    scale = _scale(image.width, image.height, eink)
    if kind in _KEPT_AS_IS and scale == 1 and not eink and image.mode != "CMYK":
        _check_whole(image)
        return Picture(data, _KEPT_AS_IS[kind])
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    if image.width * image.height > _MAX_DECODED_PIXELS:
        # A JPEG can be decoded at a half, a quarter or an eighth of its size.
        image.draft(None, (size[0] // 2 + 1, size[1] // 2 + 1))
    if image.width * image.height > (_MAX_COSTLY_PIXELS if kind in _COSTLY else _MAX_DECODED_PIXELS):
        return _TOO_LARGE
    is_drawing = image.mode in ("1", "P") or kind in ("PNG", "GIF")
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 256).convert("L")
    image = _converted(image, eink)
    image.thumbnail(size, Image.Resampling.LANCZOS)
    ImageOps.exif_transpose(image, in_place=True)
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
