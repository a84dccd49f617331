"""Sync that nobody asks for, for as long as `serve` or `watch` runs."""

import logging
import threading
import time
from collections.abc import Callable

from serialist.library.background.notify import announce, mail
from serialist.library.context import Context
from serialist.model.errors import SerialistError
from serialist.store import sync as stored

_LOOK_SECONDS = 2
_AFTER_PROBING_SECONDS = 3600
_log = logging.getLogger(__name__)


def keep_in_sync(context: Context, stop: threading.Event, on_news: Callable[[str], None] = _log.warning) -> None:
    """Blocks until `stop` is set. It is idle while the library doesn't sync, and says each trouble once."""
    syncer = Syncer(context, on_news, stop=stop)
    while not context.shared:
        syncer.look()
        if stop.wait(min(_LOOK_SECONDS, max(context.settings.sync_seconds, 0.05))):
            return


class Syncer:
    def __init__(
        self,
        context: Context,
        on_news: Callable[[str], None],
        steady: Callable[[], float] = time.monotonic,
        stop: threading.Event | None = None,
    ) -> None:
        self._context, self._on_news, self._steady, self._stop = context, on_news, steady, stop
        self._due = steady()
        self._state: bytes | None = None
        self._said: set[str] = set()
        self._failed = False
        self._trouble: str | None = None

    def look(self) -> None:
        """Exchanges if the time has come, or if anything has changed here since the last exchange."""
        try:
            with self._context.read() as tx:
                state, (_, trouble) = stored.state(tx), stored.latest_exchange(tx)
            # The reader's own `sync` may get through while this loop is waiting out a failure.
            is_mended, self._trouble = self._trouble is not None and trouble is None, trouble
            if state is not None and (self._steady() >= self._due or state != self._state or is_mended):
                # Keeping the state from before brings one more exchange after any that did something. That moves a
                # round along, and catches an edit that was made meanwhile.
                self._state = state
                self._exchange()
        except SerialistError as error:
            self._say({str(error)})
        except Exception as error:
            # A thread that died would leave the library silently out of step.
            _log.debug("sync failed", exc_info=True)
            self._say({f"Sync met a fault in Serialist ({type(error).__name__}). It will try again."})

    def _exchange(self) -> None:
        # Heavy: loro and cryptography, which a library that doesn't sync never needs.
        from serialist.library.sync import exchange, wiring
        from serialist.library.sync.disk import LibraryDisk
        from serialist.sync import state as states
        from serialist.sync.status import has_piled_up
        from serialist.sync.transport import steady

        context, waiter = self._context, wiring.Waiter(is_reader=False)
        was_failing, self._failed = self._failed, True
        wait = context.settings.sync_seconds
        try:
            done = exchange.sync(context, waiter, self._stop)
            with context.read() as tx:
                state = states.require(LibraryDisk(tx))
            if has_piled_up(state, context.settings.sync_compact_after, context.now()):
                exchange.compact(context, waiter)
            self._failed = False
        finally:
            if outage := wiring.contact_of(context).reachability.outage:
                probe = outage.next_probe
                wait = _AFTER_PROBING_SECONDS if probe is None else (probe - steady()) / 1000
            self._due = self._steady() + wait
        # The follower here won't find these new, and this may be the only device that notifies.
        if warning := announce(context, done.new_chapters):
            self._on_news(warning)
        for warning in mail(context) if done.new_chapters else ():
            self._on_news(warning)
        if was_failing:
            self._on_news("Sync is working again.")
        self._say({f"Set aside {each.name}: {each.reason}." for each in done.set_aside})

    def _say(self, news: set[str]) -> None:
        for message in sorted(news - self._said):
            self._on_news(message)
        self._said = news
