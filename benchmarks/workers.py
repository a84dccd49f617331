"""How much sooner four workers finish than one: 200 slow origins, one short work on each, 8 job slots a worker."""

import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.figures import show
from serialist.library.server import usage
from serialist.library.server.jobs import SharedJobs
from tests.support.postgres import fresh_database
from tests.support.shared_server import Server, eventually, stored
from tests.support.site import Serial, Site

ORIGINS, CHAPTERS, TENANTS = 200, 2, 10


def measure(workers: int, delay: float) -> float:
    with (
        Site(delay=delay) as site,
        fresh_database() as url,
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), url) as server,
    ):
        readers = [server.user(f"reader{number}") for number in range(TENANTS)]
        for reader in readers:
            server.publish(reader, max_in_flight_per_subject=ORIGINS)
        hosts = [f"127.0.2.{number + 1}" for number in range(ORIGINS)]
        for host in hosts:
            site.listen_on(host)
        serials = [Serial(site, CHAPTERS, host=host) for host in hosts]
        for _ in range(workers):
            server.worker(slots=8)
        server.wait_for_workers()

        started = time.monotonic()
        for number, serial in enumerate(serials):
            SharedJobs().add(readers[number % TENANTS], serial.contents_url)
        eventually(lambda: time.sleep(0.4) or usage.figures(server.context).jobs.get("done") == ORIGINS, 1800)
        seconds = time.monotonic() - started

        assert sum(len(stored(reader)) for reader in readers) == ORIGINS * CHAPTERS
        cpu = sum(sum(psutil.Process(each.pid).cpu_times()[:2]) for each in server.workers)
        peak = max(
            sum(other.host == request.host and other.started <= request.started < other.finished for other in site.log)
            for request in site.log
        )
        print(
            f"{workers} worker(s): {seconds:.1f} s, {cpu:.1f} s of their CPU; the site saw {len(site.log)} requests, "
            f"the ledger has {server.charged()}; at most {peak} at once on an origin"
        )
        return seconds


if __name__ == "__main__":
    slowness = float(sys.argv[1]) if len(sys.argv) > 1 else 3.0
    print(f"Each answer takes {slowness} s.")
    alone = measure(1, slowness)
    show("Four workers' speed, against one's", [alone / measure(4, slowness) for _ in range(3)], "times", least=3)
