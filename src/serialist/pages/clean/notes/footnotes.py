"""Footnotes, wherever the page keeps them: in an end list, an attribute, a hidden box or a script's data."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.edits import Edits
from serialist.pages.clean.notes.distant_notes import take_from_scripts, take_named_boxes
from serialist.pages.clean.notes.note_marks import MARKER, Footnotes, lifted_marker, note_element
from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors, is_inside, siblings, within
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import Attributes, Marked, Style, is_hidden
from serialist.pages.parse.text import text_of, tidy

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
_TIP_BODY = lazy_pattern(
    r"(?:tool ?tip|pop ?(?:up|over)) ?(?:text|content|body)"
    r"|(?:foot|side) ?note.* (?:text|content|body|note|tooltip)\b|^sidenote"
)
_CALLERS = frozenset(("span", "sup", "abbr", "a", "dfn", "button", "label", "mark", "u", "em", "i", "b", "small"))
_MOST_CALLERS = 2000


def take_footnotes(
    edits: Edits, story: LexborNode, text: str, marked: Marked, styled: Mapping[int, Style]
) -> Footnotes:
    """Lifts the notes out of the page. `text` is the story's."""
    found = Footnotes()
    if marked:
        _take_end_notes(edits, story, found)
    callers = [
        (node, attributes)
        for node, attributes in marked
        if (node.tag in _CALLERS or "-" in (node.tag or "")) and (len(attributes) > 1 or "style" not in attributes)
    ][:_MOST_CALLERS]
    take_named_boxes(edits, story, callers, found)
    take_from_scripts(edits, story, text, callers, found)
    for node, attributes in callers:
        if node.mem_id not in found.marks and is_inside(node, story):
            _take_tooltip(edits, node, attributes, styled.get(node.mem_id), found)
            found.unfound += _awaits_note(node, attributes, found)
    return found


def _take_end_notes(edits: Edits, story: LexborNode, found: Footnotes) -> None:
    document = edits.document
    references = [link for link in story.css("a[href*='#']") if MARKER.fullmatch(text_of(link))]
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
        # A note's link back looks like a mark too.
        if not is_inside(link, story) or not _is_note(note, target, link, story):
            continue
        label = text_of(link)
        edits.empty(link)
        if note.mem_id in taken:
            found.refer(link, label, taken[note.mem_id])
            continue
        for back in within(note, "a[href^='#']"):
            if not re.search(r"\w", text := text_of(back)) or text.lower() in ("back", "return"):
                edits.remove(back)
        taken[note.mem_id] = found.add(link, label, note)
        edits.remove(note)
        if marker is not None:
            edits.remove(marker)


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
    return note.css_first("h1,h2,h3,h4") is None and not MARKER.fullmatch(text)


def _take_tooltip(
    edits: Edits, node: LexborNode, attributes: Attributes, style: Style | None, found: Footnotes
) -> None:
    names = roles.words_of(attributes.get("class") or "")
    is_popped = style is not None and is_hidden(style.values) and style.values.get("position") == "absolute"
    if (
        attributes.get("role") == "tooltip"
        or _TIP_BODY.search(names)
        or (style and is_popped and edits.document.full_styles.can_show(node, style.values))
    ):
        if text_of(node):
            found.add(node, "", note_element(edits.document, node.inner_html or ""))
            found.bodies.add(node.mem_id)
            edits.empty(node)
        return
    text = next((value for name in _TIP_ATTRIBUTES if (value := tidy(attributes.get(name)))), "")
    if len(text) < 4 or node.tag not in ("span", "sup", "abbr", "a", "dfn"):
        return
    is_link = node.tag == "a" and not (attributes.get("href") or "#").startswith(("#", "javascript:"))
    shown = text_of(node)
    is_key = re.fullmatch(r"[a-z]+[_:-]?\d+|\d+", text) and text != attributes.get("title")
    if is_link or is_key or not shown or text == shown or "headerlink" in names or shown in "¶§#":
        return
    # A glossary's term has the same tooltip at every mention.
    is_note = node.tag in ("span", "sup") or re.search(r"tip|note", names) or len(text.split()) > 4
    if is_note and text not in found.texts:
        found.texts.add(text)
        found.add(node, lifted_marker(edits, node), note_element(edits.document, text))


def _awaits_note(node: LexborNode, attributes: Attributes, found: Footnotes) -> bool:
    """A mark that leads nowhere by itself, and names a note that a script would fetch."""
    if node.mem_id in found.marks or not any(re.match(r"data-(?:\w*note|fn)", name) for name in attributes):
        return False
    text = text_of(node)
    is_served = any(other.mem_id in found.marks for other in (*node.css("*")[:10], *ancestors(node, 2)))
    return not is_served and (not text or bool(MARKER.fullmatch(text))) and node.css_first("a[href*='#']") is None
