"""Reads the words or signs on a link: which way they point, and at what."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.text import CJK
from serialist.pages.words import link_words

Direction = Literal["next", "previous", "first", "last", "contents", "up", "number"]
Unit = Literal["chapter", "page", "post", "other", ""]

_STEPS: tuple[Direction, ...] = ("next", "previous")
_DIRECTIONS: tuple[tuple[Direction, frozenset[str]], ...] = (
    ("next", link_words.NEXT | {"下", "后"}),
    ("previous", link_words.PREVIOUS | {"上"}),
    ("first", link_words.FIRST),
    ("last", link_words.LAST),
)
_UNITS: tuple[tuple[Unit, frozenset[str]], ...] = (
    ("chapter", link_words.CHAPTER_NOUNS),
    ("page", link_words.PAGE_NOUNS),
    ("post", link_words.POST_NOUNS),
    ("other", link_words.OTHER_NOUNS),
)
# The vowel signs of Indic scripts and of Thai are not letters to `\w`.
_WORDS = lazy_pattern(r"[^\W\d_](?:[^\W\d_]|[\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e])*")
_UNSPACED = lazy_pattern(rf"[{CJK}\u0e00-\u0e7f]")
_KEY_HINT = lazy_pattern(r"[(（\[][^()（）\[\]]{0,12}[)）\]]\s*$|^[(（][^()（）]{0,12}[)）]")
_CLAUSE_END = lazy_pattern(r"\s*[:：|–—]\s*|\s-\s")


class Meaning(NamedTuple):
    direction: Direction
    unit: Unit
    clue: str
    """Its name in `weights.links.CLUES`."""


def meaning_of(label: str) -> Meaning | None:
    """What the label plainly says."""
    lowered = label.replace("İ", "i").lower()
    lowered = _KEY_HINT.sub("", lowered).strip() or lowered
    words = _WORDS.findall(lowered)
    if not words:
        return _of_signs(label)
    meaning = _of_phrase(lowered, words) or _of_contents(" ".join(words)) or _of_sentence(label, lowered, words)
    # "The Next Day" is a title.
    return None if meaning and words[0] == "the" and "day" in words else meaning


@lru_cache(maxsize=2048)
def leaning_of(label: str) -> Meaning | None:
    """Which way a label leans that has no plain meaning, by an arrow at its end or by one of its words."""
    words = _WORDS.findall(label.replace("İ", "i").lower())
    if link_words.CONTINUES.search(" ".join(words)):
        return Meaning("next", "", "label_says_continue")
    if not words or len(words) > 14 or " ".join(words) in link_words.READ:
        return None
    if direction := _arrow_at_end(label):
        return Meaning(direction, "", "arrow_beside_words")
    found = [way for way, phrases in _DIRECTIONS[:2] if any(len(word) > 3 and word in phrases for word in words)]
    return Meaning(found[0], "", "label_has_the_word") if len(found) == 1 else None


def _of_signs(label: str) -> Meaning | None:
    signs = label.strip("[]() -=–—\ufe0f\ufe0e").replace(" ", "")
    if signs.isdecimal():
        return Meaning("number", "page", "number") if len(signs) < 6 else None
    arrows = signs.strip("|")
    # A doubled arrow often means "last", so a single one wins.
    clue = "arrow" if len(signs) == 1 and signs not in "»«≫≪》《⏩⏪" else "double_arrow"
    if signs in ("⏭", "⇥", "⏮", "⇤"):
        return Meaning("last" if signs in "⏭⇥" else "first", "", "arrow")
    if arrows and not arrows.strip(link_words.NEXT_ARROWS):
        return Meaning("last" if signs[-1] == "|" else "next", "", clue)
    if arrows and not arrows.strip(link_words.PREVIOUS_ARROWS):
        return Meaning("first" if signs[0] == "|" else "previous", "", clue)
    return None


def _of_phrase(lowered: str, words: list[str]) -> Meaning | None:
    if found := _phrase(words):
        return Meaning(*found, "label_names_chapter" if found[1] == "chapter" else "label")
    clause = _WORDS.findall(_CLAUSE_END.split(lowered, 1)[0])
    if clause != words and (found := _phrase(clause)):
        return Meaning(*found, "label_names_chapter_and_title" if found[1] == "chapter" else "label_before_title")
    return None


def _of_contents(bare: str) -> Meaning | None:
    if len(bare) > 80 or bare.startswith("skip"):
        return None
    if match := link_words.CONTENTS.search(bare):
        return Meaning(
            "contents", "", "label_names_contents" if len(bare) - len(match[0]) < 9 else "label_mentions_contents"
        )
    return Meaning("contents", "", "label_names_archive") if link_words.ARCHIVE.search(bare) else None


def _of_sentence(label: str, lowered: str, words: list[str]) -> Meaning | None:
    """Finds a direction and its noun among other words."""
    openings = [words[:length] for length in (3, 2, 1)]
    openings += [[words[0][:length]] for length in (4, 3)] if _UNSPACED.match(words[0]) else []
    for opening in openings:
        if (found := _phrase(opening)) and found[1] and found[0] in _STEPS:
            return Meaning(*found, "label_before_title")
    within = [words[start : start + 2] for start in range(1, len(words) - 1)] if len(words) <= 8 else []
    within += [[words[0][-3:]]] if len(words) == 1 and len(words[0]) <= 10 and _UNSPACED.match(words[0]) else []
    for part in within:
        if (found := _phrase(part)) and found[1] == "chapter" and found[0] in _STEPS:
            return Meaning(*found, "label_within_sentence")
    is_numbered = any(map(str.isdigit, lowered))
    if (match := link_words.ONWARD.search(" ".join(words))) and (
        match[0][-1] != " " or is_numbered or link_words.CHAPTER_NOUNS.intersection(words)
    ):
        return Meaning("next", "", "label_urges_on")
    direction = _arrow_at_end(label) if is_numbered else None
    return Meaning(direction, "", "arrow_beside_number") if direction else None


def _arrow_at_end(label: str) -> Direction | None:
    """Which way an arrow at either end of the label points. The angle quotes around a title are no arrows."""
    label = label.strip("[] \ufe0f")
    is_next = label[-1:] in link_words.NEXT_ARROWS or label[:1] in "→⇒➡⟶"
    is_previous = label[:1] in link_words.PREVIOUS_ARROWS
    is_quoted = any(opening in label and closing in label for opening, closing in ("《》", "«»", "〈〉", "<>"))
    return None if is_next == is_previous or is_quoted else "next" if is_next else "previous"


def _phrase(words: list[str]) -> tuple[Direction, Unit] | None:
    """Reads words that are a direction, perhaps with a noun, and nothing else."""
    if not 0 < len(words) <= 5:
        return None
    gap = "" if _UNSPACED.match(words[0]) else " "
    whole = gap.join(words)
    text = gap.join(word for word in words if word not in link_words.CONNECTIVES)
    if not gap:
        text = re.sub(
            r"の|(?<=..)へ(?:進む)?$|[をに](?:読む|進む)$|보기$|으?로$|^(?:[阅閱][读讀]|[进進]入|อ่าน|ไป)(?=...)",
            "",
            text,
        )
    for direction, phrases in _DIRECTIONS:
        if (whole in phrases or text in phrases) and text not in ("上", "下", "后"):
            return direction, ""
    pieces = text.split(" ") if gap else list(text[:16])
    for cut in range(1, len(pieces)):
        head, tail = gap.join(pieces[:cut]), gap.join(pieces[cut:])
        for direction, phrases in _DIRECTIONS:
            noun = tail if head in phrases else head if tail in phrases else None
            for unit, nouns in _UNITS if noun else ():
                if noun in nouns:
                    return direction, unit
    return None
