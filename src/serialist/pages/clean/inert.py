"""A copy of a page that is safe to show, in which a reader can point at the right block."""

from collections import Counter

from selectolax.lexbor import LexborNode

from serialist.model.pages import Source
from serialist.pages.find.links.roles import is_navigation
from serialist.pages.parse.boxes import Box, survey
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, UNREAD_TAGS
from serialist.pages.parse.selectors import selector_for
from serialist.pages.parse.text import escape, printable, quoted, tidy

_KEPT = (BLOCK_TAGS | {"b", "i", "u", "s", "em", "strong", "code", "sub", "sup", "small"}) - {"body", "form", "dialog"}
_BLOCKS = frozenset(
    [
        "div",
        "section",
        "article",
        "main",
        "aside",
        "nav",
        "header",
        "footer",
        "td",
        "ul",
        "ol",
        "form",
        "center",
        "blockquote",
        "table",
    ]
)
_MOST_BLOCKS = 300
_MOST_LINKS = 200


def inert_copy(source: Source) -> str:
    """An HTML fragment with no script, style, link or image.

    Each block that could be the story, or clutter in it, has `data-selector`. Each link that could lead to the next
    chapter is a `<span>` with `data-selector` and `data-link`.
    """
    document = Document.parse(source)
    selectors = {box.node.mem_id: selector_for(document, box.node) for box in _candidates(survey(document))}
    parts: list[str] = []
    stack = [("", document.body.iter(include_text=True))]
    while stack:
        for node in stack[-1][1]:
            tag = node.tag or "-"
            if tag == "-text":
                parts.append(escape(printable(node.text_content or "")))
            elif tag in ("br", "hr"):
                parts.append(f"<{tag}>")
            elif tag == "img":
                parts.append(f"<span data-image>[{escape(tidy(node.attributes.get('alt'))[:80]) or 'image'}]</span>")
            elif tag[0] != "-" and tag not in UNREAD_TAGS:
                name = tag if tag in _KEPT else "div" if tag in BLOCK_TAGS else "span"
                parts.append(f"<{name}{_marks(node, selectors.get(node.mem_id))}>")
                stack.append((f"</{name}>", node.iter(include_text=True)))
                break
        else:
            parts.append(stack.pop()[0])
    return "".join(parts)


def _candidates(boxes: list[Box]) -> list[Box]:
    styles = Counter(box.style for box in boxes)
    blocks = [b for b in boxes if b.total and (b.tag in _BLOCKS or (b.style != b.tag and styles[b.style] < 4))]
    links = [box for box in boxes[:20_000] if box.tag == "a" and box.links]
    blocks.sort(key=lambda box: -box.total)
    links.sort(key=lambda box: not is_navigation(box.node))
    # Each selector is checked against the whole page, so a huge page gets fewer.
    share = min(1.0, 5000 / len(boxes))
    return blocks[: int(_MOST_BLOCKS * share) + 5] + links[: int(_MOST_LINKS * share) + 5]


def _marks(node: LexborNode, selector: str | None) -> str:
    return "" if selector is None else f" data-selector={quoted(selector)}{' data-link' * (node.tag == 'a')}"
