"""Importing a browser's history and accepting its suggestions, at two sizes: `python -m benchmarks.history [ROWS]`.

Every row is another page of a serial, so none is filtered out or repeated, and a site has 500 rows.
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

ROWS_A_SITE = 500
CHAPTERS_A_WORK = 50
_CHROMIUM_2020 = 13_222_310_400_000_000
_WORDS = ("salt", "road", "night", "ferry", "ash", "king", "river", "glass", "winter", "lamp", "heron", "tide", "iron")
_LAYOUTS = (
    ("Chapter {n}: {name} - {work} | Site {site}", "/fiction/{id}/{slug}/chapter/{page}/chapter-{n}"),
    ("{work} Chapter {n}, a sea fanfic | Site", "/s/{id}/{n}/{slug}"),
    ("{work} – Chapter {n} – Translations", "/2020/03/14/{slug}-chapter-{n}/"),
    ("第{n}話　{name} - 物語{work}（作者） - 小説サイト", "/works/{id}/episodes/{page}"),
    ("{work} - {n}화 :: 웹툰", "/webtoon/detail?titleId={id}&no={n}"),
)


def pages(count: int, rows_a_site: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(1)
    for row in range(count):
        site, n = row // rows_a_site, row % CHAPTERS_A_WORK + 1
        work_id = 10_000 + row // CHAPTERS_A_WORK
        words = random.Random(work_id).sample(_WORDS, 4)
        title, path = _LAYOUTS[site % len(_LAYOUTS)]
        values = {"site": site, "n": n, "id": work_id, "page": work_id * 1000 + n, "slug": "-".join(words)}
        values |= {"work": " ".join(words).title(), "name": " ".join(chance.sample(_WORDS, 2)).title()}
        yield f"https://site{site}.example{path.format(**values)}", title.format(**values)


def write_history(path: Path, count: int, rows_a_site: int) -> None:
    with closing(sqlite3.connect(path)) as history, history:
        history.execute("CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title, last_visit_time, hidden DEFAULT 0)")
        history.execute("CREATE TABLE visits (id INTEGER PRIMARY KEY, url INTEGER, visit_time, transition, from_visit)")
        history.execute("CREATE INDEX visits_url_index ON visits (url)")
        history.execute("CREATE INDEX visits_time_index ON visits (visit_time)")
        rows = ((n, *page, _CHROMIUM_2020 + n * 60_000_000) for n, page in enumerate(pages(count, rows_a_site), 1))
        history.executemany("INSERT INTO urls (id, url, title, last_visit_time) VALUES (?, ?, ?, ?)", rows)
        history.execute("INSERT INTO visits SELECT id, id, last_visit_time, 0x30000000, 0 FROM urls")


def run(home: Path, *arguments: object) -> tuple[object, float, float]:
    """A command's answer, its CPU seconds and its peak megabytes."""
    command = [sys.executable, "-c", "from serialist.cli.main import main; main()", *map(str, arguments), "--json"]
    with subprocess.Popen(command, env=os.environ | {"SERIALIST_HOME": str(home)}, stdout=subprocess.PIPE) as child:
        output = child.stdout.read() if child.stdout else b""
        usage = os.wait4(child.pid, 0)[2]
    return json.loads(output), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(count: int, rows_a_site: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, history = Path(folder, "home"), Path(folder, "History")
        write_history(history, count, rows_a_site)
        run(home, "list")
        started = time.perf_counter()
        _, importing, first_peak = run(home, "import", history)
        _, suggesting, second_peak = run(home, "rules", "suggest", "--all", "--accept")
        elapsed = time.perf_counter() - started
        shelf, _, _ = run(home, "list")
        assert isinstance(shelf, list)
        print(
            f"{count:,} rows: {elapsed:.1f} s ({importing:.1f} s of CPU to import, {suggesting:.1f} s to suggest and"
            f" accept), {max(first_peak, second_peak):.0f} MB; {sum(work['chapters'] for work in shelf):,} pages placed"
            f" in {len(shelf):,} works"
        )


if __name__ == "__main__":
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    for size in (most // 10, most):
        measure(size, int(sys.argv[2]) if len(sys.argv) > 2 else ROWS_A_SITE)
