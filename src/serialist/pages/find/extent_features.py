"""What is true of a piece of the page that may be more of the story: what it says, how it is set and where it is."""

import math
import re
from bisect import bisect_left
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import siblings
from serialist.pages.parse.pieces import BARE, Piece, constant_share
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.words import clutter_words, zone_words

_SECTION = lazy_pattern(
    r"(?:(?:sub|ref|simple)*sect(?:ion)?|chapter|appendix\w*|unnumbered\w*|preface)(?:-level-extent)?",
    re.IGNORECASE,
)
_GENERATED = lazy_pattern(r"(?<=[-_.])(?:[0-9a-f]{7,40}|(?=[a-z_]{0,30}\d)\w{3,40})$|\d{1,20}$")
_SENTENCE_END = lazy_pattern(r"[^\W\d] ?[.!?…؟।።](?:\W|$)|[。！？」』”»]")
_SPEECH = lazy_pattern(r"[\"“‘«„「『—–]")
_LABEL = lazy_pattern(r"\d+|[|·•©/]|\w[:：]")
_CONTROLS = "input:not([type=hidden]),textarea,select,button"
_DEEPEST = 8


@dataclass
class Place:
    """How far out from the heart the search has come."""

    boxes: list[Box]
    heart: Box
    core: Piece
    """The heart's longest piece."""
    title: Box | None
    bars: list[int]
    constant: Set[int]
    parent: Box
    """The element whose pieces are being weighed."""
    branch: Box | None
    """Its child that holds the heart. None in the heart itself."""
    prose: int
    levels: int = 0
    """How many elements that had other text lie between the parent and the story so far."""
    left: int = 0
    """The hints of the elements that the search has come out of."""
    has_left_main: bool = False
    inside: list[str] = field(default_factory=list)
    """The styles from the branch down to the heart."""

    @property
    def is_within(self) -> bool:
        """Whether the parent is the heart, or is in an element that is named as the story."""
        return self.branch is None or bool(self.parent.zone & roles.STORY and not self.left & roles.STORY)

    @cached_property
    def lines(self) -> str:
        """The style of the story's lines."""
        return _styles_down(self.core.box)[-1]

    def climb(self, parent: Box) -> None:
        self.levels += self.branch is not None and self.parent.total > self.branch.total
        self.branch, self.parent = self.parent, parent
        self.left |= self.branch.hints
        self.has_left_main |= self.branch.tag in ("main", "article")
        self.inside = [self.branch.style, *self.inside[: _DEEPEST - 1]]


@dataclass(slots=True)
class Side:
    """What lies between the story so far and the next piece on one side."""

    is_after: bool
    has_bar: bool = False
    has_comments: bool = False
    other_matter: int = 0

    def pass_over(self, piece: Piece, place: Place) -> None:
        hints = piece.box.hints if piece.box else 0
        self.has_bar |= is_bar(piece, place)
        self.has_comments |= bool(hints & (roles.COMMENTS | roles.REPLY)) and piece.total > 0 and self.is_after
        self.other_matter += 0 if piece.box and piece.box.tag in HEADING_TAGS else piece.total

    def restart(self) -> None:
        self.has_bar, self.has_comments, self.other_matter = False, False, 0


def is_bar(piece: Piece, place: Place) -> bool:
    """Whether the piece holds a link to a neighbouring chapter."""
    at = bisect_left(place.bars, piece.boxes[0].index) if piece.boxes else len(place.bars)
    return at < len(place.bars) and place.bars[at] <= piece.last


def features_of(piece: Piece, place: Place, side: Side) -> dict[str, float]:
    return {"any_piece": 1, **_what_it_says(piece, place), **_how_it_is_set(piece, place), **_where(piece, place, side)}


