"""The one parser of labels, such as `Chapter 12`, `第十二話`, `12화` and `Prologue`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from serialist.model.labels import label_words
from serialist.model.labels.label_words import LEVELS, Level
from serialist.model.labels.number_words import ORDINALS
from serialist.model.labels.numerals import (
    CJK_NUMERALS,
    THAI_NUMERAL,
    parse_number,
    parse_roman,
    parse_thai,
    parse_words,
)
from serialist.model.patterns import lazy_pattern

# The vowel signs of Indic scripts are not letters to `\w`.
WORD = lazy_pattern(r"(?:[^\W\d_\u3040-\u9fff]|(?!\d)[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])+|[#№＃]")
NUMBER = r"(\d{1,3}(?:,\d{3})+(?!\d)|\d{1,9})((?:\.\d{1,3}(?!\d)){1,3}|,\d{1,2}(?!,?\d))?(?!\d)"
_DIGITS_AFTER = lazy_pattern(rf"[\s.:#№＃：．_-]*(?:(?:n[or]?[.°º]|ke-|thứ|số)\s*)?{NUMBER}", re.IGNORECASE)
_GAP_AFTER = lazy_pattern(r"[.:_-]?\s*(?:(?:the|thứ) )?", re.IGNORECASE)
_DIGITS_BEFORE = lazy_pattern(
    r"(?<![\w.,])(\d{1,5})(?:(st|nd|rd|th|er|re|e|ème|\.?[ºª°oa]|-?[аы]?[яй])\s+|\.\s*|[ -])$"
)
_SHORTHAND = lazy_pattern(r"\b[vs](\d{1,3})[ .]?(?:[ce](\d{1,5}))\b|\bv(\d{1,3})\b", re.IGNORECASE)
_HALVES = {"前": 1, "上": 1, "中": 2, "後": 3, "下": 3}
_UNNUMBERED: dict[Level, tuple[frozenset[str], frozenset[str]]] = {
    "opening": (label_words.PROLOGUE, label_words.OPENING_PHRASES),
    "closing": (label_words.CLOSING, label_words.CLOSING_PHRASES),
    "extra": (label_words.EXTRA, label_words.EXTRA_PHRASES | {"bonus chapter", "extra chapter"}),
}


class Label(NamedTuple):
    """A word such as "chapter" with its number, and where they stand in a title."""

    start: int
    end: int
    level: Level
    numbers: tuple[int, ...]


def unnumbered_labels(title: str) -> list[Label]:
    """Words such as "Prologue" and "Interlude", with any number that follows."""
    return [
        Label(*match.span(), level, (int(match["nth"]),) if match["nth"] else ())
        for match in _unnumbered_pattern().finditer(_lowered(title))
        for level in _UNNUMBERED
        if match[level]
    ]


@cache
def _unnumbered_pattern() -> re.Pattern[str]:
    def either(words: frozenset[str], phrases: frozenset[str]) -> str:
        return rf"(?<![a-z])(?:{'|'.join(sorted(words))})\b|{'|'.join(sorted(phrases, key=len, reverse=True))}"

    groups = "|".join(f"(?P<{level}>{either(*words)})" for level, words in _UNNUMBERED.items())
    initials = "".join({each[0] for words, phrases in _UNNUMBERED.values() for each in words | phrases})
    return re.compile(rf"(?=[{initials}])(?:{groups})(?: (?P<nth>\d{{1,9}}))?")


@lru_cache(maxsize=2048)
def numbered_labels(title: str) -> tuple[Label, ...]:
    """The labels that have a number, such as `Chapter 12`, in the title's order."""
    labels = list(_unspaced_labels(title)) if not title.isascii() else []
    words = list(WORD.finditer(title))
    done = 0
    for index, word in enumerate(words):
        noun = _lowered(word[0])
        if noun in LEVELS or noun in "#№＃":
            label = _numbered(title, words, index, noun, done) if word.start() >= done else None
            if label:
                labels.append(label)
                done = label.end
        elif noun in ("v", "s") and (short := _SHORTHAND.match(title, word.start())):
            labels.append(Label(short.start(), short.end(), "volume", (int(short[1] or short[3]),)))
            labels += [Label(short.end(1), short.end(), "chapter", (int(short[2]),))] if short[2] else []
    return tuple(sorted(labels))


