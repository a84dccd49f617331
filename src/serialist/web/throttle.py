"""A limit on password guesses."""

import ipaddress
import math
import threading
import time
from collections import deque
from collections.abc import Callable

from serialist.model.limits import OverLimitError

WINDOW_SECONDS = 300
GUESSES_PER_CLIENT = 5
GUESSES_IN_ALL = 100


def _network_of(client: str) -> str:
    """One IPv6 subscriber holds a whole /64."""
    try:
        address = ipaddress.IPv6Address(client)
    except ValueError:
        return client
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures: deque[tuple[float, str]] = deque()
        # One guess at a time: parallel ones can't slip past the count, or multiply argon2's memory.
        self._lock = threading.Lock()

    def attempt(self, client: str, guess: Callable[[], str | None]) -> str | None:
        """Runs `guess`, whose None is a failure, unless there have been too many."""
        network = _network_of(client)
        with self._lock:
            now = self._clock()
            while self._failures and self._failures[0][0] + WINDOW_SECONDS <= now:
                self._failures.popleft()
            own = [moment for moment, source in self._failures if source == network]
            if len(own) >= GUESSES_PER_CLIENT or len(self._failures) >= GUESSES_IN_ALL:
                oldest = own[0] if len(own) >= GUESSES_PER_CLIENT else self._failures[0][0]
                wait = math.ceil(oldest + WINDOW_SECONDS - now)
                raise OverLimitError(
                    f"Too many wrong passwords. Try again in {wait} seconds.",
                    limit="log_in_attempts",
                    used=len(own),
                    allowed=GUESSES_PER_CLIENT,
                    retry_after=wait,
                )
            outcome = guess()
            if outcome is None:
                self._failures.append((now, network))
            return outcome
