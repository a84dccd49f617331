"""Notes that a word only names: by the id of a hidden box, or by a key in a script's data."""

import re
from collections.abc import Iterator, Mapping

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.edits import Edits
from serialist.pages.clean.notes.note_marks import MARKER, Footnotes, lifted_marker, note_element
from serialist.pages.clean.notes.script_notes import script_notes
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, is_inside, within
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import Attributes, Marked, hides_itself, is_hidden
from serialist.pages.parse.text import escape, text_of

_NOTE_NAME = lazy_pattern(r"\b(?:\w*notes?|fn|\w*tips?|popover|popup|gloss\w*|annot\w*|definition)\b")
_IN_TEXT = lazy_pattern(r"\[\^([\w-]{1,20})\]|\[(\d{1,3})\]|\{\{?(?:note|fn)[:_-]?([\w-]{1,20})\}\}?")
_ARGUMENT = lazy_pattern(r"""[('"#]([\w-]{1,40})['",)]""")
_NO_KEYS = frozenset(("class", "style", "id", "title", "lang", "dir", "role", "tabindex", "rel", "target", "name"))
_LONGEST_NOTE = 4000


def take_named_boxes(edits: Edits, story: LexborNode, callers: Marked, found: Footnotes) -> None:
    """A word names its note by id, or by a key that both carry, and the note is a box that is shown on request."""
    callers = [(node, attributes) for node, attributes in callers if any(_keys(attributes)) and _is_in_sentence(node)]
    boxes = _boxes_by_key(edits.document) if callers else {}
    taken: dict[int, str] = {}
    refused: set[int] = set()
    for node, attributes in callers:
        is_for_note = _NOTE_NAME.search(roles.words_of(f"{attributes.get('class') or ''} {' '.join(attributes)}"))
        named = (
            box
            for name, key in _keys(attributes)
            for each in (f"#{key}", *((f"{name}={key}", f"note {key}") if is_for_note else ()))
            for box in boxes.get(each, ())[:5]
        )
        box = None
        for each in named:
            if each.mem_id in taken or (each.mem_id not in refused and _is_note_box(edits.document, each, node, story)):
                box = each
                break
            if each.mem_id not in refused and len(each.text()) > _LONGEST_NOTE:
                refused.add(each.mem_id)
        if box is None or node.mem_id in found.marks:
            continue
        if box.mem_id not in taken:
            note = note_element(edits.document, (box.html or "").partition(">")[2]) if box.tag == "template" else box
            taken[box.mem_id] = found.add(node, lifted_marker(edits, node), note)
            edits.remove(box)
        elif label := lifted_marker(edits, node):
            found.refer(node, label, taken[box.mem_id])


def _keys(attributes: Attributes) -> Iterator[tuple[str, str]]:
    """Each attribute that may name a note, with that name."""
    for name, value in attributes.items():
        if name in _NO_KEYS or not value or len(value) > 120:
            continue
        if name.startswith("on") or value.startswith("javascript:"):
            yield from ((name, key) for key in _ARGUMENT.findall(value))
        elif name.startswith("aria-"):
            yield from ((name, key) for key in value.split())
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
    if (
        is_inside(caller, box)
        or is_inside(story, box)
        or box.tag in HEADING_TAGS
        or box.css_first("form,input,textarea,h1") is not None
    ):
        return False
    if box.tag != "template" and not 0 < len(box.text().strip()) < _LONGEST_NOTE:
        return False
    hints = roles.hints_of(box.tag or "", attributes)
    if (
        hints & (roles.COMMENTS | roles.NAVIGATION)
        or MARKER.fullmatch(text_of(box))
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


def take_from_scripts(edits: Edits, story: LexborNode, text: str, callers: Marked, found: Footnotes) -> None:
    if not edits.document.scripts:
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
            found.add(node, lifted_marker(edits, node), note_element(edits.document, note))


def _script_keys(node: LexborNode, attributes: Attributes) -> list[str]:
    keys = [key for _, key in _keys(attributes)]
    if _NOTE_NAME.search(roles.words_of(f"{attributes.get('class') or ''} {' '.join(attributes)}")):
        keys += [*filter(None, [attributes.get("id")]), text_of(node).strip("[]()")]
    elif not MARKER.fullmatch(text_of(node)):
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

        holder = note_element(
            edits.document, f"<span>&#8203;{_IN_TEXT.sub(wrapped, escape(node.text_content or ''))}</span>"
        )
        if keys and holder.first_child is not None:
            yield from (
                (span, [key]) for span, key in zip(edits.replace(node, holder.first_child).iter(), keys, strict=True)
            )
