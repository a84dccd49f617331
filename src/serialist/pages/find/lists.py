"""Finds the lists of chapters among a page's links."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from serialist.model.labels import chapter_number, volume_number
from serialist.model.pages import Link, Listing, ListSource
from serialist.pages.find.dates import printed_date
from serialist.pages.find.link_groups import Anchor, link_groups
from serialist.pages.find.links import Navigation, fragment_of
from serialist.pages.find.ordering import Entry, reading_order, trend
from serialist.pages.find.pagers import other_pages
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words, zone_words

_LIST_NAME = re.compile(r"chap|\btoc|toctree|catalog|episode|volume|mulu|table of contents|threadmark|\bcontents\b")
_LATEST_NAME = re.compile(r"latest|newest|recent|\bnew\b|\blast\b")
_LOCK_NAME = re.compile(r"\b(?:lock|locked|padlock|premium|vip|paid|coins?)\b(?! open)")
_ARCHIVE_PAGE = re.compile(r"\b(?:archive|category|tag|blog|hfeed)\b")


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


def find_listings(document: Document, boxes: list[Box], navigation: Navigation) -> list[Found]:
    """The best lists first."""
    pages = other_pages(document, navigation)
    groups = [kept for group in link_groups(document, boxes) if (kept := _without_pager(group, pages))]
    groups.sort(key=lambda group: -_score(document, group))
    found: list[Found] = []
    seen: set[str] = set()
    for group in groups[:8]:
        keys = {anchor.key for anchor in group}
        if len(keys - seen) <= len(keys) // 2 or len(found) == 3:
            continue
        anchors = _without_latest(_joined(group, groups))
        seen |= keys | {anchor.key for anchor in anchors}
        if listed := _listing(document, anchors, pages, _score(document, group)):
            found.append(listed)
    return found


def _without_pager(group: list[Anchor], pages: dict[str, str]) -> list[Anchor]:
    return [anchor for anchor in group if anchor.key not in pages or anchor.is_chapter]


def _names_around(anchor: Anchor) -> str:
    return roles.words_of(
        " ".join(roles.names_of(box.node) for box in (anchor.box, *anchor.box.ancestors(5)) if box.tag != "body")
    )


def _shares(document: Document, group: list[Anchor]) -> tuple[float, float]:
    """The share of the links whose titles are numbered, and the share that lie below this page."""
    sample = group[:: max(1, len(group) // 40)]
    numbered = sum(1 if a.is_chapter else 0.7 * (chapter_number(a.title) is not None) for a in sample) / len(sample)
    below = sum(addresses.belongs_to(anchor.url, document.url) for anchor in sample)
    return numbered, below / len(sample)


def _score(document: Document, group: list[Anchor]) -> float:
    count = len({anchor.key for anchor in group} - {document.key})
    numbered, below = _shares(document, group)
    middle = group[len(group) // 2]
    is_named = _LIST_NAME.search(_names_around(middle)) or link_words.CONTENTS.search(middle.label.lower())
    score = float(count**0.8 * (0.3 + 3 * numbered + 2 * below + bool(is_named)))
    if below > 0.7 and (numbered > 0.5 or (is_named and count > 2)):
        score *= 3
    if _spans_works(group):
        score *= 0.15
    if middle.title.isdecimal():
        score *= 0.9
    if middle.box.zone & roles.CLUTTER:
        score *= 0.6 if is_named or numbered > 0.5 else 0.15
        # A site's menu may list another work's chapters on every page.
        score *= 0.5 if middle.box.zone & roles.NAVIGATION and not (below or is_named) else 1
    if zone_words.OTHER_WORKS.search(middle.label.lower()) or middle.label.lower() in link_words.SITE_NEWS:
        score *= 0.1
    if _is_latest(middle):
        score *= 0.5
    if _is_in_prose(middle) and _is_in_prose(group[0]):
        score *= 0.2
    # The newest chapters of many works lie in as many folders.
    folders = {anchor.url.rstrip("/").rpartition("/")[0] for anchor in group}
    if len({anchor.shape for anchor in group}) > max(3, 0.4 * count) and len(folders) > 0.4 * count:
        score *= 0.3
    return score


def _spans_works(group: list[Anchor]) -> bool:
    """The same few chapter numbers recur, each time in another folder: a panel of several works' chapters."""
    if not 4 <= len(group) <= 100 or any(volume_number(anchor.label) for anchor in group):
        return False
    runs = [list(run) for _, run in groupby(group, key=lambda anchor: anchor.url.split("/")[3:5])]
    numbers = [number for anchor in group if (number := chapter_number(anchor.title))]
    return len(runs) > 1 and max(map(len, runs)) <= 6 and len(set(numbers)) <= 0.5 * len(numbers) > 0


