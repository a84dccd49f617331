"""The author's notes that stand outside the story."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors, siblings
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.words import clutter_words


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
