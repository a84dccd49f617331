"""Puts into a story what the reader has said belongs there, each piece where the page has it."""

from collections.abc import Iterator, Sequence
from html import unescape

from serialist.model.pages import Rendered
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.rendering import html_to_text, read_fragment
from serialist.pages.parse.by_words import selected
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import escape

_TAG = lazy_pattern(r"<(/?)[^>]*?(/?)>")


class Kept:
    """Made before the story is cleaned, since cleaning changes the page."""

    def __init__(self, document: Document, selectors: Sequence[str]) -> None:
        wanted = {node.mem_id for selector in selectors for node in selected(document.body, selector)}
        self._pieces: list[tuple[int, Rendered]] = []
        runs, size = [], 0
        for node in document.body.traverse(include_text=True) if wanted else ():
            text = node.text_content or "" if node.is_text_node else ""
            if node.mem_id in wanted:
                markup = escape(text) if text else node.html or ""
                self._pieces.append((size, read_fragment(markup, document.url)))
            runs.append("".join(text.split()))
            size += len(runs[-1])
        self._page = "".join(runs)

    def added_to(self, story: Rendered) -> Rendered:
        if not self._pieces:
            return story
        placed, at = [], 0
        for block in _blocks(story.html):
            found = self._page.find(_letters(block)[:60], at)
            at = max(found, at)
            placed.append((at, 1, block))
        held, count = {_letters(block) or block for *_, block in placed}, len(placed)
        whole = "".join(held)
        for at, piece in self._pieces:
            for block in _blocks(piece.html):
                words = _letters(block) or block
                if words not in held and (len(words) < 20 or words not in whole):
                    held.add(words)
                    placed.append((at := max(self._page.find(words[:60], at), at), 0, block))
        if len(placed) == count:
            return story
        html = "\n".join(block for *_, block in sorted(placed, key=lambda each: each[:2]))
        images = (*story.images, *(url for _, piece in self._pieces for url in piece.images))
        return Rendered(html, html_to_text(html), tuple(dict.fromkeys(images)))


def _blocks(html: str) -> Iterator[str]:
    """The outermost elements of rendered markup, in which every tag is closed."""
    depth = start = 0
    for tag in _TAG.finditer(html):
        depth += -1 if tag[1] else 0 if tag[2] else 1
        if depth == 0:
            yield html[start : tag.end()].strip()
            start = tag.end()


def _letters(html: str) -> str:
    return "".join(unescape(_TAG.sub("", html)).split())
