"""What a page's own CSS hides or emphasises."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from selectolax.lexbor import LexborNode, SelectolaxError

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[|\]\]>", re.DOTALL)
_BRACE = re.compile(r"([{}])")
_HIDES = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|(?:opacity|font-size):0(?:\.0+\d?)?(?:px|em|rem|pt"
    r"|%)?(?:[;!]|$)"
    r"|font-size:(?:1|0?\.\d+)px|(?:left|right|top|text-indent|margin-left):-(?:\d{4,}|999)"
    r"|clip:rect\([01](?:px)?,?[01]"
    r"|clip-path:inset\((?:50|100)%|transform:scale\(0\)|color:transparent)"
)
_NO_ROOM = re.compile(r"(?:^|;)(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
_SHOWS = re.compile(r"(?:^|;)display:(?!none)")
_EMPHASIS = (
    ("em", re.compile(r"font-style:(?:italic|oblique)")),
    ("strong", re.compile(r"font-weight:(?:bold|[6-9]00)")),
    ("s", re.compile(r"text-decoration[\w-]*:[^;]*line-through")),
    ("u", re.compile(r"text-decoration[\w-]*:[^;]*underline")),
)
_CLASS_RULE = re.compile(r"(?:span)?\.([\w-]+)")
_LAST_NAME = re.compile(r"([.#])([\w-]+)[^\s>+~]*$")
_STEP = re.compile(r">|(?:\[[^\]]*\]|[^\s>])+")
_SCREEN = re.compile(r"@(?:media\s+(?:only\s+)?(?:screen|all)|layer[^{]*|supports[^{]*)$")
_USUAL_CLASSES = {
    **dict.fromkeys(("italic", "italics", "ital", "emphasis", "fst-italic", "font-italic"), ("em",)),
    **dict.fromkeys(("bold", "strong", "fw-bold", "font-bold"), ("strong",)),
    **dict.fromkeys(("strike", "strikethrough", "line-through"), ("s",)),
    "underline": ("u",),
}
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "invisible"))
_RESPONSIVE = re.compile(r"d-(?:sm|md|lg|xl)-(?!none)|(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)")


@dataclass(frozen=True, slots=True)
class Styles:
    hiding: dict[str, list[str]]
    """The selectors that hide, by the `.class` or `#id` that they end in; others are under the empty key."""
    emphasis: dict[str, tuple[str, ...]]
    """The tags that each class stands for."""

    def hidden_in(self, container: LexborNode, names: set[str] | None = None) -> set[int]:
        """The elements that a rule hides. Knowing which classes and ids occur saves trying the other rules."""
        found: set[int] = set()
        wanted = self.hiding.keys() if names is None else self.hiding.keys() & {"", *names}
        for selector in [selector for name in wanted for selector in self.hiding[name]][:300]:
            try:
                found.update(node.mem_id for node in _select(container, selector))
            except SelectolaxError:
                continue
        return found


def _select(container: LexborNode, selector: str) -> list[LexborNode]:
    """The library backtracks over a chain of descendants, which a page could make take for ever. This does not."""
    *outer, last = _STEP.findall(selector) or [selector]
    matches = container.css(last)
    if not (outer and matches):
        return matches
    root = container.parser.root or container
    # Each step is the elements that it names, and whether the next step must be their child.
    steps = [
        ({node.mem_id for node in root.css(step)}, after == ">")
        for step, after in pairwise([*outer, last])
        if step != ">"
    ]
    return [node for node in matches[:2000] if _is_under(node, steps[::-1])]


def _is_under(node: LexborNode, steps: list[tuple[set[int], bool]]) -> bool:
    above = node.parent
    for wanted, is_parent in steps:
        for _ in range(0 if is_parent else 40):
            if above is None or above.mem_id in wanted:
                break
            above = above.parent
        if above is None or above.mem_id not in wanted:
            return False
        above = above.parent
    return True


def read_styles(sheets: list[str]) -> Styles:
    hiding: dict[str, list[str]] = {}
    emphasis = dict[str, tuple[str, ...]](_USUAL_CLASSES)
    for sheet in sheets:
        hidden, classes = _read_sheet(sheet[:300_000])
        emphasis.update(classes)
        for name, selector in hidden:
            hiding.setdefault(name, []).append(selector)
    return Styles(hiding, emphasis)


def hides_itself(attributes: dict[str, str | None]) -> bool:
    if "hidden" in attributes or ((style := attributes.get("style")) and _hides(style)):
        return True
    classes = attributes.get("class")
    return bool(classes and not _HIDING_CLASSES.isdisjoint(classes.split()) and not _RESPONSIVE.search(classes))


@lru_cache(maxsize=1024)
def emphasis_of(style: str) -> tuple[str, ...]:
    style = _compact(style)
    return tuple(tag for tag, pattern in _EMPHASIS if pattern.search(style))


@lru_cache(maxsize=1024)
def _hides(style: str) -> bool:
    style = _compact(style)
    if "background-clip:text" in style:
        return False
    return bool(_HIDES.search(style) or ("overflow:hidden" in style and _NO_ROOM.search(style)))


def _compact(declarations: str) -> str:
    return "".join(declarations.lower().split())


@lru_cache(maxsize=64)
def _read_sheet(sheet: str) -> tuple[tuple[tuple[str, str], ...], dict[str, tuple[str, ...]]]:
    hidden: dict[str, str] = {}
    emphasis: dict[str, tuple[str, ...]] = {}
    opened: list[str] = []
    pieces = _BRACE.split(_COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
        elif opened:
            selectors = opened.pop()
            if len(opened) > 4 or selectors.startswith("@") or not all(map(_SCREEN.match, opened)):
                continue
            hides, shows, tags = _hides(text), _SHOWS.search(_compact(text)), emphasis_of(text)
            for selector in map(str.strip, selectors.split(",")):
                if (
                    hides
                    and len(selector) < 200
                    and not re.search(r"[+~]|::|:(?:hover|focus|before|after|empty|has)|\([^)]*[\s>]", selector)
                ):
                    name = _LAST_NAME.search(selector)
                    hidden[selector] = name[1] + name[2] if name else ""
                elif shows:
                    hidden.pop(selector, None)
                if tags and (simple := _CLASS_RULE.fullmatch(selector)):
                    emphasis[simple[1]] = tags
    return tuple((name, selector) for selector, name in hidden.items() if selector), emphasis
