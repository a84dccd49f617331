"""Lines that a site prints at the start or the end of every chapter, inside the story's element."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from selectolax.lexbor import LexborNode

from serialist.model.choice import score
from serialist.model.labels.chapters import names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.document import detach
from serialist.pages.parse.text import squashed, text_of, tidy
from serialist.pages.weights.template import FURNITURE
from serialist.pages.words import advert_words, clutter_words, zone_words

_LINES_AT_AN_EDGE = 4
_LONGEST = 400
_SENTENCE_END = lazy_pattern(r"[.!?…。！？؟।\"”’»」』~—]\W*$")
_VOICE = lazy_pattern(r"[\"“‘«„「『—–\[【]")


def furniture_lines(stories: Sequence[LexborNode], site_names: Set[str]) -> tuple[str, ...]:
    """The site's own lines: those at one edge of every sample that are not the story's refrain."""
    found: list[str] = []
    for forward in (True, False):
        edges = [{text_of(node): node for node in _edge(story, forward=forward)} for story in stories]
        for line, node in edges[0].items():
            if not squashed(line) or not all(line in edge for edge in edges):
                continue
            if score(_features(line, node, site_names, len(stories)), FURNITURE) > 0:
                found.append(line)
    return tuple(dict.fromkeys(found))


def drop_furniture(story: LexborNode, lines: Sequence[str]) -> list[str]:
    """Takes the lines from the story's edges, and returns those that were there."""
    dropped = []
    for forward in (True, False):
        for node in list(_edge(story, forward=forward)):
            if (line := text_of(node)) in lines:
                dropped.append(line)
                detach(node)
    return dropped


def _edge(story: LexborNode, *, forward: bool, depth: int = 3) -> Iterator[LexborNode]:
    """The first or last few lines, from the outside in, looking into an element that wraps the prose."""
    node, room = (story.first_child if forward else story.last_child), _LINES_AT_AN_EDGE
    for _ in range(40):
        if node is None or not room:
            return
        size = 0 if node.is_comment_node else len(node.text().strip())
        if size > _LONGEST:
            if depth and node.tag in ("div", "section", "article"):
                yield from _edge(node, forward=forward, depth=depth - 1)
            return
        if size and _is_whole_line(node):
            room -= 1
            yield node
        node = node.next if forward else node.prev


def _is_whole_line(node: LexborNode) -> bool:
    """Whether the element is a line by itself, and no word or phrase in a longer one."""
    return node.tag in roles.BLOCK_TAGS or all(
        other is None or other.tag == "br" or other.tag in roles.BLOCK_TAGS or not tidy(other.text())
        for other in (node.prev, node.next)
    )


def _features(line: str, node: LexborNode, site_names: Set[str], samples: int) -> dict[str, float]:
    lowered, is_element = line.lower(), node.is_element_node
    names = roles.words_of(roles.names_of(node)).split() if is_element else []
    looks = Counter(_look(line) for line in (node.parent or node).iter(include_text=True) if line.text().strip())
    return {
        "any_line": 1,
        "only_two_samples": samples < 3,
        "has_a_link_or_button": is_element and node.css_first("a[href],button,input,select") is not None,
        "set_unlike_the_prose": _look(node) != looks.most_common(1)[0][0] and node.tag not in roles.HEADING_TAGS,
        "no_sentence": not _SENTENCE_END.search(line),
        "names_the_site": any(len(name) > 4 and name in squashed(line) for name in site_names),
        "promotes": bool(advert_words.ADDRESS.search(lowered) or clutter_words.is_small_print(lowered))
        and not advert_words.LETTER.search(lowered),
        "words_of_a_site": min(2, advert_words.count_promotion(lowered)),
        "speech_or_status": bool(_VOICE.match(line)),
        "verse": node.tag in ("blockquote", "pre", "table") or not zone_words.VERSE.isdisjoint(names),
        "emphasised": is_element and node.css_first("i,em") is not None,
        "heading": node.tag in roles.HEADING_TAGS or names_chapter(line),
    }


def _look(node: LexborNode) -> str:
    return f"{node.tag} {node.attributes.get('class') or ''}" if node.is_element_node else ""
