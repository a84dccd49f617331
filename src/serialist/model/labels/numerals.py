"""Numbers as chapter titles write them: digits of any script, Roman and CJK numerals, and number words."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from serialist.model.labels.number_words import FILLERS, LOCAL_VALUES, MULTIPLIERS, THAI_VALUES, VALUES
from serialist.model.patterns import lazy_pattern

_CJK_DIGITS = {
    character: value
    for value, characters in enumerate(
        ("〇零○", "一壹壱", "二两兩贰貳弐", "三叁參参", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖")
    )
    for character in characters
}
_CJK_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10_000, "萬": 10_000}
_CJK_SCORES = {"廿": 20, "卅": 30}
CJK_NUMERALS = "".join((*_CJK_DIGITS, *_CJK_UNITS, *_CJK_SCORES))

_ROMAN = lazy_pattern(r"M{0,3}(?:CM|CD|D?C{0,3})(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_WORD_GAP = lazy_pattern(r"[\s\-‐‑]+")
_GERMAN_PIECE = lazy_pattern(
    r"tausend|hundert|und|(?:zwan|vier|fünf|sech|sieb|acht|neun)zig|dreißig|(?:drei|vier|fünf|sech|sieb|acht|neun)?zehn"
    r"|elf|zwölf|eins?|zwei|drei|vier|fünf|sechs|sieben|acht|neun"
)
_GERMAN_ORDINAL = lazy_pattern(r"(?<=[zß]ig)ste[rs]?$")
THAI_NUMERAL = "|".join(THAI_VALUES)
_LONGEST_DIGITS = 18


@lru_cache(maxsize=4096)
def parse_number(text: str) -> int | None:
    """The value of a text that is one number and nothing else: `12`, `１２`, `xii`, `十二`, `twelve`, `douze`."""
    text = unicodedata.normalize("NFKC", text).strip()
    if not text:
        return None
    if text.isdecimal():
        return int(text) if len(text) <= _LONGEST_DIGITS else None
    if not text.strip(CJK_NUMERALS):
        return _cjk(text) if len(text) <= _LONGEST_DIGITS else None
    return parse_roman(text) or _words(_WORD_GAP.split(text.lower()))


def parse_words(words: list[str], *, is_english: bool) -> int | None:
    """The value of lower-case words beside a word such as "chapter", whose language says which words may count."""
    return _words(words, VALUES if is_english else LOCAL_VALUES)


def parse_thai(text: str) -> int:
    """The value of Thai number words, which are written with no spaces."""
    total = unit = 0
    for value in map(THAI_VALUES.__getitem__, re.findall(THAI_NUMERAL, text)):
        total, unit = (total + (unit or 1) * value, 0) if value >= 10 else (total, value)
    return total + unit


def parse_roman(text: str) -> int | None:
    # Mixed case is a word or a name: "Mix", "Li".
    if not (text.isupper() or text.islower()) or not _ROMAN.fullmatch(text.upper()):
        return None
    values = [_ROMAN_VALUES[letter] for letter in text.upper()]
    return sum(-value if value < later else value for value, later in zip(values, [*values[1:], 0], strict=True))


def _cjk(text: str) -> int:
    total = section = digits = 0
    for character in text:
        if character in _CJK_DIGITS:
            digits = digits * 10 + _CJK_DIGITS[character]
        elif character in _CJK_SCORES:
            section += _CJK_SCORES[character]
        elif (unit := _CJK_UNITS[character]) == 10_000:
            total, section, digits = total + (section + digits or 1) * unit, 0, 0
        else:
            section, digits = section + (digits or 1) * unit, 0
    return total + section + digits


def _words(words: list[str], values: Mapping[str, int] = VALUES) -> int | None:
    if len(words) == 1 and words[0] not in values:
        stem = _GERMAN_ORDINAL.sub("", words[0])
        words = pieces if stem and "".join(pieces := _GERMAN_PIECE.findall(stem)) == stem else words
    if words[0] in FILLERS or words[-1] in FILLERS:
        return None
    thousands = hundreds = small = 0
    for before, word in zip(["", *words], words, strict=False):
        if word in FILLERS:
            continue
        follows_units = before == "und" or word.startswith(("عشر", "وال"))  # German and Arabic say the units first.
        if word in ("vingt", "vingts") and before == "quatre":
            small = 80
        elif word == "belas" and 0 < small < 10:
            small += 10
        elif (factor := MULTIPLIERS.get(word)) == 1000:
            thousands, hundreds, small = (hundreds + small or 1) * 1000, 0, 0
        elif factor == 100:
            hundreds, small = (small or 1) * 100, 0
        elif factor == 10:
            small = (small or 1) * 10
        elif (value := values.get(word)) is None:
            return None
        elif value >= 100 and not (hundreds or small):
            hundreds = value
        elif not small or follows_units or (small % 10 == 0 and value < (20 if small in (60, 80) else 10)):
            small += value
        else:
            return None
    return thousands + hundreds + small
