"""Footnotes, wherever the page keeps them: in an end list, an attribute, a hidden box or a script's data."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from serialist.pages.clean.edits import Edits
from serialist.pages.clean.script_notes import script_notes
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, is_inside, siblings, within
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import Attributes, Marked, Style, hides_itself, is_hidden
from serialist.pages.parse.text import escape, text_of, tidy
from serialist.pages.words.patterns import Pattern

_MARKER = Pattern(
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
_TIP_BODY = Pattern(
    r"tool ?tip ?(?:text|content|body)|(?:foot|side) ?note.* (?:text|content|body|note|tooltip)\b|^sidenote"
)
_NOTE_NAME = Pattern(r"\b(?:\w*notes?|fn|\w*tips?|popover|popup|gloss\w*|annot\w*|definition)\b")
_IN_TEXT = Pattern(r"\[\^([\w-]{1,20})\]|\[(\d{1,3})\]|\{\{?(?:note|fn)[:_-]?([\w-]{1,20})\}\}?")
_ARGUMENT = Pattern(r"""[('"#]([\w-]{1,40})['",)]""")
_NO_KEYS = frozenset(("class", "style", "id", "title", "lang", "dir", "role", "tabindex", "rel", "target", "name"))
_CALLERS = frozenset(("span", "sup", "abbr", "a", "dfn", "button", "label", "mark", "u", "em", "i", "b", "small"))
_MOST_CALLERS = 2000


@dataclass(slots=True)
class Footnotes:
    marks: dict[int, tuple[str, str, str]] = field(default_factory=dict)
    """For the reference that follows each element: its note's name, its markup and its text."""
    notes: dict[str, LexborNode] = field(default_factory=dict)
    bodies: set[int] = field(default_factory=set)
    """Hidden elements that were emptied of a note, and now hold its mark."""
    texts: set[str] = field(default_factory=set)

    def add(self, place: LexborNode, label: str, note: LexborNode) -> str:
        # The parts of one chapter are joined later, so a count alone would not be unique.
        name = f"note-{len(self.notes) + 1}-{zlib.crc32(text_of(note).encode()):08x}"
        self.notes[name] = note
        self.refer(place, label, name)
        return name

    def refer(self, place: LexborNode, label: str, name: str) -> None:
        shown = escape(label or str(len(self.notes)))
        self.marks[place.mem_id] = (name, f'<a role="doc-noteref" href="#{name}">{shown}</a>', label)


def take_footnotes(edits: Edits, story: LexborNode, marked: Marked, styled: Mapping[int, Style]) -> Footnotes:
    """Lifts the notes out of the page."""
    found = Footnotes()
    if marked:
        _take_end_notes(edits, story, found)
    callers = [
        (node, attributes)
        for node, attributes in marked
        if (node.tag in _CALLERS or "-" in (node.tag or "")) and (len(attributes) > 1 or "style" not in attributes)
    ][:_MOST_CALLERS]
    _take_named_boxes(edits, story, callers, found)
    _take_from_scripts(edits, story, callers, found)
    for node, attributes in callers:
        if node.mem_id not in found.marks and is_inside(node, story):
            _take_tooltip(edits, node, attributes, styled.get(node.mem_id), found)
    return found


def _take_end_notes(edits: Edits, story: LexborNode, found: Footnotes) -> None:
    document = edits.document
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
    return note.css_first("h1,h2,h3,h4") is None and not _MARKER.fullmatch(text)


def _keys(attributes: Attributes) -> Iterator[tuple[str, str]]:
    """Each attribute that may name a note, with that name."""
    for name, value in attributes.items():
        if name in _NO_KEYS or not value or len(value) > 120:
            continue
        if name.startswith("on") or value.startswith("javascript:"):
            yield from ((name, key) for key in _ARGUMENT.findall(value))
        elif (name != "href" or value[0] == "#") and (key := value.removeprefix("#")):
            yield name, key


def _is_in_sentence(node: LexborNode) -> bool:
    block = next((outer for outer in ancestors(node, 5) if outer.tag in BLOCK_TAGS), None)
    own = len(node.text().strip())
    return (
        block is not None
        and block.tag not in HEADING_TAGS
        and own < 80
        and any(
            side is not None and side.tag not in BLOCK_TAGS and side.text().strip()
            for level in (node, *(outer for outer in ancestors(node, 2) if outer.tag not in BLOCK_TAGS))
            for side in (level.prev, level.next)
        )
    )


def _take_named_boxes(edits: Edits, story: LexborNode, callers: Marked, found: Footnotes) -> None:
    """A word names its note by id, or by a key that both carry, and the note is a box that is shown on request."""
    callers = [(node, attributes) for node, attributes in callers if any(_keys(attributes)) and _is_in_sentence(node)]
    boxes = _boxes_by_key(edits.document) if callers else {}
    taken: dict[int, str] = {}
    for node, attributes in callers:
        is_for_note = _NOTE_NAME.search(roles.words_of(f"{attributes.get('class') or ''} {' '.join(attributes)}"))
        named = (
            box
            for name, key in _keys(attributes)
            for each in (f"#{key}", *((f"{name}={key}", f"note {key}") if is_for_note else ()))
            for box in boxes.get(each, ())[:5]
        )
        box = next(
            (box for box in named if box.mem_id in taken or _is_note_box(edits.document, box, node, story)), None
        )
        if box is None or node.mem_id in found.marks:
            continue
        if box.mem_id not in taken:
            note = _parsed(edits.document, (box.html or "").partition(">")[2]) if box.tag == "template" else box
            taken[box.mem_id] = found.add(node, _lifted_marker(edits, node), note)
            edits.remove(box)
        elif label := _lifted_marker(edits, node):
            found.refer(node, label, taken[box.mem_id])


def _boxes_by_key(document: Document) -> dict[str, list[LexborNode]]:
    boxes: dict[str, list[LexborNode]] = {}
    for node in within(document.body, "[id],[class*=note],[class*=tip],[role=tooltip],[hidden]")[:20_000]:
        attributes = node.attributes
        keys = [f"{name}={value}" for name, value in attributes.items() if name.startswith("data-")]
        if name := attributes.get("id"):
            keys.append(f"#{name}")
            if numbered := re.fullmatch(r"(?:\w*note|fn|\w*tip)[a-z_:-]*?[_:-]?(\d+)", name[:60]):
                keys.append(f"note {numbered[1]}")
        for key in keys:
            boxes.setdefault(key, []).append(node)
    return boxes


def _is_note_box(document: Document, box: LexborNode, caller: LexborNode, story: LexborNode) -> bool:
    attributes = box.attributes
    if is_inside(caller, box) or box.tag in HEADING_TAGS or box.css_first("form,input,textarea,h1") is not None:
        return False
    if box.tag != "template" and not _is_note(box, box, caller, story) and not 0 < len(box.text()) < 600:
        return False
    hints = roles.hints_of(box.tag or "", attributes)
    if (
        hints & (roles.COMMENTS | roles.NAVIGATION)
        or _MARKER.fullmatch(text_of(box))
        or (box.tag == caller.tag and attributes.get("class") == caller.attributes.get("class"))
    ):
        return False
    lineage = [outer for outer in (box, *ancestors(box, 2)) if not is_inside(caller, outer)]
    is_unseen = (
        box.tag in ("template", "dialog")
        or "popover" in attributes
        or any(hides_itself(outer.attributes) or is_hidden(document.full_styles.of(outer)) for outer in lineage)
    )
    names = roles.words_of(" ".join([*map(roles.names_of, lineage), attributes.get("role") or ""]))
    if caller.tag == "a" and not is_unseen:
        # A manual's cross-reference leads to a note or a glossary's entry that is read in its own place.
        return bool(re.search(r"tip|pop|foot ?note", names)) and not is_inside(box, story)
    return bool(_NOTE_NAME.search(names)) or (is_unseen and not (hints & roles.SPOILER and is_inside(box, story)))


def _take_from_scripts(edits: Edits, story: LexborNode, callers: Marked, found: Footnotes) -> None:
    text = story.text() if edits.document.scripts else ""
    if not text:
        return
    keyed = [
        (node, keys)
        for node, attributes in callers
        if node.mem_id not in found.marks and (keys := _script_keys(node, attributes)) and _is_in_sentence(node)
    ]
    keyed += [
        (node, [key])
        for node in story.css("sup")
        if not node.attributes and (key := node.text().strip("[]() ")).isdecimal() and node.css_first("a,span") is None
    ]
    has_markers = ("[" in text or "{" in text) and _IN_TEXT.search(text)
    notes = script_notes(edits.document) if keyed or has_markers else {}
    if notes and has_markers:
        keyed += _markers_in_text(edits, story, notes, found)
    for node, keys in keyed:
        note = next((notes[key] for key in keys if key in notes), None)
        if note and note not in found.texts and not any(outer.mem_id in found.marks for outer in ancestors(node, 2)):
            found.texts.add(note)
            found.add(node, _lifted_marker(edits, node), _parsed(edits.document, note))


def _script_keys(node: LexborNode, attributes: Attributes) -> list[str]:
    keys = [key for _, key in _keys(attributes)]
    if _NOTE_NAME.search(roles.words_of(f"{attributes.get('class') or ''} {' '.join(attributes)}")):
        keys += [*filter(None, [attributes.get("id")]), text_of(node).strip("[]()")]
    elif not _MARKER.fullmatch(text_of(node)):
        # A word's number may be anything's, such as its paragraph's.
        keys = [key for key in keys if not key.isdecimal() or "note" in (attributes.get("onclick") or "").lower()]
    return keys


def _markers_in_text(
    edits: Edits, story: LexborNode, notes: Mapping[str, str], found: Footnotes
) -> Iterator[tuple[LexborNode, list[str]]]:
    """Gives each `[1]` or `[^a]` that has a note an element of its own."""
    for node in [node for node in story.traverse(include_text=True) if _IN_TEXT.search(node.text_content or "")][:500]:
        if any(outer.tag in ("pre", "code", "a") or outer.mem_id in found.marks for outer in ancestors(node, 3)):
            continue
        keys: list[str] = []

        def wrapped(marker: re.Match[str], keys: list[str] = keys) -> str:
            if (key := marker[marker.lastindex or 0]) not in notes:
                return marker[0]
            keys.append(key)
            return f"<span>{marker[0] if marker[2] else key * key.isdecimal()}</span>"

        holder = _parsed(
            edits.document, f"<span>&#8203;{_IN_TEXT.sub(wrapped, escape(node.text_content or ''))}</span>"
        )
        if keys and holder.first_child is not None:
            yield from (
                (span, [key]) for span, key in zip(edits.replace(node, holder.first_child).iter(), keys, strict=True)
            )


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
            found.add(node, "", _parsed(edits.document, node.inner_html or ""))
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
        found.add(node, _lifted_marker(edits, node), _parsed(edits.document, text))


def _lifted_marker(edits: Edits, node: LexborNode) -> str:
    """Takes the element's text for the note's label if it is a mark such as `[1]`, and not a word."""
    shown = text_of(node)
    if not _MARKER.fullmatch(shown) or shown.isalpha():
        return ""
    edits.empty(node)
    return shown


def _parsed(document: Document, markup: str) -> LexborNode:
    """A note's markup as an element outside the page."""
    holder = document.tree.create_node("div")
    holder.inner_html = markup if markup.count("<") < 200 else escape(re.sub(r"<[^<>]*>", "", markup))
    return holder
