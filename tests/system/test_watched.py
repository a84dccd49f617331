import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from serialist.system import watched
from serialist.system.capped import Caps, OverCapError
from serialist.system.watched import run_watched

AMPLE = Caps(600, 5000)


def spin():
    while True:
        with suppress(Exception):
            sum(range(1000))


def hoard():
    held = []
    for _ in range(200):
        held.append(b"x" * 1_000_000)
        sum(range(100_000))
    spin()


@pytest.mark.parametrize(
    ("call", "caps", "excess"), [(spin, Caps(0.05, 5000), "time"), (hoard, Caps(60, 10), "memory")]
)
def test_a_call_past_a_cap_is_interrupted(call, caps, excess):
    with pytest.raises(OverCapError, match=excess):
        run_watched(call, caps)
    assert run_watched(partial(pow, 3, 2), AMPLE) == 9


def test_only_its_own_thread_is_interrupted():
    with ThreadPoolExecutor(1) as threads:
        endless = threads.submit(run_watched, spin, Caps(0.05, 5000))
        assert isinstance(run_watched(endless.exception, AMPLE), OverCapError)


def test_an_import_is_let_finish(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("for _ in range(10_000): total = sum(range(1000))")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OverCapError):
        run_watched(lambda: __import__("slow_to_load") and spin(), Caps(0, 5000))
    assert sys.modules.pop("slow_to_load").total == 499_500


def test_no_interruption_comes_after_its_call(monkeypatch):
    monkeypatch.setattr(watched, "_LOOK_SECONDS", 0.0001)
    outcomes = set()
    for number in range(2000):
        try:
            outcomes.add(run_watched(partial(time.sleep, number % 20 / 50_000), Caps(0, 5000)))
        except OverCapError as error:
            outcomes.add(str(error))
    assert outcomes <= {None, "time"}
    assert "time" in outcomes
