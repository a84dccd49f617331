"""What a list of chapters shows against itself: numbers that skip or go back, and chapters that it leaves out."""

from collections.abc import Iterator
from itertools import pairwise

from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.pages import Link, Listing
from serialist.model.urls import numbers_in, page_key
from serialist.pages.find.lists.anchors import anchor_at, is_upcoming
from serialist.pages.find.ordering import ListRow, trend
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of

_REGULAR = 0.7
_LONGEST_SURE_LIST = 300
_ADVICE = "`serialist get` checks the list against the chapters' own links."


def flaws_of(document: Document, listing: Listing, boxes: list[Box]) -> Iterator[Doubt]:
    for code, flaw in _of_numbers(listing.links):
        yield Doubt(code, document.url, f"{flaw} {_ADVICE}")
    if len(listing.links) < _LONGEST_SURE_LIST and (link := next(_left_out(document, listing, boxes), None)):
        yield Doubt("list_left_out", link.url, f"“{link.title}” is outside the list, and may be a chapter. {_ADVICE}")


def _of_numbers(links: tuple[Link, ...]) -> Iterator[tuple[str, str]]:
    numbered = [(number, link) for link in links if (number := chapter_number(link.title))]
    steps = [(later[-1] - earlier[-1], link) for (earlier, _), (later, link) in pairwise(numbered)]
    if 2 * len(numbered) < len(links) or sum(step == 1 for step, _ in steps) < _REGULAR * len(steps):
        pairs = list(pairwise(map(ListRow, links[:50])))
        if len(links) > 2 and not trend(pairs) and any(numbers_in(link.url) for link in links):
            yield "list_order", f"Nothing shows which way the list runs. It was taken to start at “{links[0].title}”."
        return
    plain = [(a[0], b[0], link) for (a, _), (b, link) in pairwise(numbered) if len(a) == len(b) == 1]
    present = {number[0] for number, _ in numbered}
    if back := next((link for earlier, later, link in plain if 1 < later < earlier), None):
        yield "list_order", f"The list's numbers go backwards at “{back.title}”."
    elif skip := next((link for earlier, later, link in plain if later > earlier and earlier + 1 not in present), None):
        yield "list_skips", f"The list's numbers skip before “{skip.title}”."


def _left_out(document: Document, listing: Listing, boxes: list[Box]) -> Iterator[Link]:
    """Links in the page's main matter that are titled as chapters, or stand amid the list with such an address."""
    listed = {page_key(link.url) for link in listing.links} | {document.key, *map(page_key, listing.more)}
    shapes = {addresses.shape_of(link.url) for link in listing.links}
    links = [
        (box, url)
        for box in boxes
        if box.tag == "a"
        and not box.zone & (roles.COMMENTS | roles.FURNITURE)
        and (url := document.link(box.node.attributes.get("href")))
    ]
    places = [box.index for box, url in links if page_key(url) in listed and not document.is_here(url)]
    for box, url in links:
        if page_key(url) not in listed and document.is_on_site(url) and addresses.shape_of(url) in shapes:
            title = text_of(box.node)[:80]
            is_amid = bool(places) and places[0] < box.index < places[-1] and addresses.belongs_to(url, document.url)
            anchor = anchor_at(document, box) if title and (names_chapter(title) or is_amid) else None
            if anchor and not is_upcoming(anchor):
                yield Link(url, title)
