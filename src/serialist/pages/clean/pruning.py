"""Takes out of the story's element what is not story: hidden lines, share bars, menus and links to other chapters."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.labels import names_chapter
from serialist.pages.clean.images import image_url
from serialist.pages.find.link_roles import is_navigation, is_navigation_label
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, detach, siblings, within
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import squashed, text_of
from serialist.pages.words import clutter_words, zone_words

_NAMED = "[class],[id],[style],[hidden],[role],nav,aside,footer,form,noscript"
_PLAIN_CLUTTER = re.compile(
    r"\b(?:(?:ads?|bio|meta)\b|advert|sponsor|promo|shar[ei]|related|recommend|footer|copyright|newsletter)"
)
_BODY_TAGS = BLOCK_TAGS - HEADING_TAGS
_LONGEST_BAR = 400


def drop_hidden(document: Document, story: LexborNode, size: int) -> int:
    """Removes what the page hides for good, and says how many elements that was."""
    named = [(node, node.attributes) for node in within(story, "[class],[id],[style],[hidden]")]
    by_rule: set[int] = set()
    if document.styles.hiding:
        names = {f".{name}" for _, attributes in named for name in (attributes.get("class") or "").split()}
        by_rule = document.styles.hidden_in(story, names | {f"#{attributes.get('id')}" for _, attributes in named})
        by_rule -= {story.mem_id}
    hidden = [node for node, attributes in named if node.mem_id in by_rule or hides_itself(attributes)]
    if by_rule - {node.mem_id for node in hidden}:
        hidden += [node for node in within(story, "*") if node.mem_id in by_rule and not node.attributes.get("class")]
    dropped = 0
    for node in hidden[:5000]:
        length = len(node.text().strip())
        # A script shows the story itself when it is hidden at first.
        if not _can_be_opened(node, story) and (length < 0.6 * size or length < 300):
            dropped += length > 0
            detach(node)
    return dropped


def _can_be_opened(node: LexborNode, story: LexborNode) -> bool:
    for box in (node, *ancestors(node, 2)):
        if box.mem_id == story.mem_id:
            break
        if box.tag == "details" or roles.hints_of(box.tag or "", box.attributes) & roles.SPOILER:
            return True
    name = node.id or ""
    if re.fullmatch(r"[\w-]+", name, re.ASCII) and story.css_first(
        f"[aria-controls='{name}'],[href='#{name}'],[data-target='#{name}'],[data-bs-target='#{name}'],"
        f"[onclick*='{name}']"
    ):
        return True
    before = next(siblings(node, forward=False, most=1), None)
    if before is None and node.parent is not None and node.parent.mem_id != story.mem_id:
        before = next(siblings(node.parent, forward=False, most=1), None)
    return (
        before is not None
        and len(before.text()) < 120
        and before.css_first("button,input,label,summary,[onclick]") is not None
    )


def drop_clutter(document: Document, story: LexborNode, size: int, neighbours: set[str]) -> None:
    for node in within(story, _NAMED):
        tag = node.tag or ""
        found = roles.hints_of(tag, node.attributes)
        if tag == "noscript":
            if _repeats_or_nags(document, node):
                detach(node)
        elif (found & (roles.CLUTTER | roles.UNSEEN) or tag == "form") and _is_clutter(node, tag, found, size):
            detach(node)
    _drop_link_bars(document, story, size, neighbours)
    _drop_trailing_sections(story)


def wrappers(story: LexborNode, size: int) -> Iterator[LexborNode]:
    """The story's element and those in it that hold nearly all of it, at whose edges a site puts its lines."""
    level: LexborNode | None = story
    for _ in range(4):
        if level is None:
            return
        yield level
        children = islice(level.iter(), 6)
        level = next((child for child in children if child.tag == "div" and len(child.text()) > 0.8 * size), None)


def _is_clutter(node: LexborNode, tag: str, found: int, size: int) -> bool:
    text = node.text().strip()
    if found & roles.UNSEEN:
        return len(text) < 200
    block = next((outer.tag for outer in ancestors(node, 4) if outer.tag in ("p", "pre", "code")), "p")
    if block != "p" or tag in ("td", "tr", "th", "code", "pre"):
        return False
    is_active = node.css_first("a[href],button,input,select,iframe,ins,textarea") is not None
    if tag not in BLOCK_TAGS or tag in HEADING_TAGS:
        is_counter = bool(found & roles.COMMENTS) and text.isdecimal()
        return is_counter or (is_active and len(text) < 40 and not re.search(r"\w{2}", text if tag != "span" else ""))
    if found & roles.COMMENTS:
        return len(text) < 0.97 * size and (
            is_active or "comments" in roles.names_of(node).lower() or node.css_first("li,h2,h3,h4") is not None
        )
    if len(text) > 0.6 * size and node.css_first("p,br") is not None:
        return False
    is_plainly_named = bool(_PLAIN_CLUTTER.search(roles.words_of(roles.names_of(node))))
    if is_active and (is_plainly_named or len(text) < 600 or _linked(node) > 0.1 * len(text)):
        # A manual's side box is prose with a link or two.
        return not _is_side_box(node) or len(text) < 100 or _linked(node) > 0.5 * len(text)
    # A story may have a "banner", "signature" or "menu" of its own. With nothing to click, only plain names count.
    return (
        is_plainly_named
        or (tag == "footer" and not any(outer.tag == "blockquote" for outer in ancestors(node, 2)))
        or not (text or node.css_first("img"))
    )