def _is_in_prose(anchor: Anchor) -> bool:
    block = next((box for box in anchor.box.ancestors(4) if box.tag in roles.BLOCK_TAGS), None)
    return block is not None and block.tag in ("p", "div") and block.direct > 80 * block.links


def _is_latest(anchor: Anchor) -> bool:
    label = anchor.label.lower()
    return bool(
        link_words.LATEST.search(label)
        or _LATEST_NAME.search(
            roles.words_of(
                " ".join(
                    roles.names_of(box.node) for box in anchor.box.ancestors(4) if box.links > 1 and box.tag != "body"
                )
            )
        )
    )


def _joined(main: list[Anchor], groups: list[list[Anchor]]) -> list[Anchor]:
    """The list with its parts that are marked up otherwise: another volume, the paid chapters, a prologue."""
    keys = {anchor.key for anchor in main}
    shapes = {shape for shape, count in Counter(anchor.shape for anchor in main).items() if count > 0.2 * len(main)}
    zone = main[0].box.zone & roles.CLUTTER
    home = next((box for box in main[0].box.ancestors() if box.holds(main[-1].box)), main[0].box)
    is_numbered = sum(anchor.is_chapter for anchor in main) > 0.5 * len(main)
    joined = list(main)
    for group in groups:
        new = [anchor for anchor in group if anchor.key not in keys]
        if not new or group[0].box.zone & roles.CLUTTER != zone or _is_latest(group[0]) or _is_in_prose(group[0]):
            continue
        if len(new) <= 15 and new[-1].box.index < main[0].box.index and _is_ahead(new[0], main):
            continue
        is_alike = all(anchor.shape in shapes for anchor in new)
        is_titled = sum(anchor.is_chapter or bool(volume_number(anchor.label)) for anchor in new) > 0.6 * len(new)
        is_amid = main[0].box.index < new[0].box.index < main[-1].box.index
        is_near = home.parent is not None and (home.parent.parent or home.parent).holds(new[0].box)
        is_inside = home.holds(new[0].box) and home.tag != "body" and home.linked > 0.5 * home.total
        is_whole = len(new) > 0.5 * len(group) and not zone_words.OTHER_WORKS.search(new[0].label.lower())
        if (
            is_alike
            and is_whole
            and (
                (is_titled and (is_near or len(new) > 20))
                or ((is_amid or is_inside) and not (is_numbered and len(new) > 3))
            )
        ):
            joined += new
            keys.update(anchor.key for anchor in new)
    return sorted(joined, key=lambda anchor: anchor.box.index)


def _is_ahead(anchor: Anchor, listed: list[Anchor]) -> bool:
    """It is numbered beyond both ends of the list, as a link to the newest chapter is."""
    number = chapter_number(anchor.title) if not volume_number(anchor.label) else None
    ends = [chapter_number(end.title) for end in (listed[0], listed[-1])]
    return number is not None and all(end and number > end for end in ends) and _trend(listed[:50]) > 0


