"""The cascade: what a page's style sheets and attributes declare for its elements, and which of those are hidden."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.css_selectors import Matcher, Selector, in_any_state, parse_selector, select
from serialist.pages.parse.sheets import Rule, Sheet, declarations, read_sheet

Attributes = dict[str, str | None]
Marked = Sequence[tuple[LexborNode, Attributes]]
"""Elements that have attributes, with those."""

_MOST_RULES = 3000
_MOST_STEPS = 400_000
_DEEPEST = 60
_HIDES = lazy_pattern(
    r"(?:^|;)(?:display:none|(?:content-)?visibility:(?:hidden|collapse)|font:0(?:px)?/"
    r"|(?:opacity|font-size):(?:0|0?\.0+\d?)(?:px|em|rem|pt|%)?(?:[;!]|$)|font-size:[0-3]?(?:\.\d+)?p[xt]"
    r"|letter-spacing:-(?:[6-9]px|\d{2,}px|[1-9]em)"
    r"|(?:left|right|top|text-indent|margin-left):-(?:\d{4}|999|\d{3}(?:vw|r?em))|transform:translate[xy]?\(-\d{4}"
    r"|clip:rect\([01](?:px)?,?[01]"
    r"|clip-path:inset\((?:50|100)%|transform:scale\(0\)|color:(?:transparent|rgba\(\d+,\d+,\d+,0\)))"
)
_CLIPS = lazy_pattern(r"overflow(?:-y)?:(?:hidden|clip)")
_NO_ROOM = lazy_pattern(r"(?:^|;)(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
_FADES_IN = lazy_pattern(r"(?:^|;)(?:transition|animation|transform:translate|will-change)")
_VARIABLE = lazy_pattern(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*(?:\([^()]*\))?))?\)")
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "invisible"))
_RESPONSIVE = lazy_pattern(r"d-(?:sm|md|lg|xl)-(?!none)|(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)")
_BY_ATTRIBUTE = {"align": "text-align", "color": "color", "bgcolor": "background-color"}
# What the usual class names mean, where no sheet says otherwise.
_USUAL = """@layer {
.italic, .italics, .ital, .emphasis, .fst-italic, .font-italic { font-style: italic }
.bold, .strong, .fw-bold, .font-bold { font-weight: bold }
.strike, .strikethrough, .line-through { text-decoration: line-through }
.underline { text-decoration: underline }
.smallcaps, .small-caps, .smcap { font-variant: small-caps }
.center, .centered, .centre, .text-center, .aligncenter, .align-center, .has-text-align-center, .ql-align-center
{ text-align: center }
.text-right, .text-end, .alignright, .align-right, .has-text-align-right, .ql-align-right { text-align: right }
.boxed { border: 1px solid }
}"""


@dataclass(slots=True)
class Style:
    """The values that win for one element. Nothing is inherited."""

    node: LexborNode
    values: dict[str, str] = field(default_factory=dict)
    before: dict[str, str] = field(default_factory=dict)
    after: dict[str, str] = field(default_factory=dict)


_Match = tuple[tuple[object, ...], str, str]
"""A rule's rank, its pseudo-element and its declarations."""