def _lowered(word: str) -> str:
    return word.replace("İ", "i").lower()


def _numbered(title: str, words: list[re.Match[str]], index: int, noun: str, done: int) -> Label | None:
    """The label around the noun at `index`. All before `done` belongs to an earlier label."""
    word, level = words[index], LEVELS.get(noun, "mark")
    digits = _DIGITS_AFTER.match(title, word.end())
    is_close = digits is not None and not title[word.end() : digits.start(1)].strip(" .")
    if is_close and index + 1 < len(words):  # In "2. kötet 3. fejezet" the 3 is the next noun's.
        following = words[index + 1]
        is_close = (
            _lowered(following[0]) not in label_words.NUMBER_MAY_LEAD or title[following.end() :].lstrip()[:1].isdigit()
        )
    ends_phrase = level == "chapter" or not title[word.end() :].lstrip()[:1].isalpha()
    if not is_close and ends_phrase and noun in LEVELS and (before := _number_before(title, words, index, noun, done)):
        return Label(before[0], word.end(), level, (before[1],))
    if digits:
        return Label(word.start(), digits.end(), level, numbers_of(digits))
    if noun not in LEVELS or noun in label_words.DIGITS_ONLY:
        return None
    after = _words_after(title, words[index + 1 : index + 9], word.end(), is_english=noun in label_words.ENGLISH)
    return after and Label(word.start(), after[0], level, (after[1],))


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
        value = small_roman(text) if value is None and last is words[0] else value
        # "Chapter: I Walk Home" and "Book One's End" have no number.
        if value is not None and not rest.startswith(("'", "’")) and not (":" in gap[0] and rest[1:2].isalpha()):
            return last.end(), value
    return None


def small_roman(text: str) -> int | None:
    """The value of a small Roman numeral, or None. Larger ones are words or initials: "di", "MIX", "DC"."""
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
        rf"|(?:その|其の|其ノ|其(?=(?:{count})(?!\w)))(?P<portion>{count})|(?P<half>[前中後上下])[編篇]"
        r"|제?(?<![\d.])(?P<piece>\d{1,9})편(?!\w)"  # an instalment, or a whole part of a book
        # Comics coin a unit of their own, as in 第40壊. Within a phrase, 第一 is just "first".
        rf"|(?:エピソード|시즌) ?(?P<thing>{count})|(?:第(?=\d)|(?<!\w)第)(?P<coined>{count})[\u3400-\u9fff]"
    )


def _unspaced_labels(title: str) -> Iterator[Label]:
    """Labels in the scripts that put no space between words. `第二章 第三話` is one label with two numbers."""
    section: Label | None = None
    for match in _unspaced_pattern().finditer(title):
        if number := match["portion"] or match["thing"] or match["coined"] or match["piece"] or match["half"]:
            value = _HALVES.get(number) or parse_number(number.partition(".")[0]) or 0
            yield Label(*match.span(), "half" if match["half"] or match["portion"] else "thing", (value,))
            continue
        count = match["count"] or match["bare"] or match["scroll"] or match["thai_count"]
        unit = match["unit"] or match["bare_unit"] or "卷"
        level: Level = "volume" if unit in "卷巻部集篇幕권부" else "part" if unit in "页頁" else "chapter"
        level = label_words.THAI_LEVELS.get(match["thai"], level)
        values = (parse_number(piece) for piece in count.split("."))
        label = Label(*match.span(), level, tuple(parse_thai(count) if value is None else value for value in values))
        if unit in "章장" and section is None:
            section = label
        elif section and level == "chapter" and unit not in "章장":
            section = section._replace(end=label.end, numbers=section.numbers + label.numbers)
        else:
            yield label
    if section:
        yield section


def numbers_of(match: re.Match[str]) -> tuple[int, ...]:
    return int(match[1].replace(",", "")), *map(int, re.findall(r"\d+", match[2] or ""))
