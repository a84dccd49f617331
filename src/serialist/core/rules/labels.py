"""The places in a title that a rule can name: its labels, and its bare numbers."""

import re
import unicodedata
from functools import lru_cache

from serialist.core.rules.text import IDEOGRAPHS, OPENERS, Span, brackets
from serialist.model.labels.chapters import spelled_number
from serialist.model.labels.label_words import Level
from serialist.model.labels.numerals import parse_number
from serialist.model.labels.parser import Label, numbered_labels, small_roman, unnumbered_labels

_LEVELS: dict[Level, Level] = {"mark": "chapter", "thing": "chapter", "half": "part"}
_NUMBER = r"\d{1,9}(?:[.\-]\d{1,4}(?!\d))*"
_DASHED = re.compile(rf"(?<=\d)-{_NUMBER}")
_BARE = re.compile(
    rf"^[\[(【（]?(?P<first>{_NUMBER})(?![\d,]|st|nd|rd|th|[{IDEOGRAPHS}%])"
    rf"|[(（\[【](?P<bracketed>\d{{1,4}})(?:/\d+)?[)）\]】]|[(（](?P<spelt>[一二三四五六七八九十百]{{1,5}})[)）]"
    rf"|(?:(?<=[ \u3000·・{IDEOGRAPHS}]))(?P<last>{_NUMBER})(?:\.?[a-zA-Z]|\.[a-z] ?\(.*\))?$|(?P<circled>[①-⑳])"
    r"|(?P<roman>[Ⅰ-Ⅻ]|(?<=[a-z] )(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})$)"
)


@lru_cache(maxsize=2048)
def find_labels(text: str) -> tuple[Label, ...]:
    """The title's labels, left to right. Any that could number a chapter is taken to, and `12-3` is one number."""
    found: list[Label] = []
    for label in sorted((*numbered_labels(text), *unnumbered_labels(text))):
        if dashed := _DASHED.match(text, label.end):
            label = label._replace(end=dashed.end(), numbers=label.numbers + _numbers(dashed[0]))
        if not found or label.start >= found[-1].end:
            found.append(label._replace(level=_LEVELS.get(label.level, label.level)))
    return tuple(found)


def label_runs(text: str) -> list[Span]:
    """Labels that follow one another, as in `Vol. 2 Ch. 3`, taken as one, with the brackets around them."""
    runs: list[Span] = []
    for label in find_labels(text):
        start, end = label.start, label.end
        if start and text[start - 1] in OPENERS:
            start, end = next((pair for pair in brackets(text) if pair[0] == start - 1), (start, end))
        if runs and not text[runs[-1][1] : start].strip(" \u3000,.:"):
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        else:
            runs.append((start, end))
    return runs


@lru_cache(maxsize=2048)
def bare_number(segment: str) -> Label | None:
    """A number with no word for its kind, where chapter numbers stand: first, last or in brackets."""
    if match := _BARE.search(segment):
        kind = match.lastgroup or ""
        start = match.start(kind) if kind == "last" else match.start()
        text = unicodedata.normalize("NFKC", match[kind])
        spelt = parse_number(text) if kind == "spelt" else small_roman(text) if kind == "roman" else None
        return Label(start, match.end(), "chapter", (spelt,) if spelt else _numbers(text))
    return spelled_number(segment)


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))
