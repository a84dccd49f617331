"""A style sheet cut into the rules that can bear on a story, as a desktop screen would apply them.

A theme's sheet has thousands of rules, and a handful match a story. So rules are cut apart and filed by pattern, and
only the declarations of those that match go through tinycss2. On a whole sheet it takes four times as long, and
hundreds of megabytes for a hostile one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.css_selectors import Selector, names_in, parse_selector, split_list

LONGEST_SHEET = 1_000_000
_WIDTH, _HEIGHT = 1280, 800
_DEEPEST = 8
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_COMMENT = lazy_pattern(rf"({_STRING})|/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>", re.DOTALL)
_UP_TO_BRACE = lazy_pattern(rf"""((?:[^{{}}"'\\]++|\\.?|{_STRING})*+)([{{}}]|\Z)""", re.DOTALL)
_IMPORT = lazy_pattern(
    r"""@import\s*+(?:url\(\s*+)?["']?([^"'()\s;]{1,500})["']?\s*+\)?([^;{]{0,200})""", re.IGNORECASE
)
_PROPERTIES = (
    r"--[\w-]+|display|visibility|opacity|clip(?:-path)?|overflow(?:-y)?|content-visibility"
    r"|position|left|right|top|text-indent|transform"
    r"|(?:max-|min-)?(?:height|width)|(?:margin|padding)(?:-left|-top|-bottom)?"
    r"|transition[\w-]*|animation[\w-]*|content|order|flex-(?:direction"
    r"|flow)|grid-(?:row(?:-start)?|area)|direction|unicode-bidi|color|(?:-webkit-)?background(?:-color|-clip|-image)?"
    r"|outline|border(?:-left|-top|-bottom|-style)?|font(?:-style|-weight|-size|-family|-variant(?:-caps)?)?"
    r"|text-(?:align|decoration(?:-line)?)|white-space|cursor|letter-spacing"
)
_USED = lazy_pattern(rf"(?<![\w-])(?:{_PROPERTIES})\s*:", re.IGNORECASE)
_USED_NAME = lazy_pattern(_PROPERTIES)
_RESHAPES = lazy_pattern(
    r"(?<![\w-])(?:display|visibility|opacity|clip[\w-]*|content|order|flex-(?:direction|flow)|grid-(?:row|area)[\w-]*"
    r"|unicode-bidi)\s*:|:\s*-\d{3}|font-size\s*:\s*[0-3](?:p[xt]|[;!\s]|$)|transparent|scale\(0\)|hidden",
    re.IGNORECASE,
)
_FEATURE = lazy_pattern(r"\(\s*+([\w-]++)\s*+(:|[<>]=?)?\s*+([^()]{0,60})\)")
_LENGTH = lazy_pattern(r"(-?(?:\d{1,6}(?:\.\d{0,9})?|\.\d{1,9}))(px|r?em|pt|vh|lh|cm|)")
_PIXELS = {"px": 1, "": 1, "em": 16, "rem": 16, "pt": 4 / 3, "vh": _HEIGHT / 100, "lh": 24, "cm": 38}
_DESKTOP = frozenset(("landscape", "light", "no-preference", "hover", "fine", "enabled", "browser"))


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


class Rule(NamedTuple):
    source: str
    """One selector."""
    body: str
    place: int
    is_layered: bool
    reshapes: bool
    """It may hide, show, move or add text."""

    @property
    def selector(self) -> Selector | None:
        return parse_selector(self.source)


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    by_name: dict[str, list[Rule]] = field(default_factory=dict)
    """The rules under each `.class` and `#id` in their selectors. A name whose rules don't matter has none."""
    nameless: list[Rule] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)


@lru_cache(maxsize=32)
def read_sheet(text: str) -> Sheet:
    text = text[:LONGEST_SHEET]
    if "/*" in text or "<!" in text:
        text = _COMMENT.sub(r"\1", text)
    sheet = Sheet(imports=[url for url, media in _IMPORT.findall(text[:5000]) if is_for_screen(media)])
    for place, (selectors, body, is_layered) in enumerate(_blocks(text)):
        matters = bool(_USED.search(body))
        reshapes = matters and bool(_RESHAPES.search(body))
        for selector in selectors:
            rules = [Rule(selector, body, place, is_layered, reshapes)] * matters
            names = names_in(selector)
            for name in names:
                sheet.by_name.setdefault(name, []).extend(rules)
            if not names or (":not(" in selector and not names_in(selector.partition(":not(")[0])):
                sheet.nameless.extend(rules)
    return sheet


def _blocks(text: str) -> Iterator[tuple[list[str], str, bool]]:
    """The selectors and declarations of each rule that applies, and whether it is in a layer."""
    opened: list[tuple[list[str] | None, bool]] = [([], False)]
    for piece, brace in _UP_TO_BRACE.findall(text):
        selectors, is_layered = opened[-1]
        body, _, prelude = piece.rpartition(";") if brace == "{" else (piece, "", "")
        if selectors and body:
            yield selectors, body, is_layered
        if brace == "{":
            prelude = prelude.strip()
            inner = None if selectors is None or len(opened) > _DEEPEST else _within(selectors, prelude)
            opened.append((inner, is_layered or prelude.startswith("@layer")))
        elif len(opened) > 1:
            opened.pop()


def _within(outer: list[str], prelude: str) -> list[str] | None:
    """The selectors in force inside a block. None if nothing in it applies."""
    if prelude.startswith("@"):
        lowered = prelude.lower()
        if lowered.startswith("@media"):
            return outer if is_for_screen(lowered[6:]) else None
        return outer if lowered.startswith(("@layer", "@supports")) and " not " not in lowered else None
    own = split_list(prelude)
    if not outer:
        return own
    nested = [each[:300] if "&" in each else f"& {each[:300]}" for each in own[:10]]
    return [each.replace("&", above[:300], 2) for above in outer[:10] for each in nested]


def is_for_screen(media: str) -> bool:
    """Whether a media query holds on a desktop's screen, in a light theme."""
    return any(_holds(query.strip()) for query in media[:500].lower().split(","))


def _holds(query: str) -> bool:
    kinds = set(query.partition("(")[0].split()) - {"not", "only", "and", "screen", "all"}
    holds = not kinds and query.count("(") == len(features := _FEATURE.findall(query))
    return (holds and all(_has(*each) for each in features)) != query.startswith("not ")


def _has(feature: str, sign: str, value: str) -> bool:
    if not feature.endswith(("width", "height")):
        return value.strip() in _DESKTOP or not value
    size, limit = _WIDTH if feature.endswith("width") else _HEIGHT, pixels(value.strip())
    return limit is not None and (size >= limit if feature.startswith("min") or ">" in sign else size <= limit)


def pixels(length: str) -> float | None:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _PIXELS[found[2]] if found else None


@lru_cache(maxsize=2048)
def declarations(body: str) -> tuple[Declaration, ...]:
    """Those that we use. Values are in lower case, unless they may be text."""
    if not _USED.search(body):
        return ()
    import tinycss2  # Heavy: most stories have no styles.

    found = []
    try:
        for item in tinycss2.parse_blocks_contents(body[:20_000], skip_comments=True):
            if item.type == "declaration" and _USED_NAME.fullmatch(item.lower_name):
                value = tinycss2.serialize(item.value).strip()
                is_text = item.lower_name == "content" or item.name.startswith("--")
                found.append(Declaration(item.lower_name, value if is_text else value.lower(), item.important))
    except (RecursionError, ValueError):
        return ()
    return tuple(found)
