"""Finds how far the story goes: from its *heart*, the element that is surest to be story, outwards piece by piece."""

import math
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise

from selectolax.lexbor import LexborNode

from serialist.model.choice import score
from serialist.model.labels.chapters import names_chapter
from serialist.pages.find.extent_features import Place, Side, features_of, is_bar
from serialist.pages.find.story import bars_of, choose_heart
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, detach
from serialist.pages.parse.pieces import Piece, pieces_of
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.text import squashed, text_of
from serialist.pages.weights.story import EXTENT

# Past so many pieces on one side, the rest go the way of the last.
_MOST_PIECES = 2000


@dataclass(frozen=True, slots=True)
class Story:
    box: Box
    """The innermost element that holds all of it."""
    heart: Box
    prose: int
    before: tuple[Piece, ...] = ()
    """What is in `box` above the heart and is not story, in the page's order."""
    after: tuple[Piece, ...] = ()
    refused: tuple[tuple[Piece, float], ...] = ()
    """Every piece that was weighed and not taken, with the probability that it is story after all."""
    rival: tuple[Box, float] | None = None
    """The likeliest element elsewhere, with the probability that it is the heart instead."""
    because: str = ""
    is_unmarked: bool = False
    """Only its amount of prose speaks for it."""

    @property
    def start(self) -> LexborNode:
        """The element to look for a heading from: one at whose top the story begins."""
        above = sum(piece.total for piece in self.before)
        return (self.heart if above > 200 else self.box).node


@dataclass(slots=True)
class _Walk:
    """The way out from the heart on one side."""

    side: Side
    waiting: list[tuple[Piece, Box, float | None]] = field(default_factory=list)
    """The pieces since the last that was taken, each with its parent and its score, if it was weighed."""
    left_out: list[Piece] = field(default_factory=list)
    weighed: int = 0
    points: float = 0.0


def find_whole_story(
    document: Document, boxes: list[Box], constant: Set[int] = frozenset(), learned: LexborNode | None = None
) -> Story | None:
    """Finds the story. `constant` hashes the lines that all chapters have; `learned` is where theirs stands."""
    bars = bars_of(boxes)
    usual = next((box for box in boxes if box.node.mem_id == learned.mem_id), None) if learned else None
    choice = choose_heart(boxes, bars, constant, usual)
    if choice.value is None:
        return None
    story = _extend(document, boxes, choice.value, bars, constant)
    rivals = [(box, odds) for box, odds in choice.rivals if box and not (story.box.holds(box) or box.holds(story.box))]
    is_unmarked = sum(part > 0 for _, part in choice.because) == 1
    return replace(story, rival=next(iter(rivals), None), because=choice.reason(), is_unmarked=is_unmarked)


def _extend(document: Document, boxes: list[Box], heart: Box, bars: list[int], constant: Set[int]) -> Story:
    pieces = pieces_of(heart)
    if not pieces:
        return Story(heart, heart, 0)
    core = max(pieces, key=lambda piece: 0 if _is_apart(piece) else piece.prose)
    place = Place(boxes, heart, core, _title(document, boxes, core), bars, constant, heart, None, core.prose)
    walks = _Walk(Side(is_after=False)), _Walk(Side(is_after=True))
    top = heart
    while True:
        at = pieces.index(core)
        for walk, row in zip(walks, (pieces[:at][::-1], pieces[at + 1 :]), strict=True):
            for piece in row:
                if _takes(walk, piece, place):
                    between = [each for each, _, _ in walk.waiting]
                    walk.left_out += [each for each in between if _is_remark(each)]
                    place.prose += sum(each.prose for each in (piece, *between) if not _is_apart(each))
                    walk.waiting.clear()
                    top, place.levels = place.parent, 0
        if (parent := place.parent.parent) is None:
            break
        place.climb(parent)
        pieces = pieces_of(parent, alone=place.branch)
        core = next(piece for piece in pieces if piece.boxes and piece.boxes[0] is place.branch)
    before, after = (tuple(walk.left_out + _left_out(walk, top)) for walk in walks)
    if not (after or top.zone & roles.STORY):
        after = tuple(_swallowed(top, place))
    refused = [(piece, _probability(piece, points)) for walk in walks for piece, _, points in walk.waiting if points]
    return Story(top, heart, place.prose, before[::-1], after, tuple(refused))


def set_aside(story: Story) -> None:
    """Moves what is not story to just outside the story's element, where notes and notices are still looked for."""
    node = story.box.node
    before, after = ([part for piece in pieces for part in piece.nodes] for pieces in (story.before, story.after))
    for move, parts in ((node.insert_before, before), (node.insert_after, after[::-1])):
        for part in parts:
            # Nothing can stand outside the body, so a note stays in it.
            if story.box.parent is None and part.is_element_node and _is_note(part.tag or "", part.attributes):
                continue
            if story.box.parent is not None:
                move(part)
            detach(part)


