"""Cuts what is in an element into pieces: runs of lines that are set alike, and the elements between them."""

import zlib
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import tidy, weight

BARE = "text"
"""The style of lines that have no element of their own."""
LONGEST_HEADING = 120
"""A longer one is a paragraph that is set in large type."""
_MOST_TEXTS = 400


@dataclass(slots=True, eq=False)
class Piece:
    style: str
    is_lines: bool
    index: int
    """The index of its first element, or for bare text, of the element before it."""
    nodes: list[LexborNode] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    total: int = 0
    linked: int = 0
    prose: int = 0

    @property
    def box(self) -> Box | None:
        """Its first element. Bare text has none."""
        return self.boxes[0] if self.style != BARE else None

    @property
    def last(self) -> int:
        return self.boxes[-1].last if self.boxes else self.index

    def text(self) -> str:
        """Its words, or those of its first and last lines if it has many."""
        nodes = self.nodes if len(self.nodes) < 60 else self.nodes[:40] + self.nodes[-20:]
        return tidy(" ".join(node.text(separator=" ") for node in nodes if not node.is_comment_node)[:20_000])


def pieces_of(parent: Box, alone: Box | None = None) -> list[Piece]:
    """The element's content in order. The child `alone` is a piece by itself."""
    children = iter(parent.children)
    child = next(children, None)
    pieces: list[Piece] = []
    index = parent.index
    styles = [box.style for box in parent.children[:200] if box.prose and not box.blocks]
    # Where each line has a class of its own, classes say nothing.
    is_random = len(styles) > 4 and len(set(styles)) > 0.7 * len(styles)
    for node in parent.node.iter(include_text=True):
        box = None
        if child is not None and child.node.mem_id == node.mem_id:
            box, child = child, next(children, None)
        total = box.total if box else weight(tidy(node.text_content)) if node.is_text_node else 0
        if not total and (box is None or (box is not alone and box.tag == "p" and not node.css_first("img"))):
            if pieces:
                pieces[-1].nodes.append(node)
            continue
        if box is None or (box.tag not in BLOCK_TAGS and not box.blocks and box is not alone):
            style, is_lines = BARE, True
        else:
            is_lines = box is not alone and _is_line(box)
            style = box.tag if is_lines and is_random else box.style
        if not (is_lines and pieces and pieces[-1].is_lines and pieces[-1].style == style):
            pieces.append(Piece(style, is_lines, box.index if box else index))
        piece = pieces[-1]
        piece.nodes.append(node)
        piece.total += total
        piece.prose += box.prose if box else 0 if parent.in_link else total
        if box:
            piece.boxes.append(box)
            piece.linked += box.linked
            index = box.last
    return pieces


def _is_line(box: Box) -> bool:
    is_plain = not (box.hints & roles.APART or box.hidden or box.blocks) and (
        box.tag not in HEADING_TAGS or box.prose > LONGEST_HEADING
    )
    return is_plain and box.tag != "td" and box.linked < 0.5 * box.total


def line_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def texts_in(nodes: Iterable[LexborNode]) -> Iterator[str]:
    """Each stretch of text between tags."""
    for node in nodes:
        for part in (node,) if node.is_text_node else node.traverse(include_text=True):
            if text := (part.text_content or "").strip():
                yield text


def constant_share(nodes: Iterable[LexborNode], constant: Set[int]) -> float:
    """How much of the text is on the site's other chapters too. `constant` holds the hashes of such lines."""
    texts = list(islice(texts_in(nodes), _MOST_TEXTS)) if constant else []
    return sum(len(text) for text in texts if line_hash(text) in constant) / max(1, sum(map(len, texts)))
