"""Words as search sees them, and what it finds.

The index holds each text's set of terms and only narrows the field; a query is then matched against the text itself.
Scripts written without spaces are indexed by single characters and pairs, so a query of any length works with no
dictionary.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from serialist.model.errors import InputError
from serialist.model.patterns import lazy_pattern

# Thai, Lao, Burmese, Khmer, kana, Han, and Hangul, whose particles are joined to their words.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    "\uf900-\ufaff\U00020000-\U000323af"
)
_LETTER = f"[^\\W_{_UNSPACED}]"
_WORD = lazy_pattern(f"{_LETTER}+")
_RUN = lazy_pattern(f"[{_UNSPACED}]+")
_TOKEN = lazy_pattern(f"{_LETTER}+|[{_UNSPACED}]+")
_ACCENT = lazy_pattern("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200b]")
_PHRASE = lazy_pattern(r'["“„「]([^"“”」]*)["“”」]|(\S+)')
_LONGEST_TERM = 40
_MOST_TERMS = 32
_CONTEXT = 70


@dataclass(frozen=True, slots=True)
class Snippet:
    before: str
    match: str
    after: str


@dataclass(frozen=True, slots=True)
class Hit:
    kind: Literal["chapter", "note"]
    work: str | None
    work_title: str
    title: str
    url: str
    chapter: str
    """The chapter's id."""
    snippet: Snippet


def fold(text: str) -> str:
    """The text without case, accents or full-width forms."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def terms_of(text: str) -> set[str]:
    folded = fold(text)
    terms = {word[:_LONGEST_TERM] for word in set(_WORD.findall(folded))}
    for run in _RUN.findall(folded):
        terms.update(run, _pairs(run))
    return terms


class Query:
    """Words that must all occur, and quoted phrases."""

    def __init__(self, text: str) -> None:
        phrases = [_TOKEN.findall(fold(quoted or bare)) for quoted, bare in _PHRASE.findall(text[:500])]
        tokens = [token for phrase in phrases for token in phrase]
        if not tokens:
            raise InputError("There is nothing to search for. Give at least one word.")
        terms = {
            term
            for token in tokens
            for term in (_pairs(token) or [token] if _RUN.match(token) else [token[:_LONGEST_TERM]])
        }
        self.terms = sorted(terms)[:_MOST_TERMS]
        self._patterns = [_pattern(phrase) for phrase in phrases if phrase]

    def find(self, text: str) -> Snippet | None:
        text = " ".join(text.split())
        folded = fold(text)
        matches = [found for pattern in self._patterns if (found := pattern.search(folded))]
        if len(matches) < len(self._patterns):
            return None
        start, end = (_unfolded(text, place) for place in matches[0].span())
        before = ("…" if start > _CONTEXT else "") + text[max(0, start - _CONTEXT) : start]
        after = text[end : end + _CONTEXT] + ("…" if end + _CONTEXT < len(text) else "")
        return Snippet(before, text[start:end], after)


def _pattern(tokens: list[str]) -> re.Pattern[str]:
    bounded = [token if _RUN.match(token) else f"(?<!{_LETTER}){token}(?!{_LETTER})" for token in tokens]
    return re.compile(r"[\W_]*".join(bounded))


def _unfolded(text: str, place: int) -> int:
    """The length of the longest start of the text that folds to no more than `place` characters."""
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if len(fold(text[:middle])) <= place else (low, middle - 1)
    return low
