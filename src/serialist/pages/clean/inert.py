"""A copy of a page that is safe to show, in which a reader can point at the story, clutter or a link."""

import re
from collections import Counter
from functools import partial

from selectolax.lexbor import LexborNode

from serialist.model.pages import Source
from serialist.pages.find.links.roles import is_navigation
from serialist.pages.parse.boxes import Box, survey
from serialist.pages.parse.by_words import is_own_line, selector_by_words
from serialist.pages.parse.cost import at_bounded_cost
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, UNREAD_TAGS
from serialist.pages.parse.selectors import name_for, selector_for
from serialist.pages.parse.text import escape, printable, quoted, tidy

_KEPT = (BLOCK_TAGS | {"b", "i", "u", "s", "em", "strong", "code", "sub", "sup", "small"}) - {"body", "form", "dialog"}
_BLOCKS = frozenset(
    "div section article main aside nav header footer td ul ol form center blockquote table".split()  # noqa: SIM905
)
_ANY_BLOCK = ",".join(sorted(BLOCK_TAGS | {"br"}))
_MOST_BLOCKS = 300
_FEW_LETTERS = 150
_MOST_LINKS = 40


def inert_copy(source: Source, story: str = "") -> str:
    """An HTML fragment with no script, style, link or image. `story` is the text that is taken from it now.

    What can be tapped has a selector for each use: `data-body`, `data-keep`, `data-drop` and `data-next`.
    """
    return at_bounded_cost(partial(_copy, source, story), [source]).value


def _copy(source: Source, story: str) -> str:
    document = Document.parse(source)
    taps = _Taps(document, story)
    parts: list[str] = []
    stack = [("", document.body.iter(include_text=True))]
    while stack:
        for node in stack[-1][1]:
            tag = node.tag or "-"
            if tag == "-text":
                text, marks = escape(printable(node.text_content or "")), taps.of_line(node)
                parts.append(f"<span{marks}>{text}</span>" if marks else text)
            elif tag in ("br", "hr"):
                parts.append(f"<{tag}>")
            elif tag == "img":
                parts.append(f"<span data-image>[{escape(tidy(node.attributes.get('alt'))[:80]) or 'image'}]</span>")
            elif tag[0] != "-" and tag not in UNREAD_TAGS:
                name = tag if tag in _KEPT else "div" if tag in BLOCK_TAGS else "span"
                parts.append(f"<{name}{taps.of_element(node)}>")
                stack.append((f"</{name}>", node.iter(include_text=True)))
                break
        else:
            parts.append(stack.pop()[0])
    return "".join(parts)


class _Taps:
    """Clutter is known by its name or its words. By its place, it would be a paragraph of the next chapter."""

    def __init__(self, document: Document, story: str) -> None:
        self._document = document
        self._lines = [_letters(line)[:40] for line in story.split("\n") if line.strip()][:60]
        self._story = _letters(story)
        self._candidates = {box.node.mem_id for box in _candidates(survey(document))}
        self._own_blocks: set[int] = set()
        """The blocks that would be kept whole, and all inside them."""

    def of_element(self, node: LexborNode) -> str:
        is_candidate, is_inside = node.mem_id in self._candidates, self._is_in_own_block(node)
        if is_inside:
            self._own_blocks.add(node.mem_id)
        if node.tag == "a":
            return _attributes(next=selector_for(self._document, node)) if is_candidate else ""
        is_paragraph = node.tag in BLOCK_TAGS and not any(each.css_first(_ANY_BLOCK) for each in node.iter())
        if not (is_candidate or is_paragraph) or not (text := _letters(node.text())):
            return ""
        words, name = selector_by_words(node), name_for(self._document, node) if is_candidate else None
        is_story = 2 * sum(line in text for line in self._lines) > len(self._lines)
        is_line = is_paragraph and not name
        # A selector by position is costly to find, and only worth it for more than a few words.
        is_placed = is_candidate and (is_story or (not is_line and len(text) > _FEW_LETTERS))
        whole = name or (selector_for(self._document, node) if is_placed else None)
        if is_story:
            return _attributes(body=whole)
        is_line = is_line or not whole
        if not is_line:
            self._own_blocks.add(node.mem_id)
        keep = None if text in self._story or (is_line and is_inside) else words if is_line else whole
        return _attributes(body=None if is_line else whole, keep=keep, drop=name or words)

    def of_line(self, text: LexborNode) -> str:
        letters = _letters(text.text_content or "")
        if not (letters and (text.prev or text.next) and is_own_line(text)):
            return ""
        words = selector_by_words(text)
        return _attributes(keep=None if letters in self._story or self._is_in_own_block(text) else words, drop=words)

    def _is_in_own_block(self, node: LexborNode) -> bool:
        return node.parent is not None and node.parent.mem_id in self._own_blocks


def _candidates(boxes: list[Box]) -> list[Box]:
    styles = Counter(box.style for box in boxes)
    blocks = [b for b in boxes if b.total and (b.tag in _BLOCKS or (b.style != b.tag and styles[b.style] < 4))]
    links = [box for box in boxes[:20_000] if box.tag == "a" and box.links]
    blocks.sort(key=lambda box: (box.style == box.tag, -box.total))
    links.sort(key=lambda box: not is_navigation(box.node))
    # Each selector is checked against the whole page, so a huge page gets fewer.
    share = min(1.0, 5000 / len(boxes))
    return blocks[: int(_MOST_BLOCKS * share) + 5] + links[: int(_MOST_LINKS * share) + 5]


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text) or "".join(text.split())


def _attributes(**selectors: str | None) -> str:
    return "".join(f" data-{use}={quoted(selector)}" for use, selector in selectors.items() if selector)
