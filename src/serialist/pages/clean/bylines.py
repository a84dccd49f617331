"""Tells the line of date, author and length under a chapter's heading from a story that opens with a date."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.document import siblings
from serialist.pages.parse.text import text_of, weight
from serialist.pages.weights.bylines import WEIGHTS
from serialist.pages.words import clutter_words

_LONGEST = 200
_DATE = lazy_pattern(r"\b(?:19|20)\d\d(?!\d)")
_CLOCK = lazy_pattern(r"\d:\d\d")
_NAMED = lazy_pattern(r"\b(?:date|pub\w*|posted|updated|info|stats?|attach|author|count|views|\w*time)\b")


def bylines(heading: LexborNode, story: LexborNode) -> list[LexborNode]:
    rival = (False, {"is_story": 1.0})
    return [node for node in candidates(heading, story) if choose([rival, (True, features(node))], WEIGHTS).value]


def candidates(heading: LexborNode, story: LexborNode) -> Iterator[LexborNode]:
    """The short elements that follow the heading, or the box that it stands in."""
    level: LexborNode | None = heading
    for _ in range(3):
        if level is None or level.mem_id == story.mem_id:
            return
        for node in siblings(level, forward=True, most=3):
            if weight(text_of(node)) > _LONGEST:
                return
            if node.css_first("img,h1,h2,h3") is None:
                yield node
        level = level.parent


def features(node: LexborNode) -> Features:
    text, parts = " ".join(node.text(separator=" ").split()).lower(), node.css("*")[:30]
    names = roles.words_of(" ".join(map(roles.names_of, parts)))
    stamp = node.css_first("time[datetime]")
    return {
        "has_timestamp": stamp is not None,
        "has_date": bool(_DATE.search(text)),
        "has_clock": bool(_CLOCK.search(text)),
        "gives_length": bool(clutter_words.LENGTH.search(text)),
        "says_posted": bool(clutter_words.POSTED.search(text)),
        "named_as_byline": bool(_NAMED.search(names)),
        "has_icon": any(part.tag == "svg" or (part.tag == "i" and part.first_child is None) for part in parts),
        "has_link": node.css_first("a[href]") is not None,
        "is_paragraph": node.tag in ("p", "blockquote"),
        "is_sentence": text.endswith((".", "。", "!", "?", "”", '"', "」")),
    }
