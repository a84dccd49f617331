"""What is true of a group of links that may be a list of chapters."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from serialist.model.labels.chapters import chapter_number, names_chapter, volume_number
from serialist.model.pages import LONGEST_PANEL, Link
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.lists.anchors import Anchor, entry_of, number_of
from serialist.pages.find.steps import address_step, number_step
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.words import link_words, list_words, zone_words

_LIST_NAME = lazy_pattern(
    r"chap|\btoc|toctree|catalog|episod|volume|mulu|table of contents"
    r"|threadmark|\bcontents\b|cap[ií]tul|kapitel|\bbab\b"
)
_LATEST_NAME = lazy_pattern(r"latest|newest|recent|\bnew\b|\blast\b")
_PANEL_NAME = lazy_pattern(r"\b(?:related|popular|trending|recommend\w*|similar|ranking|blogroll|tuijian)\b")
_ARCHIVE_PAGE = lazy_pattern(r"archive|category|tag|blog|hfeed")
_FILED = lazy_pattern(r"/(?:category|categories|tags?|label)/[^/]|[?&]cat=")
_SAMPLE = 40


def link_features(document: Document, links: Sequence[Link | Anchor]) -> dict[str, float]:
    """The features of a group of links that its titles and addresses alone tell."""
    elsewhere = [link for link in links if not document.is_here(link.url)] if len(links) < 300 else links
    others = _once_each(elsewhere)
    count = len(others)
    sample = others[:: max(1, len(others) // _SAMPLE)]
    pairs = list(pairwise(link.url for link in others[: _SAMPLE + 1]))
    numbers = [number for number, _ in groupby(chapter_number(link.title) for link in others[:_SAMPLE])]
    titles = [link.title for link in sample]
    return {
        "list": 1,
        "log_of_count": math.log(max(1, count)),
        "single_link": count <= 1,
        "numbered_titles": _mean([_how_numbered(title) for title in titles]),
        "bare_numbers": _mean([title.isdecimal() for title in titles]),
        "no_titles": _mean([not title for title in titles]),
        "titles_count_up": _mean([abs(number_step(a, b)) == 1 if a and b else 0 for a, b in pairwise(numbers)]),
        "addresses_count_up": _mean([abs(address_step(*pair)) == 1 for pair in pairs]),
        "below_this_page": _mean([addresses.belongs_to(link.url, document.url) for link in sample]),
        "holds_this_page": len(elsewhere) < len(links),
    }


def _once_each(links: Sequence[Link | Anchor]) -> list[Link | Anchor]:
    """One link for each address: that with the best title, since a row's picture or date may be a link too."""
    best: dict[str, Link | Anchor] = {}
    for link in links:
        known = best.setdefault(link.url, link)
        if known is not link and (not known.title or _how_numbered(link.title) > _how_numbered(known.title)):
            best[link.url] = link
    return list(best.values())


