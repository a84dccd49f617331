"""The follower: checks each work when it is due, for as long as it runs."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from threading import Event, Thread

from filelock import FileLock, Timeout

from serialist.library.background.auto_sync import Syncer, keep_in_sync
from serialist.library.background.notify import announce_run
from serialist.library.context import Context
from serialist.library.network.fetchers import open_fetcher
from serialist.library.works import schedule
from serialist.model.errors import NotFoundError, SerialistError
from serialist.model.fetching import Fetching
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
    fetcher: Fetching | None = None,
    on_result: Callable[[Result], None] | None = None,
    on_warning: Callable[[str], None] | None = None,
    check: Callable[[str], list[Result]] | None = None,
    once: bool = False,
    tick: float = 0.5,
) -> None:
    """Blocks until `stop` is set or, with `once`, until what is due has been checked.

    A library has one follower. Another waits, and takes over when the first ends.
    `check` is given a due work's id, in place of a plain update.
    """
    warn = on_warning or _log.warning
    with ExitStack() as stack:
        if not _take_the_lead(context, stop, stack, warn, once, tick):
            return
        wait = min(context.settings.max_wait, _GIVE_UP_AFTER)
        follower = _Follower(context, stop, fetcher or stack.enter_context(open_fetcher(context, max_wait=wait)), warn)
        follower.check = check or follower.check
        follower.run(on_result or (lambda _: None), once, tick)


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

    def __init__(self, context: Context, stop: Event, fetcher: Fetching, warn: Callable[[str], None]) -> None:
        self._context = context
        self._stop = stop
        self._fetcher = fetcher
        self._warn = warn
        self._sites: dict[str, Thread] = {}
        self._checked: dict[str, float] = {}
        self._results: SimpleQueue[Result] = SimpleQueue()
        self._news: list[Result] = []
        self._unannounced_since: float | None = context.now()
        """Set at the start too, for a message that an earlier run could not send."""
        self._cancel = Event()
        self.check: Callable[[str], list[Result]] = self._update

    def run(self, on_result: Callable[[Result], None], once: bool, tick: float) -> None:
        if once:
            Syncer(self._context, self._warn).look()
        else:
            # Not joined at the end: an exchange with a dead server takes a minute, and is safe to cut off.
            Thread(
                target=keep_in_sync, args=(self._context, self._cancel, self._warn), name="sync", daemon=True
            ).start()
        looked = -float("inf")
        try:
            while not self._stop.is_set():
                now, running = self._context.now(), len(self._sites)
                self._sites = {host: thread for host, thread in self._sites.items() if thread.is_alive()}
                if len(self._sites) < running or not 0 <= now - looked < _LOOK_EVERY:
                    self._safely(self._start_due)
                    looked = now
                self._collect(on_result)
                since = self._unannounced_since
                if since is not None and (not self._sites or abs(now - since) > _LONGEST_RUN):
                    self._safely(self._announce)
                if once and not self._sites:
                    break
                self._stop.wait(tick)
        finally:
            self._cancel.set()
            for thread in self._sites.values():
                thread.join(_STOP_SECONDS)
            self._collect(on_result)
            if self._unannounced_since is not None:
                self._safely(self._announce)

    def _safely(self, step: Callable[[], None]) -> None:
        """A full disk or a fault in one work must not end the following of all."""
        try:
            step()
        except SerialistError as error:
            self._warn(str(error))
        except Exception as error:
            _log.debug("A step of the follower failed", exc_info=True)
            self._warn(f"This is a fault in Serialist ({type(error).__name__}: {error}). Following goes on.")

    def _start_due(self) -> None:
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
            for result in self.check(work):
                self._results.put(result)

    def _update(self, work: str) -> list[Result]:
        from serialist.library.download.get import update_works

        return update_works(self._context, [work], fetcher=self._fetcher, cancel=self._cancel, background=True)

    def _collect(self, on_result: Callable[[Result], None]) -> None:
        while not self._results.empty():
            result = self._results.get()
            self._unannounced_since = self._unannounced_since or self._context.now()
            if result.new:
                self._news.append(result)
            on_result(result)

    def _announce(self) -> None:
        news, self._news, self._unannounced_since = self._news, [], None
        for warning in announce_run(self._context, news):
            self._warn(warning)
