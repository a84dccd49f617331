"""A stored chapter as the reader shows it. It was cleaned when it was stored; this doesn't rely on that."""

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
    "math": {"display"},
}
_ROLES = {"a": {"role": {"doc-noteref", "doc-backlink"}}, "aside": {"role": {"doc-footnote"}}}


def shown(html: str, work_id: str) -> Markup:
    """Images come from the archive, and ids get a prefix, so that a chapter can't pose as a part of the app."""

    def rewrite(_tag: str, name: str, value: str) -> str | None:
        if name == "src":
            return f"/works/{work_id}/images/{id_from(value)}"
        if name == "href" and value.startswith("#"):
            return f"#{_PREFIX}{value[1:]}"
        if name == "href" and not value.lower().startswith(("http://", "https://", "mailto:")):
            return None
        return value

    clean = nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        tag_attribute_values=_ROLES,
        attribute_filter=rewrite,
        id_prefix=_PREFIX,
    )
    return Markup(clean)
