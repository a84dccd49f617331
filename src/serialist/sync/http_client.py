"""Calls to a sync server, each in one of the request states: fresh, late, abandoned or unreachable."""

import asyncio
import errno
import io
import random
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, wait
from urllib.request import getproxies

import aiohttp
from yarl import URL

from serialist.core.frontier.verdicts import Site
from serialist.core.liveness.requests import RequestWatch, retry_wait
from serialist.core.liveness.servers import Reachability
from serialist.model.network.fetching import Notice, NoticeKind
from serialist.model.sync import MAX_FILE_BYTES, TransportError
from serialist.sync.transport import DEADLINE, Reply, steady
from serialist.system.http_session import open_session
from serialist.system.proxies import proxy_for
from serialist.system.trust import tls_context

_LARGEST_REPLY = MAX_FILE_BYTES + 2**20
_PIECE = 2**18
_Opened = tuple[asyncio.AbstractEventLoop, aiohttp.ClientSession]


class Server:
    """A connection to one sync server, through the environment's proxy. It must be closed.

    `reachability` outlives it, so that abandonments in a row are counted across exchanges.
    """

    def __init__(
        self,
        url: str,
        reachability: Reachability,
        on_notice: Callable[[Notice], None],
        deadline: int = DEADLINE,
        synced_at: float | None = None,
    ) -> None:
        self.url, address = url, URL(url, encoded=True)
        self._site = Site(address.scheme, address.raw_host or "", address.port or 0)
        self._proxy = proxy_for(self._site, getproxies())
        if self._proxy and not self._proxy.startswith(("http://", "https://")):
            raise TransportError("The proxy in the environment is not an http or https proxy. Nothing was sent.")
        self._trust = tls_context() if address.scheme == "https" else True
        self._reachability, self._on_notice = reachability, on_notice
        self._deadline, self._synced_at = deadline, synced_at
        # A thread of its own, since the caller's may be running another event loop.
        self._closing, opened = asyncio.Event(), Future[_Opened]()
        self._thread = threading.Thread(target=asyncio.run, args=[self._stay_open(opened)], daemon=True)
        self._thread.start()
        self._loop, self._session = opened.result()

    def call(self, method: str, path: str, authorization: str | None, body: bytes | None = None) -> Reply:
        """An answer that is not worth retrying. Every call is safe to repeat."""
        headers = {"Authorization": authorization} if authorization else {}
        watch, attempts = RequestWatch(steady(), self._deadline), 0
        while True:
            attempts += 1
            reply, cause = None, "it took too long"
            try:
                reply = self._attempt(watch, method, self.url.rstrip("/") + path, headers, body)
            except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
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
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _stay_open(self, opened: Future[_Opened]) -> None:
        async with open_session() as session:
            opened.set_result((asyncio.get_running_loop(), session))
            await self._closing.wait()

    def _attempt(
        self, watch: RequestWatch, method: str, url: str, headers: dict[str, str], body: bytes | None
    ) -> Reply | None:
        """One request, which is cancelled at the deadline and then gives None."""
        outcome = asyncio.run_coroutine_threadsafe(self._send(method, url, headers, body), self._loop)
        try:
            while not watch.is_over:
                if wait([outcome], (watch.until_late(steady()) or watch.time_left(steady())) / 1000).done:
                    return outcome.result()
                if (report := watch.read(steady())) and report.state == "late":
                    self._tell("late", "Still waiting for the sync server.")
            return None
        finally:
            outcome.cancel()

    async def _send(self, method: str, url: str, headers: dict[str, str], body: bytes | None) -> Reply:
        async with self._session.request(
            method,
            URL(url, encoded=True),
            headers=headers | ({"Content-Length": str(len(body))} if body else {}),
            data=_in_pieces(body) if body else None,
            allow_redirects=False,  # A redirect would take the token elsewhere.
            proxy=self._proxy,
            ssl=self._trust,
        ) as response:
            if response.status == 407:
                raise TransportError("The proxy in the environment refused with 407. Check its name and password.")
            received = io.BytesIO()
            while piece := await response.content.read(min(_PIECE, _LARGEST_REPLY - received.tell())):
                received.write(piece)
            seconds = response.headers.get("Retry-After", "")[:9]
            return Reply(response.status, received.getvalue(), int(seconds) * 1000 if seconds.isdecimal() else 0)

    def _retriable_cause(self, error: Exception) -> str:
        """Why an attempt failed. It raises for the failures that another attempt can't mend."""
        match error:
            case aiohttp.ClientConnectorCertificateError():
                why = getattr(error.certificate_error, "verify_message", "it could not be verified")
                raise TransportError(
                    f"The sync server's certificate is not trusted ({why}). Nothing was sent."
                ) from None
            case aiohttp.InvalidURL():
                raise TransportError("The proxy in the environment has no valid address. Nothing was sent.") from None
            case aiohttp.ClientHttpProxyError() if error.status < 500:
                raise TransportError(f"The proxy in the environment refused with {error.status}.") from None
            case aiohttp.ClientHttpProxyError():
                return f"the proxy answered {error.status}"
            case aiohttp.ClientProxyConnectionError() | aiohttp.ClientConnectorDNSError() if self._proxy:
                absence = f"the proxy at {error.host}:{error.port} can't be reached"
            case aiohttp.ClientConnectorDNSError():
                absence = "its name did not resolve"
            case aiohttp.ClientConnectorError(os_error=ConnectionRefusedError()):
                absence = "it refused the connection"
            case aiohttp.ClientConnectorError(errno=errno.EHOSTUNREACH | errno.ENETUNREACH):
                absence = "there is no route to it"
            case aiohttp.ClientConnectorError(errno=None) if type(error.os_error) is OSError:
                absence = "each of its addresses refused the connection or has no route"
            case _:
                return "the connection broke"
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
        message = f"The sync server at {self._site.authority} is unreachable: {outage.cause}. Your changes wait here."
        return TransportError(self._tell("unreachable", message, since, until))

    def _tell(self, kind: NoticeKind, message: str, since: float | None = None, until: float | None = None) -> str:
        age = None if self._synced_at is None else max(0.0, time.time() - self._synced_at)
        self._on_notice(Notice(kind, self._site.host, message, since, until, age))
        return message


async def _in_pieces(body: bytes) -> AsyncIterator[memoryview]:
    """A body as views of itself. Given whole, it would be copied on its way to the socket."""
    for start in range(0, len(body), _PIECE):
        yield memoryview(body)[start : start + _PIECE]
        # Lets the loop read: a server that refuses an upload may answer and hang up before it has all been sent.
        await asyncio.sleep(1e-6)


def _wall(moment: int) -> float:
    return time.time() + (moment - steady()) / 1000
