"""Takes out of the story's element what is not story: the heading, share bars, menus and small print."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean import link_bars
from serialist.pages.clean.bylines import bylines
from serialist.pages.clean.edits import Edits
from serialist.pages.find.names.title import Heading
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, is_inside, siblings, within
from serialist.pages.parse.images import image_url
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of
from serialist.pages.words import clutter_words, zone_words

_NAMED = "[class],[id],[style],[hidden],[role],nav,aside,footer,form,noscript"
_PLAIN_CLUTTER = lazy_pattern(
    r"\b(?:(?:ads?|bio|meta)\b|advert|sponsor|promo|shar[ei]|related|recommend|footer|copyright|newsletter)"
)
_CONTROLS = "button,select,input[type=range],[onclick],[role=button],a[href^='javascript:'],a[href='#']"
_BEYOND_PROSE = ":not(p,br,em,i,b,strong),[class],[id],[role],[onclick]"
_LINE_NUMBERS = "td.gutter,td.linenos,td.rouge-gutter,.lineno,.linenodiv,.line-numbers-rows,span.lnt"
_MOST_CONTROLS = 100
_LONGEST_SETTINGS = 200
_LONGEST_NAG = 400


def prune(edits: Edits, story: LexborNode, heading: Heading, size: int, neighbours: set[str]) -> None:
    for other in heading.others:
        if other.mem_id != story.mem_id and is_inside(other, story):
            edits.remove(other)
    if heading.node is not None and heading.node.mem_id != story.mem_id and is_inside(heading.node, story):
        for node in bylines(heading.node, story):
            edits.remove(node)
        _drop_masthead(edits, heading.node, story)
    is_plain = not within(story, _BEYOND_PROSE)
    if not is_plain:
        _drop_settings_bars(edits, story)
        _drop_clutter(edits, story, size)
        link_bars.drop_link_bars(edits, story, size, neighbours)
        _drop_trailing_sections(edits, story)
    for level in _wrappers(story, size):
        if not is_plain:
            link_bars.drop_edge_links(edits, level)
        _drop_small_print(edits, level)


def _drop_masthead(edits: Edits, heading: LexborNode, story: LexborNode) -> None:
    """Removes the heading, and the crumbs and menus that stand above it in the same element."""
    level: LexborNode | None = heading
    while level is not None and level.mem_id != story.mem_id:
        for above in list(siblings(level, forward=False, most=12)):
            if len(text_of(above)) < 300 and above.css_first("a[href],form,select") is not None:
                edits.remove(above)
        level = level.parent
    if len(heading.text()) < 400:
        edits.remove(heading)


def _drop_settings_bars(edits: Edits, story: LexborNode) -> None:
    """A row of small controls, with the labels between them."""
    judged = {story.mem_id}
    for control in within(story, _CONTROLS)[:_MOST_CONTROLS]:
        for bar in ancestors(control, 3):
            if bar.mem_id in judged or len(text := " ".join(bar.text(separator=" ").split())) > _LONGEST_SETTINGS:
                break
            judged.add(bar.mem_id)
            controls = within(bar, _CONTROLS)
            labels = len(text) - sum(len(each.text().strip()) + 1 for each in controls)
            is_row = len(controls) > 1 or controls[0].tag in ("select", "input")
            if (
                is_row
                and labels < 40
                and bar.css_first("img") is None
                and clutter_words.SETTINGS.search(text.lower())
                and not text.endswith((".", "。", "”"))
            ):
                edits.remove(bar)


def _drop_small_print(edits: Edits, story: LexborNode) -> None:
    for forward in (True, False):
        if (edge := story.first_child if forward else story.last_child) is None:
            return
        for node in [edge] * edge.is_element_node + list(siblings(edge, forward=forward, most=3)):
            text = node.text().strip()
            if len(text) < 250 and (
                clutter_words.is_small_print(text.lower()) or (node.tag == "address" and story.tag == "body")
            ):
                edits.remove(node)


def _drop_clutter(edits: Edits, story: LexborNode, size: int) -> None:
    for node in within(story, _LINE_NUMBERS):
        if "".join(node.text().split()).isdecimal():
            edits.remove(node)
    for node in within(story, _NAMED):
        tag = node.tag or ""
        found = roles.hints_of(tag, node.attributes)
        if tag == "noscript":
            if _repeats_or_nags(edits.document, node):
                edits.remove(node)
        elif (found & (roles.CLUTTER | roles.UNSEEN) or tag == "form") and _is_clutter(node, tag, found, size):
            edits.remove(node)


def _wrappers(story: LexborNode, size: int) -> Iterator[LexborNode]:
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
    if is_active and (is_plainly_named or len(text) < 600 or link_bars.linked_length(node) > 0.1 * len(text)):
        # A manual's side box is prose with a link or two.
        return not _is_side_box(node) or len(text) < 100 or link_bars.linked_length(node) > 0.5 * len(text)
    # A story may have a "banner", "signature" or "menu" of its own. With nothing to click, only plain names count.
    return (
        is_plainly_named
        or (tag == "footer" and not any(outer.tag == "blockquote" for outer in ancestors(node, 2)))
        or not (text or node.css_first("img"))
    )


def _is_side_box(node: LexborNode) -> bool:
    is_plain = (node.attributes.get("class") or node.tag) in ("sidebar", "aside")
    return is_plain and node.css_first("input,select,button") is None


def _repeats_or_nags(document: Document, node: LexborNode) -> bool:
    if node.css_first("img") is None:
        return len(node.text()) < _LONGEST_NAG
    twin = next((found for before in siblings(node, forward=False, most=1) if (found := before.css_first("img"))), None)
    return twin is not None and image_url(document, twin.attributes) is not None


def _drop_trailing_sections(edits: Edits, story: LexborNode) -> None:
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
                edits.remove(node)
        elif (
            rest
            and link_bars.linked_length(rest[0]) > 0.3 * len(text_of(rest[0]))
            and _stays_on_site(edits.document, rest[0])
        ):
            edits.remove(heading)
            edits.remove(rest[0])


def _stays_on_site(document: Document, node: LexborNode) -> bool:
    """A site recommends its own pages, and an author those of others."""
    urls = [url for link in node.css("a[href]")[:20] if (url := document.link(link.attributes.get("href")))]
    return any(map(document.is_on_site, urls))
