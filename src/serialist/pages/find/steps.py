"""How far, and which way, one chapter lies from another: by their titles, their addresses or the dates in those."""

from functools import lru_cache
from urllib.parse import unquote

from serialist.model.labels.chapters import chapter_number, chapter_start, end_of_book, names_chapter
from serialist.model.labels.numerals import CJK_NUMERALS, parse_number
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import stem_of
from serialist.pages.find.dates import date_in_address
from serialist.pages.parse.text import squashed

_NUMBER = lazy_pattern(r"(\d{1,12})")
_ORDINAL_SIGN = lazy_pattern("[Ⅰ-Ⅻ①-⑳]")
_COUNT = lazy_pattern(rf"(\d{{1,6}}|[{CJK_NUMERALS}]{{1,8}}|{_ORDINAL_SIGN.pattern})")
CHAPTER_IN_ADDRESS = lazy_pattern(r"\b(?:ch|chap|chapter|chapitre|capitulo|kapitel|chuong|bab|ep|episode)-(\d{1,5})\b")
_OPENINGS = ("", "goto", "read", "continueto", "backto", "onto")
_FAR = 2
_names_chapter = lru_cache(maxsize=512)(names_chapter)


def title_step(own: str, other: str, page_title: str) -> int:
    """1 if `other` follows `own`, 2 if it comes later still, -1 and -2 likewise, and 0 if nothing tells."""
    mine, theirs = chapter_number(own), chapter_number(other)
    if not (mine or theirs or _COUNT.search(other)):
        return 0
    if mine and theirs and _names_chapter(own) == _names_chapter(other):
        work = squashed(other[: chapter_start(other) or 0])
        return number_step(mine, theirs) if work in _OPENINGS or work in squashed(own + page_title) else 0
    if mine and not theirs and (step := _step_to_end(mine, other)):
        return step
    if theirs and not mine and (step := _step_to_end(theirs, own)) and names_chapter(other):
        return -step
    return _step_after_shared_words(own, other)


def _step_to_end(number: tuple[int, ...], title: str) -> int:
    """The step from a numbered chapter to a prologue or an epilogue; 0 if the title is neither."""
    end = end_of_book(title)
    return -1 if end < 0 and max(number) <= 1 else end * _FAR


def _step_after_shared_words(own: str, other: str) -> int:
    """Compares the numbers at which two titles part, as in "Harbour Notes 9" and "Harbour Notes 10"."""
    mine, theirs = _COUNT.split(own), _COUNT.split(other)
    place = next((index for index, (a, b) in enumerate(zip(mine, theirs, strict=False)) if a != b), 0)
    if place % 2 == 0 or not (squashed(mine[0]) or _ORDINAL_SIGN.match(own)):
        return 0
    first, second = parse_number(mine[place]), parse_number(theirs[place])
    return 0 if first is None or second is None else number_step((first,), (second,))


def address_step(here: str, there: str) -> int:
    """The step, as in `title_step`, between addresses that differ only in numbers, or from a "chapter-3" on."""
    (pattern, mine), (other, theirs) = counted(here), counted(there)
    if pattern == other or not (mine and theirs):
        return number_step(mine, theirs) if pattern == other else 0
    first, second = CHAPTER_IN_ADDRESS.search(here), CHAPTER_IN_ADDRESS.search(there)
    if first and second and here[: first.start()] == there[: second.start()]:
        return number_step((int(first[1]),), (int(second[1]),))
    return 0


def date_step(here: str, there: str) -> int:
    """1 if the date in the other address is later, -1 if it is earlier."""
    mine, theirs = date_in_address(here), date_in_address(there)
    return (theirs > mine) - (theirs < mine) if mine and theirs else 0


@lru_cache(maxsize=512)
def counted(url: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The address as the text between its numbers, and those numbers."""
    host, _, path = stem_of(url).partition("/")
    pieces = _NUMBER.split(unquote(path[:500]))
    return (host, *pieces[::2]), tuple(map(int, pieces[1::2]))


def number_step(mine: tuple[int, ...], theirs: tuple[int, ...]) -> int:
    """The step between two chapters' numbers: 1 to the next, 2 to a later one, -1 and -2 likewise, 0 if equal."""
    if mine == theirs:
        return 0
    earlier, later = sorted((mine, theirs))
    place = next((index for index, (a, b) in enumerate(zip(earlier, later, strict=False)) if a != b), None)
    # After 2.9 come 2.10 and 3.1, and after 4 comes 4.5.
    is_adjacent = place is None or (
        later[place] == earlier[place] + 1
        and (all(number <= 1 for number in later[place + 1 :]) or later[place + 1 :] == earlier[place + 1 :])
    )
    return (1 if is_adjacent else _FAR) * (1 if later == theirs else -1)