def _without_latest(anchors: list[Anchor]) -> list[Anchor]:
    """Drops a panel of the newest chapters from the top or the bottom of the list."""
    runs = [list(run) for _, run in groupby(anchors, key=lambda anchor: (anchor.label, _list_of(anchor)))]
    for end in (0, -1):
        rest = [anchor for run in runs if run is not runs[end] for anchor in run]
        if not rest or len(runs[end]) > max(15, len(rest) // 2):
            continue
        is_labelled = _is_latest(runs[end][0]) and not _is_latest(rest[len(rest) // 2])
        if is_labelled or (
            end == 0 and not volume_number(runs[0][0].label) and _trend(runs[0]) < 0 < _trend(rest[:50])
        ):
            del runs[end]
    return [anchor for run in runs for anchor in run]


def _list_of(anchor: Anchor) -> int:
    box = anchor.box
    while box.parent is not None and (box.links <= 1 or box.tag == "tr") and anchor.box.index - box.index < 50:
        box = box.parent
    return box.index


def _trend(anchors: list[Anchor]) -> int:
    return trend(list(pairwise(Entry(Link(anchor.url, anchor.title)) for anchor in anchors)))


def _listing(document: Document, anchors: list[Anchor], pages: dict[str, str], score: float) -> Found | None:
    has_this_page = any(
        a.key == document.key and not (a.box.node.attributes.get("href") or "").startswith("#") for a in anchors
    )
    middle = anchors[len(anchors) // 2]
    is_aside = bool(middle.box.zone & roles.CLUTTER)
    anchors = [
        a
        for a in anchors
        if a.shape == "post" or len(a.key) > len(document.key) + 5 or not addresses.is_above(a.url, document.url)
    ]
    others = [anchor for anchor in anchors if anchor.key != document.key]
    if not others:
        return None
    numbered, below = _shares(document, others)
    has_this_page = has_this_page and (is_aside or (below < 0.5 and not addresses.is_index(document.url)))
    is_named = bool(_LIST_NAME.search(_names_around(middle)) or link_words.CONTENTS.search(middle.label.lower()))
    is_convincing = numbered > 0.5 or (len(others) > 2 and (is_named or below > 0.7))
    # The last page of a long list may have a single link left.
    paged = addresses.paging(document.url)
    if pages and paged and addresses.is_page_mark(paged[1], document.url) and below > 0.7 and not is_aside:
        is_convincing = is_convincing or any(box.tag in ("li", "tr") for box in middle.box.ancestors(3))
    is_archive = not is_aside and _is_archive(document, others)
    if not (is_convincing or is_archive) and (
        len(others) < 3 or (is_aside and not (has_this_page and len(others) > 9))
    ):
        return None
    if is_aside and _is_latest(middle):
        return None
    kept = anchors if has_this_page else others
    volumes = _volumes(kept)
    entries = [_entry(anchor, anchor.label if anchor.label in volumes else None) for anchor in kept]
    links, newest_first = reading_order(entries, newest_first=is_archive)
    source: ListSource = "archive" if is_archive else "sidebar" if has_this_page else "contents"
    listing = Listing(source, links, () if has_this_page else tuple(pages.values()), newest_first)
    return Found(
        listing, score, is_convincing or is_archive, has_this_page, is_aside, sum(anchor.box.total for anchor in kept)
    )


def _is_archive(document: Document, anchors: list[Anchor]) -> bool:
    """A blog's list of posts: each link is the heading of an entry."""
    is_headed = all(any(box.tag in roles.HEADING_TAGS for box in anchor.box.ancestors(2)) for anchor in anchors[:5])
    classes = (document.body.attributes.get("class") or "").split()
    is_filed = any(map(_ARCHIVE_PAGE.fullmatch, classes)) and "single" not in classes
    return is_headed and (is_filed or bool(re.search(r"/(?:category|tag|label)/|[?&]cat=", document.url)))


def _volumes(anchors: list[Anchor]) -> set[str]:
    labels = {anchor.label for anchor in anchors} - {""}
    numbered = {label for label in labels if volume_number(label)}
    named = {label for label in labels if not link_words.CONTENTS.search(label.lower())}
    return named | numbered if 1 < len(named) <= 0.6 * len(anchors) else numbered


def _entry(anchor: Anchor, volume: str | None) -> Entry:
    row = anchor.box
    for box in anchor.box.ancestors(3):
        if box.links > (3 if box.tag == "tr" else 1):
            break
        row = box
    date, locked = "", bool(link_words.LOCK_MARK.search(anchor.title.lower()))
    is_bare = row.last == anchor.box.index <= row.index + 1 and "." not in row.style + anchor.box.style
    if row.last - row.index < 40 and not is_bare:
        for part in row.node.css("[class],[datetime],img,span,em"):
            attributes = part.attributes
            date = date or attributes.get("datetime") or ""
            names = roles.words_of(f"{attributes.get('class') or ''} {attributes.get('alt') or ''}")
            is_badge = part.tag != "a" and link_words.LOCK_MARK.search(text_of(part).lower())
            locked = locked or bool(is_badge or _LOCK_NAME.search(names))
    if not date and (row.total > anchor.box.total or anchor.box.children):
        date = printed_date(tidy(row.node.text(separator=" ")).replace(anchor.title, "", 1))
    return Entry(
        Link(anchor.url, anchor.title, volume, locked, fragment_of(anchor.box.node)),
        date,
        anchor.key,
    )
