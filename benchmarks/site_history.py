"""Runs the simulation of a work's history over many seeds: `python -m benchmarks.site_history [--runs N]`."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.end_to_end.history.simulator import simulate


def attempt(seed):
    try:
        return simulate(seed)
    except Exception as error:
        print(f"seed {seed}: {error!r:.200}", flush=True)
        return Counter(failed=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(attempt, range(options.first, options.first + options.runs)), Counter())
    failed = totals.pop("failed", 0)
    print(f"{failed} of {options.runs} runs failed")
    print(", ".join(f"{count} {name}" for name, count in sorted(totals.items())))
    return bool(failed)


if __name__ == "__main__":
    raise SystemExit(main())
