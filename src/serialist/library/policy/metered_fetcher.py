"""The fetcher that every front end of a shared server gets: metered, and behind the shared page cache."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from serialist.library.context import Context
from serialist.library.policy import page_cache, server_config
from serialist.library.policy.leases import Lease
from serialist.library.policy.metering import Meter
from serialist.library.policy.site_use import SiteUseCounter
from serialist.model.accounts import Charge
from serialist.model.errors import OverLimitError, SerialistError
from serialist.model.network.fetching import (
    MAX_IMAGE_BYTES,
    MAX_PAGE_BYTES,
    Failure,
    Fetching,
    Outcome,
    Request,
    Response,
)
from serialist.model.network.site_limits import EventKind
from serialist.model.urls import host_of

_PAUSED = Failure("over_budget", "Paused, so that others get their turn.")


@dataclass(eq=False)
class _Call:
    """One request, and its toll."""

    request: Request
    charge: Callable[["_Call"], Failure | Callable[[int | None], None]]
    site_use: SiteUseCounter
    answer: Future[Outcome] = field(default_factory=Future)

    def admit(self) -> Failure | Callable[[int | None], None]:
        return self.charge(self)

    def refused(self, kind: EventKind, message: str) -> None:
        self.site_use.refusal(self.request.url, kind, message)

    def resolve(self, outcome: Outcome) -> None:
        with suppress(InvalidStateError):
            self.answer.set_result(outcome)


class MeteredFetcher:
    def __init__(
        self,
        context: Context,
        raw: Fetching,
        cookies: Path | None = None,
        *,
        lease: Lease | None = None,
        resumed: bool = False,
    ) -> None:
        self.refusal: SerialistError | None = None
        """Why the last request was not let out."""
        self.gave_up: Failure | None = None
        """The last request that a busy or failing site kept waiting too long."""
        self._context = context
        self._raw = raw
        self._resumed = resumed
        self._meter = Meter(context, lease)
        self._site_use = SiteUseCounter(context)
        self._cookies = cookies or (context.cookies_file if context.cookies_file.exists() else None)
        self._lock = threading.Lock()
        self._is_paused = False
        self._open: dict[_Call, Future[Outcome]] = {}
        self._on_the_wire: set[_Call] = set()
        self._refused: list[tuple[_Call, Failure]] = []
        # Answers arrive on the fetcher's event loop, which must not wait for the database.
        self._cache_writer = ThreadPoolExecutor(1, "page-cache")

    def submit(self, request: Request) -> Future[Outcome]:
        actor = self._context.actor
        request = replace(request, visitor=f"{actor.project}/{actor.user}", cookie_file=self._cookies)
        call = _Call(request, self._charge, self._site_use)
        if self._is_paused:
            self._refuse(call, _PAUSED)
            return call.answer
        if shared := page_cache.find(self._context, request, own_copies=self._resumed):
            call.resolve(shared)
            return call.answer
        with self._lock:
            sent = self._open[call] = self._raw.submit(replace(request, toll=call))
        sent.add_done_callback(lambda _: self._hand_over(call, sent))
        call.answer.add_done_callback(lambda _: sent.cancel())
        return call.answer

    def report_bot_check(self, url: str) -> None:
        page_cache.forget(self._context, url)
        self._raw.report_bot_check(url)
        self._site_use.refusal(url, "bot_check", f"{host_of(url)} answered with a bot check.")

    def try_now(self, host: str) -> None:
        self._raw.try_now(host)

    def pause(self) -> None:
        """Lets no further request out. Those on the wire are still answered."""
        with self._lock:
            self._is_paused = True
            waiting = [call for call in self._open if call not in self._on_the_wire]
        for call in waiting:
            self._refuse(call, _PAUSED)

    def close(self) -> None:
        with self._lock:
            self._is_paused = True
            left = list(self._open)
        for call in left:
            call.answer.cancel()
        self._cache_writer.shutdown()
        self._meter.close()
        self._site_use.close()

    def _charge(self, call: _Call) -> Failure | Callable[[int | None], None]:
        with self._lock:
            if self._is_paused:
                return _PAUSED
            self._on_the_wire.add(call)
        prices = server_config.of(self._context).prices
        largest = MAX_IMAGE_BYTES if call.request.purpose == "image" else MAX_PAGE_BYTES
        try:
            settle = self._meter.reserve(prices.of_fetch(largest))
        except SerialistError as refusal:
            self.refusal = refusal
            retry_at = time.time() + refusal.retry_after if isinstance(refusal, OverLimitError) else None
            return Failure("over_budget", str(refusal), retry_at)

        def received(size: int | None) -> None:
            if not size:
                # A retry or a redirect may wait a long time for its turn, and is not worth waiting for.
                with self._lock:
                    self._on_the_wire.discard(call)
            if size is not None:
                self._site_use.request(call.request.url)
            settle(Charge() if size is None else Charge(prices.of_fetch(size), 1, size))

        return received

    def _hand_over(self, call: _Call, sent: Future[Outcome]) -> None:
        with suppress(RuntimeError):  # Already closed, and nobody waits.
            self._cache_writer.submit(self._finish, call, sent)

    def _finish(self, call: _Call, sent: Future[Outcome]) -> None:
        try:
            outcome = None if sent.cancelled() else sent.result()
            if isinstance(outcome, Response):
                page_cache.keep(self._context, call.request, outcome)
        except Exception as error:
            outcome = None
            with suppress(InvalidStateError):
                call.answer.set_exception(error)
        if isinstance(outcome, Failure) and outcome.kind == "gave_up":
            self.gave_up = outcome
        refusal = outcome if isinstance(outcome, Failure) and outcome.kind == "over_budget" else None
        if outcome and not refusal:
            call.resolve(outcome)
        with self._lock:
            del self._open[call]
            self._on_the_wire.discard(call)
        self._refuse(call, refusal)

    def _refuse(self, call: _Call, refusal: Failure | None) -> None:
        """A refusal ends the run at once, so it is held back until the pages already paid for are in."""
        with self._lock:
            if refusal:
                self._refused.append((call, refusal))
            if self._on_the_wire:
                return
            due, self._refused = self._refused, []
        for each, failure in due:
            each.resolve(failure)
