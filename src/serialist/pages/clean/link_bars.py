"""Takes the links to other chapters, and the bars that they stand in, out of the story's element."""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import names_chapter
from serialist.pages.clean.edits import Edits
from serialist.pages.find.links.roles import is_navigation, is_navigation_label
from serialist.pages.parse import roles
from serialist.pages.parse.document import ancestors
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import squashed, text_of
from serialist.pages.words import advert_words, clutter_words

_BODY_TAGS = BLOCK_TAGS - HEADING_TAGS
_LONGEST_BAR = 400


def drop_link_bars(edits: Edits, story: LexborNode, size: int, neighbours: set[str]) -> None:
    is_named = story.tag in ("main", "article") or roles.hints_of(story.tag or "", story.attributes) & (
        roles.STORY | roles.MAIN
    )
    links, not_bars = story.css("a[href]"), {story.mem_id}
    for link in links if len(links) < 400 else links[:200] + links[-200:]:
        reference = link.attributes.get("href") or ""
        is_neighbour = (
            names_chapter(text_of(link)) and edits.document.link(reference) in neighbours and "#" not in reference
        )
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
                _drop_footer(edits, bar, story, size)
            edits.remove(bar)
        elif (is_neighbour or is_navigation_label(text_of(link))) and _stands_alone(link):
            edits.remove(link)


def _drop_footer(edits: Edits, bar: LexborNode, story: LexborNode, size: int) -> None:
    """Where the story has no element of its own, it ends at the last bar of links."""
    rest: list[LexborNode] = []
    room = min(800, 0.3 * size)
    for level in (bar, *ancestors(bar, 8)):
        if level.mem_id == story.mem_id:
            for part in () if _has_section(rest) else rest:
                edits.remove(part)
            return
        node = level.next
        while node is not None:
            rest.append(node)
            room -= len(node.text().strip()) + 1
            if room < 0:
                return
            node = node.next


def _has_section(nodes: list[LexborNode]) -> bool:
    """A heading and a paragraph of prose are an afterword, not a footer."""
    elements = [node for node in nodes if node.is_element_node]
    return any(
        heading.tag in HEADING_TAGS and block.tag == "p" and len(block.text()) > 80 and not linked_length(block)
        for heading, block in pairwise(elements)
    )


def drop_edge_links(edits: Edits, story: LexborNode) -> None:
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
                    edits.document.is_on_site(edits.document.link(link.attributes.get("href")) or edits.document.url)
                    or clutter_words.PLEA.search(link.text().lower())
                    for link in links
                )
                if (
                    not (
                        links
                        and is_own
                        and len(links) < 9
                        and (linked_length(node) > 0.8 * length or _plugs_another_page(node))
                    )
                    or node.tag in ("ul", "ol", "dl", "table")
                    or node.css_first("img,h1,h2,h3,h4")
                ):
                    break
                edits.remove(node)
            node = following


def _plugs_another_page(node: LexborNode) -> bool:
    """A line that opens with a link, and goes on to urge it on the reader."""
    first = node.first_child
    return first is not None and first.tag == "a" and advert_words.count_promotion(node.text().lower()) >= 2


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


def linked_length(node: LexborNode) -> int:
    return sum(len(link.text().strip()) for link in node.css("a[href]"))
