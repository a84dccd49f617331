"""The styling that sets a passage off from the text around it. What a site gives the whole text means nothing."""

import colorsys
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.spacers import has_line, is_spacer, space_on
from serialist.pages.parse.document import ancestors
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import Marked, Style, Styles

Look = dict[str, str]
"""Traits and their values. Besides `TAGS` and `PROPERTIES` there are `text-align`, `frame` (`box` or `quote`), `lines`
(its line ends are shown), `block` (it has a line of its own),
`space` (a gap `before` it or `instead` of it) and `plain` (its own tag's look is undone).
"""
TAGS = ("em", "strong", "s", "u", "mark")
PROPERTIES = ("color", "font-variant", "font-family")

_WHOLE_TEXT = 0.8
_SHORT_TEXT = 400
_WIDE_GAP = 40
_LIGHTEST = 0.72
_STYLED_BY_THE_SITE = HEADING_TAGS | {"a", "code", "pre", "kbd", "samp", "tt", "figcaption", "summary", "hr", "img"}
_BOXES = frozenset(("div", "p", "section", "blockquote", "aside", "fieldset", "center", "ul", "dl"))
_BOLD = lazy_pattern(r"(?:^| )(?:bold(?:er)?|[6-9]00)(?: |$)")

Colour = tuple[int, int, int]


def looks_in(story: LexborNode, marked: Marked, styled: Mapping[int, Style], styles: Styles) -> dict[int, Look]:
    """The look of each element that has one of its own."""
    spacers = {node.mem_id: {"space": "instead"} for node, _ in marked if is_spacer(node, styled.get(node.mem_id))}
    return _distinct_looks(story, styled, styles) | spacers


def _distinct_looks(story: LexborNode, styled: Mapping[int, Style], styles: Styles) -> dict[int, Look]:
    looks = {key: look for key, style in styled.items() if (look := _look(style))}
    if not looks:
        return looks
    size, covered = _letters(story), Counter[tuple[str, str]]()
    for key, look in list(looks.items()):
        node = styled[key].node
        lineage = [outer.mem_id for outer in ancestors(node)]
        if story.mem_id not in lineage:
            del looks[key]
            continue
        around = {trait for outer in lineage for trait in looks.get(outer, {}).items()}
        length = _letters(node)
        for trait in look.items() - around:
            covered[trait] += length
    general = {
        trait
        for trait, length in covered.items()
        if length >= _WHOLE_TEXT * size and trait[0] not in ("lines", "block", "plain", "space")
    }
    if size < _SHORT_TEXT:
        general = {trait for trait in general if trait[0] in ("color", "font-family")}
    if any(name == "color" for name, _ in covered):
        general.add(("color", _ink(_inherited(story, styles, "color"))))
    backdrop = _inherited(story, styles, "background-color", "background") if covered else ""
    for key, look in looks.items():
        looks[key] = {name: value for name, value in look.items() if (name, value) not in general}
        values = styled[key].values
        if _fill(values) and _fill(values) == _colour(backdrop) and not _has_frame(values):
            looks[key].pop("frame", None)
            looks[key].pop("mark", None)
    return looks


def is_camouflaged(style: Style, styles: Styles) -> bool:
    """Whether its text has the colour of the page behind it. Text on a patch of its own is a spoiler."""
    ink = _colour(style.values.get("color", ""))
    if ink is None or style.node.parent is None or any(name.startswith("background") for name in style.values):
        return False
    return ink == _colour(_inherited(style.node.parent, styles, "background-color", "background"))


def _look(style: Style) -> Look:
    tag = style.node.tag or ""
    if not style.values or tag in _STYLED_BY_THE_SITE:
        return {}
    return dict(_traits(tag, tuple(style.values.items())))


