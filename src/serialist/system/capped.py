"""Runs a function in a helper process, which is ended if it takes too much CPU time or memory.

No count of bytes or tags bounds what a parser or a decoder does with them, and a thread can't be stopped. One helper
serves this whole process, one call at a time. It starts with the first call, and ends when this process does.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, Generic, NamedTuple, TypeVar

from serialist.model.errors import SerialistError

Value = TypeVar("Value")
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as helper; helper.serve()"
_LOOK_SECONDS = 0.01
_IDLE_BYTES = 100 << 20
_YARDSTICK_SECONDS = 0.025
"""What `_slowness` takes on a modest desktop. A machine that needs longer gets more time in proportion."""
_ORPHAN_SECONDS = 600


class Caps(NamedTuple):
    seconds: float
    megabytes: int


class Done(NamedTuple, Generic[Value]):
    value: Value
    seconds: float
    """The CPU time that it took, as on a modest desktop."""


class OverCapError(Exception):
    """Its text is what the call took too much of: `time` or `memory`."""


class _Helper:
    """The helper process, as this one sees it."""

    def __init__(self) -> None:
        import psutil  # Heavy: most runs need no helper.

        self._gone = psutil.Error
        self._excess = "memory"  # If it ends by itself, the system or a failed allocation has ended it.
        try:
            command = [sys.executable, "-P", "-c", _START, *sys.path]
            self._child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            assert self._child.stdin and self._child.stdout
            self._calls, self._answers = self._child.stdin, self._child.stdout
            # On Windows the child may be only a launcher, so the helper says who it is.
            pid, self._slowness = pickle.load(self._answers)
            self._process = psutil.Process(pid)
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error) as error:
            raise SerialistError(f"Can't start a second Python to read large pages and images: {error!r}.") from None

    def is_fit(self) -> bool:
        """Whether it is running, and holds too little of an earlier call's memory to count against the next."""
        with suppress(self._gone):
            return self._child.poll() is None and self._process.memory_info().rss < _IDLE_BYTES
        return False

    def run(self, call: Callable[[], object], caps: Caps) -> tuple[Any, Exception | None, float]:
        seconds, ended = caps.seconds * self._slowness, threading.Event()
        watcher = threading.Thread(target=self._watch, args=(seconds, caps.megabytes << 20, ended), daemon=True)
        try:
            _send(self._calls, call)
            pickle.load(self._answers)  # It has imported what the call needs, which doesn't count.
            watcher.start()
            value, error, spent = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise OverCapError(self._excess) from None
        finally:
            ended.set()
            if watcher.is_alive():
                watcher.join()
        return value, error, spent / self._slowness

    def _watch(self, seconds: float, most_bytes: int, ended: threading.Event) -> None:
        with suppress(self._gone):
            until = sum(self._process.cpu_times()[:2]) + seconds
            while not ended.wait(_LOOK_SECONDS):
                is_late = sum(self._process.cpu_times()[:2]) > until
                if is_late or self._process.memory_info().rss > most_bytes:
                    self._excess = "time" if is_late else "memory"
                    self._process.kill()
                    return

    def stop(self) -> None:
        with suppress(self._gone):
            self._process.kill()
        with suppress(OSError), self._child:  # Leaving closes the pipes, and waits for its end.
            pass


_lock = threading.Lock()
_running: list[_Helper] = []


def run_capped(call: Callable[[], Value], caps: Caps) -> Done[Value]:
    """Raises `OverCapError`, or whatever the call does. The call and its result must be picklable."""
    with _lock:
        if _running and not _running[0].is_fit():
            _stop()
        if not _running:
            _running.append(_Helper())
        try:
            value, error, seconds = _running[0].run(call, caps)
        except BaseException:
            _stop()
            raise
        if not _running[0].is_fit():
            _stop()
    if error:
        raise OverCapError("memory") if isinstance(error, MemoryError) else error
    return Done(value, seconds)


@atexit.register
def _stop() -> None:
    while _running:
        _running.pop().stop()


def serve() -> None:
    """The helper's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the process that started it.
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    _send(answers, (os.getpid(), _slowness()))
    with suppress(EOFError):
        while True:
            _answer(pickle.load(calls), answers)


def _answer(call: Callable[[], object], answers: IO[bytes]) -> None:
    _send(answers, None)
    faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True)  # Its watcher may be killed meanwhile.
    value, failure, started = None, None, time.process_time()
    try:
        value = call()
    except Exception as error:
        error.add_note(traceback.format_exc())
        failure = error
    _send(answers, (value, failure, time.process_time() - started))
    faulthandler.cancel_dump_traceback_later()


def _slowness() -> float:
    started = time.process_time()
    sorted(map(str, range(100_000)))
    return max(1, (time.process_time() - started) / _YARDSTICK_SECONDS)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
