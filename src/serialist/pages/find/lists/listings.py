"""Finds a page's lists of chapters: among its links, in a drop-down or in its scripts."""

from dataclasses import dataclass, replace

from serialist.model.choice import Features, choose, score
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number, volume_number
from serialist.model.pages import LONGEST_PANEL, Link, Listing, ListSource
from serialist.model.urls import is_folder_of
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.links.controls import Navigation
from serialist.pages.find.lists.anchors import Anchor, entry_of, is_upcoming
from serialist.pages.find.lists.extent import continuation, extent_doubts, stated_count
from serialist.pages.find.lists.features import group_features, holds_this_page, link_features
from serialist.pages.find.lists.flaws import flaws_of
from serialist.pages.find.lists.joins import Group, holder_of, joined, with_featured_ends, without_latest
from serialist.pages.find.lists.link_groups import link_groups
from serialist.pages.find.lists.pagers import other_pages
from serialist.pages.find.ordering import reading_order
from serialist.pages.find.script_lists import script_listing
from serialist.pages.parse import addresses
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of
from serialist.pages.weights.lists import WEIGHTS
from serialist.pages.words import link_words, list_words

_MOST_GROUPS = 60
_MOST_LISTS = 4
_LIKELY, _UNLIKELY = 0.5, 0.2


@dataclass(frozen=True, slots=True)
class Found:
    listing: Listing
    score: float
    is_convincing: bool
    """Its titles, addresses or name say that it lists chapters."""
    has_this_page: bool = False
    is_aside: bool = False
    amount: int = 0
    """The weight of its text."""
    doubts: tuple[Doubt, ...] = ()
    """What is uncertain if the page is taken for the work's contents. Only the best list has them."""
    anchors: tuple[Anchor, ...] = ()


def lists_of(document: Document, boxes: list[Box], navigation: Navigation) -> list[Found]:
    """Every list that may be of chapters, best first. Side panels come last, and only after some other list."""
    lists = _of_links(document, boxes, navigation)
    for listing, name in ((find_dropdown(document), "dropdown"), (script_listing(document), "in_script")):
        if listing is not None:
            features = link_features(document, listing.links) | {name: 1}
            has_this_page = any(document.is_here(link.url) for link in listing.links)
            found = Found(
                replace(listing, confidence=_confidence(features)), score(features, WEIGHTS), True, has_this_page
            )
            is_best = not lists or not lists[0].is_convincing or len(listing.links) > len(lists[0].listing.links)
            lists.insert(0 if is_best else 1, found)
    lists.sort(key=lambda found: found.listing.is_panel)
    if not lists or lists[0].listing.is_panel:
        return []
    return [_with_extent(document, boxes, lists[0], lists[1:]), *lists[1:]]


def listings_of(lists: list[Found], *, is_contents: bool) -> tuple[Listing, ...]:
    """Those of the lists that the page offers as its own."""
    return tuple(
        found.listing
        for found in lists
        if is_contents
        or found.has_this_page
        or (found.is_convincing and len(found.listing.links) > 2 and found.listing.confidence > _UNLIKELY)
    )


def may_be_panel(document: Document, found: Found) -> bool:
    """Whether it is a few links, and neither their titles nor their addresses tie them to this page."""
    links = found.listing.links
    return not (
        len(links) > LONGEST_PANEL
        or found.has_this_page
        or any(chapter_number(link.title) or addresses.belongs_to(link.url, document.url) for link in links)
    )


def _confidence(features: Features) -> float:
    choice = choose([(True, features), (False, {})], WEIGHTS)
    return choice.confidence if choice.value else 1 - choice.confidence


