"""Changes to a parsed page that are taken back afterwards, so that the page can be read again in another way."""

from collections.abc import Iterable
from typing import Self

from selectolax.lexbor import LexborNode

from serialist.pages.parse.document import Document, detach


class Edits:
    """On leaving the `with` block, every node is back in its place."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._places: list[tuple[LexborNode, LexborNode | None, LexborNode | None]] = []
        """Each node that was touched, with the parent and next sibling that it had."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for node, parent, following in reversed(self._places):
            if following is not None:
                following.insert_before(node, move=True)
            elif parent is not None:
                parent.insert_child(node, move=True)
            else:
                detach(node)

    def remove(self, node: LexborNode) -> None:
        """Takes the node out. It can still be read."""
        if (parent := node.parent) is not None:
            self._places.append((node, parent, node.next))
            self.document.note_cut(node)
            detach(node)

    def empty(self, node: LexborNode) -> None:
        for part in list(node.iter(include_text=True)):
            self.remove(part)

    def add_text(self, node: LexborNode, text: str, *, at_start: bool = False) -> None:
        if at_start and (first := node.first_child) is not None:
            first.insert_before(text)
            added = node.first_child
        else:
            node.insert_child(text)
            added = node.last_child
        if added is not None:
            self._places.append((added, None, None))

    def replace(self, node: LexborNode, other: LexborNode) -> LexborNode:
        """Puts a copy of `other` in the node's place, and returns the copy."""
        node.insert_before(other)
        added = node.prev or other
        self._places.append((added, None, None))
        self.remove(node)
        return added

    def reorder(self, parent: LexborNode, children: Iterable[LexborNode]) -> None:
        for child in children:
            if child.next is not None:
                self._places.append((child, parent, child.next))
                parent.insert_child(child, move=True)
