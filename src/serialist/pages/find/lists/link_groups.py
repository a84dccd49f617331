"""Sorts a page's links into groups that are marked up alike, which is what a list of chapters is."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import dropwhile

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import names_chapter, volume_number
from serialist.pages.find.links.roles import role_of
from serialist.pages.find.lists.anchors import Anchor, anchor_at, number_of, row_title
from serialist.pages.find.steps import counted
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words, list_words, zone_words

_LIST_TAGS = frozenset(("ul", "ol", "li", "dl", "dd", "dt", "tbody", "tr", "td", "p", "blockquote"))
_FARTHEST_LABEL = 3000
_LABEL_TAGS = HEADING_TAGS | {"dt", "summary", "caption", "legend", "th"}


def link_groups(document: Document, boxes: list[Box]) -> list[list[Anchor]]:
    """The page's links and buttons, grouped by the elements that they are in."""
    groups: defaultdict[tuple[int, str], list[Anchor]] = defaultdict(list)
    paths: dict[tuple[int, str], int] = {}
    path_of = [0] * len(boxes)
    label, label_scope, place, seen = "", boxes[0], 0, 0
    buttons = _buttons(document)
    for box in boxes:
        outer = path_of[box.parent.index] if box.parent else 0
        step = _step(box)
        path_of[box.index] = paths.setdefault((outer, step), len(paths) + 1) if step else outer
        pressed = buttons.get(box.node.mem_id, ()) if buttons and not box.in_link else ()
        for row in (box, *(_box_of(node, box) for node in pressed)) if pressed else (box,):
            if anchor := anchor_at(document, row):
                if found := _last_label(boxes[max(seen, box.index - _FARTHEST_LABEL) + 1 : box.index + 1]):
                    (label, label_scope), place = found, 0
                seen = box.index
                anchor.label, anchor.place = label if label_scope.holds(box) else "", place
                groups[path_of[box.index], anchor.label if is_set_apart(anchor.label) else ""].append(anchor)
                place += 1
    return [kept for group in groups.values() if (kept := _without_strays(group))]


@lru_cache(maxsize=256)
def is_set_apart(heading: str) -> bool:
    """Whether the heading announces something other than chapters, even if their markup is the same."""
    heading = heading.lower()
    kinds = (zone_words.OTHER_WORKS, list_words.PANEL, list_words.NEWS)
    return len(heading) < 40 and any(words.search(heading) for words in kinds) and not volume_number(heading)


def _buttons(document: Document) -> dict[int, list[LexborNode]]:
    """The page's buttons and image-map areas, by the element that holds each, since they have no boxes."""
    found = defaultdict(list)
    for node in document.body.css("button:is([onclick],[data-href]),area[href]")[:3000]:
        holder = node.parent.parent if node.parent and node.parent.tag == "map" else node.parent
        if holder is not None:
            found[holder.mem_id].append(node)
    return found


def _box_of(button: LexborNode, holder: Box) -> Box:
    tag, amount = button.tag or "", len(text_of(button))
    return Box(button, tag, holder, holder.start, holder.index, tag, zone=holder.zone, last=holder.index, total=amount)


def _step(box: Box) -> str:
    """What the element adds to the path of the links in it. Depth in a list, emphasis and a row's state add nothing."""
    if box.tag not in BLOCK_TAGS or box.tag in _LIST_TAGS:
        is_outer_list = box.tag in ("ul", "ol", "dl") and box.parent is not None and box.parent.tag not in _LIST_TAGS
        return box.style if is_outer_list else ""
    if box.parent is not None and box.links <= 1 and box.parent.links > 1:
        return box.tag
    return (
        box.style + re.sub(r"[\d_-]+", "", box.node.id or "") if box.style == box.tag and box.links > 3 else box.style
    )


def _last_label(boxes: list[Box]) -> tuple[str, Box] | None:
    """The last heading among these, and the element whose links it may head."""
    for box in reversed(boxes):
        if (heading := _label(box)) is not None:
            return heading, next((up for up in box.ancestors() if up.links > box.links), box)
    return None