class Styles:
    def __init__(self, tree: LexborHTMLParser, sheets: Iterable[Sheet]) -> None:
        """The sheets are in the page's order."""
        self._given = list(sheets)
        self._matcher = Matcher(tree)
        self._outer: dict[int, dict[str, str]] = {}

    @cached_property
    def _sheets(self) -> list[Sheet]:
        return [read_sheet(_USUAL), *self._given]

    def explains(self, name: str) -> bool:
        """Whether some rule mentions this `.class` or `#id`."""
        return any(name in sheet.by_name for sheet in self._sheets)

    def inside(self, container: LexborNode, marked: Marked, *, only_shape: bool = False) -> dict[int, Style]:
        """The styles that set elements of the container apart. A rule for all its paragraphs or links is left out."""
        if not (marked or self._given):
            return {}
        matches: dict[int, tuple[LexborNode, list[_Match]]] = {}
        room = _MOST_STEPS
        for number, rule, selector in self._rules_for(container, marked, only_shape):
            cost = sum(100 if combinator == "~" else 3 for _, combinator in selector.steps)
            subjects = select(container, selector.subject)[: room // cost] if room >= cost else []
            room -= cost * len(subjects)
            for node in subjects:
                if len(selector.steps) == 1 or self._matcher.is_placed(node, selector):
                    matches.setdefault(node.mem_id, (node, []))[1].append(_match(number, rule, selector))
        for node, attributes in () if only_shape else marked:
            if "style" in attributes or not _BY_ATTRIBUTE.keys().isdisjoint(attributes):
                matches.setdefault(node.mem_id, (node, []))
        matches.pop(container.mem_id, None)
        styles = {key: _cascade(node, found) for key, (node, found) in matches.items()}
        for style in styles.values():
            for values in (style.values, style.before, style.after):
                self._fill_variables(values, style)
        return styles

    def of(self, node: LexborNode) -> dict[str, str]:
        """All that is declared for one element."""
        values = dict(self._declared(node))
        self._fill_variables(values, Style(node, values))
        return values

    def hidden_in(self, container: LexborNode) -> set[int]:
        """The elements that a rule hides."""
        if not self._given:
            return set()
        styles = self.inside(container, marked_in(container, "[class],[id]"), only_shape=True)
        return {key for key, style in styles.items() if is_hidden(style.values)}

    def can_show(self, node: LexborNode, values: Mapping[str, str]) -> bool:
        """Whether a rule shows an element that has these values, once it is pointed at, opened or scrolled to."""
        shown = dict(values)
        for sheet in self._sheets:
            for name in _names_of(node.attributes):
                for rule in sheet.by_name.get(name, [])[:50]:
                    selector = parse_selector(relaxed) if (relaxed := in_any_state(rule.source)) else None
                    if selector and not selector.pseudo and self._matcher.matches(node, selector):
                        shown.update((name, value) for name, value, _ in declarations(rule.body))
        return not is_hidden(shown)

    def _rules_for(self, container: LexborNode, marked: Marked, only_shape: bool) -> list[tuple[int, Rule, Selector]]:
        inner = {name for _, attributes in marked for name in _names_of(attributes)}
        outer = {name for node in _lineage(container) for name in _names_of(node.attributes)}
        return [
            (number, rule, selector)
            for number, sheet in enumerate(self._sheets)
            for rule, selector in _rules_of(
                sheet, *(frozenset(names & sheet.by_name.keys()) for names in (inner, outer))
            )
            if rule.reshapes or not only_shape
        ][:_MOST_RULES]

    def _declared(self, node: LexborNode) -> dict[str, str]:
        if node.mem_id not in self._outer:
            names, found = set(_names_of(node.attributes)), []
            for number, sheet in enumerate(self._given, 1):
                rules = [rule for name in names for rule in sheet.by_name.get(name, [])[:300]]
                for rule in rules + [rule for rule in sheet.nameless if rule.source in (node.tag, ":root")]:
                    if (selector := rule.selector) and self._matcher.matches(node, selector):
                        found.append(_match(number, rule, selector))
            self._outer[node.mem_id] = _cascade(node, found).values
        return self._outer[node.mem_id]

    def _fill_variables(self, values: dict[str, str], style: Style) -> None:
        def value_of(use: re.Match[str]) -> str:
            name = use[1].lower()
            if name in values or name in style.values:
                return values.get(name) or style.values.get(name, "")
            scopes = map(self._declared, _lineage(style.node.parent))
            return next((scope[name] for scope in scopes if name in scope), use[2] or "")

        for name, value in values.items():
            if "var(" in value and not name.startswith("--"):
                for _ in range(3):
                    value = _VARIABLE.sub(value_of, value[:2000], 8)
                values[name] = value.strip() if name == "content" else value.strip().lower()


@lru_cache(maxsize=64)
def _rules_of(sheet: Sheet, inner: frozenset[str], outer: frozenset[str]) -> list[tuple[Rule, Selector]]:
    """The rules that can matter to a container with these names inside it, and those on and around it."""
    own = {rule for name in inner for rule in sheet.by_name[name]}
    rules = own.union(sheet.nameless, *(sheet.by_name[name] for name in outer))
    present = inner | outer
    return [
        (rule, selector)
        for rule in sorted(rules, key=lambda rule: (rule.place, rule.source))
        if (selector := rule.selector)
        and selector.names <= present
        and (rule in own or _singles_out(rule, selector, outer))
    ]


def _singles_out(rule: Rule, selector: Selector, outer: frozenset[str]) -> bool:
    """Whether a rule that names nothing inside the container could still change some of its text."""
    subject = selector.subject
    if subject.startswith((":root", "html", "body")) or any(name in subject for name in selector.names & outer):
        return False
    if "[" in subject or any(part in subject for part in (":nth", ":not(.")):
        return True
    if not rule.reshapes or subject == "*":
        return False
    values = {name: value for name, value, _ in declarations(rule.body)}
    return (
        is_hidden(values) or "order" in values or bool(re.search(r"attr\(|[\"'].*\w", values.get("content", "")[:200]))
    )


def _match(sheet: int, rule: Rule, selector: Selector) -> _Match:
    return (not rule.is_layered, sheet > 0, selector.specificity, sheet, rule.place), selector.pseudo, rule.body


def _cascade(node: LexborNode, matches: list[_Match]) -> Style:
    attributes = node.attributes
    style = Style(node, {name: value.lower() for key, name in _BY_ATTRIBUTE.items() if (value := attributes.get(key))})
    targets = {"": style.values, "before": style.before, "after": style.after}
    bodies = [(pseudo, body) for _, pseudo, body in sorted(matches)] + [("", attributes.get("style") or "")]
    important = []
    for pseudo, body in bodies:
        for name, value, is_important in declarations(body):
            targets[pseudo][name] = value
            if is_important:
                important.append((pseudo, name, value))
    for pseudo, name, value in important:
        targets[pseudo][name] = value
    return style


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    for _ in range(_DEEPEST):
        if node is None or not node.is_element_node:
            return
        yield node
        node = node.parent


def _names_of(attributes: Attributes) -> list[str]:
    names = [f".{name}" for name in (attributes.get("class") or "").split()]
    return [*names, f"#{name}"] if (name := attributes.get("id")) else names


def marked_in(container: LexborNode, selector: str = "*") -> Marked:
    """The elements below the container that have attributes."""
    own = container.mem_id
    return [(node, found) for node in container.css(selector) if (found := node.attributes) and node.mem_id != own]


def is_hidden(values: Mapping[str, str]) -> bool:
    return bool(values) and _hides(";".join([f"{name}:{value}" for name, value in values.items()]))


def hides_itself(attributes: Attributes) -> bool:
    """Whether an element's attributes alone hide it."""
    return bool((style := attributes.get("style")) and _hides(style)) or is_named_hidden(attributes)


def is_named_hidden(attributes: Attributes) -> bool:
    classes = attributes.get("class")
    return "hidden" in attributes or bool(
        classes and not _HIDING_CLASSES.isdisjoint(classes.split()) and not _RESPONSIVE.search(classes)
    )


@lru_cache(maxsize=1024)
def _hides(style: str) -> bool:
    style = "".join(style.lower().split())
    if "background-clip:text" in style:
        return False
    if _FADES_IN.search(style):
        style = style.replace("opacity:", "")
    return bool(_HIDES.search(style) or (_CLIPS.search(style) and _NO_ROOM.search(style)))
