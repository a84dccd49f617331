"""Pictures that are written into the page, as `data:` addresses or as SVG."""

import binascii
import re
from base64 import b64decode, b64encode
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import ancestors
from serialist.pages.parse.images import stated_size
from serialist.pages.parse.text import printable

_DATA = lazy_pattern(r"\s*data:(image/[a-z0-9.+-]{1,30})?([^,]{0,100}),", re.IGNORECASE)
_SHAPES = "path,rect,circle,ellipse,line,polyline,polygon,text,image"
_SVG = "image/svg+xml"
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_LARGEST_ICON = 64
_LARGEST_PLACEHOLDER = 1500


def embedded_picture(source: str) -> str | None:
    """The address in one spelling, with valid base64. None for a placeholder, or for what can't be decoded."""
    found = _DATA.match(source)
    if not found:
        return None
    data = unquote_to_bytes(source[found.end() :].encode(errors="replace"))
    try:
        data = b64decode(data.replace(b"-", b"+").replace(b"_", b"/") + b"==") if "base64" in found[2].lower() else data
    except binascii.Error:
        return None
    kind = (found[1] or "image/png").lower()
    is_drawn = kind == _SVG and re.search(rb"<(?:path|circle|ellipse|line|poly|text|image)", data)
    if len(data) <= _LARGEST_PLACEHOLDER and not is_drawn and _side(data) <= 8:
        return None
    return _address(kind, data)


def _side(data: bytes) -> int:
    """The shorter side of a PNG or GIF, which are the pictures that can be large in few bytes."""
    if data.startswith(b"\x89PNG"):
        return min(int.from_bytes(data[16:20]), int.from_bytes(data[20:24]))
    if data.startswith(b"GIF8"):
        return min(int.from_bytes(data[6:8], "little"), int.from_bytes(data[8:10], "little"))
    return len(data) // 60 if data.startswith((b"\xff\xd8", b"RIFF")) else 0


def drawing(svg: LexborNode) -> str | None:
    """An inline SVG as a picture's address; None for an icon. The book's writer cleans it as it does any SVG."""
    attributes = svg.attributes
    is_control = any(outer.tag in ("a", "button", "summary", "label") for outer in ancestors(svg, 3))
    if is_control or attributes.get("aria-hidden") == "true" or "icon" in (attributes.get("class") or "").lower():
        return None
    shapes = len(svg.css(_SHAPES))
    size = stated_size(attributes)
    box = [float(side) for side in re.findall(r"\d{1,6}(?:\.\d{1,9})?", (attributes.get("viewBox") or "")[:80])[2:]]
    # An icon's own grid may be large, so without a stated size it takes more than one shape.
    is_described = svg.css_first("title,text") is not None or attributes.get("role") == "img"
    if not shapes or max(size or box or [300]) <= _LARGEST_ICON or not (size or shapes > 2 or is_described):
        return None
    declared = "".join(f' {name}="{value}"' for name, value in _NAMESPACES.items() if name not in attributes)
    markup = printable(svg.html or "").replace("&nbsp;", "\xa0").replace("<svg", f"<svg{declared}", 1)
    return _address(_SVG, markup.encode())


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"
