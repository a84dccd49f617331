"""What a title's labels and bare numbers say of its place in the book."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from serialist.model.labels import label_words
from serialist.model.labels.numerals import (
    parse_number,
    parse_roman,
)
from serialist.model.labels.parser import (
    NUMBER,
    WORD,
    Label,
    numbered_labels,
    numbers_of,
    small_roman,
)
from serialist.model.patterns import lazy_pattern

Item = TypeVar("Item")
# Most titles are like this, and a long list is read much sooner for knowing it.
USUAL_TITLE = lazy_pattern(
    r"Chapter ([0-9]{1,6})(?:[: ](?!.*(?:[#0-9]|\b(?i:p(?:art|t|age)|vol|book|arc|season|act)))[ -~]{0,150})?"
)
_LONGEST = 200
_LEADING = lazy_pattern(rf"\W{{0,2}}{NUMBER}(?!\s*[年月日년월%]|\s*[/-]\s*\d|[:.]\d|(?:st|nd|rd|th|s)\b)")
_TRAILING = lazy_pattern(r"(?<![\d/:,.-])(?<!, )(\d{1,4})(\.\d{1,3}|,\d)?\W{0,2}$")
_BREAK = lazy_pattern(r"[.:、]| [-–—] ")
_PUNCTUATION = " \t.,:;：、，．。|｜/·•-–—_~)]）】"
_YEARS = range(1900, 2100)


@lru_cache(maxsize=16384)
def chapter_number(title: str) -> tuple[int, ...] | None:
    """The title's numbers, largest unit first: `Book 2, Chapter 10.5` is (2, 10, 5). None if it has none."""
    if usual := USUAL_TITLE.fullmatch(title):
        return (int(usual[1]),)
    title = unicodedata.normalize("NFKC", title[:_LONGEST].replace("½", ".5"))
    first = {label.level: label for label in reversed(_sure_labels(title))}
    volume, chapter, part = (first.get(level) for level in ("volume", "chapter", "part"))
    if chapter and volume and re.search(r":| [-–—] ", title[chapter.end : volume.start]):
        volume = None  # It is in the chapter's name.
    largest = volume.numbers if volume else ()
    if chapter:
        return largest + tuple(number for label in sorted(filter(None, (chapter, part))) for number in label.numbers)
    smallest = part.numbers if part else ()
    if not any(label.start < 3 for label in first.values()) and (leading := _leading(title)):
        return leading.numbers + smallest
    return largest + smallest or _trailing(title) or ((spelled := spelled_number(title)) and spelled.numbers)


def names_chapter(title: str) -> bool:
    """Whether the title says that it is a chapter's, by a word and a number or as a prologue does."""
    return bool(USUAL_TITLE.match(title)) or _names_chapter(title[:_LONGEST])


@lru_cache(maxsize=2048)  # A site's menus have the same labels on every page.
def _names_chapter(title: str) -> bool:
    return any(label.level == "chapter" for label in _sure_labels(title)) or _is_unnumbered(title)


def end_of_book(title: str) -> int:
    """-1 for a title such as "Prologue", 1 for one such as "Epilogue", and 0 for any other."""
    title = title[:_LONGEST].lower()
    words = WORD.findall(title)
    if not label_words.OPENING.isdisjoint(words) or any(each in title for each in label_words.OPENING_PHRASES):
        return -1
    return int(not label_words.CLOSING.isdisjoint(words) or any(each in title for each in label_words.CLOSING_PHRASES))


def with_ends_in_place(items: Sequence[Item], title: Callable[[Item], str]) -> list[Item]:
    """Moves a book's only prologue from its end to its start, and its only epilogue from its start to its end."""
    ordered = list(items)
    for place, end in ((-1, -1), (0, 1)):
        is_astray = len(ordered) > 3 and end_of_book(text := title(ordered[place])) == end and not chapter_number(text)
        if is_astray and sum(end_of_book(title(item)) == end for item in ordered) == 1:
            ordered.insert(0 if end < 0 else len(ordered), ordered.pop(place))
    return ordered


