"""The styling that sets a passage off from the text around it. What a site gives the whole text means nothing."""

import colorsys
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from selectolax.lexbor import LexborNode

from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.sheets import pixels
from serialist.pages.parse.styles import Marked, Style, Styles
from serialist.pages.words.patterns import Pattern

Look = dict[str, str]
"""Traits and their values. Besides `TAGS` and `PROPERTIES` there are `text-align`, `frame` (`box` or `quote`), `lines`
(its line ends are shown), `space` (a gap `before` it or `instead` of it) and `plain` (its own tag's look is undone).
"""
TAGS = ("em", "strong", "s", "u", "mark")
PROPERTIES = ("color", "font-variant", "font-family")

_WHOLE_TEXT = 0.8
_SHORT_TEXT = 400
_WIDE_GAP = 40
_LIGHTEST = 0.72
_STYLED_BY_THE_SITE = HEADING_TAGS | {"a", "code", "pre", "kbd", "samp", "tt", "figcaption", "summary", "hr", "img"}
_BOXES = frozenset(("div", "p", "section", "blockquote", "aside", "fieldset", "center", "ul", "dl"))
_BOLD = Pattern(r"(?:^| )(?:bold(?:er)?|[6-9]00)(?: |$)")
_LINE = Pattern(r"solid|dashed|dotted|double|groove|ridge|[io][nu]t?set")
_NO_LINE = Pattern(r"(?:^| )(?:0(?:px|pt|in|cm)?|none|transparent)(?: |$)")
_COLOUR = Pattern(r"#\w+|[a-z]+\([^()]*\)|[a-z]+")
_SPACER = Pattern(r"\b(?:spacer|space|gap|blank)\b")
_DIVIDER = Pattern(r"\b(?:(?:scene|section|text|story) ?(?:break|change|sep\w*)|divider|separator|dinkus|asterism)\b")
_ADVERT_HEIGHTS = (90, 250, 280, 600)

Colour = tuple[int, int, int]


def looks_in(story: LexborNode, marked: Marked, styled: Mapping[int, Style], styles: Styles) -> dict[int, Look]:
    """The look of each element that has one of its own."""
    spacers = {
        node.mem_id: {"space": "instead"}
        for node, _ in marked
        if node.tag in ("div", "p", "section")
        and _is_spacer(node, styled[node.mem_id].values if node.mem_id in styled else {})
    }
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
        if length >= _WHOLE_TEXT * size and trait[0] not in ("lines", "plain", "space")
    }
    if size < _SHORT_TEXT:
        general = {trait for trait in general if trait[0] in ("color", "font-family")}
    if any(name == "color" for name, _ in covered):
        general.add(("color", _ink(_inherited(story, styles, "color"))))
    backdrop = _inherited(story, styles, "background-color", "background") if covered else ""
    for key, look in looks.items():
        looks[key] = {name: value for name, value in look.items() if (name, value) not in general}
        values = styled[key].values
        if _fill(values) and _fill(values) == _colour(backdrop) and not _has_line(values, "border"):
            looks[key].pop("frame", None)
            looks[key].pop("mark", None)
    return looks


def is_camouflaged(style: Style, styles: Styles) -> bool:
    """Whether its text has the colour of the page behind it. Text on a patch of its own is a spoiler."""
    ink = _colour(style.values.get("color", ""))
    if ink is None or style.node.parent is None or any(name.startswith("background") for name in style.values):
        return False
    return ink == _colour(_inherited(style.node.parent, styles, "background-color", "background"))


def _is_spacer(node: LexborNode, values: Mapping[str, str]) -> bool:
    """Whether an empty block is there to part two scenes, as an advert's slot is not."""
    first = node.first_child
    if (first is not None and (first.text_content or "").strip()) or node.text().strip():
        return False
    if node.css_first("img,ins,iframe,svg,video,hr,br,a") is not None:
        return False
    attributes = node.attributes
    if roles.hints_of(node.tag or "", attributes) & roles.CLUTTER or any(
        "-ad" in name or "slot" in name for name in attributes
    ):
        return False
    names = roles.words_of(attributes.get("class") or "")
    if _DIVIDER.search(names) or attributes.get("role") == "separator" or _has_line(values, "border-top"):
        return True
    height = pixels(values.get("height", ""))
    if height is None:
        return bool(_SPACER.search(names)) or _margin(values) >= _WIDE_GAP / 2
    is_slot = "id" in attributes or pixels(values.get("width", "")) or height in _ADVERT_HEIGHTS
    return height >= 16 and (bool(_SPACER.search(names)) or not (is_slot or height > 200))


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
    is_block, is_filled = tag in BLOCK_TAGS, _fill(values) is not None
    is_boxed = tag in _BOXES and (is_filled or _has_line(values, "border") or _has_line(values, "border-style"))
    is_ruled = tag in ("div", "p") and _has_line(values, "border-left")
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
        "lines": "yes" * values.get("white-space", "").startswith(("pre", "break-spaces")),
        "plain": "yes" * (tag in ("b", "strong") and weight in ("normal", "400")),
    }
    look = {name: value for name, value in look.items() if value}
    return look or ({"space": "before"} if tag == "p" and _margin(values) >= _WIDE_GAP else {})


def _margin(values: Mapping[str, str]) -> float:
    return pixels(values.get("margin-top") or values.get("margin", "").partition(" ")[0]) or 0


def _has_line(values: Mapping[str, str], name: str) -> bool:
    line = values.get(name, "")
    return bool(_LINE.search(line)) and not _NO_LINE.search(line)


def _letters(node: LexborNode) -> int:
    return sum(map(len, node.text().split()))


def _inherited(node: LexborNode, styles: Styles, *names: str) -> str:
    declared = (styles.of(outer) for outer in (node, *ancestors(node, 20)))
    return next((values[name] for values in declared for name in names if name in values), "")


def _fill(values: Mapping[str, str]) -> Colour | None:
    """None for white, which word processors paste in with any text."""
    colour = _colour(values.get("background-color") or values.get("background") or "")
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
    from tinycss2.color4 import parse_color  # Most stories have no colours.

    for word in _COLOUR.findall(f"#{value}" if re.fullmatch(r"[0-9a-f]{6}", value) else value[:200]):
        found = parse_color(word)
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
