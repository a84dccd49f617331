"""The aiohttp session that sites, sync servers and model servers are all asked through."""

import asyncio
import socket

import aiohttp
from aiohttp.abc import ResolveResult

from serialist.core.frontier.addresses import is_localhost
from serialist.model.version import __version__
from serialist.system.daemon_threads import DaemonThreads

# Below the five seconds after which common servers hang up, so that a reused connection is rarely a dead one.
_KEEP_ALIVE = 4
_LONGEST_HEADER = 65_536


class _DroppedError(aiohttp.ClientError):
    """Stands in for the errors on which aiohttp would send the request again by itself."""


async def _send_once(request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """A middleware that leaves every retry to the caller, who counts them."""
    try:
        return await handler(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise _DroppedError from error


class _Resolver(aiohttp.ThreadedResolver):
    """Names under `.localhost` are loopback, whatever the system would say."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        if not is_localhost(host):
            return await super().resolve(host, port, family)
        return [
            ResolveResult(hostname=host, host=address, port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST)
            for address, kind in (("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6))
        ]


def open_session() -> aiohttp.ClientSession:
    """A session on the running loop, with no cookies, decompression, retries or time limit of its own."""
    # So that a hanging name look-up can't hold up the loop's end, or Ctrl-C.
    asyncio.get_running_loop().set_default_executor(DaemonThreads())
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, resolver=_Resolver(), keepalive_timeout=_KEEP_ALIVE),
        headers={"User-Agent": f"Serialist/{__version__}", "Accept-Encoding": "identity"},
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        middlewares=(_send_once,),
        timeout=aiohttp.ClientTimeout(),
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    )