def volume_number(label: str) -> tuple[int, ...]:
    """The number of a heading such as `Volume II`; empty for any other text."""
    return next((found.numbers for found in _sure_labels(label[:_LONGEST]) if found.level == "volume"), ())


def chapter_start(title: str) -> int | None:
    """Where the words that number the chapter begin."""
    if USUAL_TITLE.match(title):
        return 0
    return next((label.start for label in _sure_labels(title[:_LONGEST]) if label.level != "part"), None)


def number_start(title: str) -> int | None:
    """Like `chapter_start`, but `Page 12`, `#12` and a bare number at the end count too."""
    title = title[:_LONGEST]
    if labels := _sure_labels(title):
        return labels[0].start
    match = _TRAILING.search(title)
    return match.start() if match and _trailing(title) else None


def split_label(title: str) -> tuple[str, str]:
    """`Book 2, Chapter Three: Cider` as `Book 2, Chapter Three` and `Cider`. Either may be empty."""
    if usual := USUAL_TITLE.fullmatch(title):
        return title[: usual.end(1)], title[usual.end(1) :].lstrip(_PUNCTUATION)
    end = 0
    for label in _sure_labels(title[:_LONGEST]):
        if title[end : label.start].strip(_PUNCTUATION + "([（【"):
            break
        end = label.end
    if not end and (bare := _leading(title) or spelled_number(title)):
        end = bare.end
    end += title[end : end + 1] in (")", "]", "）", "】") and end > 0
    return (title[:end], title[end:].lstrip(_PUNCTUATION)) if end else ("", title)


def _sure_labels(title: str) -> list[Label]:
    """The labels that can't be part of the chapter's name. A mark such as `#12` counts as a part."""
    sure = (label for label in numbered_labels(title) if label.level not in ("thing", "half"))
    return [label._replace(level="part") if label.level == "mark" else label for label in sure]


def _leading(title: str) -> Label | None:
    """A bare number that opens the title, unless it is a year, a day or a count."""
    match = _LEADING.match(title)
    if match is None or len(match[1]) > 5:
        return None
    numbers, rest = numbers_of(match), title[match.end() :]
    words = WORD.findall(rest[:40])[:2] or [""]
    noun = words[-1] if words[0] in ("de", "of") else words[0]
    is_set_off = not rest.lstrip()[:1].isalpha()
    is_count = noun.lower() in label_words.COUNTED or (words[0].islower() and words[0].endswith("s"))
    is_day = noun.lower() in label_words.MONTHS and (not is_set_off or re.search(r"\d{4}", rest) is not None)
    is_year = numbers[0] in _YEARS and (len(numbers) > 1 or not is_set_off or not noun)
    if is_day or is_year or (not is_set_off and (is_count or "," in match[1]) and match[1][0] != "0"):
        return None
    return Label(0, match.end(), "chapter", numbers)


def _trailing(title: str) -> tuple[int, ...] | None:
    """A bare number that ends the title, unless it is a year, a day or a count."""
    match = _TRAILING.search(title)
    if match is None or int(match[1]) in _YEARS or _is_unnumbered(title):
        return None
    before = WORD.findall(title[: match.start()].lower())[-1:]
    is_other = before and (before[0] in label_words.MONTHS or before[0] in label_words.COUNTED)
    return None if is_other else numbers_of(match)


def spelled_number(title: str) -> Label | None:
    """The number of `IV. Cider` or `Twelve`."""
    head = _BREAK.split(title[:_LONGEST], maxsplit=1)[0].strip()
    if head.isdecimal() or head in ("C", "D", "L", "M"):  # A lone C or D letters an appendix.
        return None
    value = small_roman(head) if parse_roman(head) else parse_number(head)
    return None if value is None else Label(0, title.index(head) + len(head), "chapter", (value,))


def _is_unnumbered(title: str) -> bool:
    title = title.lower()
    return not label_words.UNNUMBERED.isdisjoint(WORD.findall(title)) or any(
        phrase in title for phrase in label_words.UNNUMBERED_PHRASES
    )


def numbers_differ(title: str, other: str) -> bool:
    """Whether both titles have a chapter's number, and not the same."""
    numbers = chapter_number(title), chapter_number(other)
    return all(numbers) and numbers[0] != numbers[1]
