"""A work's page as lines of text, without its menus, its list of chapters and what it says of other works."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import fact_words, zone_words

_MOST_LINES = 400
_SIDEBAR = ("sidebar", "side bar", "widget")


class Run(NamedTuple):
    """The text of one element."""

    text: str
    box: Box


@dataclass(slots=True)
class Line:
    box: Box
    runs: list[Run] = field(default_factory=list)
    text: str = ""

    @property
    def marked(self) -> str:
        return fact_words.SET_OFF.join(run.text for run in self.runs)

    @property
    def is_aside(self) -> bool:
        return any(
            box.tag in ("aside", "footer") or any(word in names_of(box) for word in _SIDEBAR)
            for box in (self.box, *self.box.ancestors(6))
            if box.hints & roles.FURNITURE
        )


def names_of(box: Box) -> str:
    return roles.words_of(f"{roles.names_of(box.node)} {box.node.attributes.get('itemprop') or ''}")


def lines_of(boxes: list[Box], heading: Box | None, rows: range) -> list[Line]:
    """`rows` are the indexes of the boxes from the list's first link to its last."""
    lines = [Line(boxes[0])]
    for each in islice(_pieces(boxes[0], heading, rows, 0), 20 * _MOST_LINES):
        if isinstance(each, Box):
            lines[-1:] = [lines[-1], Line(each)] if lines[-1].runs else [Line(each)]
        else:
            lines[-1].text += each.text
            lines[-1].runs += [Run(text, each.box)] if (text := tidy(each.text)) else []
        if len(lines) > _MOST_LINES:
            break
    for line in lines:
        line.text = tidy(line.text)
    return [line for line in lines if line.runs]


def _pieces(box: Box, heading: Box | None, rows: range, depth: int) -> Iterator[Run | Box]:
    """The runs in order, with a box wherever a line begins."""
    children, is_skipping = {child.node.mem_id: child for child in box.children}, False
    for node in box.node.iter(include_text=True) if depth < 60 else ():
        child = children.get(node.mem_id)
        if child is None:
            if node.tag == "br":
                yield box
            elif node.tag == "-text" and not is_skipping:
                yield Run(node.text_content or "", box)
            continue
        holds_heading = heading is not None and child.holds(heading)
        if holds_heading or child.tag in roles.HEADING_TAGS or (child.tag in ("b", "strong") and _opens_panel(child)):
            is_skipping = not holds_heading and _opens_panel(child)
        if (is_skipping or _is_left_out(child, rows)) and not holds_heading:
            continue
        is_block = child.tag in roles.BLOCK_TAGS
        yield from [child] * is_block
        yield from _pieces(child, heading, rows, depth + 1)
        yield from [box] * is_block


def _opens_panel(box: Box) -> bool:
    text = text_of(box.node).lower().strip(" :") if box.total < 60 else ""
    return bool(zone_words.OTHER_WORKS.search(text) or fact_words.OF_THE_SITE.fullmatch(text))


def _is_left_out(box: Box, rows: range) -> bool:
    is_row = rows.start - 4 < box.index < rows.stop and rows.start <= box.last < rows.stop + 8
    if rows and is_row and (box.index >= rows.start or box.tag in ("ul", "ol", "li", "tr", "table")):
        return True
    names = names_of(box) if box.style != box.tag or box.node.id else ""
    is_hidden = box.hidden and not fact_words.SUMMARY_NAME.search(names)
    return bool(is_hidden or box.hints & (roles.NAVIGATION | roles.COMMENTS) or fact_words.NOT_THE_WORKS.search(names))