def _label(box: Box) -> str | None:
    if not 0 < box.total < 160:
        return None
    if box.in_link:
        opens_list = (
            box.tag == "a"
            and box.parent is not None
            and any(child.tag in ("ul", "ol") for child in box.parent.children[:3])
        )
        return (
            text_of(box.node)
            if opens_list and re.match(r"#$|javascript:", box.node.attributes.get("href") or "#")
            else None
        )
    is_divider = bool(box.hints & roles.TITLE) and not box.links and box.parent is not None and box.parent.links > 1
    is_heading = is_divider or box.tag in _LABEL_TAGS or bool(re.search(r"volume|\bvol\b", box.style))
    if box.links and not (box.tag == "li" and box.direct):
        return (
            None
            if not is_heading or box.links > 1 or not volume_number(text := text_of(box.node)) or names_chapter(text)
            else text
        )
    if not (is_heading or box.direct):
        return None
    text = tidy(box.node.text(separator=" ", deep=not box.links))
    if is_heading and box.tag != "th":
        return text
    is_row_detail = box.parent is not None and box.parent.links == 1
    return (
        text if not is_row_detail and (volume_number(text) or (box.total < 40 and _heads_panel(text.lower()))) else None
    )


def _heads_panel(text: str) -> bool:
    return any(words.search(text) for words in (link_words.LATEST, list_words.PANEL, zone_words.OTHER_WORKS))


def _without_strays(group: list[Anchor]) -> list[Anchor]:
    """Leaves out what is marked up like a chapter and is none: a "Next", a "Download" in each row, an "About"."""
    _name_by_rows(group)
    return _without_site_pages(_of_usual_shape(_without_repeats(_without_row_numbers(_without_controls(group)))))


def _name_by_rows(group: list[Anchor]) -> None:
    """Links that all say the same, in whatever language, are named by their rows."""
    repeats = Counter(anchor.title for anchor in group if not anchor.is_chapter)
    for anchor in group:
        if repeats[anchor.title] > 2 and (title := row_title(anchor.box)):
            anchor.title, anchor.is_chapter, anchor.is_control = title, names_chapter(title), False


