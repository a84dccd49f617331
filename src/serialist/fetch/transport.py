"""Exactly one request on the wire: no redirect, retry, cookie or name look-up of the client's own."""

import asyncio
import errno
import re
import socket
import ssl
from functools import cached_property

import aiohttp
from msgspec import Struct
from yarl import URL

from serialist.core.frontier.verdicts import Site
from serialist.fetch import clock
from serialist.fetch.bodies import Body, DamagedBodyError, TooLargeError
from serialist.fetch.responses import Fault, WireResponse
from serialist.fetch.targets import Target
from serialist.model.patterns import lazy_pattern
from serialist.system.http_session import open_session
from serialist.system.trust import tls_context

_NO_ROUTE = {errno.ENETUNREACH, errno.EHOSTUNREACH, errno.ENETDOWN, errno.EHOSTDOWN, errno.EADDRNOTAVAIL}
_COMPRESSED = ("gzip", "x-gzip", "deflate")
_NOT_OFFERED = ("br", "zstd", "compress")
_PAGE_START = lazy_pattern(rb"<(?:html|body)[\s>]", re.IGNORECASE)
_PAGE_END = lazy_pattern(rb"</(?:html|body)\s*>", re.IGNORECASE)


class Outgoing(Struct, frozen=True):
    target: Target
    headers: dict[str, str]
    address: str | None
    proxy: str | None
    max_bytes: int
    time_left: int
    silence: int
    """The attempt ends when nothing arrives for this long."""
    truncate: bool = False
    """Keep the start of a body that is too large."""
    posted: bytes | None = None


class Transport:
    def __init__(self) -> None:
        self._session = open_session()

    async def close(self) -> None:
        await self._session.close()

    async def send(self, outgoing: Outgoing) -> WireResponse | Fault:
        if outgoing.proxy is not None and not outgoing.proxy.startswith(("http://", "https://")):
            return Fault("unusable", "the proxy in the environment is not an http or https proxy", received=None)
        ends_at = clock.now() + outgoing.time_left
        try:
            async with asyncio.timeout(outgoing.time_left / 1000):
                response = await self._start(outgoing)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return _fault_of(error)
        try:
            return await _read(response, outgoing, ends_at)
        finally:
            response.release()  # closes the connection if the body was not read to its end

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return tls_context()

    async def _start(self, outgoing: Outgoing) -> aiohttp.ClientResponse:
        site = outgoing.target.site
        # With the address in the URL, aiohttp connects to what was admitted, and pools connections by it.
        endpoint = site if outgoing.address is None else Site(site.scheme, outgoing.address, site.port)
        is_secure = site.scheme == "https"
        silence = outgoing.silence / 1000
        return await self._session.request(
            "GET" if outgoing.posted is None else "POST",
            URL(f"{endpoint}{outgoing.target.path}", encoded=True),
            data=outgoing.posted,
            headers={"Host": site.authority, "Accept-Encoding": Body.ENCODINGS, **outgoing.headers},
            allow_redirects=False,
            proxy=outgoing.proxy,
            proxy_headers={"User-Agent": outgoing.headers["User-Agent"]} if outgoing.proxy else None,
            ssl=self._trust if is_secure else True,
            server_hostname=site.host.rstrip(".") if is_secure and outgoing.address else None,
            timeout=aiohttp.ClientTimeout(connect=silence, sock_read=silence),
        )