def _of_links(document: Document, boxes: list[Box], navigation: Navigation) -> list[Found]:
    """Each of the best groups of links, joined with the groups that are more of the same list."""
    pages = other_pages(document, navigation)
    alike = link_groups(document, boxes)
    pages = {} if _are_rows(document, alike, pages) else pages
    unpaged = ([a for a in group if a.key not in pages or a.is_chapter] for group in alike)
    largest = sorted(filter(None, unpaged), key=lambda group: -len(group) - 3 * group[0].is_chapter)[:_MOST_GROUPS]
    groups: list[Group] = [(group, group_features(document, group, boxes[0])) for group in largest]
    groups.sort(key=lambda group: -score(group[1], WEIGHTS))
    found: list[Found] = []
    seen: set[str] = set()
    for group, features in groups[:10]:
        keys = {anchor.key for anchor in group}
        if len(keys - seen) <= len(keys) // 2 or len(found) == _MOST_LISTS:
            continue
        free = [other for other in groups if other[0][-1].key not in seen]
        anchors = group if features["is_panel"] else without_latest(joined(group, free))
        seen |= keys | {anchor.key for anchor in anchors}
        whole = features if anchors == group else group_features(document, anchors, boxes[0])
        if listed := _listing(document, anchors, pages, whole):
            found.append(listed)
    found.sort(key=lambda listed: -listed.score)
    if found and not pages and not found[0].listing.is_panel:
        apart = (anchor for group, features in groups if not features["is_panel"] for anchor in group[:3])
        loose = [
            Link(anchor.url, anchor.title)
            for anchor in apart
            if not (is_upcoming(anchor) or (anchor.box.parent and anchor.box.parent.direct))
        ]
        loose += [Link(c.url) for c in navigation.controls[:50] if c.url and c.role.direction in ("first", "last")]
        found[0] = replace(found[0], listing=with_featured_ends(document, found[0].listing, loose))
    return found


def _are_rows(document: Document, groups: list[list[Anchor]], pages: dict[str, str]) -> bool:
    """Whether a seeming pager is a comic's pages: links from "Page 1" on, with no longer list beside them."""
    numbered = [step for url in pages.values() if (step := addresses.page_step(document.url, url))]
    longest = max(groups, key=len, default=[])
    is_worded = sum(anchor.key in pages and not anchor.title.isdecimal() for anchor in longest) > 0.8 * len(longest)
    return is_worded and len(longest) > 2 and any(step[1:] == (1, 1) for step in numbered)


def _listing(document: Document, anchors: list[Anchor], pages: dict[str, str], features: Features) -> Found | None:
    is_aside, is_archive, is_panel = (bool(features[name]) for name in ("in_clutter", "is_archive", "is_panel"))
    has_this_page = holds_this_page(document, anchors) and (
        is_aside or (features["below_this_page"] < 0.5 and not addresses.is_index(document.url))
    )
    kept = _rows(document, anchors, with_this_page=has_this_page)
    others = sum(anchor.key != document.key for anchor in kept)
    is_convincing = not is_panel and (is_archive or _is_convincing(document, kept, others, pages, features))
    is_long_sidebar = has_this_page and others > 4
    if not others or not (is_convincing or (others > 2 and (is_panel or is_long_sidebar or not is_aside))):
        return None
    volumes = _volumes(kept)
    entries = [entry_of(anchor, anchor.label if anchor.label in volumes else None) for anchor in kept]
    is_counted_down = any(box.tag == "ol" and "reversed" in box.node.attributes for box in kept[0].box.ancestors(3))
    links, newest_first = reading_order(entries, newest_first=is_archive or is_counted_down)
    source: ListSource = (
        "archive" if is_archive and not is_panel else "sidebar" if has_this_page or is_panel else "contents"
    )
    more = () if source == "sidebar" else tuple(pages.values())
    listing = Listing(source, links, more, newest_first, _confidence(features), is_panel)
    amount = sum(anchor.box.total for anchor in kept)
    return Found(listing, score(features, WEIGHTS), is_convincing, has_this_page, is_aside, amount, (), tuple(kept))


def _rows(document: Document, anchors: list[Anchor], *, with_this_page: bool) -> list[Anchor]:
    """The rows without those that lead up from this page, and the chapters at the end that are yet to come."""
    rows = [
        a
        for a in anchors
        if (with_this_page or a.key != document.key)
        and (a.shape == "post" or len(a.key) > len(document.key) + 5 or not is_folder_of(a.url, document.url))
    ]
    while len(rows) > 1 and is_upcoming(rows[-1]):
        rows.pop()
    return rows


