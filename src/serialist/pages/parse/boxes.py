"""Measures every element of a page once: how much it says, how much of that is links, and what surrounds it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document
from serialist.pages.parse.limits import MOST_ELEMENTS, over_limit
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS, UNREAD_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import text_of, weight
from serialist.pages.words import zone_words

_DIGITS = lazy_pattern(r"\d+")
_SIGNATURE = lazy_pattern(r"avatar|user|author|date|time")
_ANY_ADDRESS = {"href": "/"}
_PROFILE = "a[href*='/u/'],a[href*='/user'],a[href*='/profile'],a[href*='/member'],a[href*='/@']"


class Box(Struct, eq=False):
    """One element. Amounts of text are weights, and `start` is the weight of all that precedes it."""

    node: LexborNode
    tag: str
    parent: "Box | None"
    start: int
    index: int
    style: str = ""
    """The tag and first class, which elements that play one part have in common."""
    hints: int = 0
    zone: int = 0
    """The hints of the element and of all that it is in."""
    hidden: bool = False
    in_link: bool = False
    last: int = 0
    """The index of its last descendant."""
    children: list["Box"] = []
    direct: int = 0
    total: int = 0
    linked: int = 0
    prose: int = 0
    """The text that is neither a link nor in clutter."""
    apart: int = 0
    """The text that is in comments, notes, teasers or other clutter within it."""
    blocks: int = 0
    links: int = 0
    choices: int = 0
    """How many radio buttons and tick boxes it has that no element within it accounts for."""

    def ancestors(self, most: int = 60) -> Iterator["Box"]:
        box = self.parent
        while box is not None and most:
            yield box
            box, most = box.parent, most - 1

    def holds(self, other: "Box") -> bool:
        return self.index <= other.index <= self.last


def survey(document: Document) -> list[Box]:
    """Measures each element of the page's body, and returns their boxes in order."""
    boxes = _walk(document)
    for box in reversed(boxes):
        if (parent := box.parent) is not None:
            parent.total += box.total
            parent.linked += box.linked
            parent.links += box.links
            parent.blocks += box.blocks + (box.tag in BLOCK_TAGS)
            parent.last = max(parent.last, box.last)
            # A few words with answers to tick are a quiz, a poll or the page's settings.
            if box.choices > 1 and box.tag in BLOCK_TAGS and box.total < 250 * box.choices:
                box.hints |= roles.FURNITURE
            elif box.choices:
                parent.choices += box.choices
    _unveil(boxes)
    _forgive_wrappers(boxes)
    _mark_by_headings(boxes)
    _mark_replies(boxes)
    _mark_teasers(document, boxes)
    for box in boxes[1:]:
        box.zone = box.hints | (box.parent.zone if box.parent else 0)
    for box in reversed(boxes):
        is_menu = box.links > 1 and box.linked > 0.6 * box.total and box.tag in BLOCK_TAGS
        if box.parent and not (box.hints & roles.APART or box.hidden or is_menu):
            box.parent.prose += box.prose
        if box.parent:
            box.parent.apart += box.total if box.hints & roles.APART else box.apart
    return boxes


def release(boxes: list[Box]) -> None:
    """Lets the page be freed at once. Parents and children would otherwise hold it until a full collection."""
    for box in boxes:
        box.children.clear()


