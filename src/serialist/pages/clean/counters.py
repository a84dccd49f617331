"""Tells the little numbers that count a paragraph's comments from footnote marks and from the story's own numbers."""

import re
from collections import defaultdict
from collections.abc import Mapping

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.edits import Edits
from serialist.pages.parse import roles
from serialist.pages.parse.styles import Marked, Style
from serialist.pages.weights.counters import WEIGHTS
from serialist.pages.words import clutter_words

_COUNT = lazy_pattern(r"\W{0,4}(\d{1,4}(?:[.,]\d{1,3})?)[kK+]?\W{0,6}(\w{0,12})\W{0,2}")
_BADGE = lazy_pattern(r"\b(?:count(?:er)?|cnt|bubble|badge|balloon|reactions?|likes?)\b")
_NOTE = lazy_pattern(r"\b(?:\w*notes?|fn\w*|ref\w*|cit\w+|verse|line|page\w*)\b")
_SENTENCE_END = tuple('.!?…"”’»)）。！？」』—*')
_LONGEST_LABEL = 30
_MOST_KINDS = 50
_TAGS = frozenset(("span", "a", "sup", "sub", "small", "i", "em", "b", "div", "label", "aside"))


def drop_counters(edits: Edits, story: LexborNode, marked: Marked, styled: Mapping[int, Style]) -> int:
    """Says how many there were."""
    dropped = 0
    for group in candidates(marked):
        rivals = [(False, {"is_story": 1.0}), (True, features(group, story, styled))]
        if choose(rivals, WEIGHTS).value:
            dropped += len(group)
            for node in group:
                edits.remove(node)
    return dropped


def candidates(marked: Marked) -> list[list[LexborNode]]:
    """The elements that hold only a number, grouped by how they are marked up."""
    groups: dict[tuple[str | None, str], list[LexborNode]] = defaultdict(list)
    for node, attributes in marked:
        tag = node.tag or ""
        if (tag in _TAGS or "-" in tag) and len(text := node.text()) < 200:
            count = _COUNT.fullmatch(" ".join(text.split()))
            if count and (not count[2] or clutter_words.COMMENT_WORD.search(count[2].lower())):
                groups[tag, (attributes.get("class") or "").strip().partition(" ")[0]].append(node)
    return sorted(groups.values(), key=len, reverse=True)[:_MOST_KINDS]


def features(group: list[LexborNode], story: LexborNode, styled: Mapping[int, Style]) -> Features:
    first, sample = group[0], group[:50]
    attributes = first.attributes
    names = roles.words_of(attributes.get("class") or "")
    labels = [" ".join(filter(None, map(node.attributes.get, ("title", "aria-label")))) for node in sample]
    label = labels[0] if len(labels[0]) < _LONGEST_LABEL else ""
    said = " ".join([names, label, *attributes, *filter(None, map(attributes.get, ("href", "onclick"))), first.text()])
    numbers = [int(re.sub(r"\D", "", node.text()) or 0) for node in sample]
    style = styled.get(first.mem_id)
    return {
        "mentions_comments": bool(clutter_words.COMMENT_WORD.search(said.lower())) or "💬" in said,
        "named_as_badge": bool(_BADGE.search(names)),
        "is_control": attributes.get("role") == "button"
        or not attributes.keys().isdisjoint(("onclick", "tabindex", "href"))
        or (style is not None and style.values.get("cursor") == "pointer"),
        "has_permalink": first.css_first("a") is not None and any(sign in first.text() for sign in "¶§🔗"),
        "has_data": any(name.startswith("data-") for name in attributes),
        "after_paragraph": sum(map(_ends_paragraph, sample)) / len(sample),
        "in_many_paragraphs": len(group) >= 3,
        "counts_up": len(group) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))),
        "named_as_mark": bool(_NOTE.search(f"{names} {attributes.get('role')}")) or first.tag == "sup",
        "has_own_note": len({re.sub(r"\d", "", label) for label in labels}) > 2 or len(labels[0]) >= _LONGEST_LABEL,
        "leads_to_note": _leads_to_note(first, story),
    }


def _ends_paragraph(node: LexborNode) -> bool:
    """It follows a finished sentence, and no words follow it on its line."""
    before, after = node.prev, node.next
    if before is not None and not before.text().strip():
        before = before.prev
    is_last = after is None or not after.text().strip() or after.tag in roles.BLOCK_TAGS
    return is_last and before is not None and before.text().rstrip().endswith(_SENTENCE_END)


def _leads_to_note(node: LexborNode, story: LexborNode) -> bool:
    link = node.css_first("a[href*='#']")
    name = (link.attributes.get("href") or "").partition("#")[2] if link is not None else ""
    if not re.fullmatch(r"[\w:.-]+", name) or clutter_words.COMMENT_WORD.search(name.lower()):
        return False
    return story.parser.css_first(f"[id='{name}'],a[name='{name}']") is not None
