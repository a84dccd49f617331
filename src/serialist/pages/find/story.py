"""Chooses the element that holds the story: the densest run of prose, widened to the parts that continue it."""

import re
from collections import Counter

from serialist.pages.find.link_roles import role_of
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of
from serialist.pages.words.clutter_words import is_small_print

_PARAGRAPHS = HEADING_TAGS | {
    "p",
    "pre",
    "blockquote",
    "ul",
    "ol",
    "dl",
    "li",
    "dd",
    "dt",
    "figure",
    "center",
    "details",
}
_NEVER_WHOLE = HEADING_TAGS | {"a", "ul", "ol", "dl", "tr", "tbody", "thead"}
_SECTION = re.compile(
    r"(?:(?:sub|ref|simple)*sect(?:ion)?|chapter|appendix\w*|unnumbered\w*|preface)(?:-level-extent)?"
)
_GENERATED = re.compile(r"(?<=[-_.])(?:[0-9a-f]{7,40}|(?=[a-z_]{0,30}\d)\w{3,40})$|\d{1,20}$")
_APART = roles.CLUTTER | roles.NOTE | roles.REPLY
_DISCOUNTS = ((roles.COMMENTS, 0.01), (roles.FURNITURE | roles.NAVIGATION, 0.08), (roles.NOTE | roles.REPLY, 0.08))


def find_story(boxes: list[Box]) -> Box | None:
    heading = next((box for box in reversed(boxes) if box.tag == "h1" and not box.zone & roles.CLUTTER), None)
    end = _last_bar(boxes)
    scored = [
        (score * (0.08 if box.index > end else 1), -box.index, box)
        for box in boxes
        if box.prose and (score := _score(box, heading))
    ]
    seed = max(scored)[2] if scored else None
    if seed is None or (seed.prose < 200 and (seed.zone & roles.CLUTTER or is_small_print(text_of(seed.node).lower()))):
        return None
    # What else a page says is no stand-in for a story that has yet to be put into its place.
    places = [
        box
        for box in boxes
        if box.hints & roles.STORY and box.tag in BLOCK_TAGS and not (box.zone & _APART or box.hidden)
    ]
    if (
        places
        and not any(box.total or box.node.css_first("img") for box in places)
        and seed.prose < 1500
        and places[0].index < seed.index
    ):
        return None
    return _widen(seed)


def _last_bar(boxes: list[Box]) -> int:
    """Where the last link to a neighbouring chapter is, if prose leads up to it. What follows is about the story."""
    said, end = 0, len(boxes)
    for box in boxes:
        if box.tag in ("h1", "h2") and said < 300:
            said = 0
        elif not box.zone & _APART and not box.hidden:
            said += box.direct if box.direct > 40 else 0
        if box.tag == "a" and said >= 300 and not box.zone & roles.COMMENTS:
            role = role_of(box.node)
            if role and role.direction in ("next", "previous") and role.strength >= 7 and role.unit != "other":
                end = box.index
    return end


def _score(box: Box, heading: Box | None) -> float:
    if (
        box.tag in _NEVER_WHOLE
        or (box.tag not in BLOCK_TAGS and box.prose < 200)
        or (box.tag == "p" and box.prose < 200)
    ):
        return 0
    score = float(own_prose(box))
    if not score:
        return 0
    for hint, discount in _DISCOUNTS:
        if box.zone & hint:
            score *= discount
    if box.hints & roles.STORY:
        score *= 4
    elif box.zone & roles.STORY:
        score *= 3
    elif box.hints & roles.MAIN:
        score *= 1.5
    if box.hidden or any(outer.hidden for outer in box.ancestors(8)):
        score *= 0.2
    if heading and (box.holds(heading) or 0 <= box.start - heading.start < 400):
        score *= 1.5
    return score * (1 - 0.8 * box.linked / box.total) if box.tag != "body" else score * 0.8


def own_prose(box: Box) -> int:
    """The prose that is directly in the element or in its paragraphs."""
    alike = Counter(child.style for child in box.children) if len(box.children) > 2 else Counter()
    # A run of short lines is likelier a story than one long notice is.
    return box.direct + sum(
        child.prose + (15 if child.prose and not child.links else 0)
        for child in box.children
        if _is_paragraph(child, alike[child.style])
    )


