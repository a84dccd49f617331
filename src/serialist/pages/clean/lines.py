"""Decides, line by line, what in the story's element is not story: the title again, controls, and adverts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from serialist.model.labels.numerals import parse_number
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.adverts.finder import LONGEST_PARAGRAPH, Adverts
from serialist.pages.clean.headings import beyond_title
from serialist.pages.find.links.roles import is_navigation_label, read_label
from serialist.pages.find.names.title_text import clean_title
from serialist.pages.words import clutter_words

_BAR_BREAK = lazy_pattern(r"[|\[\]]")
_SEPARATORS = frozenset("|[]/ \xa0,")
_OPENING_LINES = 2
_LONGEST_CONTROL = 60


@dataclass(slots=True)
class Lines:
    """What is known about the page's lines before they are read."""

    title: str = ""
    names: set[str] = field(default_factory=set)
    adverts: tuple[str, ...] | None = None
    """Those of the site's other chapters. None keeps every advert."""
    site: str = ""
    """The host, which an advert may promote."""


@dataclass(slots=True)
class LineCutter:
    lines: Lines
    adverts: Adverts | None
    story: str
    """Its text, with a line for each run of it."""

    @property
    def longest(self) -> int:
        """No longer line is ever cut."""
        return LONGEST_PARAGRAPH if self.adverts else len(self.lines.title) + _LONGEST_CONTROL

    def cuts(self, line: str, kept: int, is_set_apart: bool) -> Sequence[str]:
        """The pieces to cut from a line, given how many lines were kept before it, and whether it is in a box."""
        if (
            kept < _OPENING_LINES
            and len(line) < len(self.lines.title) + _LONGEST_CONTROL
            and (cut := self._opening(line))
        ):
            return (cut,)
        if len(line) < _LONGEST_CONTROL and _is_control(line):
            return (line,)
        return self.adverts.cuts(line, is_set_apart) if self.adverts else ()

    def _opening(self, line: str) -> str:
        """The part of one of the first lines that the chapter's heading says already."""
        if clutter_words.DATELINE.match(line) or clutter_words.is_byline(line.lower()):
            return line
        bare = clean_title(line, self.lines.names)
        rest = beyond_title(bare, self.lines.title)
        if rest == bare or self._opens_sections(bare):
            return ""
        return line.removesuffix(rest) if line.endswith(rest) else ""

    def _opens_sections(self, line: str) -> bool:
        """A "1" at the head of chapter 1 is a section's number if a "2" follows."""
        number = parse_number(line.strip(".- "))
        others = (other.strip(".- ") for other in self.story.split("\n") if 0 < len(other) < 12)
        return number is not None and any(parse_number(other) == number + 1 for other in others)


def _is_control(line: str) -> bool:
    """What is left of a bar of links: its separators, and the label of a link that leads nowhere yet."""
    if line[-1] in '."”。」!?':
        return False
    if "|" in line and _SEPARATORS.issuperset(line):
        return True
    if line.lower().strip("-–— ") in clutter_words.ADVERT_LABELS:
        return True
    labels = [label for piece in _BAR_BREAK.split(line) if (label := piece.strip())]
    labels = labels if len(labels) > 1 and all(map(is_navigation_label, labels)) else [line]
    return any(role and role.unit == "chapter" and role.strength == 10 for role in map(read_label, labels))
