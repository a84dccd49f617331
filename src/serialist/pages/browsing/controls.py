"""Which of a page's controls may be pressed, and for what. Nothing is, unless it is known for one of these."""

import re
from collections import defaultdict
from collections.abc import Sequence

import msgspec
from selectolax.lexbor import LexborHTMLParser

from serialist.model.labels.chapters import chapter_start, names_chapter, volume_number
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.age_gate import says_yes
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.roles import Role, role_of
from serialist.pages.parse.roles import words_of
from serialist.pages.words import action_words, link_words, list_words
from serialist.pages.words.notices import READ_MORE

_MOST_JUDGED = 400
_LONGEST_TITLE = 100
_LEAST_STRENGTH = 2
_LIST_NAME = lazy_pattern(r"\b(?:toc|chapters?|episodes?|contents|catalog(?:ue)?|mulu)\b")
_MORE_NAME = lazy_pattern(r"\b(?:load|show) ?(?:more|all)\b")
_WAYS: tuple[Direction, ...] = ("next", "previous")
_ASKS = ("select", "select a chapter", "select chapter", "choose a chapter", "chapters", "contents", "jump to")
_STARTS = lazy_pattern(r"(?:start|begin|read|open|enter)(?: (?:now|online|here|(?:the )?(?:book|story|novel|comic)))?")
_OPENS_ONE = lazy_pattern(r"(?:read|open|view|start reading)(?: (?:more|now|(?:this )?(?:chapter|episode|part)))?")
_SETTING = lazy_pattern(r"\b(?:stars?|rat(?:e|ing)|score|poll|quiz|size|font|theme|speed|setting\w*|per ?page)\b")
_RANGE = lazy_pattern(r"\D{0,12}\d+ ?[-–~] ?\d+\D{0,3}")


class Control(msgspec.Struct, frozen=True):
    number: int
    tag: str
    label: str
    names: str
    """Its classes and id, and its icons'."""
    card: str
    """The title of the card that it is on."""
    around: str
    kind: str
    """The same for all the rows of one list."""
    markup: str
    is_shown: bool
    is_off: bool
    submits: bool

    @property
    def words(self) -> str:
        """The label without the arrows and counts at its ends."""
        return re.sub(r"^\W+|[\W\d]+$", "", self.label.lower())

    @property
    def is_ready(self) -> bool:
        return self.is_shown and not (self.is_off or self.submits)

    @property
    def is_harmless(self) -> bool:
        """Whether nothing about it speaks of buying, voting, posting or logging in."""
        return not (action_words.ACTS.search(self.label.lower()) or self.is_locked)

    @property
    def is_locked(self) -> bool:
        """The same, for a label that may hold a chapter's title."""
        said = action_words.OPENS_WITH_AN_ACT.search(self.label.lower())
        return self.submits or bool(said or action_words.LOCKED_NAME.search(words_of(self.names)))


def _pressable(controls: Sequence[Control], longest_label: int) -> list[Control]:
    return [each for each in controls if each.is_ready and each.is_harmless and len(each.label) < longest_label]


def list_openers(controls: Sequence[Control]) -> list[Control]:
    """The tabs and buttons that show the list of chapters."""
    return [
        each
        for each in _pressable(controls, 40)
        if not names_chapter(each.label)
        and (
            link_words.CONTENTS.search(each.words)
            or list_words.COUNT.fullmatch(each.label.lower().rstrip(")）"))
            or (len(each.words) < 2 and _LIST_NAME.search(words_of(each.names)))
        )
        and "close" not in each.names.lower()
    ][:3]


def list_extenders(controls: Sequence[Control]) -> list[Control]:
    """The controls that add rows, such as "Load more"."""
    return [
        each
        for each in _pressable(controls, 60)
        if (list_words.LOAD_MORE.fullmatch(each.words) or _MORE_NAME.search(words_of(each.names)))
        and not (each.words.startswith("get ") or list_words.NOT_OF_CHAPTERS.search(each.words))
    ]


def list_sections(controls: Sequence[Control]) -> list[Control]:
    """The controls that each show some of the rows: a pager's numbers, ranges such as "51-100", and volumes."""
    return [
        each
        for each in controls
        if each.is_ready
        and not each.is_locked
        and not _SETTING.search(words_of(f"{each.names} {each.around}"))
        and (
            (each.label.isdecimal() and re.search(r"pag", f"{each.names} {each.around}".lower()))
            or _RANGE.fullmatch(each.label)
            or (_names_volume(each.label) and not names_chapter(each.label))
        )
    ]


