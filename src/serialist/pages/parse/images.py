"""The real address of an image, however lazily the page loads it."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import strict_url
from serialist.pages.parse.document import Document, ancestors

_LAZY = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-url",
    "data-cfsrc",
    "data-echo",
    "data-original-src",
)
_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = lazy_pattern(
    r"(?:^|[/_-])(?:blank|spacer|pixel|placeholder|loading|loader|lazy\w*|transparent|1x1)[\w-]*\.\w+(?:\?|$)",
    re.IGNORECASE,
)
_CANDIDATE = lazy_pattern(r"(?:^|,)\s*([^\s,]\S{0,600}+)(?:\s+(\d+(?:\.\d+)?)[wx])?")
_BACKGROUND = lazy_pattern(r"background(?:-image)?\s*:[^;]{0,80}?url\(\s*['\"]?([^'\")]+)", re.IGNORECASE)
_PLAIN_HOST = lazy_pattern(
    r"https?://(?:(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)*[a-z](?:[a-z0-9-]*[a-z0-9])?|[\d.]+)(?::\d+)?/"
)
# A wiki's or a code host's page about a picture is named like the picture.
_PICTURE_FILE = lazy_pattern(
    r"(?!.*/(?:blob|wiki|s\d+-h)/).*/[^/:?]+\.(?:jpe?g|png|gif|webp|avif)(?:\?|$)", re.IGNORECASE
)
_ENLARGES = lazy_pattern(r"lightbox|fancybox|colorbox|photoswipe|pswp|\bzoom|enlarge|full-?size", re.IGNORECASE)
_FULL_SIZE = ("data-full", "data-full-src", "data-full-url", "data-zoom-src", "data-zoom-image", "data-large-file")
_WIDEST_THUMBNAIL = 400
_MOST_IN_LINK = 20


def full_picture(document: Document, image: LexborNode) -> str | None:
    """The larger picture of which this one is a thumbnail."""
    link = next((outer for outer in ancestors(image, 3) if outer.tag == "a"), None)
    attributes = image.attributes
    is_small = link is not None and next(islice(link.traverse(), _MOST_IN_LINK, None), None) is None
    if link is not None and is_small and len(link.css("img")) <= 1 + len(link.css("noscript img")):
        url = (document.resolve(link.attributes.get("href")) or "").partition("#")[0]
        names = " ".join([*link.attributes, link.attributes.get("class") or "", link.attributes.get("rel") or ""])
        is_page = document.is_here(url or document.url) or re.search(r"\.html?(?:\?|$)|/$", url)
        if _PICTURE_FILE.match(url[:2000]) or (_ENLARGES.search(names) and not is_page):
            return url
    if (size := stated_size(attributes)) and 2 < size[0] <= _WIDEST_THUMBNAIL:
        larger = [*map(attributes.get, _FULL_SIZE), *(_widest(attributes.get(name) or "") for name in _SETS)]
        return next(filter(None, map(document.resolve, larger)), None)
    return None


def image_url(document: Document, attributes: dict[str, str | None]) -> str | None:
    """An image's real address, from its attributes; None for a placeholder or a tracking pixel."""
    lazy = [attributes.get(name) for name in _LAZY]
    if not any(lazy) and (size := stated_size(attributes)) and max(size) <= 2:
        return None
    source = attributes.get("src") or ""
    widest = [_widest(attributes.get(name) or "") for name in _SETS]
    for reference in (*lazy, None if _PLACEHOLDER.search(source) else source, *widest):
        if reference and reference[0] != "#" and (url := document.resolve(reference)):
            return url.partition("#")[0]
    return None


def background_url(document: Document, style: str) -> str | None:
    match = _BACKGROUND.search(style)
    return document.resolve(match[1]) if match else None


def stated_size(attributes: dict[str, str | None]) -> list[int]:
    """The width and height in pixels, as far as they are given."""
    values = [(attributes.get(name) or "").removesuffix("px") for name in ("width", "height")]
    return [int(value) for value in values if value.isdecimal() and len(value) < 7]


def link_target(url: str) -> str | None:
    """The address as an EPUB must spell it; None unless its host is a plain one."""
    return strict_url(url) if _PLAIN_HOST.match(url) else None


def _widest(srcset: str) -> str | None:
    candidates = (
        [(float(size or 1), url.rstrip(",")) for url, size in _CANDIDATE.findall(srcset[:3000])]
        if "data:" not in srcset
        else []
    )
    return max(candidates)[1] if candidates else None