def _is_side_box(node: LexborNode) -> bool:
    is_plain = (node.attributes.get("class") or node.tag) in ("sidebar", "aside")
    return is_plain and node.css_first("input,select,button") is None


def _linked(node: LexborNode) -> int:
    return sum(len(link.text().strip()) for link in node.css("a[href]"))


def _repeats_or_nags(document: Document, node: LexborNode) -> bool:
    if node.css_first("img") is None:
        return len(node.text()) < _LONGEST_BAR
    twin = next((found for before in siblings(node, forward=False, most=1) if (found := before.css_first("img"))), None)
    return twin is not None and image_url(document, twin.attributes) is not None


def _drop_link_bars(document: Document, story: LexborNode, size: int, neighbours: set[str]) -> None:
    is_named = story.tag in ("main", "article") or roles.hints_of(story.tag or "", story.attributes) & (
        roles.STORY | roles.MAIN
    )
    links, not_bars = story.css("a[href]"), {story.mem_id}
    for link in links if len(links) < 400 else links[:200] + links[-200:]:
        reference = link.attributes.get("href") or ""
        is_neighbour = names_chapter(text_of(link)) and document.link(reference) in neighbours and "#" not in reference
        if not (is_neighbour or is_navigation(link) or reference.startswith("javascript:")):
            continue
        bar = None
        for outer in ancestors(link, 6):
            if outer.mem_id in not_bars or not _is_link_bar(outer):
                not_bars.add(outer.mem_id)
                break
            bar = outer
        if bar is not None:
            if not is_named and is_navigation_label(text_of(link)):
                _drop_footer(bar, story, size)
            detach(bar)
        elif (is_neighbour or is_navigation_label(text_of(link))) and _stands_alone(link):
            detach(link)


def _drop_footer(bar: LexborNode, story: LexborNode, size: int) -> None:
    """Where the story has no element of its own, it ends at the last bar of links."""
    rest: list[LexborNode] = []
    room = min(800, 0.3 * size)
    for level in (bar, *ancestors(bar, 8)):
        if level.mem_id == story.mem_id:
            for part in rest:
                detach(part)
            return
        node = level.next
        while node is not None:
            rest.append(node)
            room -= len(node.text().strip()) + 1
            if room < 0:
                return
            node = node.next


def drop_edge_links(document: Document, story: LexborNode) -> None:
    """A first or last block that is nothing but links within the site, such as "Bookmark", or to a tip jar."""
    for forward in (True, False):
        node = story.first_child if forward else story.last_child
        for _ in range(40):
            if node is None:
                break
            following = node.next if forward else node.prev
            if length := len("".join(node.text().split())):
                links = node.css("a[href]") if length < 200 and node.tag in _BODY_TAGS else []
                is_own = all(
                    document.is_on_site(document.link(link.attributes.get("href")) or document.url)
                    or clutter_words.PLEA.search(link.text().lower())
                    for link in links
                )
                if (
                    not (links and is_own and len(links) < 9 and _linked(node) > 0.8 * length)
                    or node.tag in ("ul", "ol", "dl", "table")
                    or node.css_first("img,h1,h2,h3,h4")
                ):
                    break
                detach(node)
            node = following


def _is_link_bar(node: LexborNode) -> bool:
    text = node.text()
    is_set_as_heading = node.tag == "h2" and len(node.css("a[href]")) > 1
    if len(text) > 3 * _LONGEST_BAR or (node.css_first("pre,h1,h2") is not None and not is_set_as_heading):
        return False
    if node.css_first("img") is not None and len(node.css("img")) > len(node.css("a img")):
        return False
    for link in node.css("a[href],select,button"):
        text = text.replace(link.text(), "|", 1)
    pieces = [piece for piece in re.split(r"[|\n]", text) if squashed(piece) and not is_navigation_label(piece)]
    return sum(len(squashed(piece)) for piece in pieces) <= (60 if node.tag in ("table", "tr", "tbody") else 6)


def _stands_alone(link: LexborNode) -> bool:
    """The link is no word in a sentence."""
    neighbours = [node.text_content or "" for node in (link.prev, link.next) if node is not None and node.is_text_node]
    return not any(squashed(text) and not is_navigation_label(text) for text in neighbours)


def _drop_trailing_sections(story: LexborNode) -> None:
    """Comments and recommendations that follow the story in its own element, known only by their heading."""
    headings = within(story, "h2,h3,h4")
    for heading in headings[-2:] if len(headings) <= 3 else ():
        label = text_of(heading).lower()
        counted = zone_words.COMMENTS.fullmatch(label) and label != "discussion"
        if not counted and not (len(label) < 45 and zone_words.OTHER_WORKS.search(label)):
            continue
        rest = list(siblings(heading, forward=True, most=1000))
        if counted and not all(node.tag in ("p", "pre") for node in rest[:1]):
            for node in (heading, *rest):
                detach(node)
        elif rest and _linked(rest[0]) > 0.3 * len(text_of(rest[0])):
            detach(heading)
            detach(rest[0])