def group_features(document: Document, group: list[Anchor], page: Box) -> dict[str, float]:
    """A group's features: those of its links, and of where it stands on the page."""
    features = link_features(document, group)
    sample, middle = group[:: max(1, len(group) // 12)], group[len(group) // 2]
    zone = zone_of(group)
    folders = {anchor.url.rstrip("/").rpartition("/")[0] for anchor in group}
    features |= {
        "holds_this_page": len(group) > 4 and holds_this_page(document, group),
        "dated_rows": _mean([bool(entry_of(anchor, None).date) for anchor in sample[:4]]),
        "off_site": _mean([anchor.is_off_site for anchor in sample]),
        "site_pages": _mean([anchor.is_site_page for anchor in sample]),
        # The newest chapters of many works lie in as many folders.
        "scattered_folders": len({a.shape for a in group}) > max(3, 0.4 * len(group))
        and len(folders) > 0.4 * len(group)
        and max(features["titles_count_up"], features["addresses_count_up"]) < 0.4,
        "spans_works": features["below_this_page"] < 0.7 and _spans_works(group),
        "share_of_page": 0 if zone & roles.CLUTTER else min(1, sum(a.box.total for a in group) / max(1, page.linked)),
        "named_as_list": _LIST_NAME.search(_names_around(middle.box)) is not None,
        "under_contents_heading": link_words.CONTENTS.search(middle.label.lower()) is not None,
        "is_archive": not zone & roles.CLUTTER and _is_archive(document, group),
        "in_clutter": bool(zone & roles.CLUTTER),
        "in_site_menu": bool(zone & roles.NAVIGATION) and not features["below_this_page"],
        "post_headings": len(group) > 2 and _are_headings(group) and _are_dated(group),
        "in_prose": is_in_prose(middle) and is_in_prose(group[0]),
        "of_latest": is_latest(middle),
    }
    features["is_panel"] = _is_panel(document, group, features)
    return features


def zone_of(group: list[Anchor]) -> int:
    """What the names around the list say. One that each row has within it, such as "meta", is about that row."""
    at = len(group) // 2
    middle = group[at]
    others = [anchor for anchor in group[max(at - 6, 0) : at + 7] if anchor.key != middle.key]
    holders = (box for box in middle.box.ancestors(6) if any(box.holds(anchor.box) for anchor in others))
    holder = next(holders, None) if len({anchor.key for anchor in others}) > 1 else None
    return holder.zone | (middle.box.zone & ~roles.CLUTTER) if holder and holder.tag != "body" else middle.box.zone


def holds_this_page(document: Document, group: list[Anchor]) -> bool:
    return any(a.key == document.key and not (a.box.node.attributes.get("href") or "").startswith("#") for a in group)


def is_in_prose(anchor: Anchor) -> bool:
    block = next((box for box in anchor.box.ancestors(4) if box.tag in roles.BLOCK_TAGS), None)
    return block is not None and block.tag in ("p", "div") and block.direct > 80 * block.links


def is_latest(anchor: Anchor) -> bool:
    """Whether it stands under a heading, or in an element, that is named for the newest chapters."""
    around = (box for box in anchor.box.ancestors(4) if box.links > 1 and box.tag != "body")
    names = roles.words_of(" ".join(roles.names_of(box.node) for box in around))
    return bool(link_words.LATEST.search(anchor.label.lower()) or _LATEST_NAME.search(names))


def _how_numbered(title: str) -> float:
    """How surely the title is numbered as a chapter, from 0 to 1. A number at its end may as well be a sequel's."""
    if names_chapter(title):
        return 1
    return 0 if chapter_number(title) is None else 0.8 if title.lstrip("#([ ")[:1].isdigit() else 0.6


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0


def _names_around(box: Box) -> str:
    around = (outer for outer in (box, *box.ancestors(5)) if outer.tag != "body")
    return roles.words_of(" ".join(roles.names_of(outer.node) for outer in around))


def _is_panel(document: Document, group: list[Anchor], features: dict[str, float]) -> bool:
    """Whether it is a side panel: headed or named as other works are, or set aside with no sign of being chapters."""
    middle = group[len(group) // 2]
    # A heading is about the links that follow it at once.
    is_next_to_heading = any(anchor.place < 4 for anchor in group if anchor.label == middle.label)
    label = (_words_before(group[0]) or (middle.label if is_next_to_heading else "")).lower()
    is_beside = bool(zone_of(group) & roles.FURNITURE) or _is_outside_main(document, group)
    is_numbered, is_below = features["numbered_titles"] > 0.65, features["below_this_page"] > 0.7
    is_work_heading = bool(volume_number(label)) or (len(label) > 12 and label in document.title.lower())
    is_headed = not is_work_heading and (
        zone_words.OTHER_WORKS.search(label) or (not features["is_archive"] and list_words.PANEL.search(label))
    )
    if is_headed or _PANEL_NAME.search(_names_around(middle.box)):
        return is_beside or not (
            features["numbered_titles"] > 0.85 and (is_below or features["addresses_count_up"] > 0.5)
        )
    if list_words.RECENT_POSTS.search(label):
        return is_beside or not (is_numbered or features["share_of_page"] > 0.5)
    is_own = (
        is_numbered
        or is_below
        or any(features[name] for name in ("holds_this_page", "named_as_list", "under_contents_heading"))
    )
    return bool(
        (features["in_clutter"] and (features["spans_works"] or features["of_latest"])) or (is_beside and not is_own)
    )


def _is_outside_main(document: Document, group: list[Anchor]) -> bool:
    """Whether it is a few links outside the element that the page marks as its matter, and puts its heading in."""
    if len(group) > LONGEST_PANEL or any(box.tag == "main" for box in group[0].box.ancestors()):
        return False
    return document.body.css_first("main h1") is not None


def _words_before(anchor: Anchor) -> str:
    """The few words that open a line of links, as in "Also by this author: A, B"."""
    before = anchor.box.node.prev
    text = (before.text_content or "").strip() if before is not None and before.prev is None else ""
    return text if len(text) < 40 and text.endswith((":", "：")) else ""


def _spans_works(group: list[Anchor]) -> bool:
    """Whether it is a panel of several works' chapters: the same few numbers recur, each time in another folder."""
    group = list({anchor.key: anchor for anchor in group}.values())
    if not 4 <= len(group) <= 100 or any(volume_number(anchor.label) for anchor in group):
        return False
    runs = [list(run) for _, run in groupby(group, key=lambda anchor: anchor.url.rstrip("/").split("/")[3:-1][:2])]
    numbers = [number for anchor in group if (number := number_of(anchor))]
    folders = {run[0].url.rstrip("/").rpartition("/")[0] for run in runs}
    is_interleaved = len(folders) <= 3 and len(runs) >= 2 * len(folders)
    return (
        len(runs) > 1
        and not is_interleaved
        and max(map(len, runs)) <= 6
        and len(set(numbers)) <= 0.5 * len(numbers) > 0
    )


def _is_archive(document: Document, anchors: list[Anchor]) -> bool:
    """Whether it is a blog's list of posts, on a page that files them: each link is a heading, or is dated."""
    classes = (document.body.attributes.get("class") or "").split()
    is_filed = (any(map(_ARCHIVE_PAGE.fullmatch, classes)) and "single" not in classes) or _FILED.search(document.url)
    if not is_filed:
        return False
    is_titled = all(anchor.title for anchor in anchors[:5])
    return _are_headings(anchors) or (is_titled and _FILED.search(document.url) is not None and _are_dated(anchors))


def _are_headings(anchors: list[Anchor]) -> bool:
    return all(any(box.tag in roles.HEADING_TAGS for box in anchor.box.ancestors(2)) for anchor in anchors[:5])


def _are_dated(anchors: list[Anchor]) -> bool:
    return all(entry_of(anchor, None).date for anchor in anchors[:5])
