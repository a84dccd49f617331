"""Reading order among one work's pages, from the numbers in their titles and addresses.

Either may mislead: titles restart with each arc, and ids may be random. So titles lead when they settle everything,
and the address leads only when it is a date, or a count, or agrees with the titles that there are.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from serialist.core.rules.addresses import address_of
from serialist.core.rules.labels import bare_number, find_labels
from serialist.core.rules.routes import CHAPTER_NAME, PAGE_NAME, stem
from serialist.core.rules.text import segments
from serialist.model.labels.parser import Label
from serialist.model.sequences import merged

_Key = tuple[float, ...]
_FIRST, _LAST = -1.0, float("inf")
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[/-]?(0[1-9]|1[0-2])(?:[/-]?([0-3]\d))?(?!\d)")
_DIGITS = re.compile(r"\d{1,24}")
_RANDOM_ID = re.compile(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{6,}|[0-9a-f-]{36}|(?:[a-z]*\d+[a-z]+){3}\w*", re.IGNORECASE)
_COUNT = re.compile(r"[a-z]{0,8}[-_]?\d{1,3}", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"([^\W\d]{0,10}\.? ?#?)(\d{1,6})\D*")
_ENOUGH_AGREEMENT = 0.75


class NumberedPage(NamedTuple):
    url: str
    chapter: str | None
    sequence: str | None


class _Number(NamedTuple):
    volume: float | None
    chapter: tuple[int, ...] | float
    rest: _Key = ()


def reading_order(entries: Sequence[NumberedPage]) -> list[int]:
    """Indexes of the entries in reading order. One whose place is unknown is left out."""
    if len(entries) < 2:
        return list(range(len(entries)))
    if (plain := _plainly_numbered(entries)) is not None:
        return plain
    titles = _title_keys(entries)
    if len(set(titles.values())) == len(entries):
        return sorted(titles, key=titles.__getitem__)
    is_dated = all(_DATE.search("/".join(address_of(entry.url).parts)) for entry in entries)
    urls = {index: key for index, entry in enumerate(entries) if (key := _url_key(entry, is_dated))}
    if len(set(urls.values())) < 2:
        urls = {}

    def by_title(index: int) -> tuple[_Key, _Key, str]:
        return titles.get(index, ()), urls.get(index, ()), entries[index].url

    def by_url(index: int) -> tuple[_Key, _Key, str]:
        return urls[index], titles.get(index, ()), entries[index].url

    both = sorted(titles.keys() & urls.keys(), key=by_url)
    steps = [titles[first] <= titles[second] for first, second in pairwise(both)]
    restarts = len({titles[index] for index in both}) < 0.8 * len(both)
    if not (is_dated or restarts or sum(steps) >= _ENOUGH_AGREEMENT * len(steps)):
        return sorted(titles, key=by_title)
    if len(titles) > len(urls):
        return merged(sorted(titles, key=by_title), sorted(urls, key=by_url))
    return merged(sorted(urls, key=by_url), sorted(titles, key=by_title))


def _plainly_numbered(entries: Sequence[NumberedPage]) -> list[int] | None:
    """The order, found quickly, if every chapter has the same word and one number of its own; otherwise None."""
    found = [match for entry in entries if (match := _ONE_NUMBER.fullmatch(entry.chapter or ""))]
    if len({match[1] for match in found}) != 1 or len({int(match[2]) for match in found}) != len(entries):
        return None
    return sorted(range(len(found)), key=lambda index: int(found[index][2]))


def _title_keys(entries: Sequence[NumberedPage]) -> dict[int, _Key]:
    numbers = {index: number for index, entry in enumerate(entries) if (number := _stated_number(entry))}
    written = [number.chapter for number in numbers.values() if isinstance(number.chapter, tuple)]
    fractions = [parts[1] for parts in written if len(parts) > 1]
    # Among whole numbers, 12.25 comes before 12.5. Among 1.8, 1.9 and 1.10, the dot parts two counts.
    decimal = 2 * len(fractions) <= len(written) + 1 and all(part < 10 or part % 10 == 5 for part in fractions)
    decimal &= all(len(parts) < 3 for parts in written)
    volumes = [number.volume for number in numbers.values() if number.volume is not None]
    runs_on = len(volumes) < len(written) and len(set(written)) == len(written)
    keys = {}
    for index, (volume, chapter, rest) in numbers.items():
        if isinstance(chapter, float):
            keys[index] = (chapter if volume is None or runs_on else volume, chapter, *rest)
            continue
        counts = (float(".".join(map(str, chapter[:2]))),) if decimal else tuple(map(float, chapter))
        keys[index] = (0 if runs_on else 1 if volume is None else volume, *counts, _FIRST, *rest)
    return keys


def _stated_number(entry: NumberedPage) -> _Number | None:
    """The page's number, from the chapter's text or else from a slug such as `chapter-iv` or `prologue`."""
    if number := _number(entry.chapter) if entry.chapter else None:
        return number
    words = re.sub(r"(?<!\d)[-_]|[-_](?!\d)", " ", stem(entry.sequence or ""))
    return _number(words) if any(not label.start for label in find_labels(words)) else None


def _number(text: str) -> _Number | None:
    labels = find_labels(text)
    volume = next((label for label in labels if label.level == "volume"), None)
    others = [label for label in labels if label is not volume]
    in_volume = float(volume.numbers[0]) if volume else None
    if not others or others[0].level == "part" or (others[0].start and others[0].level == "chapter"):
        rest = text[volume.end :].lstrip(" \u3000,.:-–") if volume and not volume.start else text
        bare = next(filter(None, (bare_number(rest[start:end]) for start, end in segments(rest))), None)
        if bare and (not others or (not bare.start and rest[:1].isdecimal())):
            return _Number(in_volume if rest is not text else None, bare.numbers, _counts(others, rest[bare.end :]))
    if not others:
        return _Number(in_volume, volume.numbers[1:] or (0,)) if volume else None
    main = next((label for label in others if label.level == "chapter"), others[0])
    if others[0].level == "extra":
        return None
    if main.level in ("opening", "closing"):
        return _Number(in_volume, _FIRST if main.level == "opening" else _LAST, _counts(others, text[main.end :]))
    if volume is None and others[0].level == "part" and others[0] is not main:
        in_volume = float(others[0].numbers[0])
    return _Number(
        in_volume, main.numbers, _counts([each for each in others if each.start > main.start], text[main.end :])
    )


def _counts(labels: Sequence[Label], rest: str) -> _Key:
    """The numbers after the chapter's own, which order its parts."""
    if counts := tuple(float(part) for label in labels for part in label.numbers):
        return counts
    bare = bare_number(rest) if rest else None
    return tuple(map(float, bare.numbers)) if bare else ()


def _url_key(entry: NumberedPage, is_dated: bool) -> _Key:
    address = address_of(entry.url)
    if is_dated and (date := _DATE.search("/".join(address.parts))):
        return tuple(int(part) for part in date.groups() if part)
    named = zip(address.names, address.parts[address.depth :], strict=True)
    parts = [
        *address.path,
        *(text for name, text in named if CHAPTER_NAME.fullmatch(name) or PAGE_NAME.fullmatch(name)),
    ]
    if entry.sequence in parts:
        end = len(parts) - parts[::-1].index(entry.sequence or "")
        parts = [*parts[:end], *filter(str.isdecimal, parts[end:])]
    elif entry.sequence:
        parts = [entry.sequence]
    if not parts or _RANDOM_ID.fullmatch(stem(parts[-1])):
        return ()
    if not (_DIGITS.search(parts[-1]) or any(map(_COUNT.fullmatch, parts[-3:-1]))):
        return ()
    # Python compares a long id with a float exactly, as long as it stays an integer.
    return tuple(int(digits) for part in parts for digits in _DIGITS.findall(part))
