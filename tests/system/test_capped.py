import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from serialist.system.capped import Caps, OverCapError, run_capped
from tests.support.running_app import until

AMPLE = Caps(60, 500)


def test_one_helper_gives_each_thread_its_own_answers():
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda number: run_capped(partial(pow, number, 2), AMPLE).value, range(40))
    assert list(answers) == [number**2 for number in range(40)]
    assert run_capped(os.getpid, AMPLE).value == run_capped(os.getpid, AMPLE).value != os.getpid()


def test_an_exception_comes_back_as_itself():
    with pytest.raises(ValueError, match="seven"):
        run_capped(partial(int, "seven"), AMPLE)


@pytest.mark.parametrize(
    ("code", "caps", "excess"),
    [
        ("import re; re.match('(a+)+b', 'a' * 80)", Caps(0.2, 500), "time"),
        ("held = b'x' * 200_000_000\nwhile True: pass", Caps(60, 100), "memory"),
        ("raise MemoryError", AMPLE, "memory"),
        ("import os; os._exit(1)", AMPLE, "memory"),
    ],
)
def test_a_call_past_a_cap_is_ended_and_the_next_is_answered(code, caps, excess):
    with pytest.raises(OverCapError, match=excess):
        run_capped(partial(exec, code), caps)
    assert run_capped(partial(print, "This is no answer."), AMPLE).value is None


def test_a_helper_that_has_ended_between_calls_is_replaced():
    helper = psutil.Process(run_capped(os.getpid, AMPLE).value)
    helper.kill()
    helper.wait()
    assert run_capped(os.getpid, AMPLE).value != helper.pid


@pytest.mark.skipif(os.name == "nt", reason="It needs signals.")
@pytest.mark.parametrize(("ending", "call"), [(signal.SIGINT, "while True: pass"), (signal.SIGTERM, "")])
def test_no_helper_outlives_its_process(ending, call):
    code = f"""
import functools, os, time
from serialist.system.capped import Caps, run_capped
print(run_capped(os.getpid, Caps(60, 500)).value, flush=True)
run_capped(functools.partial(exec, {call!r}), Caps(60, 500))
time.sleep(60)"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        helper = psutil.Process(int(child.stdout.readline()))
        child.send_signal(ending)
    until(lambda: not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE)
