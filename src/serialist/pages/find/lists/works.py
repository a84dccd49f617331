"""Finds that a page lists several works, as a series, an author's page or someone's bookmarks do."""

import re
from collections import defaultdict

from msgspec import Struct

from serialist.model.labels.chapters import names_chapter, volume_number
from serialist.model.pages import Link, WorkList
from serialist.pages.find.links.controls import Navigation
from serialist.pages.find.lists.extent import count_at, stated_count
from serialist.pages.find.lists.listings import Found
from serialist.pages.find.lists.pagers import other_pages
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of
from serialist.pages.words import list_words, work_words, zone_words

_MOSTLY = 0.6
_LONGEST_CARD = 4_000
_LONGEST_INTRODUCTION = 2_500
_TITLES = "h1 a[href],h2 a[href],h3 a[href],h4 a[href],h5 a[href],a[class*=title i][href],[class*=title i] a[href]"
_AUTHORS = "[rel=author],[class*=author i],[class*=byline i]"


class _Card(Struct, frozen=True):
    box: Box
    link: Link
    author: str
    has_count: bool
    has_status: bool


def find_works(document: Document, boxes: list[Box], navigation: Navigation, lists: list[Found]) -> WorkList | None:
    """The works whose cards fill the page. Without cards, it says only whether the page is somebody's own."""
    heading = " ".join(text_of(node) for node in document.body.css("h1")[:2])
    said = f"{heading} {document.title}"[:400].lower()
    is_owned = bool(work_words.OWNED_TITLE.search(said) or work_words.OWNED_ADDRESS.search(document.url))
    cards = max((_cards(document, boxes, group) for group in _alike(boxes)), key=len, default=[])
    is_paged = addresses.paging(document.url) is not None and bool(other_pages(document, navigation))
    if len(cards) < (1 if is_paged else 2) or _has_more_than(cards, boxes, lists):
        return WorkList((), is_owned=True) if is_owned else None
    is_sure = (
        len({card.author for card in cards} - {""}) > 1 or is_owned or work_words.SHELF_TITLE.search(heading.lower())
    )
    more = [*other_pages(document, navigation).values(), *filter(None, [navigation.next])]
    goes_on = not more and any(_loads_more(box) for box in boxes[cards[-1].box.last + 1 :][:30])
    links = tuple({card.link.url: card.link for card in cards}.values())
    return WorkList(links, tuple(dict.fromkeys(more)), is_owned, bool(is_sure), goes_on)


def is_whole_story(document: Document, boxes: list[Box]) -> bool:
    """Whether the page says that its work has one chapter."""
    labels = (box for box in boxes if 1 < box.total < 30 and box.direct and not box.zone & roles.CLUTTER)
    is_labelled = any(not box.in_link and work_words.ONE_CHAPTER.fullmatch(text_of(box.node).lower()) for box in labels)
    count = stated_count(document, boxes)
    return count == 1 or (count is None and is_labelled)


def _loads_more(box: Box) -> bool:
    return box.tag in ("a", "button") and list_words.LOAD_MORE.fullmatch(text_of(box.node).lower()) is not None


def _alike(boxes: list[Box]) -> list[list[Box]]:
    groups: dict[tuple[int, str], list[Box]] = defaultdict(list)
    for box in boxes:
        if box.parent and box.links and box.linked <= box.total < _LONGEST_CARD and not box.zone & roles.CLUTTER:
            groups[box.parent.index, box.tag].append(box)
    wordy = (group for group in groups.values() if group[0].children and group[0].last - group[0].index > 1)
    return sorted(wordy, key=len, reverse=True)[:12]


def _cards(document: Document, boxes: list[Box], group: list[Box]) -> list[_Card]:
    """The group as cards, if most of them say how many chapters their work has, or whose it is and how it stands."""
    sample = [card for box in group[:12] if (card := _card(document, boxes, box))]
    has_authors = len({card.author for card in sample} - {""}) > 1
    telling = sum(card.has_count or card.has_status or (has_authors and bool(card.author)) for card in sample)
    if not sample or telling < _MOSTLY * len(sample) or _is_under_a_panel_heading(boxes, group[0]):
        return []
    if 3 * sum(names_chapter(card.link.title) or bool(volume_number(card.link.title)) for card in sample) > 2 * len(
        sample
    ):
        return []
    return sample + [card for box in group[12:2000] if (card := _card(document, boxes, box))]


def _card(document: Document, boxes: list[Box], box: Box) -> _Card | None:
    for node in (*box.node.css(_TITLES)[:3], *box.node.css("a[href]")[:4]):
        url, title = document.link(node.attributes.get("href")), node.css_first("h2,h3,h4,h5,[class*=title i]") or node
        if not (url and text_of(title) and document.is_on_site(url)) or document.is_here(url):
            continue
        if addresses.is_service(url, "") and node.attributes.get("rel") == "author":
            continue
        inner = [each for each in boxes[box.index : box.last + 1][:200] if each.direct and each.total < 200]
        facts = [text_of(each.node).lower() for each in inner if each.total < 80 and each.node.mem_id != node.mem_id]
        byline = box.node.css_first(_AUTHORS)
        author = text_of(byline) if byline is not None else next((t for t in facts if re.match(r"by \S", t)), "")
        has_status = any(work_words.STATUS.search(text) for text in facts if len(text) < 40 or ":" in text)
        return _Card(box, Link(url, text_of(title)[:300]), author, any(map(count_at, inner)), has_status)
    return None


def _is_under_a_panel_heading(boxes: list[Box], first: Box) -> bool:
    """Whether the nearest heading before it is one such as "You may also like"."""
    heading = next((box for box in reversed(boxes[: first.index]) if box.tag in roles.HEADING_TAGS), None)
    label = text_of(heading.node).lower() if heading and heading.tag != "h1" else ""
    return bool(zone_words.OTHER_WORKS.search(label) or re.search(r"same author|readers also|featured", label))


def _has_more_than(cards: list[_Card], boxes: list[Box], lists: list[Found]) -> bool:
    """Whether the page has a story or chapters of its own, beside which the cards only stand."""
    holder = cards[0].box.parent
    assert holder is not None
    if boxes[0].prose - holder.prose > _LONGEST_INTRODUCTION:
        return True
    own = (anchor for found in lists if not (found.is_aside or found.listing.is_panel) for anchor in found.anchors)
    return sum(anchor.is_chapter and not holder.holds(anchor.box) for anchor in own) > 1
