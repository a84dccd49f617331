"""How fast `serialist serve` answers with 1,000 works, one of 5,000 chapters, while it downloads another."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from benchmarks.book_writing import chapters
from benchmarks.figures import show
from serialist.library.opening import open_context
from serialist.library.reading import places
from serialist.library.works import following, shelves
from serialist.model.facts import Facts
from serialist.store import works
from tests.support.site import Serial, Site
from tests.support.stocked_library import Stock, numbered

WORKS = 1000
CHAPTERS_EACH = 30
LONGEST = 5000
ROUNDS = 60
FILTERS = ("view=title", "show=new", "show=begun&sort=unread", "show=trouble", "tag=Tag+3&sort=read", "shelf=Evenings")
SITE_DELAY = 0.1
"""With the widest window that is 40 chapters a second, twenty times the pace that a real site is asked at."""


def furnish(home: Path) -> str:
    """A third of the works are begun. None is followed, since their sites don't exist."""
    with open_context(home) as context:
        stocks = [Stock(context, numbered(1, CHAPTERS_EACH), f"Work {n}", f"w{n}") for n in range(WORKS - 1)]
        longest = Stock(context, chapters(50) * (LONGEST // 50), "The Long One", "long")
        following.unfollow(context, [stock.id for stock in (*stocks, longest)])
        for stock in (*stocks[::3], longest):
            places.move(context, stock.url(stock.count // 2))
        shelves.add(context, "Evenings", [stock.id for stock in stocks[::5]])
        with context.write() as tx:
            for at, stock in enumerate(stocks):
                tags = tuple(f"Tag {(at + step * step) % 60}" for step in range(8))
                works.change(tx, stock.pk, facts=Facts(tags, "ongoing").to_json(), changed_at=context.now() - at * 9000)
        for number in range(1, LONGEST, 100):
            places.add_note(context, longest.url(number), "A note.")
    return longest.id


def measure(client: httpx.Client, server: psutil.Process, work: str, site: Site) -> None:
    rng = random.Random(1)
    listed = client.get(f"/api/v1/works/{work}/chapters?offset=2250&limit=500").json()["items"]
    pages = {
        "library": lambda: "/",
        **{query: lambda query=query: f"/?{query}" for query in FILTERS},
        "work": lambda: f"/works/{work}?page={rng.randint(1, LONGEST // 100)}",
        "chapter": lambda: f"/works/{work}/chapters/{rng.choice(listed)['chapter']}",
    }
    cpu = {}
    for name, address in pages.items():
        client.get(address()).raise_for_status()
        before = sum(server.cpu_times()[:2])
        for _ in range(30):
            client.get(address())
        cpu[name] = (sum(server.cpu_times()[:2]) - before) / 30

    job = client.post("/api/v1/works", json={"url": Serial(site, 3000, paragraphs=40).url(1)}).json()["job"]
    site.wait_for(lambda: len(site.log) > 60, 300)
    fetched, times = len(site.log), {name: [] for name in pages}
    for _ in range(ROUNDS):
        for name, address in pages.items():
            start = time.perf_counter()
            client.get(address()).raise_for_status()
            times[name].append(time.perf_counter() - start)
    if client.get(f"/api/v1/jobs/{job}").json()["state"] != "running":
        raise SystemExit("The download ended too soon for these figures to count.")
    print(f"{len(site.log) - fetched} chapters were downloaded during {ROUNDS} requests for each page")
    for name, taken in times.items():
        thirds = (statistics.quantiles(taken[start::3], n=20)[-1] * 1e3 for start in range(3))
        show(f"{name} ({cpu[name] * 1e3:.0f} ms of CPU), 95th percentile", thirds, "ms", 100)


def main() -> None:
    command = [sys.executable, "-c", "from serialist.cli.main import main; main()", "serve", "--port", "0", "--json"]
    with tempfile.TemporaryDirectory() as home, Site(delay=SITE_DELAY) as site:
        work = furnish(Path(home))
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"SERIALIST_HOME": home}) as server:
            try:
                url = json.loads(server.stdout.readline())["url"]
                with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                    measure(client, psutil.Process(server.pid), work, site)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
