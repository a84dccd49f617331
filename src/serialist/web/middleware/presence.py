"""Opening the app starts the sweep for suggestions, and leaving it stops the sweep."""

import threading
import time
from dataclasses import dataclass

from serialist.library.captures.rules import suggestions
from serialist.library.context import Context
from serialist.model.actor import Actor

SAME_VISIT_SECONDS = 60
IDLE_SECONDS = 600


@dataclass(frozen=True, slots=True)
class _Visit:
    context: Context
    began: float
    timer: threading.Timer


class Presence:
    def __init__(self) -> None:
        self._visits: dict[Actor, _Visit] = {}
        self._lock = threading.Lock()

    def touch(self, context: Context, *, has_news: bool = False) -> None:
        """Notes a visit and starts a sweep, at most once a minute unless `has_news` says there may be new captures."""
        now = time.monotonic()
        with self._lock:
            if last := self._visits.get(context.actor):
                if not has_news and now - last.began < SAME_VISIT_SECONDS:
                    return
                last.timer.cancel()
            timer = threading.Timer(IDLE_SECONDS, suggestions.deactivate, [context])
            timer.daemon = True
            timer.start()
            self._visits[context.actor] = _Visit(context, now, timer)
        suggestions.activate(context)

    def close(self) -> None:
        with self._lock:
            visits, self._visits = self._visits, {}
        for visit in visits.values():
            visit.timer.cancel()
            suggestions.deactivate(visit.context)
