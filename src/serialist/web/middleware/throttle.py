"""A limit on guesses. A wrong secret counts once, however often it is sent."""

import hmac
import ipaddress
import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Collection

from serialist.model.errors import OverLimitError

WINDOW_SECONDS = 300
GUESSES_PER_CLIENT = 5
GUESSES_IN_ALL = 100
_MOST_WELCOMED = 10_000


def _network_of(client: str) -> str:
    """The address that a client's guesses count under: for IPv6 its /64, since one subscriber holds all of that."""
    try:
        address = ipaddress.IPv6Address(client)
    except ValueError:
        return client
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._key = secrets.token_bytes()
        self._wrong: dict[str, dict[bytes, float]] = {}
        """By network: each wrong secret's digest, and when it first came."""
        self._in_order: deque[tuple[float, str, bytes]] = deque()
        self._wrong_passwords: deque[float] = deque()
        self._welcomed: dict[tuple[str, bytes], None] = {}
        # One guess at a time: parallel ones can't slip past the count, or multiply argon2's memory.
        self._lock = threading.Lock()

    def try_password(self, client: str, secret: str, check: Callable[[], str | None]) -> str | None:
        """Runs `check`, whose None is a failure, unless there have been too many from this client or from all."""
        network, digest = _network_of(client), self._digest(secret)
        with self._lock:
            now = self._forget_old()
            _require_room(self._wrong.get(network, {}).values(), GUESSES_PER_CLIENT, now)
            _require_room(self._wrong_passwords, GUESSES_IN_ALL, now)
            outcome = check()
            if outcome is None and self._count(network, digest, now):
                self._wrong_passwords.append(now)
            return outcome

    def try_key(self, client: str, secret: str, *, is_right: bool) -> None:
        """Counts a wrong app password or token, and raises after too many. One that has worked from here carries on."""
        network, digest = _network_of(client), self._digest(secret)
        if is_right and (network, digest) in self._welcomed:
            return
        with self._lock:
            now = self._forget_old()
            _require_room(self._wrong.get(network, {}).values(), GUESSES_PER_CLIENT, now)
            if not is_right:
                self._count(network, digest, now)
                return
            self._welcomed[network, digest] = None
            if len(self._welcomed) > _MOST_WELCOMED:
                del self._welcomed[next(iter(self._welcomed))]

    def _digest(self, secret: str) -> bytes:
        return hmac.digest(self._key, ascii(secret).encode(), "sha256")

    def _count(self, network: str, digest: bytes, now: float) -> bool:
        """Records a wrong guess. False for a repeat, which doesn't count."""
        wrong = self._wrong.setdefault(network, {})
        if digest in wrong:
            return False
        wrong[digest] = now
        self._in_order.append((now, network, digest))
        return True

    def _forget_old(self) -> float:
        now = self._clock()
        while self._wrong_passwords and self._wrong_passwords[0] + WINDOW_SECONDS <= now:
            self._wrong_passwords.popleft()
        while self._in_order and self._in_order[0][0] + WINDOW_SECONDS <= now:
            _, network, digest = self._in_order.popleft()
            del self._wrong[network][digest]
            if not self._wrong[network]:
                del self._wrong[network]
        return now


def _require_room(failures: Collection[float], allowed: int, now: float) -> None:
    if len(failures) >= allowed:
        wait = math.ceil(min(failures) + WINDOW_SECONDS - now)
        raise OverLimitError(
            f"Too many wrong passwords. Try again in {wait} seconds.",
            limit="log_in_attempts",
            used=len(failures),
            allowed=allowed,
            retry_after=wait,
        )