def _what_it_says(piece: Piece, place: Place) -> dict[str, float]:
    text = piece.text()[:2000]
    opening, ends = text[:250].lower(), len(_SENTENCE_END.findall(text))
    is_literary = piece.box is not None and bool(
        piece.box.tag == "blockquote" or _is_named(piece.box, zone_words.VERSE)
    )
    has_sentences = piece.prose > 0 and ends > len(text) / 600
    constant = constant_share(piece.nodes, place.constant)
    return {
        "amount_of_prose": min(5.0, math.log(1 + piece.prose / 40)),
        "as_long_as_the_story": piece.prose > 0.3 * place.prose,
        "sentences": has_sentences,
        "speech_or_epigraph": is_literary or bool(_SPEECH.match(text)),
        "links": piece.linked / piece.total,
        "figures_and_labels": len(text) < 300
        and _tag(piece.style) not in ("table", "pre")
        and len(_LABEL.findall(text)) > 1 + ends + (len(text) // 60 if ends > 1 else 0),
        "small_print": len(text) < 400 and len(piece.boxes) < 3 and clutter_words.is_small_print(opening),
        "opens_as_a_note": not place.is_within and bool(clutter_words.AUTHOR_NOTE.match(opening[:40])),
        "on_every_page": 0 if place.is_within and place.parent.parent else constant,
        "sentences_of_this_page_alone": bool(place.constant) and has_sentences and constant < 0.2 and not place.levels,
    }


def _how_it_is_set(piece: Piece, place: Place) -> dict[str, float]:
    box, branch, heart = piece.box, place.branch, place.heart
    inside = _styles_down(box)
    features: dict[str, float] = {
        "plain_lines": piece.is_lines or (box is not None and box.tag in ("blockquote", "pre")),
        "lines_set_as_the_storys": 1 if inside[-1] == place.lines else 0.5 * (_tag(inside[-1]) == _tag(place.lines)),
        "has_controls": sum(len(each.node.css(_CONTROLS)) for each in piece.boxes[:20]) > 1 + piece.prose / 500,
    }
    if box is None:
        return features
    twin = branch or place.core.box
    is_twin = twin is not None and box.style == twin.style and (_id_stem(box) == _id_stem(twin) or _is_section(box))
    is_in_section = branch is not None and _is_section(branch)
    return features | {
        "same_kind_of_element": is_twin,
        "last_line_with_no_end_tag": is_twin and box.tag in ("dd", "li") and box.direct > 0 and box.last == heart.last,
        "same_markup_inside": is_twin and inside[: len(place.inside)] == place.inside and "." in "".join(place.inside),
        "holds_the_storys_element": "." in heart.style and heart.style in inside and not heart.node.id,
        "next_section_of_a_manual": is_in_section and _is_section(box) and (is_twin or box.tag != "section"),
        "in_a_section_of_a_manual": (is_in_section and box.tag in ("p", "pre", "ul", "ol", "dl", "blockquote"))
        or (_is_section(place.parent) and (is_in_section or not place.left & (roles.STORY | roles.MAIN))),
        "named_as_story": bool(box.hints & roles.STORY),
        "named_as_something_else": _is_named(box, zone_words.OTHER_MATTER) and not is_twin,
        "under_its_own_heading": not is_twin and any(child.tag in HEADING_TAGS for child in box.children[:1]),
        "holds_the_title": place.title is not None and piece.index <= place.title.index <= piece.last,
        "set_apart": bool(box.hints & roles.APART),
        "holds_what_is_set_apart": not piece.is_lines and piece.total > 200 and box.apart > 0.7 * piece.total,
        "linked_line_after_bare_text": place.lines == BARE
        and box.index > place.core.last
        and piece.linked > 0
        and piece.total < 400,
        "hidden": box.hidden,
        "opened_by_a_button": box.hidden
        and any(node.tag == "button" for node in siblings(box.node, forward=False, most=1)),
        "has_a_field_to_write_in": box.node.css_first("textarea") is not None,
        "outside_the_titles_element": not (piece.is_lines or is_twin)
        and branch is not None
        and place.title is not None
        and branch.holds(place.title),
        "another_column": box.tag == "td" or (not is_twin and _is_named(box, zone_words.COLUMN)),
    }


def _where(piece: Piece, place: Place, side: Side) -> dict[str, float]:
    title, parent = place.title, place.parent
    is_named = bool(parent.zone & roles.STORY) and not parent.zone & roles.CLUTTER
    has_left_story = bool(place.left & roles.STORY)
    is_same_tag = piece.is_lines and _tag(piece.style) in (BARE, _tag(place.lines))
    closing = place.bars[bisect_left(place.bars, piece.last) :][:1]
    return {
        "in_the_heart": place.branch is None,
        "in_an_element_of_its_own": place.branch is None and parent.tag != "body",
        "in_a_named_story": is_named and not has_left_story,
        "in_the_same_article": parent.tag in ("article", "section", "main") and not place.has_left_main,
        "outside_a_named_story": 1 if has_left_story else 0.5 * bool(place.branch and place.branch.node.id),
        "outside_the_main_element": place.has_left_main,
        "levels_away": min(4, place.levels),
        "between_title_and_story": not side.is_after and title is not None and title.last <= piece.index,
        "lines_that_run_on": side.is_after and is_same_tag and not side.other_matter and not place.levels,
        "before_the_closing_bar": side.is_after and bool(closing) and not side.has_bar,
        "before_the_title": title is not None and piece.last < title.index,
        "beyond_a_bar": side.has_bar,
        "beyond_comments": side.has_comments,
        "beyond_other_matter": min(1.0, side.other_matter / 150),
    }


def _styles_down(box: Box | None) -> list[str]:
    """The styles from the element down to its lines, by way of the child that has the most prose."""
    styles: list[str] = []
    while box is not None and len(styles) < _DEEPEST:
        styles.append(box.style)
        child = max(box.children[:200], key=lambda child: child.prose, default=None)
        if not box.blocks or child is None or box.direct > child.prose:
            return styles if box.tag == "p" or (not box.blocks and box.direct < 1500) else [*styles, BARE]
        box = child
    return styles or [BARE]


def _tag(style: str) -> str:
    return style.partition(".")[0]


def _is_named(box: Box, words: Set[str]) -> bool:
    return not words.isdisjoint([box.tag, *roles.words_of(roles.names_of(box.node)[:200]).split()])


def _id_stem(box: Box) -> str:
    """The id without the serial number or random key that a page builder gives each block."""
    return _GENERATED.sub("", box.node.id or "")


def _is_section(box: Box) -> bool:
    is_plain = _tag(box.style) == "section" and any(c.tag in ("p", "pre", "section") for c in box.children[:200])
    if box.tag not in BLOCK_TAGS or not (is_plain or _SECTION.fullmatch(box.style.partition(".")[2])):
        return False
    return any(child.tag in HEADING_TAGS or child.style == "div.titlepage" for child in box.children[:6])
