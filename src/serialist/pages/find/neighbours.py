"""Finds a neighbouring chapter whose link has no label but its title."""

import re

from selectolax.lexbor import LexborNode

from serialist.model.labels import chapter_number, chapter_start, names_chapter
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import squashed, text_of


def numbered_neighbour(document: Document, title: str, step: int) -> str | None:
    """The link whose title is this page's with the number one up or down."""
    own = chapter_number(title) if names_chapter(title) else None
    if own is None:
        return None
    wanted = (*own[:-1], own[-1] + step)
    prefixes = ("", "goto", "read", squashed(title[: chapter_start(title) or 0]))
    for node in document.body.css("a[href]")[:400]:
        text = text_of(node)
        if len(text) > 150 or not re.search(r"\d|[章話话]|chap", text.lower()) or chapter_number(text) != wanted:
            continue
        url = document.link(node.attributes.get("href"))
        is_same_work = names_chapter(text) and squashed(text[: chapter_start(text) or 0]) in prefixes
        if url and is_same_work and document.is_on_site(url) and not document.is_here(url) and not _is_aside(node):
            return url
    return None


def _is_aside(node: LexborNode) -> bool:
    elsewhere = roles.FURNITURE | roles.COMMENTS
    return any(
        roles.hints_of(outer.tag or "", outer.attributes) & elsewhere
        for outer in ancestors(node, 4)
        if outer.tag != "body"
    )
