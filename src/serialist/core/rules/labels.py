"""Chapter labels, such as `Chapter 12`, `第十二話`, `12화` and `Prologue`, and the numbers in them."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from serialist.core.rules.text import IDEOGRAPHS, OPENERS, Span, brackets
from serialist.model.labels.numerals import CJK_NUMERALS, find_numerals, parse_number

Level = Literal["volume", "chapter", "part", "opening", "closing", "extra"]

_VOLUME = "volume|vol|book|bk|arc|season|act|tome|tomo|band|livre|libro|livro|том|книга|quyển|temporada|saison|เล่ม"
_CHAPTER = (
    "chapter|chapters|chap|chp|ch|episode|ep|cap[ií]tulo|cap|chapitre|[ée]pisode|epis[oó]dio|kapitel|capitolo"
    "|hoofdstuk|rozdział|kapitola|fejezet|luku|bölüm|bab|kabanata|chương|chuong|глава|розділ|эпизод|ตอนที่|บทที่|الفصل"
    "|פרק|lesson|lecture|issue|strip|canto|stave|file|log|case|step|stage|track|story|no"
)
_PART = "part|pt|page|pg|section|scene|teil|partie|parte|часть|phần|seite"
_OPENING = "prologue|prolog|pr[oó]logo|preface|foreword|prelude|пролог"
_CLOSING = "epilogue|epilog|ep[ií]logo|épilogue|afterword|эпилог"
_EXTRA = "interlude|intermission|side story|bonus chapter|extra chapter|omake|appendix"
_WORDS = "|".join((_VOLUME, _CHAPTER, _PART, _OPENING, _CLOSING, _EXTRA))
_INITIALS = "".join(sorted({word.lstrip("[")[0] for word in _WORDS.split("|")}))
_COUNT = rf"(?:\d+(?:\.\d+)?|[{CJK_NUMERALS}]+)"
_NUMBER = r"\d{1,9}(?:[.\-]\d{1,4}(?!\d))*"
# Each pattern first looks at one character, which spares it most places in a title.
_LABEL = re.compile(
    rf"(?=[{_INITIALS}#＃♯№])"
    rf"(?:(?<![^\W_{IDEOGRAPHS}])(?:(?:(?P<volume>{_VOLUME})|(?P<chapter>{_CHAPTER})|(?P<part>{_PART}))"
    rf"(?:[.:：]?[ \u3000]?[#＃]?(?P<digits>{_NUMBER})|\.? (?=[^\W\d_]))"
    rf"|(?:(?P<opening>{_OPENING})|(?P<closing>{_CLOSING})|(?P<extra>{_EXTRA}))\b(?: (?P<nth>{_NUMBER}))?"
    r"|(?:v(?:ol)?|[bs])(?P<short_volume>\d{1,3})[ .:]?(?:ch?|ep?)\.?(?P<short_chapter>\d{1,5}))"
    rf"|[#＃♯№] ?(?P<hash>{_NUMBER}))"
)
_WIDE_LABEL = re.compile(
    rf"(?=[\d第제そ其エ시前中後上下プ序楔引はま프最終终尾あお后에番閑幕외読{CJK_NUMERALS}])"
    rf"(?:[第제] ?(?P<ordinal>{_COUNT}) ?(?P<unit>[{IDEOGRAPHS}화장회권부편])"
    rf"|(?P<count>\d+(?:\.\d+)?|(?<![{IDEOGRAPHS}])[{CJK_NUMERALS}]+)(?P<counter>[話话章巻卷화장회권부]|回(?!目?[{IDEOGRAPHS}]))"
    rf"|(?:その|其の|其ノ)(?P<part>{_COUNT})|(?:エピソード|시즌) ?(?P<spelt>\d+)"
    r"|(?P<half>[前中後上下][編篇])"
    r"|(?P<opening>プロローグ|序章|序幕|楔子|引子|序言|はじめに|まえがき|프롤로그)"
    r"|(?P<closing>エピローグ|最終[話回章]|終章|终章|尾声|尾聲|あとがき|おわりに|后记|後記|에필로그)"
    r"|(?P<extra>番外[編篇]?|閑話|幕間|외전|読み?切り?))"
)
_BARE = re.compile(
    rf"^[\[(【（]?(?P<first>{_NUMBER})(?![\d,]|st|nd|rd|th|[{IDEOGRAPHS}%])"
    rf"|[(（\[【](?P<bracketed>\d{{1,4}})(?:/\d+)?[)）\]】]"
    rf"|(?:(?<=[ \u3000{IDEOGRAPHS}]))(?P<last>{_NUMBER})(?:\.?[a-zA-Z]|\.[a-z] ?\(.*\))?$|(?P<circled>[①-⑳])"
)
_PLAIN_WORDS = frozenset(("file", "log", "case", "step", "stage", "track", "story", "no", "issue", "cap", "band"))
_HALVES = {"前": 1, "上": 1, "中": 2, "後": 3, "下": 3}
_AFTER_A_NUMERAL = ":.：)–—-"


class Label(NamedTuple):
    start: int
    end: int
    level: Level
    number: tuple[str, ...] = ()
    """Each dotted part as written, since `1.10` and `1.1` differ."""


@lru_cache(maxsize=2048)
def find_labels(text: str) -> tuple[Label, ...]:
    """The labels that name their kind, left to right."""
    lower = text.lower() if text.isascii() else text.replace("İ", "i").lower()  # that one letter would grow
    found = [label for match in _LABEL.finditer(lower) for label in _spelt_labels(text, match)]
    if not text.isascii():
        found += map(_wide_label, _WIDE_LABEL.finditer(text))
        found.sort(key=lambda label: label.start)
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
        return Label(start, match.end(), "chapter", _dotted(unicodedata.normalize("NFKC", match[kind])))
    if not parse_number(re.split(r"[\s:.：、-]", segment, maxsplit=1)[0]):
        return None
    numeral = next(find_numerals(segment), None)
    if numeral is None or numeral.start:
        return None
    rest = segment[numeral.end :]
    if not rest or rest.lstrip()[:1] in _AFTER_A_NUMERAL or numeral.notation == "cjk":
        return Label(0, numeral.end, "chapter", (str(numeral.value),))
    return None


def _dotted(number: str) -> tuple[str, ...]:
    if number.isdecimal():
        return (number[:18],)
    if not number[0].isdecimal():
        return (str(parse_number(number) or 0),)
    return tuple(part[:18] for part in re.split(r"[.\-]", number))


def _spelt_labels(text: str, match: re.Match[str]) -> list[Label]:
    start, end = match.span()
    if match["short_volume"]:
        middle = match.end("short_volume")
        return [
            Label(start, middle, "volume", (match["short_volume"],)),
            Label(middle, end, "chapter", (match["short_chapter"],)),
        ]
    if match["hash"]:
        return [Label(start, end, "chapter", _dotted(match["hash"]))]
    if match["chapter"] and match["digits"] and match["chapter"] != "no":
        return [Label(start, end, "chapter", _dotted(match["digits"]))]
    levels: tuple[Level, ...] = ("volume", "chapter", "part", "opening", "closing", "extra")
    level = next(name for name in levels if match[name])
    if digits := match["digits"] or match["nth"]:
        is_name = match[level].lower() == "no" and text[match.end(level)] == " "
        return [] if is_name else [Label(start, end, level, _dotted(digits))]
    if level in ("opening", "closing", "extra"):
        return [Label(start, end, level)]
    numeral = None if match[level].lower() in _PLAIN_WORDS else next(find_numerals(text[end : end + 60]), None)
    if numeral is None or numeral.start or text[end + numeral.end : end + numeral.end + 1] in ("'", "’"):
        return []
    return [Label(start, end + numeral.end, level, (str(numeral.value),))]


def _wide_label(match: re.Match[str]) -> Label:
    start, end = match.span()
    if number := match["ordinal"] or match["count"]:
        is_volume = (match["unit"] or match["counter"]) in "巻卷部권부"
        return Label(start, end, "volume" if is_volume else "chapter", _dotted(number))
    if match["spelt"]:
        return Label(start, end, "volume" if match[0].startswith("시즌") else "chapter", (match["spelt"],))
    if match["part"]:
        return Label(start, end, "part", _dotted(match["part"]))
    if match["half"]:
        return Label(start, end, "part", (str(_HALVES[match[0][0]]),))
    return Label(start, end, "opening" if match["opening"] else "closing" if match["closing"] else "extra")
