"""The numbers in chapter and volume titles."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from serialist.model.labels import words as label_words
from serialist.model.labels.number_words import ORDINALS
from serialist.model.labels.numerals import (
    CJK_NUMERALS,
    THAI_NUMERAL,
    parse_number,
    parse_roman,
    parse_thai,
    parse_words,
)
from serialist.model.labels.words import LEVELS, Level

Item = TypeVar("Item")
# Most titles are like this, and a long list is read much sooner for knowing it.
USUAL_TITLE = re.compile(
    r"Chapter ([0-9]{1,6})(?:[: ](?!.*(?:[#0-9]|\b(?i:p(?:art|t|age)|vol|book|arc|season|act)))[ -~]{0,150})?"
)
_LONGEST = 200
# The vowel signs of Indic scripts are not letters to `\w`.
_WORD = re.compile(r"(?:[^\W\d_\u3040-\u9fff]|(?!\d)[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+|[#№＃]")
_NUMBER = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d{1,9})((?:\.\d{1,3}(?!\d)){1,3}|,\d{1,2}(?!,?\d))?(?!\d)"
_DIGITS_AFTER = re.compile(rf"[\s.:#№＃：．_-]*(?:(?:n[or]?[.°º]|ke-|thứ|số)\s*)?{_NUMBER}", re.IGNORECASE)
_GAP_AFTER = re.compile(r"[.:_-]?\s*(?:(?:the|thứ) )?", re.IGNORECASE)
_DIGITS_BEFORE = re.compile(r"(?<![\w.,])(\d{1,5})(?:(st|nd|rd|th|er|re|e|ème|\.?[ºª°oa]|-?[аы]?[яй])\s+|\.\s*|[ -])$")
_SHORTHAND = re.compile(r"\b[vs](\d{1,3})[ .]?(?:[ce](\d{1,5}))\b|\bv(\d{1,3})\b", re.IGNORECASE)
_LEADING = re.compile(rf"\W{{0,2}}{_NUMBER}(?!\s*[年月日년월%]|\s*[/-]\s*\d|[:.]\d|(?:st|nd|rd|th|s)\b)")
_TRAILING = re.compile(r"(?<![\d/:,.-])(?<!, )(\d{1,4})(\.\d{1,3}|,\d)?\W{0,2}$")
_BREAK = re.compile(r"[.:、]| [-–—] ")
_PUNCTUATION = " \t.,:;：、，．。|｜/·•-–—_~)]）】"
_YEARS = range(1900, 2100)


class _Label(NamedTuple):
    """A word such as "chapter" with its number, and where they stand in a title."""

    start: int
    end: int
    level: Level
    numbers: tuple[int, ...]


@lru_cache(maxsize=16384)
def chapter_number(title: str) -> tuple[int, ...] | None:
    """The title's numbers, largest unit first: `Book 2, Chapter 10.5` is (2, 10, 5). None if it has none."""
    if usual := USUAL_TITLE.fullmatch(title):
        return (int(usual[1]),)
    title = unicodedata.normalize("NFKC", title[:_LONGEST].replace("½", ".5"))
    first = {label.level: label for label in reversed(_labels(title))}
    volume, chapter, part = (first.get(level) for level in ("volume", "chapter", "part"))
    if chapter and volume and re.search(r":| [-–—] ", title[chapter.end : volume.start]):
        volume = None  # It is in the chapter's name.
    largest = volume.numbers if volume else ()
    if chapter:
        return largest + tuple(number for label in sorted(filter(None, (chapter, part))) for number in label.numbers)
    smallest = part.numbers if part else ()
    if not any(label.start < 3 for label in first.values()) and (leading := _leading(title)):
        return leading.numbers + smallest
    return largest + smallest or _trailing(title) or _spelled(title)


def names_chapter(title: str) -> bool:
    """The title says that it is a chapter's, by a word and a number or as a prologue does."""
    if USUAL_TITLE.match(title):
        return True
    title = title[:_LONGEST]
    return any(label.level == "chapter" for label in _labels(title)) or _is_unnumbered(title)


def end_of_book(title: str) -> int:
    """-1 for a title such as "Prologue", 1 for one such as "Epilogue", and 0 for any other."""
    title = title[:_LONGEST].lower()
    words = _WORD.findall(title)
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
    return next((found.numbers for found in _labels(label[:_LONGEST]) if found.level == "volume"), ())


def chapter_start(title: str) -> int | None:
    """Where the words that number the chapter begin."""
    if USUAL_TITLE.match(title):
        return 0
    return next((label.start for label in _labels(title[:_LONGEST]) if label.level != "part"), None)


def number_start(title: str) -> int | None:
    """Like `chapter_start`, but `Page 12`, `#12` and a bare number at the end count too."""
    title = title[:_LONGEST]
    if labels := _labels(title):
        return labels[0].start
    match = _TRAILING.search(title)
    return match.start() if match and _trailing(title) else None


