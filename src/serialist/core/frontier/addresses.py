"""Which addresses a request may be sent to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Literal

from serialist.model.network.fetching import AddressPolicy

AddressClass = Literal["public", "private", "loopback", "link_local", "unusable"]

_NAT64 = IPv6Network("64:ff9b::/96")
_IPV4_COMPATIBLE = IPv6Network("::/96")
# Older versions of Python count parts of these as global.
_NOT_GLOBAL = (IPv4Network("192.0.0.0/24"), IPv6Network("64:ff9b:1::/48"), IPv6Network("fec0::/10"))
_PRIVATE_SUFFIXES = (".local", ".internal", ".lan", ".home.arpa", ".localdomain")


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """The address that packets end up at: an IPv4 address wrapped in IPv6 is unwrapped. None for a name."""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64 or (address in _IPV4_COMPATIBLE and int(address) > 1):
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def is_localhost(name: str) -> bool:
    """Whether a name is `localhost` or under it, and so loopback without a look-up (RFC 6761)."""
    return f".{name.rstrip('.')}".endswith(".localhost")


@lru_cache(maxsize=4096)
def classify(address_or_name: str) -> AddressClass:
    """Whether an address is public, private and so on. A name that only a proxy can resolve goes by its spelling."""
    address = parse_address(address_or_name)
    if address is None:
        name = address_or_name.rstrip(".")
        if is_localhost(name):
            return "loopback"
        return "private" if "." not in name or name.endswith(_PRIVATE_SUFFIXES) else "public"
    # A connection to the unspecified address arrives at this machine.
    if address.is_loopback or address.is_unspecified:
        return "loopback"
    if address.is_link_local:
        return "link_local"
    if any(address in network for network in _NOT_GLOBAL):
        return "private"
    if address.is_multicast or address.is_reserved:
        return "unusable"
    return "public" if address.is_global else "private"


def origin_of(address: str, *, by_network: bool = False) -> str:
    """The key that all names at this address share: the address, or its /24 or /48."""
    parsed = parse_address(address)
    if parsed is None:
        return address
    return str(ip_network((parsed, 24 if parsed.version == 4 else 48), strict=False) if by_network else parsed)


@dataclass(frozen=True, slots=True)
class Reach:
    """Which addresses a request may go to, given the address that the user typed."""

    policy: AddressPolicy
    typed_class: Callable[[], AddressClass] = lambda: "public"
    """Asked late: a request may be queued before the typed name is resolved."""

    def allows(self, address_or_name: str) -> bool:
        found = classify(address_or_name)
        if found in ("public", "unusable"):
            return found == "public"
        if not self.policy.strict and found == self.typed_class():
            return True
        address = parse_address("127.0.0.1" if is_localhost(address_or_name) else address_or_name)
        return address is not None and any(address in network for network in self.policy.allowed)
