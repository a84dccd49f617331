"""Checks a chapter against its page: prose that no sibling has, and that the chapter lacks, may be lost story.

It compares the page with the result, so it holds whichever step dropped the text.
"""

from collections.abc import Set

from msgspec import Struct

from serialist.model.doubts import Doubt
from serialist.model.pages import Page
from serialist.pages.clean.rendering import html_to_text
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box, is_signed
from serialist.pages.parse.pieces import line_hash
from serialist.pages.parse.text import squashed, tidy, weight

_SHORTEST_LINE = 40
_MOST_LINES = 300
_LONGEST_REMARK = 8
"""In paragraphs."""
_OF_OTHERS = roles.COMMENTS | roles.REPLY | roles.TEASER
_LEAST, _LEAST_SHARE = 300, 0.04
_IN_CLUTTER = 0.2
"""How much a line counts if the site's markup says that it is something else."""


class Line(Struct, frozen=True):
    text: str
    amount: float


def own_lines(boxes: list[Box], constant: Set[int]) -> list[Line]:
    """The page's longer lines that its siblings lack, but for comments, links and what is hidden."""
    lines = []
    for box in boxes:
        if box.direct < _SHORTEST_LINE or box.in_link or box.zone & _OF_OTHERS or box.tag == "noscript":
            continue
        if box.hidden or any(outer.hidden for outer in box.ancestors(12)):
            continue
        if any(
            outer.links and outer.blocks <= _LONGEST_REMARK and is_signed(boxes, outer) for outer in box.ancestors(2)
        ):
            continue
        for node in box.node.iter(include_text=True):
            text = (node.text_content or "").strip()
            if (amount := weight(tidy(text[:4000]))) >= _SHORTEST_LINE and line_hash(text) not in constant:
                lines.append(Line(tidy(text[:200]), amount * (_IN_CLUTTER if box.zone & roles.APART else 1)))
    step = len(lines) // _MOST_LINES + 1
    return [Line(line.text, line.amount * step) for line in lines[::step]]


def unread_prose(lines: list[Line], page: Page) -> Doubt | None:
    kept = squashed(f"{page.title} {html_to_text(page.html)}")
    lacking = [line for line in lines if all(squashed(line.text)[at : at + 15] not in kept for at in (0, 15))]
    if sum(line.amount for line in lacking) <= max(_LEAST, _LEAST_SHARE * weight(page.text)):
        return None
    message = (
        f"Prose that the site's other chapters lack, such as “{max(lacking, key=lambda line: line.amount).text[:50]}…”,"
        " was left out. If it is story, name the story's element with `serialist override --body`."
    )
    return Doubt("text_left_out", page.url, message)
