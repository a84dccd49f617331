"""Chooses the element at the heart of the story: the likeliest run of prose. `extent` finds how far the story goes."""

import heapq
import math
from collections import Counter
from collections.abc import Set

from serialist.model.choice import Choice, Features, choose, score
from serialist.pages.find.links.roles import role_of
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.pieces import LONGEST_HEADING, constant_share
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of
from serialist.pages.weights.story import HEART
from serialist.pages.words.clutter_words import is_small_print

_PARAGRAPH_TAGS = frozenset(
    ("p", "pre", "blockquote", "ul", "ol", "dl", "li", "dd", "dt", "figure", "center", "details")
)
_NEVER_WHOLE = HEADING_TAGS | {"a", "ul", "ol", "dl", "tr", "tbody", "thead"}
_MOST_CANDIDATES = 8
_LITTLE = 200


def find_story(boxes: list[Box]) -> Box | None:
    return choose_heart(boxes, bars_of(boxes)).value


def choose_heart(
    boxes: list[Box], bars: list[int], constant: Set[int] = frozenset(), learned: Box | None = None
) -> Choice[Box]:
    """Chooses the likeliest run of prose. `constant` hashes lines that all chapters have; `learned` holds theirs."""
    title = next((box for box in reversed(boxes) if box.tag == "h1" and not box.zone & roles.CLUTTER), None)
    end = _last_bar(boxes, bars)
    candidates = heapq.nlargest(
        _MOST_CANDIDATES,
        ((box, _features(box, prose, title, end, learned)) for box in boxes if (prose := _amount(box))),
        key=lambda candidate: score(candidate[1], HEART),
    )
    places = [box for box in boxes if _is_place(box)]
    is_unfilled = bool(places) and not any(box.total or box.node.css_first("img") for box in places)
    for box, features in candidates:
        features["on_every_page"] = constant_share([box.node], constant)
        features["scrap_of_clutter"] = box.prose < _LITTLE and (
            bool(box.zone & roles.CLUTTER) or _is_for_no_scripts(box) or is_small_print(text_of(box.node).lower())
        )
        # What else a page says is no stand-in for a story that has yet to be put into its place.
        features["after_an_empty_place"] = is_unfilled and box.prose < 1500 and places[0].index < box.index
    return choose([*candidates, (learned, {"usual_element" if learned else "no_story": 1})], HEART)


def bars_of(boxes: list[Box]) -> list[int]:
    """The index of each link to a neighbouring chapter. A story lies between such links."""
    return [
        box.index
        for box in boxes
        if box.tag in ("a", "button")
        and not box.zone & roles.COMMENTS
        and (role := role_of(box.node))
        and role.direction in ("next", "previous")
        and role.strength >= 7
        and role.unit != "other"
    ]


def own_prose(box: Box) -> int:
    """The prose that is directly in the element or in its paragraphs."""
    alike = Counter(_kind(child) for child in box.children) if len(box.children) > 2 else Counter()
    # A run of short lines is likelier a story than one long notice is.
    return box.direct + sum(
        child.prose + (15 if child.prose and not child.links else 0)
        for child in box.children
        if _is_paragraph(child, alike[_kind(child)])
    )


def _kind(box: Box) -> str:
    """What alike children share: their style or, for lines, just the tag, as a site may give each its own class."""
    return box.style if box.blocks or not box.prose else box.tag + " line"


def _is_paragraph(box: Box, alike: int) -> bool:
    if box.hints & (roles.APART | roles.STORY) or box.hidden or box.linked > 0.6 * box.total:
        return False
    if box.tag in _PARAGRAPH_TAGS:
        return box.links < 10 or box.prose > 50 * box.links
    if box.tag not in BLOCK_TAGS:
        return box.blocks == 0
    if box.tag in HEADING_TAGS:
        return box.prose > LONGEST_HEADING
    return alike > 2 and box.blocks <= (1 if box.links else 2) and box.tag != "td"


def _amount(box: Box) -> int:
    """Its own prose, if it is an element that could hold a story."""
    if not box.prose or box.tag in _NEVER_WHOLE:
        return 0
    is_line = (box.tag == "p" or box.tag not in BLOCK_TAGS) and box.prose < _LITTLE
    return 0 if is_line or (_is_paragraph(box, 0) and box.blocks < 3) else own_prose(box)


def _is_for_no_scripts(box: Box) -> bool:
    is_all = any(child.tag == "noscript" and child.prose == box.prose for child in box.children)
    return is_all or any(outer.tag == "noscript" for outer in (box, *box.ancestors(2)))


def _is_place(box: Box) -> bool:
    return bool(box.hints & roles.STORY) and box.tag in BLOCK_TAGS and not (box.zone & roles.APART or box.hidden)


def _features(box: Box, prose: int, title: Box | None, end: int, learned: Box | None) -> dict[str, float]:
    features: Features = {
        "amount_of_prose": math.log(prose),
        "links": box.linked / box.total,
        "named_as_story": bool(box.hints & roles.STORY),
        "in_a_named_story": bool(box.zone & ~box.hints & roles.STORY),
        "named_as_main": bool(box.hints & roles.MAIN and not box.zone & roles.STORY),
        "in_comments": bool(box.zone & (roles.COMMENTS | roles.REPLY)),
        "in_furniture": bool(box.zone & (roles.FURNITURE | roles.NAVIGATION)),
        "in_a_note_or_teaser": bool(box.zone & (roles.NOTE | roles.TEASER)),
        "hidden": box.hidden or any(outer.hidden for outer in box.ancestors(8)),
        "near_the_heading": title is not None and (box.holds(title) or 0 <= box.start - title.start < 400),
        "after_the_last_bar": box.index > end,
        "whole_body": box.tag == "body",
        "where_other_chapters_have_it": learned is not None and learned.holds(box),
    }
    return {name: value for name, value in features.items() if value}


def _last_bar(boxes: list[Box], bars: list[int]) -> int:
    """Where the last link to a neighbouring chapter is, if prose leads up to it. What follows is about the story."""
    said, end, links = 0, len(boxes), set(bars)
    for box in boxes[: bars[-1] + 1] if bars else ():
        if box.tag in ("h1", "h2") and said < 300:
            said = 0
        elif box.direct > 40 and not box.zone & roles.APART and not box.hidden:
            said += box.direct
        if said >= 300 and box.index in links:
            end = box.index
    return end
