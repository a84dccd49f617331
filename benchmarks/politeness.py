"""`serialist get` on default settings, against a limit that the server never states.

Eight hostnames share one address, with 25 chapters each. A request takes 200 ms. The server takes two at once, and
answers any more with 429 and `Retry-After: 2`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.figures import RUNS, show
from tests.support.site import Serial, Site, busy

HOSTS, CHAPTERS, SECONDS, AT_ONCE, PAUSE = 8, 25, 0.2, 2, 2


def refuse_when_full(site, request):
    if request.concurrent <= AT_ONCE:
        return None
    refusal = busy(PAUSE)
    refusal.delay = -site.delay
    return refusal


def measure():
    with Site(delay=SECONDS) as site, tempfile.TemporaryDirectory() as folder:
        site.intercept = lambda request: refuse_when_full(site, request)
        serials = [Serial(site, CHAPTERS, seed=number, host=f"site{number}.localhost") for number in range(HOSTS)]
        command = [Path(sys.executable).with_name("serialist"), "get", "--json", "-o", f"{folder}/books/"]
        started = time.monotonic()
        done = subprocess.run(
            [*command, *(serial.url(CHAPTERS // 2) for serial in serials)],
            env={**os.environ, "SERIALIST_HOME": f"{folder}/library"},
            capture_output=True,
            check=False,
        )
        took = time.monotonic() - started
    if not done.stdout:
        sys.exit(done.stderr.decode())
    refusals = [request.finished for request in site.log if request.status == 429]
    inside = sum(any(0 < request.started - refusal < PAUSE for refusal in refusals) for request in site.log)
    stored = sum(work["chapters"] for work in json.loads(done.stdout)["works"])
    least = HOSTS * CHAPTERS * SECONDS / AT_ONCE
    return HOSTS * CHAPTERS - stored, len(refusals), inside, took / least


def main():
    lost, refusals, inside, took = zip(*(measure() for _ in range(RUNS)), strict=True)
    show("Chapters lost", lost, "chapters", 0)
    show("Refusals", refusals, "requests", 4)
    show("Started inside a pause", inside, "requests", 0)
    show("Time, against what the chapters alone must take", took, "times", 1.6)


if __name__ == "__main__":
    main()
