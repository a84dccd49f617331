"""The numbers in chapter and volume titles."""

import re
import unicodedata
from functools import lru_cache

from serialist.model.numerals import CJK_NUMERALS, find_numerals, parse_number

# Most titles are like this, and a long list is read much sooner for knowing it.
USUAL_TITLE = re.compile(
    r"Chapter ([0-9]{1,6})(?:[: ](?!.*(?:[#0-9]|\b(?i:p(?:art|t|age)|vol|book|arc|season|act)))[ -~]{0,150})?"
)
_COUNT = rf"\d+|[{CJK_NUMERALS}]+"
_CHAPTER_WORD = re.compile(
    r"(?<![^\W\d])(?:chapter|chap|ch|episode|ep|глава|гл|розділ|chương|chuong|hồi|bab|cap[íi]tulo|cap|epis[oó]dio"
    r"|chapitre|épisode"
    r"|kapitel|folge|capitolo|rozdział|hoofdstuk|bölüm|ตอนที่|บทที่|الفصل|פרק)(?![^\W\d])[\s.:#№_-]*",
    re.IGNORECASE,
)
_PART_WORD = re.compile(
    r"\b(?:part|pt|часть|phần|bagian|parte|partie|teil|page|strip|comic|no)\b[\s.:#]*|[#№]", re.IGNORECASE
)
_VOLUME_WORD = re.compile(
    r"\b(?:volume|vol|book|arc|season|act|том|книга|арка|quyển|tập|jilid|buku|volumen|libro|tomo|livro|tome|livre"
    r"|band|buch)"
    r"(?![^\W\d])[\s.:#]*|\bv(?=\d)",
    re.IGNORECASE,
)
_CJK_CHAPTER = re.compile(rf"[第제]\s*({_COUNT})\s*[话話回节節화회]|(\d+)\s*[话話화회]")
_CJK_SECTION = re.compile(rf"[第제]\s*({_COUNT})\s*[章장]|(\d+)\s*[章장]")
_CJK_VOLUME = re.compile(rf"[第제]\s*({_COUNT})\s*[卷巻部集篇幕권부]|[卷巻]\s*({_COUNT})|(\d+)\s*[卷巻권부]")
_LEADING = re.compile(r"\W{0,2}(\d{1,5}(?:\.\d{1,3}){0,3})(?!\d|\s*[年/-]\s*\d)")
_TRAILING = re.compile(r"(?<![\d/:,-])(?<!, )(\d{1,4}(?:\.\d{1,3})?)\W{0,2}$")
_FRACTION = re.compile(r"\.(\d{1,3})(?!\d)")
_UNNUMBERED = re.compile(
    r"\b(?:prologue|epilogue|interlude|afterword|foreword|preface|introduction|appendix|side story|extra|bonus|пролог"
    r"|эпилог"
    r"|pr[óo]logo|ep[íi]logo|épilogue|prolog|epilog|mở đầu"
    r"|ngoại truyện)\b|序章|楔子|终章|終章|尾声|番外|后记|後記|プロローグ|エピローグ|閑話|幕間"
    r"|프롤로그|에필로그|외전",
    re.IGNORECASE,
)


@lru_cache(maxsize=16384)
def chapter_number(title: str) -> tuple[int, ...] | None:
    """The title's numbers, largest unit first: `Book 2, Chapter 10.5` is (2, 10, 5). None if it has none."""
    if usual := USUAL_TITLE.fullmatch(title):
        return (int(usual[1]),)
    title = unicodedata.normalize("NFKC", title[:200])
    volume = _counted(_CJK_VOLUME, title) or _after(_VOLUME_WORD, title)
    chapter = _counted(_CJK_SECTION, title) + _counted(_CJK_CHAPTER, title) or _after(_CHAPTER_WORD, title)
    part = _after(_PART_WORD, title)
    if chapter and part:
        word, piece = _CHAPTER_WORD.search(title), _PART_WORD.search(title)
        return volume + (part + chapter if word and piece and piece.start() < word.start() else chapter + part)
    if chapter:
        return volume + chapter
    if match := _LEADING.match(title):
        return tuple(map(int, match[1].split("."))) + part
    if part or volume:
        return volume + part
    if (match := _TRAILING.search(title)) and not _UNNUMBERED.search(title):
        return tuple(map(int, match[1].split(".")))
    whole = parse_number(re.split(r"[.:、]| [-–—] ", title, maxsplit=1)[0])
    return None if whole is None else (whole,)


def names_chapter(title: str) -> bool:
    """The title says that it is a chapter's, by a word and a number or as a prologue does."""
    title = title[:200]
    return bool(
        USUAL_TITLE.match(title)
        or _after(_CHAPTER_WORD, title)
        or _CJK_SECTION.search(title)
        or _CJK_CHAPTER.search(title)
        or _UNNUMBERED.search(title)
    )


def volume_number(label: str) -> tuple[int, ...]:
    """The number of a heading such as `Volume II`; empty for any other text."""
    return _counted(_CJK_VOLUME, label) or _after(_VOLUME_WORD, label)


def chapter_start(title: str) -> int | None:
    """Where the words that number the chapter begin."""
    starts = [
        match.start() for pattern in (_CJK_VOLUME, _CJK_SECTION, _CJK_CHAPTER) if (match := pattern.search(title))
    ]
    starts += [
        match.start()
        for pattern in (_VOLUME_WORD, _CHAPTER_WORD)
        if _after(pattern, title) and (match := pattern.search(title))
    ]
    return min(starts, default=None)


def _counted(pattern: re.Pattern[str], title: str) -> tuple[int, ...]:
    match = pattern.search(title)
    value = parse_number(match[match.lastindex or 0]) if match else None
    return () if value is None else (value,)


def _after(word: re.Pattern[str], title: str) -> tuple[int, ...]:
    for match in word.finditer(title):
        rest = title[match.end() : match.end() + 60]
        rest = digits[0] if (digits := re.match(r"\d+(?:\.\d+)?", rest)) else rest
        numeral = next(find_numerals(rest), None)
        if numeral is not None and numeral.start == 0:
            fraction = _FRACTION.match(rest, numeral.end)
            return (numeral.value, int(fraction[1])) if fraction else (numeral.value,)
    return ()
