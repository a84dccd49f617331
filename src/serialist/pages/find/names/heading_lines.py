"""The lines around a story that may be its heading, or a part of it."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import chapter_start, names_chapter, split_label
from serialist.pages.find.names.name_pool import class_words
from serialist.pages.find.names.title_text import is_generic
from serialist.pages.parse.document import Document, ancestors, is_inside, siblings, within
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.text import tidy
from serialist.pages.words import clutter_words, name_words

_HEADINGS = "h1,h2,h3,h4,[class*=title i],[id*=title i],[itemprop=headline],[class*=chapter-name],[class*=heading]"
LONGEST_LINE = 100


def heading_text(node: LexborNode) -> str:
    has_lines = node.css_first("br,small,div,p,h1 + *,span + span,span[class]") is not None
    return tidy(node.text(separator=" " if has_lines else "")).rstrip("¶§🔗 ").removesuffix(" #").removeprefix("# ")


def opens(heading: LexborNode, story: LexborNode) -> bool:
    """Whether no more than a menu's worth of text stands before the heading in the story's element."""
    room = 600 if heading.tag == "h1" else 250
    for node in story.traverse(include_text=True):
        if node.mem_id == heading.mem_id or room < 0:
            break
        if node.is_text_node and node.parent is not None and node.parent.tag not in ("a", "option"):
            room -= len((node.text_content or "").strip())
    return room >= 0


def heading_candidates(document: Document, story: LexborNode | None) -> Iterator[tuple[LexborNode, dict[str, float]]]:
    """Headings at the top of the story, before it, and below a picture, with where each stands."""
    if story is None:
        yield from ((node, {"distance": min(8.0, index)}) for index, node in enumerate(document.body.css("h1,h2")[:6]))
        return
    for index, node in enumerate(within(story, _HEADINGS)[:5]):
        if opens(node, story):
            yield node, {"distance": min(8, 2 * index)}
    for forward in (False, True) if story.tag == "img" else (False,):
        for distance, node in enumerate(_around(story, forward=forward), 1):
            yield node, {"distance": min(8, distance), "below_the_picture": forward}
            if distance > (8 if forward else 25):
                break
    for node in document.body.css("h1")[:2]:
        if not is_inside(node, story):
            yield node, {"distance": 8, "elsewhere": 1}
        line = line_beside(node, forward=True)
        if line is not None and is_inside(story, line):
            line = story.css_first(":is(p,center):first-child")
        if line is not None and _stands_alone(line, story):
            yield line, {"line_under_the_h1": 1}
    labelled = (node for node in document.body.css("h1,h2")[:40] if chapter_start(heading_text(node)) == 0)
    if len(few := list(islice(labelled, 3))) == 1:
        yield few[0], {"distance": 8, "elsewhere": 1}
    yield from ((node, {"opening_line": 1.0}) for node in _opening_labels(story))


def _opening_labels(story: LexborNode) -> Iterator[LexborNode]:
    """Among the story's first lines, those that are only a label such as `Chapter 5`, in any markup."""
    texts = (node for node in islice(story.traverse(include_text=True), 200) if (node.text_content or "").strip())
    for node in islice(texts, 3):
        line = node.parent
        if line is not None and line.mem_id != story.mem_id and line.tag not in ("a", "option", *HEADING_TAGS):
            text = tidy(node.text_content)
            is_label = len(text) < LONGEST_LINE and chapter_start(text) == 0 and names_chapter(text)
            if is_label and text == tidy(line.text()) and (is_bare_label(text) or not text.endswith((".", "。"))):
                yield line


def _stands_alone(line: LexborNode, story: LexborNode) -> bool:
    """Whether the line is not the story's first sentence: it lies outside the story, or doesn't end as one does."""
    return not is_inside(story, line) and (not is_inside(line, story) or line.text().rstrip()[-1:].isalnum())


def _around(story: LexborNode, *, forward: bool) -> Iterator[LexborNode]:
    """Headings on one side, nearest first."""
    for level in (story, *ancestors(story, 7)):
        for sibling in siblings(level, forward=forward, most=10) if level.tag not in ("body", "html") else ():
            found = list({node.mem_id: node for node in sibling.css(_HEADINGS)}.values())
            yield from found[:4] if forward else reversed(found[-8:])


def line_beside(node: LexborNode, *, forward: bool) -> LexborNode | None:
    """The nearest element on one side that says something, past rules and ornaments."""
    for level in (node, *ancestors(node, 1)):
        for sibling in siblings(level, forward=forward, most=3) if level.tag != "body" else ():
            if re.search(r"\w", sibling.text()):
                return sibling
    return None


def is_bare_label(text: str) -> bool:
    label, name = split_label(text.strip("—–-·•✦◆ "))
    return bool(label) and not name and chapter_start(label) is not None


def could_be_a_name(node: LexborNode, text: str) -> bool:
    """Whether the line could be a chapter's name: it is no date, byline, link or other label."""
    return not (
        len(text) > LONGEST_LINE
        or split_label(text)[0]
        or is_generic(text)
        or name_words.SLOGAN.search(text.lower())
        or node.css_first("a[href]:not([href^='#']),time,button,select") is not None
        or name_words.SMALL_PRINT_CLASS.search(class_words(node))
        or name_words.AUTHOR_LABEL.search(text)
        or re.match(r"(?i:by|translat\w+:?|editor:?) [A-Z]", text)
        or clutter_words.DATELINE.match(text)
        or clutter_words.AUTHOR_NOTE.match(text.lower())
    )