def _names_volume(label: str) -> bool:
    return len(label) < 80 and bool(volume_number(label))


def text_extenders(controls: Sequence[Control]) -> list[Control]:
    return [
        each
        for each in _pressable(controls, 60)
        if READ_MORE.match(each.label.lower())
        and not ("app" in each.words.split() or list_words.NOT_OF_CHAPTERS.search(each.words))
    ]


def starters(controls: Sequence[Control]) -> list[Control]:
    """The controls on a cover that open the book."""
    ready = (each for each in controls if each.is_ready and each.is_harmless)
    return [each for each in ready if each.words in link_words.FIRST or _STARTS.fullmatch(each.words)][:2]


def steps(controls: Sequence[Control], direction: Direction) -> list[tuple[Control, Role]]:
    """The controls that lead one way, one of each unit. Those that turn a page come before those of a chapter."""
    ready = [each for each in controls if each.is_ready and not each.is_locked and each.tag != "option"]
    found: dict[str, tuple[Control, Role]] = {}
    for control in ready if len(ready) < _MOST_JUDGED else ready[: _MOST_JUDGED // 2] + ready[-_MOST_JUDGED // 2 :]:
        body = LexborHTMLParser(control.markup).body
        role = role_of(body.child) if body is not None and body.child and body.child.is_element_node else None
        if role and role.direction == direction and role.unit != "other" and role.strength >= _LEAST_STRENGTH:
            is_better = role.unit not in found or role.strength > found[role.unit][1].strength
            found |= {role.unit: (control, role)} if is_better else {}
    return sorted(found.values(), key=lambda pair: (pair[1].unit != "page", pair[1].unit == "chapter"))


def chapter_rows(controls: Sequence[Control]) -> list[Control]:
    """The longest row of like controls that name chapters."""
    groups: dict[str, list[Control]] = defaultdict(list)
    for control in controls:
        if control.label and not (control.tag == "option" and control.is_off):
            groups[control.kind].append(control)
    lists = [(rank, len(rows), rows) for group in groups.values() if (rank := _rank(rows := _rows_in(group)))]
    return max(lists, key=lambda each: each[:2])[2] if lists else []


def _rows_in(group: list[Control]) -> list[Control]:
    """The group without its next and previous buttons. Buttons that all say "Read" go by their cards' titles."""
    if len({each.card for each in group} - {""}) == len(group) and all(map(_says_read, group)):
        return [msgspec.structs.replace(each, label=each.card) for each in group]
    stepping = {control.number for way in _WAYS for control, role in steps(group[:4] + group[-4:], way) if role.is_bare}
    return [
        each
        for each in group
        if each.number not in stepping
        and not link_words.SITE_PAGE.fullmatch(each.label.lower())
        and each.words not in _ASKS
    ]


def _says_read(control: Control) -> bool:
    return control.is_harmless and (control.words in link_words.READ or bool(_OPENS_ONE.fullmatch(control.words)))


def _rank(rows: Sequence[Control]) -> int:
    """How plainly the rows are chapters: 3 by their labels, 2 by numbers or their list's name, 1 as bare numbers."""
    if len(rows) < 2 or all(_RANGE.fullmatch(each.label) for each in rows):
        return 0
    names = words_of(f"{rows[0].names} {rows[0].around}")
    if all(each.label.isdecimal() and len(each.label) < 6 for each in rows):
        numbers = [int(each.label) for each in rows]
        is_counted = numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(rows)))
        # A rating's buttons count too, up to 5 or 10.
        is_no_scale = numbers[-1] not in (3, 4, 5, 10) or re.search(r"\bpag|chapter", names)
        return bool(is_counted and is_no_scale and not _SETTING.search(names))
    if 2 * sum(names_chapter(each.label) and (chapter_start(each.label) or 0) < 25 for each in rows) >= len(rows):
        return 3
    if len(rows) < 3 or _SETTING.search(names) or re.search(r"\bpag(?:er|inat|ing)", names):
        return 0
    is_named = _LIST_NAME.search(names) is not None
    if 2 * sum(re.match(r"\W{0,3}\d", each.label) is not None for each in rows) > len(rows):
        return 3 if is_named else 2
    return 2 if is_named and 2 * sum(len(each.label) < _LONGEST_TITLE for each in rows) > len(rows) else 0


def age_answer(controls: Sequence[Control]) -> Control | None:
    return next((each for each in controls if each.is_shown and says_yes(each.label)), None)
