"""Calls to a sync server, each in one of the request states: fresh, late, abandoned or unreachable."""

import errno
import random
import socket
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection, IncompleteRead
from typing import NamedTuple
from urllib.parse import urlsplit

from serialist.core.liveness import Reachability, RequestWatch, retry_wait
from serialist.model.fetching import Notice, NoticeKind
from serialist.model.sync import MAX_FILE_BYTES, TransportError
from serialist.model.version import __version__

DEADLINE = 60_000
SCREEN_DEADLINE = 5_000
"""For a call that a web page is waiting on."""


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: int = 0
    """Milliseconds."""


def steady() -> int:
    return time.monotonic_ns() // 1_000_000


class Server:
    """`reachability` outlives this object, so that abandonments in a row are counted across exchanges."""

    def __init__(
        self,
        url: str,
        reachability: Reachability,
        on_notice: Callable[[Notice], None],
        deadline: int = DEADLINE,
        synced_at: float | None = None,
    ) -> None:
        self.url, self._address = url, urlsplit(url)
        self._reachability, self._on_notice = reachability, on_notice
        self._deadline, self._synced_at = deadline, synced_at
        self._connection: HTTPConnection | None = None

    def call(self, method: str, path: str, authorization: str | None, body: bytes | None = None) -> Reply:
        """An answer that is not worth retrying. Every call is safe to repeat."""
        headers = {"User-Agent": f"Serialist/{__version__}", "Content-Type": "application/octet-stream"}
        if authorization:
            headers["Authorization"] = authorization
        watch, attempts = RequestWatch(steady(), self._deadline), 0
        while True:
            attempts += 1
            reply, cause = None, "it took too long"
            try:
                reply = self._attempt(watch, method, self._address.path.rstrip("/") + path, headers, body)
            except (OSError, HTTPException) as error:
                self.close()
                cause = self._retriable_cause(error)
            if reply is not None:
                if self._reachability.answered():
                    self._tell("recovered", "The sync server is back.")
                if reply.status != 429 and reply.status not in (500, 502, 503, 504):
                    return reply
            left = watch.time_left(steady())
            pause = retry_wait(attempts, left, random.random())
            if pause is None or (reply and reply.retry_after >= left):
                if reply:
                    raise TransportError(f"The sync server is busy or failing (HTTP {reply.status}). Try again later.")
                raise self._abandon(cause)
            time.sleep(max(pause, reply.retry_after if reply else 0) / 1000)

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            # Shutting down wakes an attempt that is still blocked in its thread.
            with suppress(OSError):
                if stream := connection.sock:
                    stream.shutdown(socket.SHUT_RDWR)
            connection.close()

    def _attempt(
        self, watch: RequestWatch, method: str, path: str, headers: dict[str, str], body: bytes | None
    ) -> Reply | None:
        """None at the deadline. It runs in a thread, because a socket's time-out bounds neither DNS nor a drip."""
        if self._connection is None:
            kind = HTTPSConnection if self._address.scheme == "https" else HTTPConnection
            self._connection = _connection(kind, self._address.hostname or "", self._address.port, self._deadline)
        connection, outcome = self._connection, Future[Reply]()

        def run() -> None:
            try:
                outcome.set_result(_exchange(connection, method, path, headers, body))
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not watch.is_over:
            if wait([outcome], (watch.until_late(steady()) or watch.time_left(steady())) / 1000).done:
                return outcome.result()
            report = watch.read(steady())
            if report and report.state == "late":
                self._tell("late", "Still waiting for the sync server.")
        self.close()
        return None

    def _retriable_cause(self, error: OSError | HTTPException) -> str:
        """Raises for the failures that another attempt can't mend."""
        if isinstance(error, ssl.SSLCertVerificationError):
            raise TransportError(
                f"The sync server's certificate is not trusted ({error.verify_message}). Nothing was sent."
            ) from None
        if isinstance(error, socket.gaierror):
            absence = "its name did not resolve"
        elif isinstance(error, ConnectionRefusedError):
            absence = "it refused the connection"
        elif isinstance(error, OSError) and error.errno in (errno.EHOSTUNREACH, errno.ENETUNREACH):
            absence = "there is no route to it"
        else:
            return "it took too long" if isinstance(error, TimeoutError) else "the connection broke"
        if not self._reachability.absent(steady(), absence):
            self._reachability.probe_failed(steady(), random.random())
        raise self._unreachable() from None

    def _abandon(self, cause: str) -> TransportError:
        if self._reachability.outage:
            self._reachability.probe_failed(steady(), random.random())
        self._reachability.abandoned(steady(), cause)
        if self._reachability.outage:
            return self._unreachable()
        return TransportError(self._tell("abandoned", f"No answer from the sync server this time: {cause}."))

    def _unreachable(self) -> TransportError:
        outage = self._reachability.outage
        assert outage is not None
        since, until = _wall(outage.since), None if outage.next_probe is None else _wall(outage.next_probe)
        message = f"The sync server at {self._address.netloc} is unreachable: {outage.cause}. Your changes wait here."
        return TransportError(self._tell("unreachable", message, since, until))

    def _tell(self, kind: NoticeKind, message: str, since: float | None = None, until: float | None = None) -> str:
        age = None if self._synced_at is None else max(0.0, time.time() - self._synced_at)
        self._on_notice(Notice(kind, self._address.hostname or "", message, since, until, age))
        return message


def _connection(kind: type[HTTPConnection], host: str, port: int | None, deadline: int) -> HTTPConnection:
    connection = kind(host, port, timeout=deadline / 1000)
    if host.endswith(".localhost"):
        # RFC 6761: loopback without a look-up, while the Host header and the certificate keep the name.
        connection._create_connection = lambda address, *rest: socket.create_connection(  # type: ignore[attr-defined]
            ("127.0.0.1", address[1]), *rest
        )
    return connection


def _exchange(connection: HTTPConnection, method: str, path: str, headers: dict[str, str], body: bytes | None) -> Reply:
    # A server that refuses an upload may answer and hang up before it has all been sent.
    with suppress(BrokenPipeError):
        connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        limit = MAX_FILE_BYTES + 2**20
        received = response.read(limit)
        if len(received) == limit:
            connection.close()
        elif response.length:
            raise IncompleteRead(received)
        retry_after = response.getheader("Retry-After", "")
        return Reply(response.status, received, int(retry_after) * 1000 if retry_after.isdecimal() else 0)


def _wall(moment: int) -> float:
    return time.time() + (moment - steady()) / 1000