def _walk(document: Document) -> list[Box]:
    hidden = document.styles.hidden_in(document.body)
    boxes = [Box(document.body, "body", None, 0, 0, "body")]
    stack = [(boxes[0], document.body.iter(include_text=True))]
    position = 0
    kinds: dict[tuple[object, ...], tuple[int, str, bool]] = {}  # Most elements are marked up like an earlier one.
    while stack:
        box, children = stack[-1]
        for node in children:
            tag = node.tag or "-"
            if tag == "-text":
                if text := (node.text_content or "").strip():
                    amount = weight(" ".join(text.split()) if "  " in text else text)
                    position += amount
                    box.total += amount
                    if box.in_link:
                        box.linked += amount
                    else:
                        box.direct += amount
                        box.prose += amount
            elif tag[0] != "-" and tag != "br" and tag not in UNREAD_TAGS:
                child = Box(node, tag, box, position, len(boxes), tag, in_link=box.in_link, last=len(boxes))
                attributes = node.attributes
                if tag == "a" and "href" in attributes:
                    child.in_link, child.links = True, 1
                    attributes = attributes | _ANY_ADDRESS
                if (key := (tag, *attributes.items())) not in kinds:
                    style = _style(tag, attributes.get("class") or "") if attributes else tag
                    kinds[key] = roles.hints_of(tag, attributes), style, bool(attributes) and hides_itself(attributes)
                child.hints, child.style, child.hidden = kinds[key]
                child.hidden = (child.hidden or node.mem_id in hidden) and not child.hints & roles.SPOILER
                box.children.append(child)
                boxes.append(child)
                if len(boxes) > MOST_ELEMENTS:
                    raise over_limit(f"{MOST_ELEMENTS:,} elements")
                stack.append((child, node.iter(include_text=True)))
                break
            elif tag == "input":
                box.choices += node.attributes.get("type") in ("radio", "checkbox")
        else:
            stack.pop()
    return boxes


@lru_cache(maxsize=4096)
def _style(tag: str, classes: str) -> str:
    return f"{tag}.{_DIGITS.sub('', classes.strip().partition(' ')[0])}".rstrip(".")


def _unveil(boxes: list[Box]) -> None:
    """Unhides the lines of an element where nearly all are hidden, since a script shows those on scrolling."""
    for box in boxes:
        lines = [child for child in box.children if child.hidden and not child.blocks] if box.blocks > 2 else []
        if len(lines) > 2 and sum(line.total for line in lines) > 0.8 * box.total:
            for line in lines:
                line.hidden = False


def _forgive_wrappers(boxes: list[Box]) -> None:
    """Clears the clutter hints of elements around the main column: a `content-sidebar-wrap` is no sidebar."""
    remarks = [box.total for box in boxes if box.hints & roles.COMMENTS and box.total < 0.95 * boxes[0].total]
    whole = boxes[0].total - max(remarks, default=0)
    for box in boxes:
        if box.links > 4 and box.tag in ("ol", "ul", "table") and re.search(r"toc|chapter", box.style):
            for outer in box.ancestors():
                outer.hints &= ~roles.COMMENTS if outer.total < 2 * box.total else ~0
        is_core = box.tag in ("main", "h1") or (
            box.hints & roles.STORY and box.total - box.linked > 0.25 * (whole - boxes[0].linked)
        )
        if not is_core:
            continue
        for outer in box.ancestors():
            if box.tag != "h1" or outer.total - outer.linked > 0.5 * (whole - boxes[0].linked):
                outer.hints &= ~(roles.FURNITURE | roles.NAVIGATION | roles.NOTE)
                if box.tag in ("main", "h1"):
                    outer.hints &= ~roles.COMMENTS


def _mark_by_headings(boxes: list[Box]) -> None:
    """Marks what follows a heading such as "12 comments" or "You may also like" as that, whatever its class."""
    for box in boxes:
        if box.tag not in HEADING_TAGS or box.tag == "h1" or box.total > 120 or box.parent is None:
            continue
        label = text_of(box.node).lower()
        if zone_words.COMMENTS.fullmatch(label):
            hint = roles.COMMENTS
        elif box.total < 45 and (zone_words.OTHER_WORKS.search(label) or zone_words.ABOUT.match(label)):
            hint = roles.FURNITURE
        else:
            continue
        head = box
        while head.parent and head.parent.parent and head.parent.total < box.total + 30:
            head = head.parent
        family = head.parent.children if head.parent else []
        after = [sibling for sibling in family[:2000] if sibling.index > head.index]
        # A manual may have a section called "Comments". Its heading is one of several that are alike.
        if (
            head.parent is None
            or _is_one_of_several(head, box)
            or (hint == roles.FURNITURE and not any(s.links for s in after[:2]) and not zone_words.ABOUT.match(label))
        ):
            continue
        if head.start - head.parent.start < 20 and head.parent.parent:
            head.parent.hints |= hint
            continue
        for sibling in after:
            if sibling.tag in HEADING_TAGS or (sibling.tag == "p" and hint == roles.FURNITURE and not sibling.links):
                break
            sibling.hints |= hint


