"""Whole processes, in CPU and peak memory, against one loopback site. Linux only.

python -m benchmarks.speed [get] [large] [images] [follow] [update] [start]

Each ratio is of two runs made one after the other, so that a machine's drift touches both.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from benchmarks.figures import SERIALIST, measure, show

HERE = Path(__file__).parent
SCRAPY_ENVIRONMENT = HERE.parents[1] / ".cache" / "scrapy"
RUNS, LONG_RUNS = 9, 3


def scrapy_python():
    """Scrapy gets its own environment, so that neither side's packages slow the other's start."""
    python = SCRAPY_ENVIRONMENT / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", SCRAPY_ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "scrapy"], check=True)
    return python


def get(url, home, chapters):
    cost = measure(SERIALIST, "get", f"{url}chapter-{chapters // 2}", "-o", home / "book.epub", "--json", home=home)
    assert json.loads(cost.output)["works"][0]["chapters"] == chapters
    return cost


def rival(python, script, url, output):
    cost = measure(HERE / script, url, output, python=python)
    assert len(output.read_text().splitlines()) == 500
    return cost


def fresh(folder):
    return Path(tempfile.mkdtemp(dir=folder))


def ratios(costs, others, of="cpu"):
    return [getattr(cost, of) / getattr(other, of) for cost, other in zip(costs, others, strict=True)]


def compare_get(site, folder):
    url, python = f"{site}/work-500x1/", scrapy_python()
    rounds = [
        (
            get(url, fresh(folder), 500),
            rival(python, "with_scrapy.py", url, fresh(folder) / "items.jsonl"),
            rival(sys.executable, "bare_loop.py", url, fresh(folder) / "items.jsonl"),
        )
        for _ in range(RUNS)
    ]
    ours, scrapy, bare = zip(*rounds, strict=True)
    for name, costs in (("Serialist", ours), ("Scrapy", scrapy), ("a bare loop", bare)):
        show(f"500 chapters, {name}", (cost.cpu for cost in costs), "s")
    show("get of 500 chapters, against Scrapy", ratios(ours, scrapy), "times", 0.8)
    show("get of 500 chapters, memory", (cost.megabytes for cost in ours), "MB", 120)


def compare_large(site, folder):
    def one_round(number):
        url, home = f"{site}/work-5000x{number}/", fresh(folder)
        small, large = get(f"{site}/work-500x1/", fresh(folder), 500), get(url, home, 5000)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}?grow=5001").close()
        update = measure(SERIALIST, "update", "--json", home=home)
        [result] = json.loads(update.output)["works"]
        assert result["new"] == 1 and result["file"]
        return small, large, update

    small, large, update = zip(*map(one_round, range(LONG_RUNS)), strict=True)
    show("get of 5,000 chapters", (cost.cpu for cost in large), "s")
    show("get of 5,000 chapters, against 500", ratios(large, small), "times", 11)
    show("get of 5,000 chapters, memory against 500", ratios(large, small, "megabytes"), "times", 1.5)
    show("One new chapter among 5,000, EPUB rewritten", (cost.cpu for cost in update), "s")
    show("One new chapter among 5,000, of the first get", (100 * each for each in ratios(update, large)), "%", 5)


def compare_images(site, folder):
    def megabytes(chapters):
        home = fresh(folder)
        cost = get(f"{site}/work-{chapters}xpictured/", home, chapters)
        assert (home / "book.epub").stat().st_size > chapters * 10 * 100_000
        shutil.rmtree(home)
        return cost.megabytes

    for chapters in (3, 30):
        show(f"get of {chapters * 10} images of 1.8 MB", [megabytes(chapters) for _ in range(LONG_RUNS)], "MB", 200)


def follow(site, folder, count):
    home = fresh(folder)
    (home / "list.txt").write_text("".join(f"{site}/work-3x{number}/\n" for number in range(count)))
    return home, measure(SERIALIST, "follow", home / "list.txt", home=home)


def compare_follow(site, folder):
    few, many = zip(*([follow(site, folder, count)[1] for count in (500, 2000)] for _ in range(LONG_RUNS)), strict=True)
    show("follow of 2,000 addresses on one host", (cost.cpu for cost in many), "s")
    show("follow of 2,000 addresses, against 500", ratios(many, few), "times", 4)


def first_update(site, folder, count):
    home, _ = follow(site, folder, count)
    cost = measure(SERIALIST, "update", "--json", home=home)
    assert [work["new"] for work in json.loads(cost.output)["works"]] == [3] * count
    shutil.rmtree(folder / "many", ignore_errors=True)
    home.rename(folder / "many")
    return cost


def stocked(site, folder):
    if not (folder / "many").exists():
        first_update(site, folder, 1000)
    return folder / "many"


def compare_update(site, folder):
    few, many = zip(
        *([first_update(site, folder, count) for count in (100, 1000)] for _ in range(LONG_RUNS)), strict=True
    )
    show("First update of 1,000 works", (cost.cpu for cost in many), "s")
    show("First update of 1,000 works, against 100", ratios(many, few), "times", 11)
    quiet = [measure(SERIALIST, "update", "--json", home=stocked(site, folder)) for _ in range(LONG_RUNS)]
    assert [(work["chapters"], work["new"]) for work in json.loads(quiet[0].output)["works"]] == [(3, 0)] * 1000
    show("update of 1,000 unchanged works, for each", (cost.cpu for cost in quiet), "ms", 5)


def compare_start(site, folder):
    home = stocked(site, folder)
    commands = ((os.devnull,), (SERIALIST, "--help"), (SERIALIST, "list"))
    rounds = [[measure(*command, home=home) for command in commands] for _ in range(21)]
    bare, usage, listing = zip(*rounds, strict=True)
    show("--help, against an empty script", ratios(usage, bare), "times", 6)
    show("list of 1,000 works, against an empty script", ratios(listing, bare), "times", 35)


def main():
    parts = {name[8:]: part for name, part in globals().items() if name.startswith("compare_")}
    command = [sys.executable, "-m", "benchmarks.speed.site"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, tempfile.TemporaryDirectory() as folder:
        try:
            site = f"http://127.0.0.1:{int(server.stdout.readline())}"
            for name in sys.argv[1:] or parts:
                parts[name](site, Path(folder))
        finally:
            server.terminate()


main()