async def _read(response: aiohttp.ClientResponse, outgoing: Outgoing, ends_at: int) -> WireResponse | Fault:
    bare = WireResponse(response.status, response.headers)
    # A pause must begin now, and not when the server has finished explaining it.
    if bare.is_worth_retrying or bare.is_bot_check or bare.status == 304 or bare.location is not None:
        return bare
    encoding = response.headers.get("Content-Encoding", "").strip().lower()
    if encoding in _NOT_OFFERED:
        return Fault("unusable", f"it answered in the encoding {encoding}, which was not asked for", answered=True)
    body = Body(outgoing.max_bytes, compressed=encoding in _COMPRESSED, announced=response.content_length)
    last_heard = 0
    is_unmeasured = response.content_length is None and "Transfer-Encoding" not in response.headers
    closed = _closing_of(response) if is_unmeasured else None
    try:
        if (response.content_length or 0) > outgoing.max_bytes and not outgoing.truncate:
            raise TooLargeError
        if bare.status == 206:
            raise DamagedBodyError
        async with asyncio.timeout((ends_at - clock.now()) / 1000):
            while chunk := await response.content.readany():
                body.add(chunk)
                last_heard = clock.now()
        whole = body.whole()
        is_unproven = is_unmeasured and encoding not in _COMPRESSED and not _PAGE_END.search(whole)
        if is_unproven and closed is not None and closed.done() and closed.exception():
            raise DamagedBodyError
        may_be_cut = is_unproven and bare.status == 200 and _PAGE_START.search(whole) is not None
        return WireResponse(bare.status, bare.headers, whole, body.received, may_be_cut)
    except TooLargeError:
        if outgoing.truncate:
            return WireResponse(bare.status, bare.headers, body.so_far(), body.received)
        return Fault("too_large", f"it is larger than the limit of {outgoing.max_bytes >> 20} MiB", True, body.received)
    except TimeoutError:
        if last_heard > ends_at - outgoing.time_left // 3:
            return Fault("trickle", "its answer was still trickling in at the deadline", True, body.received)
        return Fault("timeout", "its answer stalled halfway", True, body.received)
    except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, DamagedBodyError):
        return Fault("reset", "its answer was cut short or damaged", True, body.received)


def _closing_of(response: aiohttp.ClientResponse) -> asyncio.Future[None] | None:
    """aiohttp takes a reset for the end of a body that has no length. Only this future tells them apart."""
    protocol = response.connection.protocol if response.connection else None
    closed = None if protocol is None else protocol.closed
    if closed is not None:
        closed.add_done_callback(lambda done: done.cancelled() or done.exception())
    return closed


def _fault_of(error: Exception) -> Fault:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            why = getattr(error.certificate_error, "verify_message", "it could not be verified").rstrip(".")
            return Fault("certificate", f"its certificate is not trusted ({why})", received=None)
        case aiohttp.ClientConnectorSSLError() if not isinstance(error.os_error, ssl.SSLEOFError):
            return Fault("unusable", "no secure connection could be agreed; it may only speak http", received=None)
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientConnectorDNSError():
            return Fault("absent", f"the proxy at {error.host}:{error.port} can't be reached", received=None)
        case aiohttp.ClientHttpProxyError():
            kind = "the proxy answered" if error.status >= 500 else "the proxy refused with"
            return Fault("reset" if error.status >= 500 else "unusable", f"{kind} {error.status}", received=None)
        case aiohttp.ClientConnectorError(os_error=ConnectionRefusedError()):
            return Fault("absent", "the connection was refused", received=None)
        case aiohttp.ClientConnectorError(os_error=cause) if _has_no_route(cause):
            return Fault("absent", "there is no route to it", received=None)
        case aiohttp.ClientConnectorError():
            return Fault("reset", "the connection failed", received=None)
        case TimeoutError():
            reached = not isinstance(error, aiohttp.ConnectionTimeoutError)
            return Fault("timeout", "it did not answer in time", received=0 if reached else None)
        case aiohttp.ClientResponseError():
            return Fault("reset", "its answer was not valid HTTP")
        case ValueError():
            return Fault("unusable", "the address, the proxy or a header can't be sent as it is", received=None)
    return Fault("reset", "the connection was dropped before an answer")


def _has_no_route(cause: OSError) -> bool:
    return cause.errno in _NO_ROUTE or cause.errno == errno.EAFNOSUPPORT or isinstance(cause, socket.gaierror)
