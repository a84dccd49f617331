"""Puts a printed list of chapters into reading order, each once."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from serialist.model.labels.chapters import chapter_number, names_chapter, volume_number, with_ends_in_place
from serialist.model.pages import Link
from serialist.model.urls import numbers_in, page_key
from serialist.pages.find.dates import date_in_address, with_day_first
from serialist.pages.find.steps import address_step
from serialist.pages.parse.addresses import post_in


class ListRow(Struct, frozen=True):
    link: Link
    date: str = ""
    """The date beside the link, if there is one, as text that sorts."""
    key: str = ""
    """What tells it from other entries, if that is known already."""
    number: int | None = None
    """The number that its row has before the link."""


def reading_order(entries: Sequence[ListRow], *, newest_first: bool = False) -> tuple[tuple[Link, ...], bool]:
    """The links in reading order, and whether they were printed newest first, which the argument settles in doubt."""
    entries = _in_number_order(_each_once(entries))
    volumes = [list(group) for _, group in groupby(entries, key=lambda entry: entry.link.volume)]
    inner = trend([pair for volume in volumes for pair in pairwise(volume)])
    backwards = inner < 0 or (inner == 0 and newest_first)
    outer = _volume_trend(volumes)
    if backwards:
        volumes = [volume[::-1] for volume in volumes]
    if outer < 0 or (outer == 0 and backwards):
        volumes.reverse()
    ordered = [entry for volume in volumes for entry in volume]
    links = [entry.link for entry in _with_ties_by_number(ordered)]
    return tuple(with_ends_in_place(links, lambda link: link.title)), backwards or outer < 0


def trend(pairs: Sequence[tuple[ListRow, ListRow]]) -> int:
    """1 if the pairs run forwards, -1 if backwards, 0 if nothing tells."""
    titles = _steps([(chapter_number(a.link.title), chapter_number(b.link.title)) for a, b in pairs])
    if len(titles) >= 0.3 * len(pairs) and abs(sum(titles)) > 0.3 * len(titles):
        return 1 if sum(titles) > 0 else -1
    for written in (str, with_day_first):
        dates = _steps([(written(a.date), written(b.date)) for a, b in pairs])
        if dates and abs(sum(dates)) > 0.6 * len(dates):
            return 1 if sum(dates) > 0 else -1
    rows = {b.number - a.number for a, b in pairs if a.number is not None and b.number is not None}
    counts = {address_step(a.link.url, b.link.url) for a, b in pairs[:4]} if 1 < len(pairs) < 4 else set()
    if rows == {-1} or counts == {-1}:
        return -1
    # Ids may be random, so they count only when a long run of them agrees.
    ids = _steps([(numbers_in(a.link.url), numbers_in(b.link.url)) for a, b in pairs])
    if len(ids) >= max(4, 0.7 * len(pairs)) and abs(sum(ids)) > 0.8 * len(ids):
        return 1 if sum(ids) > 0 else -1
    return 0


def _steps(
    pairs: Sequence[tuple[tuple[int, ...] | None, tuple[int, ...] | None]] | Sequence[tuple[str, str]],
) -> list[int]:
    return [1 if tuple(a) < tuple(b) else -1 for a, b in pairs if a and b and a != b]


def _volume_trend(volumes: list[list[ListRow]]) -> int:
    labels = [volume[0].link.volume or "" for volume in volumes]
    steps = _steps(list(pairwise(map(_place_of_volume, labels))))
    if steps and abs(sum(steps)) > 0.5 * len(steps):
        return 1 if sum(steps) > 0 else -1
    return trend(list(pairwise(volume[0] for volume in volumes))) if len(volumes) > 3 else 0


def _place_of_volume(label: str) -> tuple[int, ...] | None:
    """The number to sort a volume's heading by. An archive's headings are years."""
    return (int(label),) if len(label) == 4 and label.isdecimal() else volume_number(label) or chapter_number(label)


def _in_number_order(entries: list[ListRow]) -> list[ListRow]:
    """Mends a table that is read down its columns, titles that are sorted as text (1, 10, 11, 2), and a shuffle."""
    found = [chapter_number(entry.link.title) for entry in entries[:5000]]
    places = [place for place, number in enumerate(found) if number and len(number) == 1]
    numbers = [number[0] for number in found if number and len(number) == 1]
    if len(numbers) < max(6, len(entries) - 3) or len(set(numbers)) < len(numbers) or len(entries) > 5000:
        return entries
    is_full = len(entries) == len(numbers) == max(numbers) - min(numbers) + 1
    is_by_columns = is_full and sum(abs(a - b) == 1 for a, b in pairwise(numbers)) <= 0.3 * len(numbers)
    as_text = sorted(numbers, key=str)
    is_as_text = as_text != sorted(numbers) and numbers in (as_text, as_text[::-1])
    is_run = len(numbers) == max(numbers) - min(numbers) + 1 and not any(entry.link.volume for entry in entries)
    is_shuffled = is_run and sorted(numbers) not in (numbers, numbers[::-1])
    if not (
        is_by_columns or is_as_text or (is_shuffled and all(names_chapter(entries[at].link.title) for at in places))
    ):
        return entries
    is_falling = not (is_by_columns or is_as_text) and sum(b < a for a, b in pairwise(numbers)) > len(numbers) / 2
    mended = list(entries)
    for place, (_, source) in zip(places, sorted(zip(numbers, places, strict=True), reverse=is_falling), strict=True):
        mended[place] = entries[source]
    return mended


def _with_ties_by_number(entries: list[ListRow]) -> list[ListRow]:
    """Sorts the posts of each day by their chapter numbers, since a blog lists those in any order."""
    ordered: list[ListRow] = []
    for date, group in groupby(entries, key=lambda entry: entry.date[:10]):
        run = list(group)
        is_post = bool(date) and date == date_in_address(run[0].link.url)
        numbers = {chapter_number(entry.link.title) for entry in run} if is_post else set()
        if len(numbers - {None}) == len(run):
            run.sort(key=lambda entry: chapter_number(entry.link.title) or ())
        ordered += run
    return ordered


def _key(entry: ListRow) -> str:
    return entry.key or page_key(entry.link.url) + post_in(entry.link.fragment)


def _each_once(entries: Sequence[ListRow]) -> list[ListRow]:
    """Of a chapter that is listed twice, keeps the mention that leaves the list in one piece."""
    if len(set(map(_key, entries))) == len(entries):
        return list(entries)
    runs = [list(group) for _, group in groupby(entries, key=_key)]
    merged = [next((entry for entry in run if len(entry.link.title) > 3), run[0]) for run in runs]
    keys = [_key(entry) for entry in merged]
    lasts = sorted({key: index for index, key in enumerate(keys)}.values())
    if len(lasts) == len(keys):
        return merged
    firsts = sorted({key: index for index, key in reversed(list(enumerate(keys)))}.values())

    def disorder(kept: list[int]) -> tuple[int, int]:
        steps = _steps(list(pairwise(chapter_number(merged[index].link.title) for index in kept)))
        return min(steps.count(1), steps.count(-1)), sum(b - a > 1 for a, b in pairwise(kept))

    return [merged[index] for index in min(lasts, firsts, key=disorder)]
