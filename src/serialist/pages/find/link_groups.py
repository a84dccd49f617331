"""Sorts a page's links into groups that are marked up alike, which is what a list of chapters is."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from serialist.model.labels import chapter_start, names_chapter, volume_number
from serialist.model.urls import host_of, page_key
from serialist.pages.find.link_roles import is_navigation, role_of
from serialist.pages.find.links import fragment_of, target_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words

_LIST_TAGS = frozenset(("ul", "ol", "li", "dl", "dd", "dt", "tbody", "tr", "td", "p", "blockquote"))
_LABEL_TAGS = HEADING_TAGS | {"dt", "summary", "caption", "legend", "th"}
_NOT_A_CHAPTER = re.compile(
    r"/(?:tags?|category|categories|genres?|authors?|users?|profile|members?|u|login|signin|register|signup|search"
    r"|feed|share"
    r"|wp-admin|wp-login\.php|comments|reviews|download|cdn-cgi)(?:/|\?|$)|[?&](?:share|action|cat|tag|author|sort"
    r"|order)="
    r"|/(?:reviews?|(?:view)?user|member|profile)\.php|/(?:19|20)\d\d/\d\d/?$",
    re.IGNORECASE,
)


@dataclass(slots=True, eq=False)
class Anchor:
    box: Box
    url: str
    key: str
    title: str
    shape: str
    label: str
    """The heading that it stands under."""
    is_chapter: bool
    """Its title says so."""
    is_control: bool
    """Its label is a word such as "Next"."""


def link_groups(document: Document, boxes: list[Box]) -> list[list[Anchor]]:
    groups: defaultdict[int, list[Anchor]] = defaultdict(list)
    paths: dict[tuple[int, str], int] = {}
    path_of = [0] * len(boxes)
    label, label_scope = "", boxes[0]
    for box in boxes[1:]:
        outer = path_of[box.parent.index] if box.parent else 0
        step = _step(box)
        path_of[box.index] = paths.setdefault((outer, step), len(paths) + 1) if step else outer
        if (heading := _label(box)) is not None:
            label, label_scope = heading, next((up for up in box.ancestors() if up.links > box.links), box)
        if (box.tag == "a" or box.tag in ("li", "tr", "div")) and (anchor := _anchor(document, box)):
            anchor.label = label if label_scope.holds(box) else ""
            groups[path_of[box.index]].append(anchor)
    return [kept for group in groups.values() if (kept := _without_strays(group))]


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
        text
        if not is_row_detail and (volume_number(text) or (box.total < 40 and link_words.LATEST.search(text.lower())))
        else None
    )


def _anchor(document: Document, box: Box) -> Anchor | None:
    if box.zone & roles.COMMENTS or (
        box.tag != "a" and (box.links or not {"onclick", "data-href"} & box.node.attributes.keys())
    ):
        return None
    url = target_of(document, box.node)
    # A wiki links a chapter that is yet to be written to its editor.
    if url is None or addresses.is_file(url) or "action=edit" in url:
        return None
    title = _title(box)
    is_chapter = names_chapter(title)
    if not is_chapter and (fuller := _title_beside(box, title)):
        title, is_chapter = fuller, True
    shape = addresses.shape_of(url)
    if not document.is_on_site(url):
        is_kin = document.is_kin(url)
        if addresses.is_home(url) or not (is_chapter or is_kin):
            return None
        shape = shape if is_kin else f"{host_of(url)} {shape}"
    if not is_chapter and (match := _NOT_A_CHAPTER.search(url)) and not document.url.startswith(url[: match.end()]):
        return None
    role = role_of(box.node) if len(title) < 30 and not is_chapter else None
    is_control = role is not None and role.direction != "number" and role.strength >= (8 if title else 3)
    post = addresses.post_in(fragment_of(box.node))
    return Anchor(box, url, page_key(url) + post, title, "post" if post else shape, "", is_chapter, is_control)


def _title(box: Box) -> str:
    parts = [child for child in box.children if child.total]
    if parts:
        named = next((child for child in parts if child.hints & roles.TITLE or child.tag in HEADING_TAGS), None)
        details = [child for child in parts if child.tag == "time" or re.search(r"date|time|badge|count", child.style)]
        text = tidy(box.node.text(separator=" " if box.blocks or len(parts) > 1 else ""))
        for detail in details:
            text = text.replace(tidy(detail.node.text(separator=" ")), "").strip() or text
        return (text_of(named.node) if named and box.blocks and not names_chapter(text[:20]) else text)[:300]
    return (text_of(box.node) or tidy(box.node.attributes.get("title")))[:300]


def _title_beside(box: Box, title: str) -> str | None:
    """The chapter's name where it stands outside the link: in the row of a "Read" button, or at the line's start."""
    is_bare = title.lower().strip(" []()»›→>") in link_words.READ
    opening, node = "", box.node.prev
    for _ in range(12):
        if node is None or node.tag == "br" or node.tag in BLOCK_TAGS:
            break
        opening, node = "" if node.tag == "a" else tidy(node.text()[:200]) or opening, node.prev
    is_named = 0 < len(opening) < 80 and chapter_start(opening) == 0 and names_chapter(opening)
    if is_named and (opening[-1] in ":：–—-" or opening[-1].isdecimal()) and not is_navigation(box.node):
        return opening.rstrip(":：–—- ") if is_bare else f"{opening} {title}"
    for row in box.ancestors(3) if is_bare else ():
        if row.links > 1 or row.total > 300:
            break
        texts = (text_of(child.node) for child in row.children if not child.links)
        if name := next(filter(names_chapter, texts), None):
            return name
    return None


def _without_controls(group: list[Anchor]) -> list[Anchor]:
    """A chapter may be called "Beginning" or "Back". Then it is an item among many, and nothing else leads there."""
    plain = [anchor for anchor in group if not anchor.is_control]
    if len(plain) < 5 or len(plain) == len(group):
        return plain
    keys = Counter(anchor.key for anchor in group)
    lists = {_list_around(anchor) for anchor in plain} - {None}
    return [
        a
        for a in group
        if not a.is_control
        or (
            keys[a.key] == 1
            and a.title.isalpha()
            and a.shape == plain[0].shape
            and _list_around(a) in lists
            and not addresses.is_index(a.url)
            and (a.box.index < plain[-1].box.index)
        )
    ]


def _list_around(anchor: Anchor) -> int | None:
    item = anchor.box.parent
    return item.parent.index if item is not None and item.tag == "li" and item.parent is not None else None


def _without_strays(group: list[Anchor]) -> list[Anchor]:
    """Leaves out the "download" or the author's name beside each chapter."""
    group = _without_controls(group)
    repeats = Counter(anchor.title for anchor in group)
    usual = Counter(anchor.shape for anchor in group if repeats[anchor.title] < 3).most_common(1)
    group = [
        a
        for a in group
        if repeats[a.title] < 3 or a.is_chapter or a.title.isdecimal() or not usual or a.shape == usual[0][0]
    ]
    if len({anchor.title for anchor in group}) == 1 and len(group) > 2 and not group[0].is_chapter and group[0].title:
        return []
    shapes = Counter(anchor.shape for anchor in group)
    if len(shapes) <= 1:
        return group
    numbered = Counter(anchor.shape for anchor in group if anchor.is_chapter or anchor.title[:1].isdigit())
    main = max(shapes, key=lambda shape: shapes[shape] + 2 * numbered[shape])
    if shapes[main] < 0.6 * len(group) and numbered[main] < 0.6 * shapes[main]:
        return group
    depth = main.rpartition("*")[2]
    return [
        a
        for a in group
        if a.shape == main
        or (a.is_chapter and " " not in a.shape)
        or (numbered[a.shape] and a.shape.endswith(depth) and " " not in a.shape)
        or _is_relative(a)
    ]


def _is_relative(anchor: Anchor) -> bool:
    """A manual keeps some pages in folders beside the others."""
    return (
        not (anchor.box.node.attributes.get("href") or "/").startswith(("/", "http", "../")) and "?" not in anchor.url
    )