def _is_one_of_several(head: Box, heading: Box) -> bool:
    parent = head.parent
    if parent is None:
        return False
    if parent.style in ("section", "div.section") and any(child.tag in ("p", "pre") for child in parent.children):
        return any(outer.style == parent.style for outer in parent.ancestors(2))
    return sum(child.tag == heading.tag for child in parent.children[:500]) > 2


def _mark_replies(boxes: list[Box]) -> None:
    """Marks as readers' remarks three or more alike blocks that each open with a name or a date."""
    title = next((box for box in boxes if box.tag == "h1"), None)
    for box in boxes:
        # Right below the title, such blocks are a story told in messages.
        if (
            len(box.children) < 3
            or box.hints & roles.STORY
            or (title and 0 < box.start - title.start < title.total + 60)
        ):
            continue
        signed = [
            child
            for child in box.children
            if 0 < child.blocks < 80 and child.total < 12_000 and is_signed(boxes, child)
        ]
        for style, count in Counter(child.style for child in signed).items():
            alike = [child for child in box.children if child.style == style]
            # With no link to a reader or a reply, they may as well be a diary or a chat.
            if count >= max(3, 0.8 * len(alike)) and any(child.links for child in alike):
                for child in alike:
                    child.hints |= roles.REPLY


def is_signed(boxes: list[Box], box: Box) -> bool:
    """Whether it has a name and a date, or a link to reply, as a reader's remark does."""
    inner = boxes[box.index + 1 : min(box.last, box.index + 12) + 1]
    if any(part.tag in HEADING_TAGS and part.linked <= 0.3 * part.total for part in inner):
        return False
    ending = boxes[max(box.index, box.last - 4) + 1 : box.last + 1]
    if any(part.links and part.total < 20 and text_of(part.node).lower() in zone_words.REPLY for part in ending):
        return True
    if box.blocks > 1 and any(part.tag == "time" or _SIGNATURE.search(part.style) for part in inner):
        return True
    byline = next((part for part in inner if part.total), None)
    return (
        byline is not None
        and byline.total < min(80, box.total)
        and byline.start == box.start
        and bool(byline.links and _is_byline(byline))
    )


def _is_byline(box: Box) -> bool:
    """Whether it is a linked name beside a date, or a link to a reader's profile."""
    return bool(zone_words.WHEN.search(text_of(box.node).lower())) or box.node.css_first(_PROFILE) is not None


def _mark_teasers(document: Document, boxes: list[Box]) -> None:
    """Marks as teasers the alike blocks that each lead to a page of their own, by their heading or a button."""
    for box in boxes:
        if box.links < 2 or len(box.children) < 2:
            continue
        cards = [
            child
            for child in box.children
            if child.blocks and 0 < child.links < 30 and _is_card(document, boxes, child)
        ]
        styles = Counter(child.style for child in box.children if child.total) if len(cards) > 1 else Counter()
        for style, count in Counter(child.style for child in cards).items():
            if count >= max(2, 0.7 * styles[style]):
                for child in cards:
                    child.hints |= roles.TEASER * (child.style == style)


def _is_card(document: Document, boxes: list[Box], box: Box) -> bool:
    inner = boxes[box.index + 1 : min(box.last, box.index + 25) + 1]
    heading = next((part for part in inner if part.tag in HEADING_TAGS and part.total), None)
    if heading is None or heading.start - box.start > 100:
        return False
    last = boxes[box.last]
    is_button = box.total < 600 and box.links == 1 and last.in_link and not (last.parent and last.parent.direct)
    link = (box if is_button or not heading.links else heading).node.css_first("a[href]")
    if link is None or not (is_button or heading.linked > 0.8 * heading.total):
        return False
    url = document.link(link.attributes.get("href"))
    return url is not None and not document.is_here(url)
