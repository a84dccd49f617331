"""Counts one project's requests and refusals. The frontier's own counts are of all tenants together."""

import threading
import time

from serialist.library.context import Context
from serialist.model.errors import StorageError
from serialist.model.network.site_limits import EventKind, SiteEvent
from serialist.model.urls import host_of
from serialist.store.server import site_use
from serialist.store.server.site_use import Use

_SAVE_EVERY = 2


class SiteUseCounter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lock = threading.Lock()
        self._unsaved: dict[str, Use] = {}
        self._saved_at = -float("inf")
        self._is_closed = False

    def request(self, url: str) -> None:
        self._add(host_of(url), Use(requests=1, last_request=self._context.now()))
        if self._is_closed or time.monotonic() - self._saved_at >= _SAVE_EVERY:
            self.save()

    def refusal(self, url: str, kind: EventKind, message: str) -> None:
        """Doesn't wait for the database."""
        self._add(host_of(url), Use(refusals=1, history=(SiteEvent(self._context.now(), kind, message),)))

    def close(self) -> None:
        self._is_closed = True
        self.save()

    def save(self) -> None:
        with self._lock:
            news, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        if not news:
            return
        try:
            with self._context.database.write(self._context.actor, durable=False) as tx:
                for host, use in news.items():
                    site_use.add(tx, host, use)
        except StorageError:
            for host, use in news.items():
                self._add(host, use)

    def _add(self, host: str, news: Use) -> None:
        with self._lock:
            self._unsaved[host] = self._unsaved.get(host, Use()).then(news)
