"""The hours at which an author tends to publish.

For a given number of checks, the mean wait is least when they are as frequent as the square root of the chance of a
release. So each hour of the week gets that weight, and the next check comes when enough weighted time has passed.
"""

import math
from functools import lru_cache

HOUR = 3600
DAY = 24 * HOUR
_HOURS_IN_WEEK = 168
_LEAST_RELEASES = 4
_SURPRISE = 0.15
"""The share of releases that is expected to break any habit."""
_SPREAD = {-1: 0.2, 0: 0.4, 1: 0.3, 2: 0.1}
"""A release counts for the hours around it, and more for the later ones, when there is something to find."""
_CONVINCING = 2.0
"""The log-likelihood by which a habit must beat having none."""


def _counts(hours: list[int], period: int) -> list[float]:
    counts = [0.0] * period
    for hour in hours:
        for shift, share in _SPREAD.items():
            counts[(hour + shift) % period] += share
    return counts


def _chance(count: float, releases: int, period: int) -> float:
    """The chance of a release in an hour that has had `count` of them, relative to an even spread."""
    return _SURPRISE + (1 - _SURPRISE) * count * period / releases


def _fit(hours: list[int], period: int) -> float:
    """How well each release is predicted by the others."""
    counts = _counts(hours, period)
    return sum(math.log(_chance(counts[hour % period] - _SPREAD[0], len(hours) - 1, period)) for hour in hours)


@lru_cache(maxsize=1024)
def hourly_weights(releases: tuple[float, ...]) -> tuple[float, ...]:
    """One weight for each hour of a daily or weekly habit; a single 1 when there is none."""
    # Midnight exactly is a date that came without a time.
    hours = [int(time // HOUR) for time in releases if time % DAY]
    if len(hours) < _LEAST_RELEASES:
        return (1.0,)
    fit, period = max((_fit(hours, period), period) for period in (24, _HOURS_IN_WEEK))
    if fit < _CONVINCING:
        return (1.0,)
    return tuple(math.sqrt(_chance(count, len(hours), period)) for count in _counts(hours, period))


def after_weighted(weights: tuple[float, ...], start: float, seconds: float) -> float:
    """The moment at which that much weighted time has passed."""
    if len(weights) == 1:
        return start + seconds
    time = start
    while True:
        hour = int(time // HOUR)
        weight, end = weights[hour % len(weights)], (hour + 1) * HOUR
        if (end - time) * weight >= seconds:
            return time + seconds / weight
        seconds -= (end - time) * weight
        time = end
