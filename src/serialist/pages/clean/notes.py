"""Footnotes, and the author's notes that stand outside the story."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, detach, is_inside, siblings, within
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import escape, text_of, tidy
from serialist.pages.words import clutter_words

_MARKER = re.compile(
    r"[\[(（]?(?:(?:note|注|※|\*)? ?\d{1,3}|[*†‡§※]{1,3}|[a-z]|[ivx]{1,4}|[¹²³⁴⁵⁶⁷⁸⁹⁰①-⑳]+)[\])）]?", re.IGNORECASE
)
_TIP_ATTRIBUTES = (
    "data-footnote",
    "data-note",
    "data-tooltip",
    "data-tip",
    "data-tippy-content",
    "data-content",
    "data-original-title",
    "data-bs-title",
    "title",
)
_TIP_BODY = re.compile(
    r"tool ?tip ?(?:text|content|body)|(?:foot|side) ?note.* (?:text|content|body|note|tooltip)\b|^sidenote"
)
_TIPS = ",".join(f"[{name}]" for name in _TIP_ATTRIBUTES) + ",span[class*=tip],span[class*=note],[role=tooltip]"


@dataclass(slots=True)
class Footnotes:
    marks: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The markup and text of the reference that follows each element."""
    notes: dict[str, LexborNode | str] = field(default_factory=dict)
    tooltips: set[str] = field(default_factory=set)

    def add(self, place: LexborNode, label: str, note: LexborNode | str) -> str:
        # The parts of one chapter are joined later, so a count alone would not be unique.
        text = note if isinstance(note, str) else text_of(note)
        name = f"note-{len(self.notes) + 1}-{zlib.crc32(text.encode()):08x}"
        self.notes[name] = note
        self.refer(place, label, name)
        return name

    def refer(self, place: LexborNode, label: str, name: str) -> None:
        shown = escape(label or str(len(self.notes)))
        self.marks[place.mem_id] = (f'<a role="doc-noteref" href="#{name}">{shown}</a>', label)


def take_footnotes(document: Document, story: LexborNode) -> Footnotes:
    """Lifts end notes and tooltips out of the page."""
    found = Footnotes()
    _take_end_notes(document, story, found)
    for node in within(story, _TIPS):
        if node.tag in ("span", "sup", "abbr", "a", "dfn") and node.mem_id not in found.marks:
            _take_tooltip(node, found)
    return found


def _take_end_notes(document: Document, story: LexborNode, found: Footnotes) -> None:
    references = [link for link in story.css("a[href*='#']") if _MARKER.fullmatch(text_of(link))]
    if not references:
        return
    targets = {node.id or node.attributes.get("name"): node for node in document.body.css("[id],a[name]")}
    taken: dict[int, str] = {}
    for link in references:
        address, _, fragment = (link.attributes.get("href") or "").partition("#")
        target = targets.get(unquote(fragment))
        if target is None or (address and not document.is_here(document.link(address) or "")):
            continue
        note = next((node for node in (target, *ancestors(target, 3)) if node.tag in BLOCK_TAGS), target)
        marker = note if note.tag in BLOCK_TAGS and text_of(note).strip("()[]") == text_of(link).strip("()[]") else None
        if target.tag == "span" and len(text_of(target)) > 8:
            note = target
        elif marker is not None and not is_inside(link, marker):
            note = target = next(siblings(marker, forward=True, most=1), marker)
        if any(outer.mem_id in taken for outer in ancestors(link, 6)) or not _is_note(note, target, link, story):
            continue
        label = text_of(link)
        for part in list(link.iter(include_text=True)):
            detach(part)
        if note.mem_id in taken:
            found.refer(link, label, taken[note.mem_id])
            continue
        for back in within(note, "a[href^='#']"):
            if not re.search(r"\w", text := text_of(back)) or text.lower() in ("back", "return"):
                detach(back)
        taken[note.mem_id] = found.add(link, label, note)
        detach(note)
        if marker is not None:
            detach(marker)


def _is_note(note: LexborNode, target: LexborNode, link: LexborNode, story: LexborNode) -> bool:
    text = text_of(note)
    if note.tag in HEADING_TAGS or is_inside(link, note) or is_inside(story, note) or not 0 < len(text) < 4000:
        return False
    # An anchor in the middle of a paragraph is where a note's link leads back to.
    if (
        note.mem_id != target.mem_id
        and (marker := text_of(target))
        and not text.lstrip("[(").startswith(marker.lstrip("[("))
    ):
        return False
    return note.css_first("h1,h2,h3,h4") is None and not _MARKER.fullmatch(text)


def _take_tooltip(node: LexborNode, found: Footnotes) -> None:
    attributes = node.attributes
    names = roles.words_of(attributes.get("class") or "")
    if attributes.get("role") == "tooltip" or _TIP_BODY.search(names):
        if text := text_of(node):
            for part in list(node.iter(include_text=True)):
                detach(part)
            for name in ("class", "style", "hidden", "id"):
                if name in attributes:
                    del node.attrs[name]
            found.add(node, "", text)
        return
    text = next((value for name in _TIP_ATTRIBUTES if (value := tidy(attributes.get(name)))), "")
    is_link = node.tag == "a" and not (attributes.get("href") or "#").startswith(("#", "javascript:"))
    shown = text_of(node)
    if len(text) < 4 or is_link or not shown or text == shown or "headerlink" in names or shown in "¶§#":
        return
    # A glossary's term has the same tooltip at every mention.
    is_note = node.tag in ("span", "sup") or re.search(r"tip|note", names) or len(text.split()) > 4
    if is_note and text not in found.tooltips:
        found.tooltips.add(text)
        is_marker = _MARKER.fullmatch(shown) and not shown.isalpha()
        for part in list(node.iter(include_text=True)) if is_marker else ():
            detach(part)
        found.add(node, shown if is_marker else "", re.sub(r"</?[a-z][^<>]*>", "", text))


def author_notes(story: LexborNode, *, after: bool) -> list[LexborNode]:
    """The notes on one side of the story, in the page's order."""
    notes = []
    for level in (story, *ancestors(story, 2)):
        for sibling in siblings(level, forward=after, most=5) if level.tag not in ("body", "html") else ():
            notes += list(_notes_in(sibling, 2))[:: 1 if after else -1]
    return notes if after else notes[::-1]


def _notes_in(node: LexborNode, depth: int) -> Iterator[LexborNode]:
    attributes = node.attributes
    found = roles.hints_of(node.tag or "", attributes)
    is_plain_aside = node.tag == "aside" and not attributes
    if (found & roles.CLUTTER and not is_plain_aside) or node.tag not in BLOCK_TAGS or hides_itself(attributes):
        return
    children = list(islice(node.iter(), 8))
    inner = [note for child in children for note in _notes_in(child, depth - 1)] if depth and found & roles.NOTE else []
    if inner and node.css_first("h1,h2,h3") is not None and "note" not in roles.names_of(node).lower():
        yield from inner
    elif found & roles.NOTE or (
        len(children) < 8 and clutter_words.AUTHOR_NOTE.match(node.text()[:200].strip()[:40].lower())
    ):
        if node.tag not in HEADING_TAGS and (
            "note" in roles.names_of(node).lower() or node.css_first("h1,h2.title,h3.title") is None
        ):
            yield node
    elif depth and len(children) < 4:
        for child in children:
            yield from _notes_in(child, depth - 1)
