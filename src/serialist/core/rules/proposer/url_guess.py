"""Which parts of an address are likely to name the work and the chapter, judged from the address alone."""

import re
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from serialist.core.rules.addresses import Address, Spot
from serialist.core.rules.routes import (
    CHAPTER_NAME,
    CHAPTER_ROUTES,
    LANGUAGE,
    PAGE_NAME,
    WORK_NAME,
    WORK_ROUTES,
    is_route,
    stem,
)
from serialist.model.text import word_set

_CHAPTER_WORD = "chapter|chap|ch|episode|ep|part|capitulo|chapitre|kapitel|chuong|glava|bab|issue|page|lesson"
_DIVISION = re.compile(
    rf"(?:{_CHAPTER_WORD}|volume|vol|book|arc|season|act|section|sec"
    r"|cap|volumen|tom[eo]|libro|livr[eo]|temporada|saison|staffel)[-_ .]?\d{1,4}(?!\d)|[cv]\d{1,3}$"
    r"|第.{1,6}[卷巻部章]",
    re.IGNORECASE,
)
_SHARED = re.compile(rf".+?([-_](?:{_CHAPTER_WORD}|volume|vol)[-_]?|[-_]c)\d", re.IGNORECASE)
_LOOSELY_SHARED = re.compile(r".+([-_])(\d+)")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-_]?[01]\d(?:[-_]?[0-3]\d)?)?")
_BLOG_ROUTES = word_set("article articles news entry entries post posts blog blogs")
_MONTH = re.compile(r"\d\d?|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_DIGIT = re.compile(r"\d")
_ID = re.compile(r"\d{4}")


class WorkGuess(NamedTuple):
    spot: Spot
    is_sure: bool
    """The address itself calls it a work. Otherwise it may be a mere section."""


def is_dated(address: Address) -> bool:
    path = address.path
    return any(
        _YEAR.fullmatch(text) and (len(text) > 4 or _MONTH.fullmatch(after) or not part)
        for part, (text, after) in enumerate(pairwise(path))
        if not part or path[part - 1].lower() not in WORK_ROUTES or (len(after) == 2 and len(path) > part + 2)
    )


def has_route(address: Address) -> bool:
    return any(text.lower() in WORK_ROUTES or text.lower() in CHAPTER_ROUTES for text in address.path[:-1])


def guess_work(address: Address) -> WorkGuess | None:
    for part, name in enumerate(address.names, address.depth):
        if WORK_NAME.fullmatch(name) and not (name == "comic" and len(address.names) == 1):
            return WorkGuess(address.whole(part), True)
    if (paged := _query_sequence(address, CHAPTER_NAME)) is not None and "id" in address.names:
        return WorkGuess(address.whole(address.depth + address.names.index("id")), True)
    path = without_index(address)
    if not path:
        return None
    if not is_dated(address) and (guess := _work_folder(address, path, leaf_too=paged is not None)):
        return guess
    if shared := _SHARED.match(path[-1]):
        return WorkGuess(Spot(len(path) - 1, 0, shared.start(1)), False)
    return None


def guess_by_number(address: Address, numbers: Collection[int]) -> WorkGuess | None:
    """The words of a slug such as `salt-road-3`, if its number is one of these, which the title gives."""
    path = without_index(address)
    shared = _LOOSELY_SHARED.fullmatch(stem(path[-1])) if path else None
    if not shared or len(shared[2]) > 4 or int(shared[2]) not in numbers or _DIVISION.match(path[-1]):
        return None
    name = path[-1][: shared.start(1)]
    is_a_name = sum(map(str.isalpha, name)) > 3 and not is_route(name)
    return WorkGuess(Spot(len(path) - 1, 0, shared.start(1)), False) if is_a_name else None


def guess_after_route(address: Address) -> WorkGuess | None:
    """The folder that follows a word such as `books`."""
    folders = without_index(address)[:-1]
    routes = (
        part
        for part, (text, after) in enumerate(pairwise(folders), 1)
        if text.lower() in WORK_ROUTES and not is_route(after)
    )
    return next((WorkGuess(address.whole(part), True) for part in routes), None)


def is_a_counter(address: Address) -> bool:
    """Whether the page's own name only counts it, as `chapter-3` and `page_12.html` do."""
    path = without_index(address)
    return bool(path and _DIVISION.fullmatch(stem(path[-1])))


def other_work_spots(address: Address) -> list[Spot]:
    """Every place where a work's identity could stand, for the titles to choose among."""
    path = without_index(address)
    folders = () if is_dated(address) else range(len(path) - 1)
    parts = (*folders, *range(address.depth, len(address.parts)))
    spots = [address.whole(part) for part in parts if not is_route(address.parts[part])]
    if path and (shared := _SHARED.match(path[-1]) or _LOOSELY_SHARED.fullmatch(stem(path[-1]))):
        spots.append(Spot(len(path) - 1, 0, shared.start(1)))
    return spots


def guess_sequence(address: Address, work: Spot | None) -> Spot | None:
    if work and work.end < len(text := address.parts[work.part]):
        digit = _DIGIT.search(text, work.end + 1)
        return Spot(work.part, digit.start(), len(text)) if digit else None
    for pattern in (CHAPTER_NAME, PAGE_NAME):
        if (part := _query_sequence(address, pattern)) is not None and not (work and part == work.part):
            return address.whole(part)
    path = without_index(address)
    after = range(work.part + 1 if work and work.part < address.depth else 0, len(path))
    for part in after:
        if part and path[part - 1].lower() in CHAPTER_ROUTES and part >= len(path) - 2:
            return address.whole(part)
    numbers = [part for part in after if part >= len(path) - 2 and stem(path[part]).isdecimal()]
    if numbers and not is_dated(address) and not (numbers[-1] < len(path) - 1 and _DIVISION.match(path[-1])):
        return address.whole(numbers[-1])
    return address.whole(after[-1]) if after and not is_route(path[-1]) and after[-1] != (work and work.part) else None


def without_index(address: Address) -> tuple[str, ...]:
    path = address.path
    return path[:-1] if path and stem(path[-1]) == "index" else path


def _query_sequence(address: Address, pattern: re.Pattern[str]) -> int | None:
    return next((part for part, name in enumerate(address.names, address.depth) if pattern.fullmatch(name)), None)


def _work_folder(address: Address, path: tuple[str, ...], leaf_too: bool) -> WorkGuess | None:
    end = len(path) if leaf_too and "." not in path[-1] else len(path) - 1
    for part, text in enumerate(path[:end]):
        if _DIVISION.match(text) or (
            part and text.lower() in CHAPTER_ROUTES and path[part - 1].lower() not in WORK_ROUTES
        ):
            end = part
            break
    folders = [part for part in range(end) if not is_route(path[part]) and not LANGUAGE.fullmatch(path[part])]
    while len(folders) > 1 and path[folders[-1]].isdecimal() and len(path[folders[-1]]) <= 3:
        folders.pop()
    if not folders:
        return None
    part = folders[-1]
    first = folders[0]
    if first and path[first - 1].lower() in WORK_ROUTES and _ID.search(path[first]) and not _ID.search(path[part]):
        part = first
    before = path[part - 1].lower() if part else ""
    if path[part].lower() in _BLOG_ROUTES or any(
        text.lower() in _BLOG_ROUTES and path[at + 1].isdecimal() for at, text in enumerate(path[:part])
    ):
        return None
    # An id outlives the slug beside it, which changes with the work's name.
    if before.isdecimal() and len(before) > 2 and not _ID.search(path[part]):
        part -= 1
    is_routed = any(text.lower() in WORK_ROUTES for text in path[max(0, part - 2) : part])
    is_small = path[part].isdecimal() and len(path[part]) <= 3
    if is_small and not is_routed:
        return None
    leads_to_chapters = any(
        text.lower() in CHAPTER_ROUTES or stem(text).isdecimal() or _DIVISION.match(text) for text in path[part + 1 :]
    )
    return WorkGuess(address.whole(part), is_routed or (leads_to_chapters and bool(_ID.search(path[part]))))
