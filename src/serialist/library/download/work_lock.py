"""Keeps two runs from fetching one work at once. The second waits, and then finds little to do."""

import time
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Timer

from filelock import BaseFileLock

from serialist.library.context import Context
from serialist.library.download.runner import Interrupted, Step
from serialist.library.file_locks import take_lock
from serialist.model.network.fetching import Notice, Request
from serialist.model.works import Work

_LOOK_EVERY = 0.2


@dataclass
class WorkLock:
    context: Context
    request: Request
    """Says whom to tell of a wait."""
    max_wait: float
    _lock: BaseFileLock | None = None

    def take(self, work: Work) -> Step[bool]:
        """Takes the work's lock, and returns True if it had to wait. A shared server has one job a work, so no lock."""
        self.release()
        if self.context.shared:
            return False
        self._lock, started = try_lock(self.context, work.pk), time.monotonic()
        is_busy = self._lock is None
        if is_busy and self.request.on_notice:
            self.request.on_notice(Notice("paused", work.host, f"Waiting for another run that fetches {work.title}."))
        while self._lock is None:
            if time.monotonic() - started > self.max_wait:
                raise Interrupted("Another run is still fetching it. Try again when that has ended.")
            yield _pause()
            self._lock = try_lock(self.context, work.pk)
        return is_busy

    def release(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock = None


def try_lock(context: Context, work_pk: int) -> BaseFileLock | None:
    """Takes the work's lock, which the caller must release. None if another run holds it."""
    return take_lock(context, str(work_pk), timeout=0)


def _pause() -> Future[None]:
    future = Future[None]()
    future.set_running_or_notify_cancel()
    timer = Timer(_LOOK_EVERY, future.set_result, [None])
    timer.daemon = True
    timer.start()
    return future
