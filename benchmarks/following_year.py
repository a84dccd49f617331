"""A year of following 500 works on 50 origins, on a virtual clock, against checking each of them every hour.

The schedule is the real one, and the authors and outages are drawn from a seed. A check counts as one request, as an
hourly poll does; the chapters themselves cost the same either way.
"""

import bisect
import heapq
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass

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
    waits, requests = defaultdict(list), 0
    while due[0][0] < end:
        now, work = due[0]
        origin = work % ORIGINS
        requests += 1
        if any(begins <= now < ends for begins, ends in outages[origin]):
            rhythms[work] = after_failure(rhythms[work])
        else:
            new = releases[work][seen[work] : bisect.bisect_right(releases[work], now)]
            seen[work] += len(new)
            waits[kind_of[work]] += [now - time for time in new if time >= START]
            site_gives_dates = origin % 2 == 0
            rhythms[work] = after_success(rhythms[work], now, len(new), new if site_gives_dates else ())
        heapq.heapreplace(due, (next_check(rhythms[work], now, str(work)), work))
    return Result(waits, requests / (works * days * 24))


def main() -> None:
    for name, kinds in (("a mixed library", MIXED), ("every work active", ACTIVE)):
        result = simulate(kinds)
        waits = result.active_waits()
        print(
            f"{name}: {result.share_of_hourly:.1%} of hourly polling's requests; active works' chapters found after a "
            f"median of {statistics.median(waits) / HOUR:.2f} h "
            f"(90%: {statistics.quantiles(waits, n=10)[-1] / HOUR:.2f} h)"
        )
        for kind in kinds:
            if result.waits[kind]:
                median = statistics.median(result.waits[kind]) / HOUR
                print(f"  {kind}: {len(result.waits[kind])} chapters, median {median:.2f} h")


if __name__ == "__main__":
    main()
