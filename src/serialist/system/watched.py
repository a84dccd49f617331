"""Runs a function in this thread, and interrupts it if the process meanwhile takes too much CPU time or memory.

This costs next to nothing, unlike `capped`, but stops only Python code: a call into C runs to its end. The function
must change nothing outside itself. Other threads' work counts too, so be ready to try again under real caps.
"""

import sys
import threading
import time
import traceback
from collections.abc import Callable
from itertools import takewhile
from typing import TypeVar

from serialist.system.capped import Caps, OverCapError

Value = TypeVar("Value")
_LOOK_SECONDS = 0.025


class _Interrupt(BaseException):
    pass


class _Call:
    def __init__(self, caps: Caps) -> None:
        self.thread, self.excess = threading.get_ident(), ""
        self._started, self._caps = time.process_time(), caps
        self._first_bytes = 0

    def look(self) -> None:
        seconds = time.process_time() - self._started
        if seconds > self._caps.seconds:
            self.excess = "time"
        elif seconds > _LOOK_SECONDS:
            import psutil  # Heavy: most calls end sooner.

            held = psutil.Process().memory_info().rss
            self._first_bytes = self._first_bytes or held
            self.excess = "memory" * (held - self._first_bytes > self._caps.megabytes << 20)


_lock = threading.Lock()
_calls: set[_Call] = set()
_watchers: list[threading.Thread] = []


def run_watched(call: Callable[[], Value], caps: Caps) -> Value:
    """Raises `OverCapError`, or whatever the call does."""
    watched = _Call(caps)
    try:
        try:
            with _lock:
                _calls.add(watched)
                if not (_watchers and _watchers[0].is_alive()):
                    _watchers[:] = [threading.Thread(target=_watch, daemon=True)]
                    _watchers[0].start()
            return call()
        finally:
            with _lock:
                if watched in _calls:
                    _calls.remove(watched)
                elif watched.excess:
                    _raise_in(watched.thread, None)
    except _Interrupt:
        raise OverCapError(watched.excess) from None


def _watch() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        with _lock:
            if not (calls := list(_calls)):
                _watchers.clear()
                return
        for call in calls:
            call.look()
            with _lock:
                if call.excess and call in _calls and not _is_importing(call.thread):
                    _calls.remove(call)
                    _raise_in(call.thread, _Interrupt)


def _is_importing(thread: int) -> bool:
    """An import that is cut short can leave its package broken for good."""
    codes = (frame.f_code for frame, _ in traceback.walk_stack(sys._current_frames()[thread]))
    return any(
        "importlib" in code.co_filename for code in takewhile(lambda code: code is not run_watched.__code__, codes)
    )


def _raise_in(thread: int, kind: type[BaseException] | None) -> None:
    """None takes back an exception that has not been raised yet."""
    import ctypes  # Heavy: hardly any run needs it.

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind) if kind else None)