def _is_convincing(
    document: Document, rows: list[Anchor], count: int, pages: dict[str, str], features: Features
) -> bool:
    is_named = features["named_as_list"] or features["under_contents_heading"]
    is_below = features["below_this_page"] > 0.7
    if features["numbered_titles"] > 0.5 or (
        (count > 2 or not document.title) and (is_named or is_below or features["addresses_count_up"] > 0.7)
    ):
        return True
    # The last page of a long list may have a single link left.
    paged = addresses.paging(document.url)
    is_later_page = bool(pages and paged and addresses.is_page_mark(paged[1], document.url))
    is_row = bool(rows) and any(box.tag in ("li", "tr") for box in rows[0].box.ancestors(3))
    return is_later_page and is_below and is_row and not features["in_clutter"]


def _volumes(anchors: list[Anchor]) -> set[str]:
    labels = {anchor.label for anchor in anchors} - {""}
    numbered = {label for label in labels if volume_number(label)}
    named = {label for label in labels if not link_words.CONTENTS.search(label.lower())}
    return named | numbered if 1 < len(named) <= 0.6 * len(anchors) else numbered


def _with_extent(document: Document, boxes: list[Box], best: Found, rivals: list[Found]) -> Found:
    """The list with what the page says of the rest of it, and its doubts."""
    listing, count = best.listing, stated_count(document, boxes)
    # A much smaller count is of something else, such as the work's three parts.
    count = count if count and count > 0.7 * len(listing.links) else None
    if best.anchors:
        holder = holder_of(list(best.anchors))
        # A count may take in the chapters that are only announced.
        if count and holder.total < 20_000 and list_words.UPCOMING.search(text_of(holder.node).lower()):
            count = None
        if not _is_known_whole(best, count):
            rest = continuation(document, holder.node, best.anchors[0].box.node, len(listing.links))
            listed = {link.url for link in listing.links}
            further = tuple(url for url in rest.more if url not in listing.more and url not in listed)
            listing = replace(listing, more=listing.more + further, goes_on=rest.goes_on and not listing.more)
    listing = replace(listing, stated_count=count)
    doubts = extent_doubts(document, listing) + _choice_doubts(document, best, rivals)
    doubts = doubts or list(flaws_of(document, listing, boxes))
    return replace(best, listing=listing, doubts=tuple(doubts))


def _is_known_whole(found: Found, count: int | None) -> bool:
    """Whether the list is known to be whole, so that a "Show all" only uncovers rows that the page has already."""
    links = found.listing.links
    if count is not None:
        return count <= len(links)
    first, last = (chapter_number(link.title) or (len(links) + 2,) for link in (links[0], links[-1]))
    reaches_start = found.listing.newest_first and first[-1] <= 1 and last[-1] <= 1.1 * len(links)
    is_odd_and_long = len(links) > 120 and len(links) % 50 != 0
    hidden = [any(box.hidden for box in (anchor.box, *anchor.box.ancestors(4))) for anchor in found.anchors[-200:]]
    return reaches_start or is_odd_and_long or (any(hidden) and not all(hidden))


def _choice_doubts(document: Document, best: Found, rivals: list[Found]) -> list[Doubt]:
    advice = "If the book is wrong, name the contents page with `serialist override --contents`."
    if best.listing.confidence < _LIKELY:
        return [Doubt("list_uncertain", document.url, f"The links taken for chapters may be something else. {advice}")]
    listed = {link.url for link in best.listing.links}
    for rival in rivals:
        unlisted = sum(link.url not in listed for link in rival.listing.links)
        if unlisted > 1 and rival.is_convincing and not rival.is_aside and rival.score > best.score - 1.5:
            message = f"The page has another list, with {unlisted:,} more links that may be chapters. {advice}"
            return [Doubt("list_has_rival", document.url, message)]
    return []