def _without_controls(group: list[Anchor]) -> list[Anchor]:
    """Drops links such as "Next", but not a chapter called "Back": an item among many that nothing else leads to."""
    plain = [anchor for anchor in group if not anchor.is_control]
    if len(plain) < 3 or len(plain) == len(group):
        return plain
    keys = Counter(anchor.key for anchor in group)
    lists = {_list_around(anchor) for anchor in plain} - {None}
    return [
        a
        for a in group
        if not a.is_control
        or (
            keys[a.key] == keys[plain[len(plain) // 2].key]
            and a.shape == plain[0].shape
            and not addresses.is_index(a.url)
            and _may_be_title(a, plain, is_item=_list_around(a) in lists)
        )
    ]


def _may_be_title(control: Anchor, plain: list[Anchor], *, is_item: bool) -> bool:
    role = role_of(control.box.node)
    if role is None or not control.title.replace(" ", "").isalpha():
        return False
    is_item = is_item or (
        counted(control.url)[0] == counted(plain[0].url)[0] and plain[0].box.index < control.box.index
    )
    is_first_row = role.direction == "first" and control.box.index < plain[0].box.index
    if is_first_row and (is_item or control.box.parent is plain[0].box.parent is plain[-1].box.parent):
        return True
    is_amid = is_item and len(plain) >= 4 and control.box.index < plain[-1].box.index
    return (role.direction in ("first", "last") and role.unit == "chapter") or (is_amid and role.unit != "chapter")


def _list_around(anchor: Anchor) -> int | None:
    item = anchor.box.parent
    return item.parent.index if item is not None and item.tag == "li" and item.parent is not None else None


def _without_row_numbers(group: list[Anchor]) -> list[Anchor]:
    """Drops the same few numbers beside each title, which count its comments or offer other ways to read it."""
    numbers = Counter(anchor.title for anchor in group if anchor.title.isdecimal())
    titled = [anchor for anchor in group if not anchor.title.isdecimal()]
    common = {number for number, count in numbers.items() if count > max(3, 0.4 * len(titled))}
    # Under each of a comic's chapters, 1, 2, 3 are its pages.
    return group if {"1", "2"} <= common or not titled else [a for a in group if a.title not in common]


def _without_repeats(group: list[Anchor]) -> list[Anchor]:
    """Drops the links whose label recurs, if they stand beside a title or lead to another kind of address."""
    repeats = Counter(anchor.title for anchor in group if not (anchor.is_chapter or anchor.title.isdecimal()))
    if max(repeats.values(), default=0) < 3:
        return group
    titled = [anchor for anchor in group if repeats[anchor.title] < 3]
    if not titled:
        is_counted = len({counted(anchor.url.lower())[0] for anchor in group}) == 1 < len({a.key for a in group})
        return [] if len(repeats) == 1 and group[0].title and not is_counted else group
    usual = Counter(anchor.shape for anchor in titled).most_common(1)[0][0]
    rows = set(map(_table_or_list_row, titled)) - {None}
    return [a for a in group if repeats[a.title] < 3 or (a.shape == usual and _table_or_list_row(a) not in rows)]


def _of_usual_shape(group: list[Anchor]) -> list[Anchor]:
    """Keeps the addresses that are built like most, and those whose titles say that they are chapters."""
    group = _without_other_sites(group)
    shapes = Counter(anchor.shape for anchor in group)
    if len(shapes) <= 1:
        return group
    numbered = Counter(anchor.shape for anchor in group if anchor.is_chapter or anchor.title[:1].isdigit())
    main = max(shapes, key=lambda shape: shapes[shape] + 2 * numbered[shape])
    if shapes[main] < (0.6 if numbered[main] < 0.6 * shapes[main] else 0.2) * len(group) or shapes[main] == 1:
        return group
    depth = main.rpartition("*")[2]
    is_counted = Counter(counted(anchor.url)[0] for anchor in group[:200]).most_common(1)[0][1] > 0.85 * len(
        group[:200]
    )
    return [
        a
        for a in group
        if a.shape == main
        or a.is_chapter
        or a.is_off_site
        or (numbered[a.shape] and a.shape.endswith(depth))
        or (_is_relative(a) and not is_counted)
    ]


def _without_other_sites(group: list[Anchor]) -> list[Anchor]:
    """Drops links to other hosts, unless one has a row of its own and is numbered or is one of several there."""
    if not any(anchor.is_off_site for anchor in group):
        return group
    own = [anchor for anchor in group if not anchor.is_off_site]
    rows = {row.index for anchor in own if (row := _table_or_list_row(anchor))}
    lists = {_list_around(anchor) for anchor in own if not anchor.is_site_page} - {None}
    shapes = Counter(anchor.shape for anchor in group)
    is_numbered = sum(number_of(anchor) is not None for anchor in own[:50]) > 0.5 * len(own[:50])

    def belongs(anchor: Anchor) -> bool:
        if (row := _table_or_list_row(anchor)) and row.index in rows:
            return False
        if anchor.box.parent is not None and anchor.box.parent.direct > 60:
            return anchor.is_chapter
        is_one_of_several = shapes[anchor.shape] > 1 and _list_around(anchor) in lists and len(own) > 1
        return anchor.is_chapter or (number_of(anchor) is not None if is_numbered else is_one_of_several)

    return [anchor for anchor in group if not anchor.is_off_site or belongs(anchor)]


def _table_or_list_row(anchor: Anchor) -> Box | None:
    return next((box for box in anchor.box.ancestors(3) if box.tag in ("li", "tr") and box.links <= 4), None)


def _is_relative(anchor: Anchor) -> bool:
    """Whether its address is relative to this folder. A manual keeps some pages in folders beside the others."""
    reference = anchor.box.node.attributes.get("href") or "/"
    return not reference.startswith(("/", "http", "../")) and "?" not in anchor.url


def _without_site_pages(group: list[Anchor]) -> list[Anchor]:
    """Drops links such as "Home" and "About" from both ends, where a menu has them around its chapters."""
    pattern, numbers = counted(group[len(group) // 2].url) if group else ((), ())

    def is_stray(anchor: Anchor) -> bool:
        is_in_menu = anchor.box.zone & roles.NAVIGATION and any(other.is_chapter for other in group[:5])
        is_back_matter = list_words.BACK_MATTER.fullmatch(anchor.title.lower()) and not is_in_menu
        return anchor.is_site_page and not is_back_matter and not (numbers and counted(anchor.url)[0] == pattern)

    kept = list(dropwhile(is_stray, reversed(list(dropwhile(is_stray, group)))))[::-1]
    return kept if len(kept) >= max(2, 0.4 * len(group)) else group