def split_label(title: str) -> tuple[str, str]:
    """`Book 2, Chapter Three: Cider` as `Book 2, Chapter Three` and `Cider`. Either may be empty."""
    if usual := USUAL_TITLE.fullmatch(title):
        return title[: usual.end(1)], title[usual.end(1) :].lstrip(_PUNCTUATION)
    end = 0
    for label in _labels(title[:_LONGEST]):
        if title[end : label.start].strip(_PUNCTUATION + "([（【"):
            break
        end = label.end
    if not end and (leading := _leading(title)):
        end = leading.end
    elif not end and _spelled(title):
        end = len(_BREAK.split(title, maxsplit=1)[0])
    end += title[end : end + 1] in (")", "]", "）", "】") and end > 0
    return (title[:end], title[end:].lstrip(_PUNCTUATION)) if end else ("", title)


@lru_cache(maxsize=2048)
def _labels(title: str) -> tuple[_Label, ...]:
    """In the title's order."""
    labels = list(_unspaced_labels(title)) if not title.isascii() else []
    words = list(_WORD.finditer(title))
    done = 0
    for index, word in enumerate(words):
        noun = _lowered(word[0])
        if noun in LEVELS or noun in "#№＃":
            label = _numbered(title, words, index, noun, done) if word.start() >= done else None
            if label:
                labels.append(label)
                done = label.end
        elif noun in ("v", "s") and (short := _SHORTHAND.match(title, word.start())):
            labels.append(_Label(short.start(), short.end(), "volume", (int(short[1] or short[3]),)))
            labels += [_Label(short.end(1), short.end(), "chapter", (int(short[2]),))] if short[2] else []
    return tuple(sorted(labels))


def _lowered(word: str) -> str:
    return word.replace("İ", "i").lower()


def _numbered(title: str, words: list[re.Match[str]], index: int, noun: str, done: int) -> _Label | None:
    """The label around the noun at `index`. All before `done` belongs to an earlier label."""
    word, level = words[index], LEVELS.get(noun, "part")
    digits = _DIGITS_AFTER.match(title, word.end())
    is_close = digits is not None and not title[word.end() : digits.start(1)].strip(" .")
    if is_close and index + 1 < len(words):  # In "2. kötet 3. fejezet" the 3 is the next noun's.
        following = words[index + 1]
        is_close = (
            _lowered(following[0]) not in label_words.NUMBER_MAY_LEAD or title[following.end() :].lstrip()[:1].isdigit()
        )
    ends_phrase = level == "chapter" or not title[word.end() :].lstrip()[:1].isalpha()
    if not is_close and ends_phrase and noun in LEVELS and (before := _number_before(title, words, index, noun, done)):
        return _Label(before[0], word.end(), level, (before[1],))
    if digits:
        return _Label(word.start(), digits.end(), level, _numbers(digits))
    if noun not in LEVELS or noun in label_words.DIGITS_ONLY:
        return None
    after = _words_after(title, words[index + 1 : index + 9], word.end(), is_english=noun in label_words.ENGLISH)
    return after and _Label(word.start(), after[0], level, (after[1],))


def _number_before(title: str, words: list[re.Match[str]], index: int, noun: str, done: int) -> tuple[int, int] | None:
    """The start and value of the ordinal in `3. fejezet`, `2nd Chapter` or `Primer capítulo`."""
    start, is_english = words[index].start(), noun in label_words.ENGLISH
    digits = _DIGITS_BEFORE.search(title, max(done, start - 12), start)
    if digits and (digits[2] or noun in label_words.NUMBER_MAY_LEAD):
        return digits.start(), int(digits[1])
    # "Second Act" is a name, and "First Chapter" alone is a button.
    if not index or (
        is_english and (LEVELS[noun] != "chapter" or title.lower().rstrip(" »›>").endswith(f"first {noun}"))
    ):
        return None
    last = _lowered(words[index - 1][0])
    if title[words[index - 1].end() : start] != " " or not (last in ORDINALS or last.endswith(("stes", "ster", "ste"))):
        return None
    for first in words[max(0, index - 3) : index]:
        spelled = re.split(r"[ -]", _lowered(title[first.start() : start - 1]))
        if first.start() >= done and (value := parse_words(spelled, is_english=is_english)) is not None:
            return first.start(), value
    return None


def _words_after(title: str, words: list[re.Match[str]], start: int, *, is_english: bool) -> tuple[int, int] | None:
    """The end and value of a Roman numeral or of number words that begin at `start`."""
    gap = _GAP_AFTER.match(title, start)
    words = [word for word in words if gap and word.start() >= gap.end()]
    if not gap or not words or words[0].start() != gap.end():
        return None
    for last in reversed(words):
        text, rest = title[gap.end() : last.end()], title[last.end() :]
        value = parse_words(re.split(r"[ ‐‑-]", _lowered(text)), is_english=is_english)
        value = _small_roman(text) if value is None and last is words[0] else value
        # "Chapter: I Walk Home" and "Book One's End" have no number.
        if value is not None and not rest.startswith(("'", "’")) and not (":" in gap[0] and rest[1:2].isalpha()):
            return last.end(), value
    return None


