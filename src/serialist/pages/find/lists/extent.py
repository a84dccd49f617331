"""What a page says of how far its list goes: a stated count, a "Load more" control, a list yet to arrive."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number, names_chapter, volume_number
from serialist.model.pages import Listing
from serialist.model.patterns import lazy_pattern
from serialist.model.text import counted
from serialist.model.urls import is_folder_of
from serialist.pages.find.links.controls import target_of
from serialist.pages.find.script_effects import is_filled
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, ancestors, siblings
from serialist.pages.parse.styles import hides_itself, is_hidden
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words, list_words, zone_words

_PHRASE_END = r"[·•|;，、；—]|, |\. | [-–/] |[()（）](?! ?\d)|(?<![a-zé录錄次] )(?<![a-z录錄次])[(（]"
_CONTROLS = (
    "a,button,input[type=button],[role=button],[onclick],[hx-get],[data-url],[data-next],[class*=more i],[id*=more i]"
)
_SCRIPTED_ROWS = "button,option,[onclick],a[href^='#'],a[href^=javascript],a:not([href]),li[data-id],li[data-chapter]"
_ADDRESSES = ("hx-get", "data-hx-get", "data-next", "data-next-url", "data-next-page", "data-src", "data-endpoint")
_MORE_NAME = lazy_pattern(r"\b(?:load ?more|(?:show|view) ?all|more chapters|infinite|sentinel|endless)\b")
_HOLDER_NAME = lazy_pattern(
    r"\b(?:(?:chapters?|episodes?) ?(?:list|holder|archive)|list ?chapters?|chapters|toc|releases)\b"
)
_LIST_SCRIPT = lazy_pattern(r"\b(?:infinite\w*|load ?more|endless|toc|chapters|chapter ?list)\b")
_FETCHES = lazy_pattern(r"\bfetch\(|\.(?:ajax|getJSON)\(|\$\.(?:get|post)\(|XMLHttpRequest|axios")
_ON_SCROLL = lazy_pattern(r"""["']scroll["']|onscroll|\.scroll\(|IntersectionObserver""")
_USUAL_BATCHES = frozenset((10, 20, 25, 30, 50, 100))


class Continuation(Struct, frozen=True):
    """The addresses of a list's further rows, and whether it has some that no address leads to."""

    more: tuple[str, ...] = ()
    goes_on: bool = False


def stated_count(document: Document, boxes: list[Box]) -> int | None:
    """The number of chapters that the page gives for its own work."""
    found = [
        (box, count)
        for box in boxes
        if 0 < box.total < 200
        and (box.direct or (box.in_link and box.total < 40 and _is_tab(box)))
        and not box.zone & roles.COMMENTS
        and (count := count_at(box))
    ]
    # One for each volume, or for each work in a row of cards, is not the work's.
    places = Counter((box.style, box.parent.style if box.parent else "") for box, _ in found)
    own = [
        count
        for box, count in found
        if places[box.style, box.parent.style if box.parent else ""] == 1 and not _is_about_another(document, box)
    ]
    return own[0] if own else None


def _is_tab(box: Box) -> bool:
    reference = box.node.attributes.get("href") or ""
    return box.tag == "a" and (reference.startswith(("#", "javascript:")) or "(" in box.node.text())


def count_at(box: Box) -> int | None:
    """The number of chapters that the element states, alone or with the value that stands beside it."""
    own = tidy(box.node.text(separator=" ")).lower()
    if not list_words.COUNTED.search(own) or volume_number(own):
        return None
    texts = [own]
    if not any(map(str.isdigit, own)) and box.parent is not None:
        if box.parent.total < box.total + 12:
            texts.append(tidy(box.parent.node.text(separator=" ")).lower())
        elif (after := box.node.next) is not None:
            value = tidy(after.text()) or "".join(map(text_of, siblings(box.node, forward=True, most=1)))
            texts += [f"{own} {value}"] if own.endswith((":", "：")) or box.tag in ("dt", "th", "td") else []
    for text in texts:
        for phrase in re.split(_PHRASE_END, text):
            if match := list_words.COUNT.fullmatch(re.sub(r"^\W+|[^\w?]+$", "", phrase)):
                return int(re.sub(r"\D", "", match[match.lastindex or 0])) or None
    return None


def _is_about_another(document: Document, box: Box) -> bool:
    for outer in box.ancestors(5):
        if outer.tag == "body" or outer.total > 1500 or outer.node.css_first("h1") is not None:
            break
        heading = outer.node.css_first("h2,h3,h4,h5")
        label = text_of(heading).lower() if heading is not None else ""
        link = heading.css_first("a[href]") if heading is not None else None
        leads_away = link is not None and not document.is_here(target_of(document, link) or document.url)
        if leads_away or volume_number(label) or zone_words.OTHER_WORKS.search(label) or list_words.PANEL.search(label):
            return True
    return False


def continuation(document: Document, holder: LexborNode, first_row: LexborNode, rows: int) -> Continuation:
    """What the controls in and just after the list's element promise."""
    more, goes_on, numbered = [], False, 0
    for node in _controls_near(holder, first_row):
        attributes = node.attributes
        label = (text_of(node) or tidy(attributes.get("value") or attributes.get("aria-label")))[:80].lower()
        names = roles.words_of(roles.names_of(node))
        is_lazy = any(word in (attributes.get("hx-trigger") or "") for word in ("revealed", "intersect"))
        is_asked = list_words.LOAD_MORE.fullmatch(re.sub(r"^\W+|[\W\d]+$", "", label)) or _MORE_NAME.search(names)
        if not (is_lazy or is_asked or label.isdecimal()) or list_words.NOT_OF_CHAPTERS.search(f"{label} {names}"):
            continue
        url = _address_of(document, node)
        if not (is_lazy or is_asked):
            numbered += url is None and node.tag in ("a", "button") and int(label[:6]) in (2, 3)
        elif url is None:
            goes_on = goes_on or node.css_first("a[href],[data-url],[hx-get]") in (None, node)
        elif document.is_on_site(url) and not (names_chapter(label) or is_folder_of(url, document.url)):
            more.append(url)
    if not document.is_rendered:
        goes_on |= (
            numbered > 1 or _is_filled_on_scroll(document, rows) or is_filled(document, (holder, *ancestors(holder, 1)))
        )
    return Continuation(tuple(dict.fromkeys(more)), goes_on and not more)


def _controls_near(holder: LexborNode, first_row: LexborNode) -> Iterator[LexborNode]:
    inside = holder.css(_CONTROLS)
    inside = inside[next((place for place, node in enumerate(inside) if node.mem_id == first_row.mem_id), 0) :]
    inside = inside if len(inside) < 200 else inside[:100] + inside[-100:]
    # A button that every row has is about that row.
    repeats = Counter(map(text_of, {node.mem_id: node for node in inside}.values()))
    yield from (node for node in inside if repeats[label := text_of(node)] < 3 or not label)
    for outer in (holder, *ancestors(holder, 2)):
        for after in siblings(outer, forward=True, most=3):
            if len(text_of(after)) > 120 or after.tag in roles.HEADING_TAGS or after.css_first("h2,h3,h4") is not None:
                return
            yield from after.css(_CONTROLS)[:30]
            if _MORE_NAME.search(roles.words_of(roles.names_of(after))):
                yield after


def _address_of(document: Document, node: LexborNode) -> str | None:
    stated = next(
        (value for name in _ADDRESSES if "/" in (value := node.attributes.get(name) or "") or "?" in value), ""
    )
    url = document.link(stated) or target_of(document, node)
    return None if url is None or document.is_here(url) else url


def _is_filled_on_scroll(document: Document, rows: int) -> bool:
    """Whether a script fetches on scrolling, or is named for the list, and the list stops at a round number."""
    if any(_ON_SCROLL.search(code) and _FETCHES.search(code) for code in document.code if len(code) < 5000):
        return rows % 5 == 0 or rows % 12 == 0
    files = ((script.attributes.get("src") or "").rpartition("/")[2] for script in document.scripts)
    return rows in _USUAL_BATCHES and any(_LIST_SCRIPT.search(roles.words_of(file)) for file in files)


def extent_doubts(document: Document, listing: Listing) -> list[Doubt]:
    """The doubt, if any, that the page lists fewer chapters than the work has."""
    count = len(listing.links)
    advice = "Give a page that lists them all."
    if document.shortfall:
        return [Doubt("list_unfinished", document.url, document.shortfall, is_loss=True)]
    if listing.goes_on:
        message = f"The list goes on after {count:,} chapters, by a script that names no address. {advice}"
        return [Doubt("list_goes_on", document.url, message, is_loss=True)]
    if listing.more:
        message = f"This page lists {counted(count, 'chapter')}, and the list goes on at {listing.more[-1]}."
        return [Doubt("list_continues", document.url, message)]
    if listing.stated_count and listing.stated_count > count:
        message = f"The page says that there are {listing.stated_count:,} chapters, and lists {count:,}. {advice}"
        return [Doubt("list_short", document.url, message, is_loss=True)]
    ends = [chapter_number(link.title) for link in (listing.links[0], listing.links[-1]) if names_chapter(link.title)]
    highest = max((number[0] for number in ends if number and len(number) == 1), default=0)
    if highest > 1.25 * count + 2 and listing.stated_count != count:
        message = f"The page lists {counted(count, 'chapter')}, numbered up to {highest:,}. {advice}"
        return [Doubt("list_partial", document.url, message)]
    return []


def absent_list_doubts(document: Document, boxes: list[Box], listings: Sequence[Listing]) -> list[Doubt]:
    """The doubt, if any, that the page promises a list of chapters and has none."""
    if any(listing.confidence > 0.5 and len(listing.links) > 1 for listing in listings) or not document.scripts:
        return []
    if (stated_count(document, boxes) or 0) < 2 and not (expects_list(document, boxes) or _has_list_button(document)):
        return []
    message = f"The page's list of chapters is filled in by a script. {document.shortfall or 'Try a chapter’s URL.'}"
    return [Doubt("list_absent", document.url, message, is_loss=True)]


def expects_list(document: Document, boxes: list[Box]) -> bool:
    """Whether the page has an empty place that is named for a list, or that a script fills."""
    empty = (box.node for box in boxes if not box.links and box.total < 40 and not box.zone & roles.CLUTTER)
    return bool(document.scripts) and (any(map(_awaits_list, boxes)) or is_filled(document, empty))


def scripted_list_doubts(document: Document) -> list[Doubt]:
    """The doubt, if any, that the page has rows which name chapters, and which only a script works."""
    if document.is_rendered or not document.scripts:
        return []
    rows = [node for node in document.body.css(_SCRIPTED_ROWS)[:500] if names_chapter(text_of(node)[:200])]
    rows = [node for node in rows if len(text_of(node)) < 200 and not _leads_somewhere(document, node)]
    if len({text_of(node) for node in rows}) < 2:
        return []
    message = "The page's list of chapters is worked by a script, and names no addresses."
    return [Doubt("list_scripted", document.url, message, is_loss=True)]


def _leads_somewhere(document: Document, row: LexborNode) -> bool:
    """Whether it has an address, or leads to a place that the page shows."""
    attributes = row.attributes
    if (
        target_of(document, row)
        or row.css_first("a[href]") not in (None, row)
        or "/" in (attributes.get("value") or "")
    ):
        return True
    name = (attributes.get("href") or "").partition("#")[2]
    place = (
        next(
            (node for node in document.body.css("[id],a[name]") if name in (node.id, node.attributes.get("name"))), None
        )
        if name
        else None
    )
    return place is not None and not any(
        is_hidden(document.styles.of(node)) or hides_itself(node.attributes) for node in (place, *ancestors(place, 3))
    )


def _has_list_button(document: Document) -> bool:
    labels = (text_of(button).lower() for button in document.body.css("button,[role=tab]")[:100])
    return any(
        len(label) < 30 and (list_words.COUNT.match(label) or link_words.CONTENTS.match(label)) for label in labels
    )


def _awaits_list(box: Box) -> bool:
    """Whether it is a list's empty holder, or a tab or heading for a list, with nothing under it."""
    if box.total > 40 or box.zone & roles.COMMENTS:
        return False
    if box.tag in ("div", "ul", "ol", "tbody", "section") and not box.links:
        is_waiting = not box.total or list_words.LOADING.fullmatch(text_of(box.node).lower())
        if (
            is_waiting
            and not box.zone & roles.CLUTTER
            and _HOLDER_NAME.search(roles.words_of(roles.names_of(box.node)))
        ):
            return True
    if box.direct and list_words.LOADING.fullmatch(own := text_of(box.node).lower()):
        return link_words.CONTENTS.search(own) is not None
    is_tab = box.tag == "a" and (box.node.attributes.get("href") or "#").startswith(("#", "javascript:"))
    if not (is_tab or box.tag in roles.HEADING_TAGS):
        return False
    label = text_of(box.node).lower()
    if label.startswith("skip") or not (link_words.CONTENTS.search(label) or link_words.LATEST.search(label)):
        return False
    below = "".join(map(text_of, siblings(box.node, forward=True, most=1))).lower()
    return bool(link_words.CONTENTS.search(label) if is_tab else list_words.LOADING.fullmatch(below))
