import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.synced_libraries import form_group, rounds

KILLS = int(os.environ.get("SYNC_KILLS", "2"))
"""For each device."""


def live_and_die(home):
    rng, written = random.Random(home.name), []
    for life in range(KILLS):
        # -P keeps this folder's modules from shadowing others.
        command = [sys.executable, "-P", Path(__file__).with_name("killed.py"), home, f"{home.name}{life}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            lines = [process.stdout.readline() for _ in range(rng.randint(2, 6))]
            time.sleep(rng.uniform(0, 0.1))
            process.kill()
            lines += process.stdout.readlines()
            assert process.stderr.read() == ""
        written += [line.strip() for line in lines if line.endswith("\n")]
    return written


def test_three_processes_converge_though_killed_at_random(library, place):
    group = [library(name) for name in "abc"]
    form_group(group, place)
    with ThreadPoolExecutor(3) as pool:
        written = {note for notes in pool.map(live_and_die, [each.home for each in group]) for note in notes}
    group[0]("sync", "compact")
    rounds(group, 7)
    assert group[0].intent() == group[1].intent() == group[2].intent()
    assert len(written) >= 6 * KILLS
    assert written <= {record.id for record in group[0].intent()}
    statuses = [each("sync", "status") for each in group]
    assert {(status["phase"], status["seal"]) for status in statuses} == {("idle", statuses[0]["seal"])}
    print(f"{3 * KILLS} kills, {len(written)} notes, generation {statuses[0]['generation']}")