def _is_paragraph(box: Box, alike: int) -> bool:
    if box.hints & (_APART | roles.STORY) or box.hidden or box.linked > 0.6 * box.total:
        return False
    if box.tag in _PARAGRAPHS:
        return box.links < 10 or box.prose > 50 * box.links
    if box.tag not in BLOCK_TAGS:
        return box.blocks == 0
    return alike > 2 and box.blocks <= (1 if box.links else 2) and box.tag != "td"


def _widen(seed: Box) -> Box:
    best = branch = seed
    for parent in seed.ancestors(10_000):
        if branch.hints & _APART and not best.zone & roles.STORY and parent.prose > branch.prose:
            break
        if _continues(parent, branch, best):
            best = parent
        elif parent.prose - best.prose > max(300, 0.5 * best.prose) and best.hints & roles.STORY:
            break
        if best.tag == "main" or parent.tag == "main":
            break
        branch = parent
    return best


def _continues(parent: Box, branch: Box, best: Box) -> bool:
    """Whether the rest of the parent is more of the same story."""
    others = [child for child in parent.children if child is not branch and not (child.hints & _APART or child.hidden)]
    is_one_text = parent.tag in ("article", "section")
    kin = sum(child.prose for child in others if _is_kin(child, branch) or (is_one_text and _wraps_twin(child, best)))
    if best.hints & roles.STORY:
        return kin > 0 and (branch is best or any(_holds_like(child, best) for child in others))
    if parent.hints & roles.STORY and not parent.hints & roles.CLUTTER:
        return True
    alike = Counter(child.style for child in parent.children)
    loose = parent.direct + sum(
        c.prose
        for c in others
        if c.tag not in HEADING_TAGS
        and c.linked < 0.3 * c.total
        and _is_paragraph(c, alike[c.style] * (c.style != "div"))
    )
    # The parser moves the last of several unclosed paragraphs out of a `<font>` around them.
    if best.tag in ("font", "b", "i", "small", "big") and branch is best and loose:
        return True
    if best.tag in _PARAGRAPHS or (best.tag not in BLOCK_TAGS and not best.blocks and best.prose < 8 * loose):
        return branch is best or loose + kin > 0
    if (_is_section(branch) and (kin or loose)) or (
        _is_section(parent) and (_is_section(branch) or not best.hints & roles.MAIN)
    ):
        return True
    if parent.direct > 20 and parent.style == best.style and parent.children[-1] is branch and not best.node.id:
        return True  # Its end tag was left out.
    is_plain = not (best.hints & roles.MAIN or best.node.id) and branch is best and parent.tag != "body"
    plain = ("p", "div") if parent.tag == "article" else ("p",)
    if is_plain and any(
        c.style in plain and c.prose > 60 and not (c.links or c.node.id) and c.blocks < 4 for c in others
    ):
        return True
    # The farther the parent is from the prose, the more it must add.
    is_named = best.hints & roles.MAIN or branch.prose > best.prose + 100
    return kin > (0.1 if branch is best else 0.25) * best.prose or loose > max(
        150, (0.5 if is_named else 0.1) * best.prose
    )


def _is_kin(box: Box, branch: Box) -> bool:
    if _is_section(box) and _is_section(branch):
        return True
    if box.style != branch.style or box.linked > 0.3 * box.total or (box.tag in ("td", "tr") and box.links > 3):
        return False
    return _id_stem(box) == _id_stem(branch)


def _id_stem(box: Box) -> str:
    """The id without the serial number or random key that a page builder gives each block."""
    return _GENERATED.sub("", box.node.id or "")


def _wraps_twin(box: Box, story: Box) -> bool:
    """The box is only wrapping around a run of prose that is styled exactly as the story is."""
    for _ in range(4):
        filled = [child for child in box.children if child.total]
        if len(filled) != 1 or box.direct:
            break
        box = filled[0]
    is_alike = "." in story.style and box.node.attributes.get("class") == story.node.attributes.get("class")
    return is_alike and box.prose > 200 and not box.zone & _APART and _id_stem(box) == _id_stem(story)


def _is_section(box: Box) -> bool:
    name = box.style.partition(".")[2]
    is_plain = box.style == "section" and any(child.tag in ("p", "pre", "section") for child in box.children)
    if not is_plain and not _SECTION.fullmatch(name):
        return False
    return any(child.tag in HEADING_TAGS or child.style == "div.titlepage" for child in box.children[:6])


def _holds_like(box: Box, story: Box) -> bool:
    level = [box]
    for _ in range(3):
        level = [child for parent in level for child in parent.children]
        if any(child.style == story.style and child.hints & roles.STORY for child in level):
            return True
    return False
