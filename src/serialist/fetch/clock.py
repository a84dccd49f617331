"""Steady milliseconds for deciding, and wall time for storing and for telling."""

import time

_LONGEST = 10**9


def now() -> int:
    return time.monotonic_ns() // 1_000_000


def milliseconds(seconds: float) -> int:
    return int(min(seconds, _LONGEST) * 1000)


def to_wall(instant: int) -> float:
    return time.time() + instant / 1000 - time.monotonic()


def from_wall(wall: float) -> int:
    return round((wall - time.time() + time.monotonic()) * 1000)


def time_of_day(instant: int) -> str:
    """Local time, with the date when it is far off."""
    is_near = abs(instant - now()) < 12 * 3_600_000
    return time.strftime("%H:%M:%S" if is_near else "%Y-%m-%d %H:%M", time.localtime(to_wall(instant) + 0.5))
