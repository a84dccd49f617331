"""The follower: checks each work when it is due, for as long as it runs."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Event, Thread

from filelock import FileLock, Timeout

from serialist.library.background.auto_sync import Syncer, keep_in_sync
from serialist.library.background.jobs import LocalJobs
from serialist.library.background.notify import announce_run
from serialist.library.context import Context
from serialist.library.network.fetchers import open_fetcher
from serialist.library.works import schedule
from serialist.model.errors import NotFoundError, SerialistError
from serialist.model.works import Result

_LOOK_EVERY = 10
_LEAST_REST = 600
"""Before a work is taken up again, even if its check could not be recorded."""
_LONGEST_RUN = 300
"""News is held back at most this long for sites that are still being checked."""
_GIVE_UP_AFTER = 120
_MOST_SITES_AT_ONCE = 100
_STOP_SECONDS = 5

_log = logging.getLogger(__name__)


def watch(
    context: Context,
    stop: Event,
    *,
    jobs: LocalJobs | None = None,
    on_result: Callable[[Result], None] | None = None,
    on_warning: Callable[[str], None] | None = None,
    once: bool = False,
    tick: float = 0.5,
) -> None:
    """Blocks until `stop` is set or, with `once`, until what is due has been checked.

    A library has one follower. Another waits, and takes over when the first ends.
    The checks run among `jobs`, if the process has some already.
    """
    warn = on_warning or _log.warning
    with ExitStack() as stack:
        if not _take_the_lead(context, stop, stack, warn, once, tick):
            return
        wait = min(context.settings.max_wait, _GIVE_UP_AFTER)
        runner = jobs or LocalJobs(stack.enter_context(open_fetcher(context, max_wait=wait)))
        follower = _Follower(context, runner, on_result or (lambda _: None), warn)
        stack.callback(follower.finish)
        if jobs is None:
            stack.callback(runner.close)  # This cancels the checks that `finish` then waits for.
        follower.run(stop, once, tick)


def _take_the_lead(
    context: Context, stop: Event, stack: ExitStack, warn: Callable[[str], None], once: bool, tick: float
) -> bool:
    lock, told = FileLock(context.home / "watch.lock", timeout=0), False
    while not stop.is_set():
        try:
            stack.enter_context(lock)
            return True
        except Timeout:
            if not told:
                warn("Another process is following this library." + ("" if once else " This one stands by."))
            if once:
                break
            told = True
            stop.wait(tick * 4)
    return False


class _Follower:
    """Each site has its own thread, so one that is dead or slow holds up only its own works."""

    def __init__(
        self, context: Context, jobs: LocalJobs, on_result: Callable[[Result], None], warn: Callable[[str], None]
    ) -> None:
        self._context = context
        self._jobs = jobs
        self._on_result = on_result
        self._warn = warn
        self._sites: dict[str, Thread] = {}
        self._checked: dict[str, float] = {}
        self._results: SimpleQueue[Result] = SimpleQueue()
        self._news: list[Result] = []
        self._unannounced_since: float | None = context.now()
        """Set at the start too, for a message that an earlier run could not send."""
        self._cancel = Event()

    def run(self, stop: Event, once: bool, tick: float) -> None:
        if once:
            Syncer(self._context, self._warn).look()
        else:
            # Not joined at the end: an exchange with a dead server takes a minute, and is safe to cut off.
            Thread(
                target=keep_in_sync, args=(self._context, self._cancel, self._warn), name="sync", daemon=True
            ).start()
        looked = -float("inf")
        while not stop.is_set():
            now, running = self._context.now(), len(self._sites)
            self._sites = {host: thread for host, thread in self._sites.items() if thread.is_alive()}
            if len(self._sites) < running or not 0 <= now - looked < _LOOK_EVERY:
                self._safely(self._start_due)
                looked = now
            self._collect()
            since = self._unannounced_since
            if since is not None and (not self._sites or abs(now - since) > _LONGEST_RUN):
                self._safely(self._announce)
            if once and not self._sites:
                break
            stop.wait(tick)

    def finish(self) -> None:
        self._cancel.set()
        for thread in self._sites.values():
            thread.join(_STOP_SECONDS)
        self._collect()
        if self._unannounced_since is not None:
            self._safely(self._announce)

    def _safely(self, step: Callable[[], None]) -> None:
        """Runs a step, and only warns if it fails. A full disk or one work's fault must not end all following."""
        try:
            step()
        except SerialistError as error:
            self._warn(str(error))
        except Exception as error:
            _log.debug("A step of the follower failed", exc_info=True)
            self._warn(f"This is a fault in Serialist ({type(error).__name__}: {error}). Following goes on.")

    def _start_due(self) -> None:
        self._jobs.resume(self._context)
        now = self._context.now()
        self._checked = {work: at for work, at in self._checked.items() if 0 <= now - at < _LEAST_REST}
        by_host: dict[str, list[str]] = {}
        with self._context.read() as tx:
            for due in schedule.due(tx, now):
                if due.host not in self._sites and due.work not in self._checked:
                    by_host.setdefault(due.host, []).append(due.work)
        for host, works in list(by_host.items())[: _MOST_SITES_AT_ONCE - len(self._sites)]:
            self._checked |= dict.fromkeys(works, now)
            self._sites[host] = Thread(target=self._check_site, args=(works,), name=f"follow {host}", daemon=True)
            self._sites[host].start()

    def _check_site(self, works: list[str]) -> None:
        while works and not self._cancel.is_set():
            self._safely(lambda: self._check(works.pop(0)))

    def _check(self, work: str) -> None:
        with suppress(NotFoundError):  # It was removed while it waited.
            for result in self._jobs.check_on_schedule(self._context, work):
                self._results.put(result)

    def _collect(self) -> None:
        while not self._results.empty():
            result = self._results.get()
            self._unannounced_since = self._unannounced_since or self._context.now()
            if result.new:
                self._news.append(result)
            self._on_result(result)

    def _announce(self) -> None:
        news, self._news, self._unannounced_since = self._news, [], None
        for warning in announce_run(self._context, news):
            self._warn(warning)
