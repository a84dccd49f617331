"""A year of following 500 works on 50 origins, on a virtual clock, against checking each of them every hour.

The schedule is the real one, and the authors and outages are drawn from a seed. A check counts as one request, as an
hourly poll does, and so does each stored chapter that it looks at again. New chapters cost the same either way.
"""

import bisect
import heapq
import random
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from serialist.core.chapters import rechecks
from serialist.core.schedule.habit import DAY, HOUR
from serialist.core.schedule.rhythm import Rhythm, after_failure, after_success, next_check

START = 1_767_225_600
ORIGINS = 50
ACTIVE = {"daily": 12, "weekdays": 8, "twice a week": 12, "weekly": 15, "irregular": 13}
MIXED = {**ACTIVE, "hiatus": 10, "ends": 10, "long finished": 20}


@dataclass
class Result:
    waits: dict[str, list[float]]
    share_of_hourly: float
    rechecks_per_check: float
    edit_waits: dict[str, list[float]]
    """For each edit of a stored chapter. Infinite if the year ends first."""

    def active_waits(self) -> list[float]:
        return [wait for kind in ACTIVE for wait in self.waits[kind]]


def releases_of(kind: str, rng: random.Random, days: int) -> list[float]:
    hour, lateness = rng.uniform(0, DAY), rng.choice((60, HOUR / 2, 2 * HOUR))
    if kind in ("irregular", "hiatus", "ends", "long finished"):
        rate = 1 / rng.uniform(2, 12)
        times = [START + rng.uniform(-500, days) * DAY for _ in range(int((days + 500) * rate))]
    else:
        weekdays = rng.sample(range(7), {"daily": 7, "weekdays": 5, "twice a week": 2, "weekly": 1}[kind])
        usual = [START + day * DAY + hour for day in range(-100, days) if day % 7 in weekdays and rng.random() > 0.05]
        times = [time + (rng.uniform(0, DAY) if rng.random() < 0.1 else abs(rng.gauss(0, lateness))) for time in usual]
    stop = START + (rng.uniform(-400, -30) if kind == "long finished" else rng.uniform(0, days * 0.7)) * DAY
    resume = {"hiatus": stop + rng.uniform(30, 120) * DAY, "ends": float("inf"), "long finished": float("inf")}
    return sorted(time for time in times if not stop < time < resume.get(kind, stop))


class Chapters:
    """One work's stored chapters, some of which the author edits: mostly within days, and some at any time."""

    def __init__(self, releases: list[float], rng: random.Random, end: float) -> None:
        self.words = [40 if rng.random() < 0.01 else 2500 for _ in releases]
        self.edits: dict[int, tuple[float, str]] = {}
        for number, time in enumerate(releases):
            if (draw := rng.random()) < 0.08:
                self.edits[number] = time + rng.lognormvariate(0, 1.2) * DAY / 2, "soon after posting"
            elif draw < 0.1:
                self.edits[number] = rng.uniform(max(time, START), end), "at any time"
        self.rotated: int | None = None
        self.rotated_at = float(START)

    def look_again(self, now: float, stored: int, *, has_news: bool) -> set[int]:
        chosen = rechecks.after_news(dict(enumerate(self.words[:stored]))) if has_news else []
        if stored and now - self.rotated_at >= rechecks.ROTATION_SECONDS:
            chosen += (turn := rechecks.in_rotation(range(stored), self.rotated))
            self.rotated, self.rotated_at = turn[-1], now
        return set(chosen)

    def noticed(self, numbers: Iterable[int], now: float) -> list[tuple[float, str]]:
        return [self.edits.pop(number) for number in numbers if number in self.edits and self.edits[number][0] <= now]


def simulate(kinds: dict[str, int], works: int = 500, days: int = 365, seed: int = 1) -> Result:
    rng = random.Random(seed)
    end = START + days * DAY
    outages = [
        [(at := rng.uniform(START, end), at + rng.expovariate(1 / (8 * HOUR))) for _ in range(days // 90)]
        for _ in range(ORIGINS)
    ]
    outages[0].append((START + days * DAY / 2, end))  # One site dies for good.
    kind_of = rng.choices(list(kinds), list(kinds.values()), k=works)
    releases = [releases_of(kind, rng, days) for kind in kind_of]
    rhythms, seen = [Rhythm(START)] * works, [0] * works
    due = [(float(START), work) for work in range(works)]
    chapters = [Chapters(times, random.Random(f"{seed} {work}"), end) for work, times in enumerate(releases)]
    waits, edit_waits, requests, again = defaultdict(list), defaultdict(list), 0, 0
    while due[0][0] < end:
        now, work = due[0]
        origin = work % ORIGINS
        requests += 1
        if any(begins <= now < ends for begins, ends in outages[origin]):
            rhythms[work] = after_failure(rhythms[work])
        else:
            new = releases[work][seen[work] : bisect.bisect_right(releases[work], now)]
            again += len(looked := chapters[work].look_again(now, seen[work], has_news=bool(new)))
            for time, when in chapters[work].noticed(looked, now):
                edit_waits[when].append(now - time)
            chapters[work].noticed(range(seen[work], seen[work] + len(new)), now)
            seen[work] += len(new)
            waits[kind_of[work]] += [now - time for time in new if time >= START]
            site_gives_dates = origin % 2 == 0
            rhythms[work] = after_success(rhythms[work], now, len(new), new if site_gives_dates else ())
        heapq.heapreplace(due, (next_check(rhythms[work], now, str(work)), work))
    for work, each in enumerate(chapters):
        for _, when in each.noticed(range(seen[work]), end):
            edit_waits[when].append(float("inf"))
    return Result(waits, (requests + again) / (works * days * 24), again / requests, edit_waits)


def main() -> None:
    for name, kinds in (("a mixed library", MIXED), ("every work active", ACTIVE)):
        result = simulate(kinds)
        waits = result.active_waits()
        print(
            f"{name}: {result.share_of_hourly:.1%} of hourly polling's requests; active works' chapters found after a "
            f"median of {statistics.median(waits) / HOUR:.2f} h "
            f"(90%: {statistics.quantiles(waits, n=10)[-1] / HOUR:.2f} h)"
        )
        print(f"  looking for edits adds {result.rechecks_per_check:.1%} to the requests")
        for when, waits in sorted(result.edit_waits.items()):
            noticed = [wait for wait in waits if wait < float("inf")]
            print(
                f"  edits {when}: {len(noticed) / len(waits):.0%} of {len(waits)} noticed within the year, "
                f"after a median of {statistics.median(noticed) / DAY:.1f} days"
            )
        for kind in kinds:
            if result.waits[kind]:
                median = statistics.median(result.waits[kind]) / HOUR
                print(f"  {kind}: {len(result.waits[kind])} chapters, median {median:.2f} h")


if __name__ == "__main__":
    main()
