"""Whole processes, in CPU and peak memory: Serialist beside Scrapy and a bare loop, on one loopback site.

python -m benchmarks.speed [get] [large] [update] [start]
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).parent
SERIALIST = Path(sys.executable).with_name("serialist")
SCRAPY_ENVIRONMENT = HERE.parents[1] / ".cache" / "scrapy"
RUNS = 5


class Cost(NamedTuple):
    cpu: float
    megabytes: float
    output: bytes


def measure(*command, home=None):
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, env=environment | {"SERIALIST_HOME": str(home)}, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"{command[:3]} failed")
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def typical(costs):
    return Cost(median(cost.cpu for cost in costs), max(cost.megabytes for cost in costs), costs[0].output)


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
    cost = measure(python, "-P", HERE / script, url, output)
    assert len(output.read_text().splitlines()) == 500
    return cost


def fresh(folder):
    return Path(tempfile.mkdtemp(dir=folder))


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
    ours, scrapy, bare = map(typical, zip(*rounds, strict=True))
    for name, cost in (("Serialist", ours), ("Scrapy", scrapy), ("bare loop", bare)):
        print(f"500 chapters, {name}: {cost.cpu:.2f} s, {cost.megabytes:.0f} MB; {cost.cpu / scrapy.cpu:.2f} x Scrapy")


def compare_large(site, folder):
    small = typical([get(f"{site}/work-500x1/", fresh(folder), 500) for _ in range(3)])
    url, home = f"{site}/work-5000x1/", fresh(folder)
    large = get(url, home, 5000)
    ratios = f"{large.cpu / small.cpu:.1f} x the CPU and {large.megabytes / small.megabytes:.2f} x the memory of 500"
    print(f"5,000 chapters: {large.cpu:.2f} s, {large.megabytes:.0f} MB; {ratios}")
    costs = []
    for length in range(5001, 5001 + RUNS):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}?grow={length}").close()
        costs.append(measure(SERIALIST, "update", "--json", home=home))
        [result] = json.loads(costs[-1].output)["works"]
        assert result["new"] == 1 and result["file"]
    cpu = typical(costs).cpu
    print(f"one new chapter, EPUB rewritten: {cpu:.2f} s; {cpu / large.cpu:.1%} of the first get")


def stocked(site, folder):
    home = folder / "many"
    if not home.exists():
        measure(SERIALIST, "follow", *(f"{site}/work-3x{number}/" for number in range(1000)), home=home)
        measure(SERIALIST, "update", home=home)
    return home


def compare_update(site, folder):
    home = stocked(site, folder)
    cost = typical([measure(SERIALIST, "update", "--json", home=home) for _ in range(3)])
    assert [(work["chapters"], work["new"]) for work in json.loads(cost.output)["works"]] == [(3, 0)] * 1000
    print(f"update of 1,000 unchanged works: {cost.cpu:.2f} ms each, {cost.megabytes:.0f} MB")


def compare_start(site, folder):
    home = stocked(site, folder)
    commands = ((sys.executable, "-c", "pass"), (SERIALIST, "--help"), (SERIALIST, "list"))
    rounds = [[measure(*command, home=home) for command in commands] for _ in range(21)]
    bare, *others = (typical(costs).cpu for costs in zip(*rounds, strict=True))
    for name, cpu in zip(("--help", "list of 1,000 works"), others, strict=True):
        print(f"{name}: {cpu * 1000:.0f} ms; {cpu / bare:.1f} x a bare Python's {bare * 1000:.0f} ms")


def main():
    parts = {"get": compare_get, "large": compare_large, "update": compare_update, "start": compare_start}
    compileall.compile_dir(HERE.parents[1] / "src", quiet=1)  # as an installer would have
    command = [sys.executable, "-m", "benchmarks.speed.site"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, tempfile.TemporaryDirectory() as folder:
        try:
            site = f"http://127.0.0.1:{int(server.stdout.readline())}"
            for name in sys.argv[1:] or parts:
                parts[name](site, Path(folder))
        finally:
            server.terminate()


main()