def _small_roman(text: str) -> int | None:
    """Larger ones are words or initials: "di", "MIX", "DC"."""
    value = parse_roman(unicodedata.normalize("NFKC", text))
    return value if value and value < (400 if text.isupper() else 50) else None


@cache
def _unspaced_pattern() -> re.Pattern[str]:
    count = rf"\d{{1,9}}(?:\.\d{{1,2}})?|[{CJK_NUMERALS}]{{1,12}}"
    return re.compile(
        rf"[第제]\s*(?P<count>{count})\s*(?P<unit>[章장话話节節화회卷巻部集篇幕권부页頁]|回(?!合))"
        rf"|(?<![\d.共全計총])(?<![共全총] )(?P<bare>\d{{1,9}}(?:\.\d{{1,2}})?)\s*(?P<bare_unit>[章장话話화회卷巻권부])"
        rf"|[卷巻]\s*(?P<scroll>{count})(?![\d.]*\s*[章话話])"
        rf"|(?P<thai>{'|'.join(label_words.THAI_LEVELS)})(?:ที่)?\s*(?P<thai_count>{count}|(?:{THAI_NUMERAL}){{1,6}})"
    )


def _unspaced_labels(title: str) -> Iterator[_Label]:
    """Labels in the scripts that put no space between words. `第二章 第三話` is one label with two numbers."""
    section: _Label | None = None
    for match in _unspaced_pattern().finditer(title):
        count = match["count"] or match["bare"] or match["scroll"] or match["thai_count"]
        unit = match["unit"] or match["bare_unit"] or "卷"
        level: Level = "volume" if unit in "卷巻部集篇幕권부" else "part" if unit in "页頁" else "chapter"
        level = label_words.THAI_LEVELS.get(match["thai"], level)
        values = (parse_number(piece) for piece in count.split("."))
        label = _Label(*match.span(), level, tuple(parse_thai(count) if value is None else value for value in values))
        if unit in "章장" and section is None:
            section = label
        elif section and level == "chapter" and unit not in "章장":
            section = section._replace(end=label.end, numbers=section.numbers + label.numbers)
        else:
            yield label
    if section:
        yield section


def _numbers(match: re.Match[str]) -> tuple[int, ...]:
    return int(match[1].replace(",", "")), *map(int, re.findall(r"\d+", match[2] or ""))


def _leading(title: str) -> _Label | None:
    """A bare number that opens the title, unless it is a year, a day or a count."""
    match = _LEADING.match(title)
    if match is None or len(match[1]) > 5:
        return None
    numbers, rest = _numbers(match), title[match.end() :]
    words = _WORD.findall(rest[:40])[:2] or [""]
    noun = words[-1] if words[0] in ("de", "of") else words[0]
    is_set_off = not rest.lstrip()[:1].isalpha()
    is_count = noun.lower() in label_words.COUNTED or (words[0].islower() and words[0].endswith("s"))
    is_day = noun.lower() in label_words.MONTHS and (not is_set_off or re.search(r"\d{4}", rest) is not None)
    is_year = numbers[0] in _YEARS and (len(numbers) > 1 or not is_set_off or not noun)
    if is_day or is_year or (not is_set_off and (is_count or "," in match[1]) and match[1][0] != "0"):
        return None
    return _Label(0, match.end(), "chapter", numbers)


def _trailing(title: str) -> tuple[int, ...] | None:
    """A bare number that ends the title, unless it is a year, a day or a count."""
    match = _TRAILING.search(title)
    if match is None or int(match[1]) in _YEARS or _is_unnumbered(title):
        return None
    before = _WORD.findall(title[: match.start()].lower())[-1:]
    is_other = before and (before[0] in label_words.MONTHS or before[0] in label_words.COUNTED)
    return None if is_other else _numbers(match)


def _spelled(title: str) -> tuple[int, ...] | None:
    """The number of `IV. Cider` or `Twelve`."""
    head = _BREAK.split(title[:_LONGEST], maxsplit=1)[0].strip()
    # A lone C or D letters an appendix.
    value = (
        None
        if head.isdecimal() or head in ("C", "D", "L", "M")
        else _small_roman(head)
        if parse_roman(head)
        else parse_number(head)
    )
    return None if value is None else (value,)


def _is_unnumbered(title: str) -> bool:
    title = title.lower()
    return not label_words.UNNUMBERED.isdisjoint(_WORD.findall(title)) or any(
        phrase in title for phrase in label_words.UNNUMBERED_PHRASES
    )


def numbers_differ(title: str, other: str) -> bool:
    """Both titles have a chapter's number, and not the same."""
    numbers = chapter_number(title), chapter_number(other)
    return all(numbers) and numbers[0] != numbers[1]
