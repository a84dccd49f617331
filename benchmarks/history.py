"""Importing a browser's history and accepting its suggestions: `python -m benchmarks.history [ROWS]`.

Every row is another page of a serial, so none is filtered out or repeated, and a site has 500 rows.
"""

import json
import random
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.figures import SERIALIST, measure, show

ROWS, ROWS_A_SITE = 100_000, 500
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


def import_once(history: Path) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of importing, and accepting what is suggested."""
    with tempfile.TemporaryDirectory() as home:
        commands = (["list"], ["import", history], ["rules", "suggest", "--all", "--accept"], ["list"])
        _, importing, suggesting, shelf = (measure(SERIALIST, *command, "--json", home=home) for command in commands)
    works = json.loads(shelf.output)
    assert works and all(work["chapters"] == CHAPTERS_A_WORK for work in works)
    return importing.cpu + suggesting.cpu, max(importing.megabytes, suggesting.megabytes)


def main(count: int = ROWS, rows_a_site: int = ROWS_A_SITE) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_history(Path(folder, "History"), count, rows_a_site)
        seconds, megabytes = zip(*(import_once(Path(folder, "History")) for _ in range(3)), strict=True)
    show(f"{count:,} rows of history", seconds, "s", 15 if count == ROWS else None)
    show(f"{count:,} rows of history, memory", megabytes, "MB", 300)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
