"""The fetcher as the synchronous library sees it. Its event loop runs in a thread of its own."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Self

from serialist.fetch.cookie_files import read_cookie_file
from serialist.fetch.cookies import Cookie
from serialist.fetch.engine import Engine
from serialist.fetch.options import FetchOptions
from serialist.fetch.resolver import LookUp, system_look_up
from serialist.fetch.secrets import without_secrets
from serialist.model.errors import StorageError
from serialist.model.network.fetching import Failure, Outcome, Request
from serialist.model.network.site_limits import SharedLimits

_log = logging.getLogger(__name__)
_CLOSED = Failure("gave_up", "Serialist was stopped before it was fetched.")
_NO_COOKIES: list[Cookie] = []
_SECONDS_TO_CLOSE = 5
_SECONDS_TO_CLOSE_WHEN_INTERRUPTED = 0.4


class Fetcher:
    """A context manager. Without a ledger it shares its limits with nobody, and remembers nothing."""

    def __init__(
        self, options: FetchOptions, ledger: SharedLimits | None = None, look_up: LookUp = system_look_up
    ) -> None:
        self._options = options
        self._ledger = ledger
        self._look_up = look_up
        self._cookie_files: dict[Path, tuple[int, list[Cookie]]] = {}
        self._cookies_in(options.cookie_file)  # a bad file is reported before anything is fetched
        self._started: Future[tuple[asyncio.AbstractEventLoop, Engine]] = Future()
        self._closing = asyncio.Event()
        self._lock = threading.Lock()
        self._calls: list[Callable[[], object]] = []
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="serialist-fetch", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._loop, self._engine = self._started.result()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None) -> None:
        with self._lock:
            self._is_closed = True
            self._loop.call_soon_threadsafe(self._closing.set)
        is_interrupted = kind is not None and not issubclass(kind, Exception)
        self._thread.join(_SECONDS_TO_CLOSE_WHEN_INTERRUPTED if is_interrupted else _SECONDS_TO_CLOSE)

    def submit(self, request: Request) -> Future[Outcome]:
        """Raises InputError when the request's cookies file is unusable."""
        cookies = self._cookies_in(request.cookie_file or (None if request.visitor else self._options.cookie_file))
        future: Future[Outcome] = Future()
        # Without this, `concurrent.futures.wait` would never notice a cancellation.
        future.add_done_callback(lambda done: done.cancelled() and done.set_running_or_notify_cancel())
        if not self._on_loop(partial(self._start, request, cookies, future)):
            future.set_result(_CLOSED)
        return future

    def report_bot_check(self, url: str) -> None:
        self._on_loop(partial(self._engine.report_bot_check, url))

    def try_now(self, host: str) -> None:
        self._on_loop(partial(self._engine.try_now, host))

    def _on_loop(self, call: Callable[[], object]) -> bool:
        with self._lock:
            if not self._is_closed:
                self._calls.append(call)
                if len(self._calls) == 1:  # One waking of the loop serves all that come before it runs.
                    self._loop.call_soon_threadsafe(self._make_calls)
            return not self._is_closed

    def _make_calls(self) -> None:
        with self._lock:
            calls, self._calls = self._calls, []
        for call in calls:
            self._loop.call_soon(call)

    def _cookies_in(self, path: Path | None) -> list[Cookie]:
        """Read again when it changes, so that a fresh login needs no restart."""
        if path is None:
            return _NO_COOKIES
        known = self._cookie_files.get(path)
        try:
            changed_at = path.expanduser().stat().st_mtime_ns if path.expanduser().is_file() else 0
        except OSError:
            changed_at = 0
        if known is None or (changed_at and changed_at != known[0]):
            known = self._cookie_files[path] = changed_at, read_cookie_file(path)
        return known[1]

    def _start(self, request: Request, cookies: list[Cookie], future: Future[Outcome]) -> None:
        async def fetch() -> None:
            try:
                outcome = await self._engine.fetch(request, cookies)
            except Exception as error:  # one request's surprise must not cost the rest of the book
                _log.exception("A request failed unexpectedly")
                outcome = Failure("gave_up", f"Serialist failed while fetching it: {error!r}.")
                outcome = without_secrets(request, outcome)
            _resolve(future, outcome)

        if not future.cancelled():
            task = self._engine.dispatcher.spawn(fetch())
            task.add_done_callback(lambda _: _resolve(future, _CLOSED))
            # Naming `future` here would make a cycle, which keeps the page in memory until a collection.
            future.add_done_callback(lambda done: done.cancelled() and self._on_loop(task.cancel))

    def _run(self) -> None:
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        try:
            engine = Engine(self._options, self._ledger, self._look_up)
        except Exception as error:
            self._started.set_exception(error)
            return
        self._started.set_result((asyncio.get_running_loop(), engine))
        await self._closing.wait()
        changes = await engine.stop()
        closing = asyncio.ensure_future(engine.close())
        if self._ledger is not None:
            # Our claims end with the process or the lease anyway, and every pause was saved when it began.
            with suppress(StorageError):
                await asyncio.to_thread(self._ledger.leave, changes)
        await closing


def _resolve(future: Future[Outcome], outcome: Outcome) -> None:
    if not future.done():
        with suppress(InvalidStateError):
            future.set_result(outcome)
