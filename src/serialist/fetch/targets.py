"""A URL, taken apart once, as a browser would read it."""

from functools import cache, lru_cache
from typing import Any

import ada_url
from msgspec import Struct
from publicsuffixlist import PublicSuffixList

from serialist.core.frontier.addresses import parse_address
from serialist.core.frontier.verdicts import Site

MAX_URL_LENGTH = 16_384


class Target(Struct, frozen=True):
    url: str
    """Without its fragment."""
    site: Site
    path: str
    """With the query."""
    login: str = ""
    """`name:password` from the URL, still escaped."""


def target_of(url: str) -> Target | None:
    """Parses a URL. None unless it is an http or https address."""
    try:
        whole = ada_url.normalize_url(url).partition("#")[0]
    except ValueError:
        return None
    scheme, _, rest = whole.partition("://")
    if scheme not in ("http", "https") or len(whole) > MAX_URL_LENGTH:
        return None
    authority, _, path = rest.partition("/")
    login, _, authority = authority.rpartition("@")
    host, colon, port = authority.rpartition(":")
    if not colon or authority.endswith("]"):
        host, port = authority, "443" if scheme == "https" else "80"
    return Target(whole, Site(scheme, host.strip("[]"), int(port)), f"/{path}", login)


@lru_cache(maxsize=1024)
def registrable_domain(host: str) -> str:
    """The part of a name that has one owner. An address, or a name with no such part, stands for itself."""
    if parse_address(host) is not None:
        return host
    return str(_suffixes().privatesuffix(host) or host)


def have_one_owner(host: str, other: str) -> bool:
    return host == other or registrable_domain(host) == registrable_domain(other)


@cache
def _suffixes() -> Any:
    return PublicSuffixList()