@lru_cache(maxsize=512)
def _traits(tag: str, declared: tuple[tuple[str, str], ...]) -> Look:
    values = dict(declared)
    font, align = values.get("font", ""), values.get("text-align", "").removeprefix("-webkit-")
    slant, weight = values.get("font-style", font), values.get("font-weight", font)
    lines = values.get("text-decoration-line") or values.get("text-decoration", "")
    is_made_block = tag in ("span", "font") and values.get("display") == "block"
    is_block, is_filled = tag in BLOCK_TAGS or is_made_block, _fill(values) is not None
    is_boxed = (tag in _BOXES or is_made_block) and (is_filled or _has_frame(values))
    is_ruled = tag in ("div", "p") and has_line(values, "border-left")
    look = {
        "em": "yes" * (("italic" in slant or "oblique" in slant) and tag not in ("i", "em")),
        "strong": "yes" * (bool(_BOLD.search(weight)) and tag not in ("b", "strong", "th")),
        "s": "yes" * ("line-through" in lines),
        "u": "yes" * ("underline" in lines),
        "mark": "yes" * (is_filled and not is_block and not _is_neutral(_fill(values))),
        "color": _ink(values.get("color", "")),
        "font-variant": "small-caps"
        * any("small-caps" in values.get(name, "") for name in ("font", "font-variant", "font-variant-caps")),
        "font-family": "monospace" * bool(re.search(r"mono|courier|consolas", values.get("font-family", font))),
        "text-align": align * (is_block and align in ("center", "right") and tag != "table"),
        "frame": "box" if is_boxed else "quote" * is_ruled,
        "block": "yes" * is_made_block,
        "lines": "yes" * values.get("white-space", "").startswith(("pre", "break-spaces")),
        "plain": "yes" * (tag in ("b", "strong") and weight in ("normal", "400")),
    }
    look = {name: value for name, value in look.items() if value}
    return look or ({"space": "before"} if tag == "p" and space_on("top", values) >= _WIDE_GAP else {})


def _has_frame(values: Mapping[str, str]) -> bool:
    is_between_rules = has_line(values, "border-top") and has_line(values, "border-bottom")
    return is_between_rules or any(has_line(values, name) for name in ("border", "border-style", "outline"))


def _letters(node: LexborNode) -> int:
    return sum(map(len, node.text().split()))


def _inherited(node: LexborNode, styles: Styles, *names: str) -> str:
    declared = (styles.of(outer) for outer in (node, *ancestors(node, 20)))
    return next((values[name] for values in declared for name in names if name in values), "")


def _fill(values: Mapping[str, str]) -> Colour | None:
    """None for white, which word processors paste in with any text."""
    colour = _colour(values.get("background-color") or values.get("background") or values.get("background-image", ""))
    return None if colour is None or min(colour) > 251 else colour


def _is_neutral(colour: Colour | None) -> bool:
    return colour is None or max(colour) - min(colour) < 32


def _ink(value: str) -> str:
    """The colour as a book should have it: none for black or white, and dark enough to read on paper."""
    colour = _colour(value)
    if colour is None or (_is_neutral(colour) and not 96 <= max(colour) <= 180):
        return ""
    brightness = (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255
    scale = 1 if brightness <= _LIGHTEST else 0.55 / brightness
    return "#" + "".join(f"{round(part * scale):02x}" for part in colour)


@lru_cache(maxsize=256)
def _colour(value: str) -> Colour | None:
    """The first colour in a value."""
    if not value:
        return None
    from tinycss2 import color4, parse_component_value_list  # Heavy: most stories have no colours.

    tokens = parse_component_value_list(f"#{value}" if re.fullmatch(r"[0-9a-f]{6}", value) else value[:200])
    stops = (token.arguments if token.type == "function" and "gradient" in token.name else [token] for token in tokens)
    for found in (color4.parse_color(token) for each in stops for token in each):
        if found is None or isinstance(found, str) or found.alpha < 0.04:
            continue
        parts = [max(-1000.0, min(1000.0, part or 0.0)) for part in found.coordinates]
        if found.space == "oklch":
            parts = list(colorsys.hls_to_rgb((parts[2] - 25) / 360, parts[0] * 0.8, min(1.0, parts[1] * 4)))
        elif found.space in ("hsl", "hwb"):
            parts = list(found.to("srgb").coordinates)
        elif found.space != "srgb":
            continue
        red, green, blue = (round(255 * max(0.0, min(1.0, part))) for part in parts)
        return red, green, blue
    return None