def _is_note(tag: str, attributes: dict[str, str | None]) -> bool:
    return bool(roles.hints_of(tag, attributes) & roles.NOTE) or "hidden" in attributes


def _takes(walk: _Walk, piece: Piece, place: Place) -> bool:
    """Weighs the piece. One that is not taken waits, since a later one may show that it is amid the story."""
    if _is_neutral(piece, place):
        walk.waiting.append((piece, place.parent, None))
        walk.side.pass_over(piece, place)
        return False
    if walk.weighed < _MOST_PIECES:
        walk.weighed += 1
        walk.points = score(features_of(piece, place, walk.side), EXTENT)
    if walk.points > 0:
        walk.side.restart()
        return True
    walk.waiting.append((piece, place.parent, walk.points))
    walk.side.pass_over(piece, place)
    return False


def _is_neutral(piece: Piece, place: Place) -> bool:
    """Whether it shows nothing of the story's extent: a picture, a heading, or links and clutter left to cleaning."""
    box = piece.box
    if not piece.total:
        return True
    if box is not None and box.tag in HEADING_TAGS and not piece.is_lines:
        return not (place.title and box.last < place.title.index)
    is_marked = box is not None and (box.hidden or roles.hints_of(box.tag, box.node.attributes) & roles.APART)
    is_list = box is not None and box.tag in ("ul", "ol", "dl") and not piece.prose and place.parent.tag != "body"
    return place.is_within and bool(is_marked or is_list or (piece.prose < 40 and is_bar(piece, place)))


def _left_out(walk: _Walk, top: Box) -> list[Piece]:
    """The waiting pieces in the story's element, from the first that was refused, with the headings that lead to it."""
    inside = [(piece, points) for piece, parent, points in walk.waiting if top.holds(parent)]
    first = next((at for at, (_, points) in enumerate(inside) if points is not None), None)
    if first is None:
        return []
    while walk.side.is_after and first and inside[first - 1][0].style.partition(".")[0] in HEADING_TAGS:
        first -= 1
    return [piece for piece, _ in inside[first:]]


def _swallowed(top: Box, place: Place) -> Iterator[Piece]:
    """The pieces after the closing navigation bar that a last line with no end tag has taken into the story."""
    bar = next((place.boxes[index] for index in reversed(place.bars) if top.index < index <= top.last), None)
    if bar is None or top.start + top.total - bar.start > 0.3 * top.total:
        return
    side = Side(is_after=True, has_bar=True)
    for branch, parent in pairwise((bar, *bar.ancestors(8))):
        if parent is top:
            return
        rest = [
            piece for piece in pieces_of(parent, alone=branch) if piece.index >= branch.last and piece.box is not branch
        ]
        if parent.prose > 100 and parent.tag not in ("div", "section", "article"):
            yield from (
                piece for piece in rest[:50] if piece.total and score(features_of(piece, place, side), EXTENT) < 0
            )


def _is_apart(piece: Piece) -> bool:
    return piece.box is not None and bool(piece.box.hints & roles.APART or piece.box.hidden)


def _is_remark(piece: Piece) -> bool:
    return piece.box is not None and bool(piece.box.hints & roles.COMMENTS and piece.box.links)


def _probability(piece: Piece, points: float) -> float:
    """The probability that a refused piece is story. Being hidden doesn't count, since a script may show it."""
    return 1 / (1 + math.exp(EXTENT["hidden"] * (piece.box is not None and piece.box.hidden) - points))


def _title(document: Document, boxes: list[Box], core: Piece) -> Box | None:
    """The heading above the story that is likeliest to be the page's own."""
    stated = squashed(document.title)
    headings = [
        box
        for box in boxes[: core.index + 1]
        if (box.tag in HEADING_TAGS or (box.hints & roles.TITLE and not box.blocks))
        and 0 < box.total < 200
        and not box.zone & roles.CLUTTER
    ]

    def rank(box: Box) -> tuple[float, int]:
        """Scores a heading. Ties go to the earlier if both name a chapter, and else to the later, not the site's."""
        text = text_of(box.node)
        key, is_named = squashed(text), names_chapter(text)
        points = max((len(key) > 1 and key in stated) + 1.1 * is_named, 0.5 * (box.tag == "h1"))
        return points, -box.index if is_named else box.index

    best = max(headings[:20] + headings[20:][-20:], key=rank, default=None)
    return best if best and rank(best)[0] else None
