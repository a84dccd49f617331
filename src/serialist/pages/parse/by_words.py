"""The selector `[text="…"]`, which CSS lacks: a paragraph or line that has these words and no others."""

import json
import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import ancestors, within
from serialist.pages.parse.roles import BLOCK_TAGS
from serialist.pages.parse.text import printable, tidy

_SELECTOR = lazy_pattern(r'\[text="((?:[^"\\]|\\.)+)"\]')
_LONGEST, _COMPARED = 300, 200


def selector_by_words(node: LexborNode) -> str:
    return f"[text={json.dumps(tidy(printable(_text(node)))[:_LONGEST].strip(), ensure_ascii=False)}]"


def selected(body: LexborNode, selector: str) -> list[LexborNode]:
    """What a reader's selector matches, by CSS or by words."""
    if match := _SELECTOR.fullmatch(selector):
        return list(_with_words(body, _folded(re.sub(r"\\(.)", r"\1", match[1]))))
    return within(body, selector)


def is_own_line(text: LexborNode) -> bool:
    """Whether a run of text has only line breaks and blocks on its two sides."""
    parent = text.parent
    is_in_block = parent is not None and parent.tag in BLOCK_TAGS
    return is_in_block and all(
        side is None or side.tag in BLOCK_TAGS or side.tag == "br" for side in (text.prev, text.next)
    )


def _with_words(body: LexborNode, wanted: str) -> Iterator[LexborNode]:
    for first in body.traverse(include_text=True):
        if not (first.is_text_node and (words := _folded(_text(first))) and wanted.startswith(words)):
            continue
        found = first if words == wanted and is_own_line(first) else None
        for outer in ancestors(first):
            if outer.tag == "body" or not wanted.startswith(words := _folded(_text(outer))):
                break
            if words == wanted and outer.tag in BLOCK_TAGS:
                found = found or outer
                break
        if found is not None:
            yield found


def _text(node: LexborNode) -> str:
    return node.text_content or "" if node.is_text_node else node.text()


def _folded(text: str) -> str:
    """Numbers count as one word, since clutter often names its chapter. Only the start of a long line counts."""
    return re.sub(r"\d+", "0", tidy(printable(text)))[:_COMPARED].strip()
