"""CSS selectors that name one element of a page."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document, ancestors, siblings

_MOST_SIBLINGS = 3000
_APART = ("aside", "nav", "header", "footer", "form")
# Not every letter is allowed in a selector. These are.
_PLAIN_NAME = lazy_pattern(r"(?![\d-])(?=[\w-]+\Z)[!-~\xc0-\u052f\u3041-\u30ff]{1,41}")


def selectors_for(document: Document, node: LexborNode) -> Iterator[str]:
    """Each selector that matches this element alone, the likeliest to hold on other pages first."""
    own = _names(node)
    parents = list(ancestors(node, 30))
    candidates = list(own)
    path = ""
    for parent in parents[:4]:
        candidates += [f"{outer} > {path}{inner}" for outer in _names(parent)[:3] for inner in own]
        path = f"{_names(parent)[-1]} > {path}"
    places = [_place(element) for element in (node, *parents) if element.tag not in ("html", "body")]
    # Counting places takes the library a time that grows with the square of the number of siblings.
    if all(sum(1 for _ in islice(parent.iter(), _MOST_SIBLINGS)) < _MOST_SIBLINGS for parent in parents):
        candidates.append(" > ".join(["body", *reversed(places)]))
    for selector in dict.fromkeys(candidates):
        matches = document.tree.css(selector)
        if len(matches) == 1 and matches[0].mem_id == node.mem_id:
            yield selector


def selector_for(document: Document, node: LexborNode) -> str:
    return next(selectors_for(document, node), _names(node)[0])


def name_for(document: Document, node: LexborNode) -> str | None:
    """A selector of the element's own name, with any number in it left open, that matches no other text on the page."""
    names = [_unnumbered(name) for name in _names(node) if name != node.tag] + [node.tag or ""] * (node.tag in _APART)
    text = node.text()
    return next((name for name in names if all(each.text() == text for each in document.tree.css(name))), None)


def _unnumbered(name: str) -> str:
    """`div#blk-2` is `div#blk-3` on the next page."""
    match = re.fullmatch(r"([^#.]+)([#.])(\D{2,})\d.*", name)
    return f'{match[1]}[{"id^" if match[2] == "#" else "class*"}="{match[3]}"]' if match else name


def frame_of(node: LexborNode) -> str:
    """The tag and first class of each element around this one."""
    around = [outer for outer in ancestors(node, 4) if outer.tag not in ("body", "html")]
    classes = [(outer.attributes.get("class") or "").strip().partition(" ")[0] for outer in around]
    return " ".join(f"{outer.tag}.{re.sub(r'[0-9]+', '', name)}" for outer, name in zip(around, classes, strict=True))


def _tag(node: LexborNode) -> str:
    return node.tag if node.tag and _PLAIN_NAME.fullmatch(node.tag) else "*"


def _names(node: LexborNode) -> list[str]:
    tag, attributes = _tag(node), node.attributes
    names = [f"{tag}#{name}" for name in [attributes.get("id") or ""] if _PLAIN_NAME.fullmatch(name)]
    names += [f"{tag}.{name}" for name in (attributes.get("class") or "").split()[:5] if _PLAIN_NAME.fullmatch(name)]
    names += [
        f"{tag}[{key}={value}]"
        for key in ("itemprop", "role")
        if _PLAIN_NAME.fullmatch(value := attributes.get(key) or "")
    ]
    # A bare `div` would still match something after a redesign.
    return sorted(names, key=lambda name: bool(re.search(r"\d{2}", name))) + [tag] * (
        not names or tag in ("h1", "main", "article", "body")
    )


def _place(node: LexborNode) -> str:
    name = next((name for name in _names(node) if "." in name and not re.search(r"\d", name)), _tag(node))
    return f"{name}:nth-child({1 + sum(1 for _ in siblings(node, forward=False, most=_MOST_SIBLINGS))})"
