"""Titles as text: splitting them, and cutting off the site's name, ornaments and padding."""

import re
import unicodedata

from serialist.model.labels.chapters import chapter_start, names_chapter, number_start, split_label
from serialist.model.labels.numerals import CJK_NUMERALS
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.text import CJK, squashed, tokens
from serialist.pages.words import link_words, name_words

_LONGEST = 200
SEPARATOR = lazy_pattern(
    rf"(\s+(?:[-–—·•»«/~>]|::|--)\s+|\s*[|｜]+\s*| (?=\[[^\[\]]{{3,60}}\]$)"
    rf"|\s*_\s*(?=[{CJK}])|(?<=[{CJK}])[_-])"
)
_PART_COUNT = lazy_pattern(
    r"\s*[(（]\s*(?:第?\s*\d+\s*/\s*\d+\s*[页頁]?|page \d+(?: of \d+)?|第\s*\d+\s*[页頁])\s*[)）]"
    r"|\s+[-–|]\s+page \d+(?: of \d+)?$",
    re.IGNORECASE,
)
_EDGES = " \t-–—:：|｜,，_·•/~<>‹›←→#彡"
_PAIRS = ("《》", "「」", "『』", "«»", "“”", '""', "()", "[]", "【】", "''")
_INNER_NUMBER = lazy_pattern(
    rf"(?<![\d.,:/])\d{{1,3}}(?:\.\d{{1,2}})?(?=\s?[—–:：]|\s?-\D| vol\b)"
    rf"|[（(](?:\d{{1,3}}|[{CJK_NUMERALS}]{{1,4}})[)）]"
)


def segments(title: str) -> list[str]:
    return [piece for piece in SEPARATOR.split(title)[::2] if piece.strip()]


def clean_title(title: str, names: set[str]) -> str:
    """The title without the site's name at either end, and without a count of pages."""
    pieces = SEPARATOR.split(_PART_COUNT.sub("", title))
    while len(pieces) > 2 and squashed(pieces[-1]) in names:
        del pieces[-2:]
    while len(pieces) > 2 and squashed(pieces[0]) in names:
        del pieces[:2]
    title = "".join(pieces).strip()
    start = chapter_start(title) if len(title) > 20 and squashed(title[:8]) in "".join(names) else None
    return title[start:] if start and squashed(title[:start]) in names else title


def without_work(title: str, work: str) -> str:
    """A chapter's title without the work's at either end, and without words for search engines."""
    bare = clean_title(title, {squashed(work)} - {""})
    start = chapter_start(bare)
    openings = (squashed(bare[:start]), squashed(bare_title(bare[:start]))) if start else ()
    bare = bare[start:] if squashed(work) in openings and names_chapter(bare[start:]) else bare
    label, name = split_label(bare) if bare != title else ("", "")
    return label if label and name_words.ONLY_PADDING.fullmatch(name) else bare


def is_generic(text: str) -> bool:
    """Whether it says what kind of page this is, as "Home" and "Table of Contents" do, and names nothing."""
    words = " ".join(tokens(text))
    contents = link_words.CONTENTS.search(lowered := text.lower()) or link_words.ARCHIVE.search(lowered)
    return (
        words in name_words.NO_TITLE
        or all(word in name_words.MENU_WORDS or word in name_words.NO_TITLE for word in re.findall(r"\w+", lowered))
        or (contents is not None and len(contents[0]) > 0.5 * len(text))
        or (name_words.SOFTWARE.fullmatch(words) is not None and words != "ghost")
    )


def joined(label: str, name: str) -> str:
    """`Chapter 3` and `Cider` as one title."""
    return f"{label.rstrip(' :：.')}{' ' if re.search(f'[{CJK}]', label) else ': '}{name}"


def bare_title(text: str) -> str:
    """The title without ornaments, quotation marks around the whole, and words such as "Read … online free"."""
    text = trimmed(text[:_LONGEST])
    sides = re.split(r"\s*[:：]\s*", text)
    if len(sides) == 2 and any(link_words.CONTENTS.fullmatch(side.lower()) for side in sides):
        text = sides[link_words.CONTENTS.fullmatch(sides[0].lower()) is not None] or text
    is_offer = text.lower().startswith(("read ", "đọc ", "leer ", "ler "))
    for _ in range(3):
        if match := name_words.PADDING.search(text):
            text = trimmed(text[: match.start()] + text[match.end() :]) or text
    return re.sub(r"(?i) online$", "", text) if is_offer else text


def before_number(title: str) -> str:
    """What stands before the number in `The Weir, Chapter 3`, `The Weir 3: Cider` or `雨（三）`. It may be empty."""
    starts = (number_start(title), match.start() if (match := _INNER_NUMBER.search(title[:_LONGEST])) else None)
    return bare_title(title[: min((start for start in starts if start is not None), default=0)].rstrip(". "))


def trimmed(text: str) -> str:
    ornaments = "".join(letter for letter in text if unicodedata.category(letter) == "So" or letter in "\ufe0f\u200d")
    text = text.strip(_EDGES + ornaments)
    for opening, closing in map(tuple, _PAIRS):
        if text.startswith(opening) and text.find(closing, 1) == len(text) - 1:
            text = text[1:-1]
        elif opening != closing and (opening in text) != (closing in text):
            text = text.strip(opening + closing)
    return text.strip()
