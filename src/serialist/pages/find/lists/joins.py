"""Joins the groups of links that are one list, and trims a panel of the newest chapters from its ends."""

from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise

from serialist.model.choice import choose
from serialist.model.labels.chapters import volume_number
from serialist.model.pages import Link, Listing
from serialist.pages.find.lists.anchors import Anchor, number_of
from serialist.pages.find.lists.features import is_in_prose, is_latest
from serialist.pages.find.lists.link_groups import is_set_apart
from serialist.pages.find.ordering import ListRow, trend
from serialist.pages.find.steps import address_step
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, siblings
from serialist.pages.parse.text import text_of
from serialist.pages.weights.lists import JOIN_WEIGHTS

Group = tuple[list[Anchor], dict[str, float]]
"""Links that are marked up alike, with their features."""


def holder_of(anchors: list[Anchor]) -> Box:
    """The smallest element around them all."""
    return next((box for box in anchors[0].box.ancestors() if box.holds(anchors[-1].box)), anchors[0].box)


def joined(main: list[Anchor], groups: list[Group]) -> list[Anchor]:
    """The list with its parts that are marked up otherwise: another volume, the paid chapters, a prologue."""
    keys = {anchor.key for anchor in main}
    shapes = {shape for shape, count in Counter(anchor.shape for anchor in main).items() if count > 0.2 * len(main)}
    numbers = {number for anchor in main if anchor.is_chapter and (number := number_of(anchor))}
    whole = list(main)
    for group, features in groups:
        if not (new := [anchor for anchor in group if anchor.key not in keys]):
            continue
        belongs = _of_place(main, new) | _of_titles(main, new, numbers)
        belongs |= {
            "alike_addresses": all(anchor.shape in shapes for anchor in new),
            "is_panel_or_latest": features["is_panel"] or is_latest(group[0]),
            "mostly_listed_already": len(new) <= 0.5 * len(group),
            "site_pages": features["site_pages"] > 0.3,
        }
        if choose([(False, {"apart": 1}), (True, belongs)], JOIN_WEIGHTS).value:
            whole += new
            keys.update(anchor.key for anchor in new)
    return sorted(whole, key=lambda anchor: anchor.box.index)


def _of_place(main: list[Anchor], new: list[Anchor]) -> dict[str, float]:
    home, box = holder_of(main), new[0].box
    is_amid = main[0].box.index < box.index < main[-1].box.index
    return {
        "near": home.parent is None or (home.parent.parent or home.parent).holds(box),
        "long": len(new) > 20,
        "within_the_list": is_amid or (home.holds(box) and home.tag != "body" and home.linked > 0.5 * home.total),
        "alike_markup": len(new) > 1 and _path(box) == _path(main[0].box) and new[0].label != main[0].label != "",
        "next_section": _are_sections(main[0].box, box),
        "other_zone": box.zone & roles.CLUTTER != main[0].box.zone & roles.CLUTTER,
        "in_prose": is_in_prose(new[0]),
        "under_other_heading": is_set_apart(new[0].label),
    }


def _are_sections(one: Box, other: Box) -> bool:
    """Whether their lists stand side by side, under labels that differ only in a number, as an accordion's do."""
    first, second = (next((up for up in box.ancestors(3) if up.tag in ("ul", "ol")), None) for box in (one, other))
    if first is None or second is None or first.parent is not second.parent:
        return False
    labels = ["".join(map(text_of, siblings(each.node, forward=False, most=1)))[:80] for each in (first, second)]
    words = {"".join(filter(str.isalpha, label)) for label in labels}
    return labels[0] != labels[1] and len(words) == 1 and all(words)


def _path(box: Box) -> list[str]:
    return [outer.style for outer in (box, *box.ancestors(2))]


def _of_titles(main: list[Anchor], new: list[Anchor], numbers: set[tuple[int, ...]]) -> dict[str, float]:
    is_titled = sum(anchor.is_chapter or bool(volume_number(anchor.label)) for anchor in new) > 0.6 * len(new)
    own = {number for anchor in new if anchor.is_chapter and (number := number_of(anchor))}
    is_before = new[-1].box.index < main[0].box.index
    lowest, highest = min(numbers, default=(0,)), max(numbers, default=(0,))
    continues = bool(own and numbers) and (min(own)[-1] == highest[-1] + 1 or max(own)[-1] == lowest[-1] - 1)
    return {
        "chapter_titles": is_titled,
        "continues_numbers": continues,
        "opens_or_closes": len(new) <= 2 and not own and all(anchor.is_chapter for anchor in new),
        "unnumbered_among_numbered": len(numbers) > 0.5 * len(main) and len(new) > 3 and not is_titled,
        "repeats_numbers": bool(own) and own <= numbers and not volume_number(new[0].label),
        "ahead_of_the_list": is_before and len(new) <= 15 and _is_ahead(new[0], main),
    }


def _is_ahead(anchor: Anchor, listed: list[Anchor]) -> bool:
    """Whether it is numbered beyond both ends of the list, as a link to the newest chapter is."""
    number = number_of(anchor) if not volume_number(anchor.label) else None
    ends = [number_of(end) for end in (listed[0], listed[-1])]
    return number is not None and all(end and number > end for end in ends) and _trend(listed[:50]) > 0


def with_featured_ends(document: Document, listing: Listing, loose: list[Link]) -> Listing:
    """Adds the first or the newest chapter where only a button or a banner has it, and its address is the next one."""
    links = listing.links
    if len(links) < 3 or sum(address_step(a.url, b.url) == 1 for a, b in pairwise(links[-10:])) < 0.7 * len(
        links[-10:-1]
    ):
        return listing
    listed = {link.url for link in links}
    loose = [link for link in loose if link.url not in listed and not document.is_here(link.url)]
    before = [link for link in loose if address_step(links[0].url, link.url) == -1][:1]
    after = [link for link in loose if address_step(links[-1].url, link.url) == 1][:1]
    return replace(listing, links=(*before, *links, *after))


def without_latest(anchors: list[Anchor]) -> list[Anchor]:
    """Drops a panel of the newest chapters from the top or the bottom of the list."""
    runs = [list(run) for _, run in groupby(anchors, key=lambda anchor: (anchor.label, _list_of(anchor)))]
    for end in (0, -1):
        rest = [anchor for run in runs if run is not runs[end] for anchor in run]
        if not rest or len(runs[end]) > max(15, len(rest) // 2):
            continue
        is_labelled = is_latest(runs[end][0]) and not is_latest(rest[len(rest) // 2])
        runs_back = end == 0 and not volume_number(runs[0][0].label) and _trend(runs[0]) < 0 < _trend(rest[:50])
        if is_labelled or runs_back:
            del runs[end]
    return [anchor for run in runs for anchor in run]


def _list_of(anchor: Anchor) -> int:
    box = anchor.box
    while box.parent is not None and (box.links <= 1 or box.tag == "tr") and anchor.box.index - box.index < 50:
        box = box.parent
    return box.index


def _trend(anchors: list[Anchor]) -> int:
    return trend(list(pairwise(ListRow(Link(anchor.url, anchor.title)) for anchor in anchors)))
