"""A stored chapter as the reader shows it. It was cleaned when it was stored; this doesn't rely on that."""

import colorsys
import re

import nh3
from markupsafe import Markup

from serialist.model.ids import id_from

_PREFIX = "story-"
_MATH = {"math", "mi", "mn", "mo", "ms", "mtext", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup"}
_MATH |= {"munder", "mover", "munderover", "mtable", "mtr", "mtd", "mspace", "mstyle", "mpadded"}
_TAGS = (nh3.ALLOWED_TAGS | _MATH | {"rb", "section", "tfoot"}) - {"area", "map", "nav", "header", "footer"}
_ATTRIBUTES = {
    "*": {"id", "lang", "dir", "title"},
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "reversed"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "math": {"display", "alttext"},
}
_STYLED = re.compile(r'(<(?:p|h[2-6]|span)(?: dir="[a-z]+")?) style="([^"<>]*)"')
_COLOUR = re.compile(r"color: #([0-9a-f]{6})")
_HUES = 12
_LOOKS = {
    "text-align: center": "story-center",
    "text-align: right": "story-right",
    "font-variant: small-caps": "story-small-caps",
    "font-family: monospace": "story-monospace",
}
_STYLE_CLASSES = {*_LOOKS.values(), "story-grey", *(f"story-hue-{hue}" for hue in range(_HUES))}
_CLASSES = {"div": {"boxed"}, **dict.fromkeys(("p", "span", "h2", "h3", "h4", "h5", "h6"), _STYLE_CLASSES)}
_ROLES = {"a": {"role": {"doc-noteref", "doc-backlink"}}, "aside": {"role": {"doc-footnote"}}}


def shown(html: str, work_id: str) -> Markup:
    """Cleans a chapter's HTML. Images come from the archive, and ids get a prefix so it can't pose as the app."""

    def rewrite(_tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return f"/works/{work_id}/images/{id_from(value)}"
        if name == "href" and value.startswith("#"):
            return f"#{_PREFIX}{value[1:]}"
        if name == "href" and not value.lower().startswith(("http://", "https://", "mailto:")):
            return None
        return value

    clean = nh3.clean(
        _STYLED.sub(_with_classes, html),
        allowed_classes=_CLASSES,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        tag_attribute_values=_ROLES,
        attribute_filter=rewrite,
        id_prefix=_PREFIX,
    )
    return Markup(clean)


def _with_classes(tag: re.Match[str]) -> str:
    """Turns a tag's `style` into classes from reader.css, since the content security policy allows no `style`."""
    names = (_LOOKS.get(declaration) or _colour_class(declaration) for declaration in tag[2].split("; "))
    return f'{tag[1]} class="{" ".join(filter(None, names))}"'


def _colour_class(declaration: str) -> str | None:
    """The class for a colour's nearest hue, which the style sheet makes readable in either theme."""
    if not (colour := _COLOUR.fullmatch(declaration)):
        return None
    hue, saturation, _ = colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(colour[1])))
    return "story-grey" if saturation < 0.2 else f"story-hue-{round(hue * _HUES) % _HUES}"
