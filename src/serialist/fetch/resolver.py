"""Where a site is: its addresses, or the proxy that finds them for us."""

import asyncio
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from serialist.core.frontier.addresses import AddressClass, Reach, classify, is_localhost, origin_of, parse_address
from serialist.core.frontier.gate import Gate
from serialist.core.frontier.verdicts import Site
from serialist.fetch import clock
from serialist.fetch.options import FetchOptions
from serialist.fetch.targets import registrable_domain
from serialist.system.proxies import proxy_for

Addresses = list[str] | Literal["does_not_exist", "failed"]
LookUp = Callable[[str], Addresses]

_LOOKUPS_AT_ONCE = 16
_LOOKUP_SECONDS = 20


def system_look_up(name: str) -> Addresses:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]
    except UnicodeError:
        return "does_not_exist"
    except OSError as error:
        is_unknown = error.errno in (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))
        # glibc says this only for NXDOMAIN. Other systems say it when offline, too.
        return "does_not_exist" if is_unknown and (sys.platform == "linux" or _has_network()) else "failed"


def _has_network() -> bool:
    import psutil  # Heavy: rarely needed.

    addresses = (entry for entries in psutil.net_if_addrs().values() for entry in entries)
    return any(
        entry.family == socket.AF_INET and classify(entry.address) in ("public", "private") for entry in addresses
    )


class Resolver:
    def __init__(self, gate: Gate, options: FetchOptions, look_up: LookUp) -> None:
        self._gate = gate
        self._options = options
        self._look_up = look_up
        self._lookups = asyncio.Semaphore(_LOOKUPS_AT_ONCE)
        self._addresses: dict[Site, list[str]] = {}
        self._working: dict[Site, str] = {}
        # A name keeps the class that it first had, so a public site can't rebind itself to a private address.
        self._first_class: dict[str, AddressClass] = {}

    def proxy_for(self, site: Site) -> str | None:
        return proxy_for(site, self._options.proxies)

    async def resolve(self, site: Site) -> bool:
        """Tells the gate where the site is. False when the look-up failed, and may work later."""
        if self.proxy_for(site) is not None:
            self._gate.resolved(site, registrable_domain(site.host), None, clock.now())
            return True
        found = await self._addresses_of(site.host)
        if isinstance(found, str):
            self._gate.resolution_failed(site, clock.now(), does_not_exist=found == "does_not_exist")
            return found == "does_not_exist"
        working = self._working.get(site)
        self._addresses[site] = sorted(found, key=lambda address: address != working)
        self._use(site, self._addresses[site][0])
        return True

    def connected(self, site: Site, address: str | None) -> None:
        if address is not None:
            self._working[site] = address

    def try_another(self, site: Site, failed: str | None) -> bool:
        """Moves on to the name's next address. False when the last has failed too, and the first is next again."""
        addresses = self._addresses.get(site, [])
        if failed is None or failed not in addresses or len(addresses) == 1:
            return False
        following = (addresses.index(failed) + 1) % len(addresses)
        self._use(site, addresses[following])
        return following != 0

    async def reach_for(self, typed: Site | None, site: Site) -> Reach:
        """How far the typed site vouches for a request to this one."""
        policy = self._options.address_policy
        if typed is None or policy.strict:
            return Reach(policy)
        if self.proxy_for(typed) is not None:
            return Reach(policy, partial(classify, typed.host))
        if typed.host not in self._first_class and typed.host != site.host:
            await self._addresses_of(typed.host)
        return Reach(policy, lambda: self._first_class.get(typed.host, "public"))

    async def hidden_by_proxy(self, site: Site, reach: Reach) -> str | None:
        """A shared server also looks for itself at where the proxy would go; the forbidden address, if it finds one."""
        if not self._options.address_policy.strict or self.proxy_for(site) is None:
            return None
        found = await self._addresses_of(site.host)
        return None if isinstance(found, str) else next((each for each in found if not reach.allows(each)), None)

    async def _addresses_of(self, name: str) -> Addresses:
        found: Addresses = "failed"
        if is_localhost(name):
            found = ["127.0.0.1", "::1"]
        elif parse_address(name) is not None:
            found = [name]
        else:
            async with self._lookups:
                with suppress(TimeoutError):
                    found = await asyncio.wait_for(asyncio.to_thread(self._look_up, name), _LOOKUP_SECONDS)
        if isinstance(found, str):
            return found
        # One fixed order, so that all processes, and all names with these addresses, agree on the origin.
        found = sorted(set(found), key=lambda address: (classify(address) != "public", ":" in address, address))
        self._first_class.setdefault(name, classify(found[0]))
        return [address for address in found if classify(address) == classify(found[0])]

    def _use(self, site: Site, address: str) -> None:
        self._gate.resolved(site, origin_of(address, by_network=self._options.origin_by_network), address, clock.now())
