"""The footnotes of one page, and the marks that refer to them."""

import re
import zlib
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.edits import Edits
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import escape, text_of

MARKER = lazy_pattern(
    r"[\[(（]?(?:(?:note|注|※|\*)? ?\d{1,3}|[*†‡§※]{1,3}|[a-z]|[ivx]{1,4}|[¹²³⁴⁵⁶⁷⁸⁹⁰①-⑳]+)[\])）]?", re.IGNORECASE
)


@dataclass(slots=True)
class Footnotes:
    marks: dict[int, tuple[str, str, str]] = field(default_factory=dict)
    """For the reference that follows each element: its note's name, its markup and its text."""
    notes: dict[str, LexborNode] = field(default_factory=dict)
    bodies: set[int] = field(default_factory=set)
    """Hidden elements that were emptied of a note, and now hold its mark."""
    texts: set[str] = field(default_factory=set)
    unfound: int = 0
    """How many marks call for a note that is nowhere in the page."""

    def add(self, place: LexborNode, label: str, note: LexborNode) -> str:
        # The parts of one chapter are joined later, so a count alone would not be unique.
        name = f"note-{len(self.notes) + 1}-{zlib.crc32(text_of(note).encode()):08x}"
        self.notes[name] = note
        self.refer(place, label, name)
        return name

    def refer(self, place: LexborNode, label: str, name: str) -> None:
        shown = escape(label or str(len(self.notes)))
        self.marks[place.mem_id] = (name, f'<a role="doc-noteref" href="#{name}">{shown}</a>', label)


def lifted_marker(edits: Edits, node: LexborNode) -> str:
    """Takes the element's text for the note's label if it is a mark such as `[1]`, and not a word."""
    shown = text_of(node)
    if not MARKER.fullmatch(shown) or shown.isalpha():
        return ""
    edits.empty(node)
    return shown


def note_element(document: Document, markup: str) -> LexborNode:
    """A note's markup as an element outside the page."""
    holder = document.tree.create_node("div")
    holder.inner_html = markup if markup.count("<") < 200 else escape(re.sub(r"<[^<>]*>", "", markup))
    return holder
