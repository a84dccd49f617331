"""A style sheet's selectors, matched one step at a time.

The HTML library backtracks over a chain of descendants, which a page could make take for ever. So it is asked only for
single steps, and the chain is followed here.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from serialist.model.patterns import lazy_pattern

_LONGEST = 300
_FARTHEST = 40
_BRACKETS = r"\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\)"
_ITEM = lazy_pattern(rf"(?:[^,(\[]++|{_BRACKETS})++")
_STEP = lazy_pattern(rf"\s*+([>+~]?)\s*+((?:[^\s>+~(\[]++|{_BRACKETS})++)")
_ARGUMENT = lazy_pattern(_BRACKETS)
_NAME = lazy_pattern(r"[.#](?:[\w-]|\\.)+")
_CLASS_LIKE = lazy_pattern(r"(?<!\\)(?:\.|\[|:(?!not\(|is\())")
_TYPE = lazy_pattern(r"(?:^|[\s>+~(])[a-zA-Z]")
_WHERE = lazy_pattern(r":where\([^()]*\)")
_PSEUDO_ELEMENT = lazy_pattern(r"::?(before|after)$", re.IGNORECASE)
_UNSUPPORTED = lazy_pattern(r"::|:has\(|:first-l|:(?:is|not|where)\([^)]*[^\s,()][\s>+~]+[^\s)]| of ")
_STATE = lazy_pattern(
    r"(?<!\()(?::(?:hover|focus(?:-within|-visible)?|active|checked|target)|\[(?:open|aria-expanded)[^\]]*\]"
    r"|\.(?:is-|js-)?(?:active|open(?:ed)?|shown?|visible|in|in-view|current|expanded|revealed|animated|loaded))(?![\w-])"
)


class Selector(NamedTuple):
    steps: tuple[tuple[str, str], ...]
    """From the subject outwards: each compound, and the combinator that leads to the next."""
    specificity: tuple[int, int, int]
    names: frozenset[str]
    """The classes and ids that must all be present."""
    pseudo: str
    """`before`, `after` or nothing."""

    @property
    def subject(self) -> str:
        return self.steps[0][0]


def split_list(selectors: str) -> list[str]:
    items = _ITEM.findall(selectors[:20_000]) if "(" in selectors or "[" in selectors else selectors.split(",")
    return [item.strip() for item in items]


def names_in(selector: str) -> set[str]:
    return {name.replace("\\", "") for name in _NAME.findall(selector)}


def in_any_state(selector: str) -> str | None:
    """The selector less what a reader or a script switches, such as `:hover` and `.open`. None if it has none."""
    relaxed = _STATE.sub(":not(x-none)", selector)
    return None if relaxed == selector else relaxed


@lru_cache(maxsize=4096)
def parse_selector(source: str) -> Selector | None:
    pseudo = _PSEUDO_ELEMENT.search(source)
    if pseudo:
        source = source[: pseudo.start()]
        source += "*" * (source[-1:] in " >+~")
    steps = _STEP.findall(source) if len(source) < _LONGEST and not _UNSUPPORTED.search(source) else []
    if not steps:
        return None
    counted = _WHERE.sub("", source)
    return Selector(
        tuple((compound, combinator) for combinator, compound in reversed(steps)),
        (counted.count("#"), len(_CLASS_LIKE.findall(counted)), len(_TYPE.findall(counted))),
        frozenset(names_in(_ARGUMENT.sub("", source))),
        pseudo[1].lower() if pseudo else "",
    )


def select(container: LexborNode | LexborHTMLParser, compound: str) -> list[LexborNode]:
    """Nothing for a selector that the library doesn't know, as in a browser."""
    try:
        return container.css(compound)
    except (SelectolaxError, ValueError):
        return []


class Matcher:
    """Matches selectors in one page, asking the library once for each compound."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._found: dict[str, set[int]] = {}

    def matches(self, node: LexborNode, selector: Selector) -> bool:
        return node.mem_id in self._all(selector.subject) and self.is_placed(node, selector)

    def is_placed(self, node: LexborNode, selector: Selector) -> bool:
        """Whether what is around a subject fits the rest of the selector."""
        reached, combinator = [node], selector.steps[0][1]
        for compound, following in selector.steps[1:]:
            wanted = self._all(compound)
            # After a loose step, the nearest match leaves the most room for the next loose one.
            starts = reached[:1] if combinator == "" else reached[:8]
            reached = [other for each in starts for other in _related(each, combinator) if other.mem_id in wanted]
            if not reached:
                return False
            combinator = following
        return True

    def _all(self, compound: str) -> set[int]:
        if compound not in self._found:
            self._found[compound] = {node.mem_id for node in select(self._tree, compound)}
        return self._found[compound]


def _related(node: LexborNode, combinator: str) -> list[LexborNode]:
    """The ancestors or earlier siblings that a combinator reaches, nearest first."""
    is_upward, most = combinator in ("", ">"), 1 if combinator in (">", "+") else _FARTHEST
    found: list[LexborNode] = []
    other = node.parent if is_upward else node.prev
    while other is not None and len(found) < most:
        if other.is_element_node:
            found.append(other)
        other = other.parent if is_upward else other.prev
    return found
