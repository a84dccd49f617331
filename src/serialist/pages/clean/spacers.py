"""Empty elements that make room between two scenes, and the advert slots that look like them."""

from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.sheets import pixels
from serialist.pages.parse.styles import Style

_LINE = lazy_pattern(r"solid|dashed|dotted|double|groove|ridge|[io][nu]t?set")
_NO_LINE = lazy_pattern(r"(?:^| )(?:0(?:px|pt|in|cm)?|none|transparent)(?: |$)")
_SPACER = lazy_pattern(r"\b(?:spacer|space|gap|blank)\b")
_DIVIDER = lazy_pattern(
    r"\b(?:(?:scene|section|text|story) ?(?:break|change|sep\w*)|divider|separator|dinkus|asterism)\b"
)
_SLOT = lazy_pattern(
    r"\b(?:ads?|adv\w*|slot|unit|zone|gpt|dfp|pub|placeholder|werbung|anzeige|publici\w+|re[ck]lam\w*|iklan)\b"
)
_ADVERT_HEIGHTS = (90, 250, 280, 600)
_ONE_LINE, _TALLEST = 16, 200


def is_spacer(node: LexborNode, style: Style | None) -> bool:
    values, first = style.values if style else {}, node.first_child
    if node.tag not in ("div", "p", "section") and values.get("display") != "block":
        return False
    if (first is not None and (first.text_content or "").strip()) or node.text().strip():
        return False
    attributes = node.attributes
    if (
        node.css_first("img,ins,iframe,svg,video,hr,a") is not None
        or roles.hints_of(node.tag or "", attributes) & roles.CLUTTER
    ):
        return False
    names = roles.words_of(f"{roles.names_of(node)} {' '.join(attributes)}")
    if _SLOT.search(names) or (node.tag == "p" and first is not None and not values):
        return False
    is_ornament = style is not None and any(
        len(each.get("content", "")) > 2 and each["content"][0] in "\"'" and each["content"][1:-1].strip()
        for each in (style.before, style.after)
    )
    if is_ornament or _DIVIDER.search(names) or attributes.get("role") == "separator" or has_line(values, "border-top"):
        return True
    height = pixels(values.get("height") or values.get("min-height", ""))
    room = (height or 0) + space_on("top", values) + space_on("bottom", values)
    if _SPACER.search(names):
        return height is None or room >= _ONE_LINE
    is_slot = "id" in attributes or pixels(values.get("width", "")) or height in _ADVERT_HEIGHTS
    return not is_slot and (_ONE_LINE if height else 2.5 * _ONE_LINE) <= room <= _TALLEST


def space_on(side: str, values: Mapping[str, str]) -> float:
    """The margin and padding at the top or the bottom, in pixels."""
    total = 0.0
    for name in ("margin", "padding"):
        sides = values.get(name, "0").split() or ["0"]
        total += pixels(values.get(f"{name}-{side}") or sides[2 if side == "bottom" and len(sides) > 2 else 0]) or 0
    return total


def has_line(values: Mapping[str, str], name: str) -> bool:
    """Whether this border can be seen."""
    line = values.get(name, "")
    return bool(_LINE.search(line)) and not _NO_LINE.search(line)
