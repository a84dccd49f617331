"""Runs the sync simulator over many seeds: `python -m benchmarks.sync_simulation [--runs N] [--of WHAT] [--hasty]`."""

import argparse
import time
from collections import Counter

import pytest

from tests.library.sync import histories, trash_histories
from tests.sync import simulator
from tests.sync.test_simulation import compact_on_declaration

SIMULATORS = {"stations": simulator, "works": histories, "trash": trash_histories}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed; odd seeds have rare edits, long delays")
    parser.add_argument("--hasty", action="store_true", help="compact before the seal, which should fail")
    parser.add_argument("--of", choices=SIMULATORS, default="stations", help="works and trash use real libraries")
    options = parser.parse_args()
    totals, failed = Counter(), []
    with pytest.MonkeyPatch.context() as patch:
        if options.hasty:
            compact_on_declaration(patch)
        for seed in range(options.first, options.first + options.runs):
            try:
                totals += SIMULATORS[options.of].simulate(seed)
            except Exception as error:
                failed.append(seed)
                print(f"seed {seed}: {error!r:.200}", flush=True)
            if seed % 100 == 99:
                print(f"through seed {seed}: {len(failed)} failed", flush=True)
    print(f"{len(failed)} of {options.runs} runs failed, in {time.process_time():.0f} s of CPU")
    print(", ".join(f"{count} {name}" for name, count in sorted(totals.items())))
    return bool(failed) != options.hasty


if __name__ == "__main__":
    raise SystemExit(main())
