"""What is known of a work's releases, and the check that follows from it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Literal
from zlib import crc32

from serialist.core.schedule.habit import DAY, HOUR, after_weighted, hourly_weights

Pace = Literal["active", "dormant", "finished"]

SHORTEST_WAIT = 0.5 * HOUR
LONGEST_WAIT = 30 * DAY
_ACTIVE_WAIT = 3.6 * HOUR
_LONGEST_DORMANT_WAIT = 4 * DAY
_LONGEST_FAILING_WAIT = DAY
_SLOW_GAP = 14 * DAY
_SILENCE_OF_A_FINISHED_WORK = 365 * DAY
_ONE_RELEASE = HOUR
"""Chapters closer together than this came out as one batch."""
_REMEMBERED = 24


@dataclass(frozen=True, slots=True)
class Rhythm:
    first_checked: float
    last_success: float | None = None
    releases: tuple[float, ...] = ()
    """The latest ones, oldest first."""
    failures: int = 0
    """In a row."""


def after_failure(rhythm: Rhythm) -> Rhythm:
    return replace(rhythm, failures=rhythm.failures + 1)


def after_success(rhythm: Rhythm, now: float, new_chapters: int, published: Iterable[float] = ()) -> Rhythm:
    """`published` holds the dates that the site gives. One that contradicts what we saw is not believed."""
    since = rhythm.last_success
    times = [time for time in published if (since or 0) < time <= now] if new_chapters or since is None else []
    if new_chapters and not times and since is not None:
        times = [(min(since, now) + now) / 2]
    releases: list[float] = []
    for time in sorted([*rhythm.releases, *times]):
        if time <= now and (not releases or time - releases[-1] >= _ONE_RELEASE):
            releases.append(float(int(time)))
    return Rhythm(min(rhythm.first_checked, now), now, tuple(releases[-_REMEMBERED:]))


def usual_gap(rhythm: Rhythm) -> float | None:
    gaps = [later - earlier for earlier, later in pairwise(rhythm.releases)]
    return median(gaps) if len(gaps) >= 2 else None


def _silence(rhythm: Rhythm, now: float) -> float:
    return max(0.0, now - (rhythm.releases[-1] if rhythm.releases else rhythm.first_checked))


def _patience(gap: float | None) -> float:
    """The silence after which a work counts as dormant."""
    return 21 * DAY if gap is None else min(max(3 * gap, 8 * DAY), 90 * DAY)


def pace(rhythm: Rhythm, now: float, *, finished: bool = False) -> Pace:
    silence = _silence(rhythm, now)
    if silence <= _patience(usual_gap(rhythm)) and not finished:
        return "active"
    return "finished" if finished or silence > _SILENCE_OF_A_FINISHED_WORK else "dormant"


def next_check(rhythm: Rhythm, now: float, key: str, *, finished: bool = False) -> float:
    """`key` tells works apart, so that those followed together drift apart."""
    stretch = 0.92 + 0.16 * crc32(f"{key} {int(now)}".encode()) / 2**32
    gap, silence = usual_gap(rhythm), _silence(rhythm, now)
    wait = _ACTIVE_WAIT * max(1.0, math.sqrt((gap or 0) / _SLOW_GAP))
    match pace(rhythm, now, finished=finished):
        case "active":
            wait = after_weighted(hourly_weights(rhythm.releases), now, wait * stretch) - now
        case "dormant":
            wait = min(wait * (silence / _patience(gap)) ** 2, _LONGEST_DORMANT_WAIT) * stretch
        case "finished":
            wait = max(silence / 30, 7 * DAY) * stretch
    if rhythm.failures:
        wait = min(SHORTEST_WAIT * 2 ** min(rhythm.failures - 1, 20) * stretch, max(wait, _LONGEST_FAILING_WAIT))
    return now + min(max(wait, SHORTEST_WAIT), LONGEST_WAIT)
