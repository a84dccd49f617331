"""Cookies by RFC 6265: the reader's own, and those that a site sets during a run. They stay in memory.

`http.cookiejar` drops cookies that browsers keep, such as one with an empty `Domain`; aiohttp's jar rewrites values.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime

from serialist.core.frontier.addresses import parse_address
from serialist.fetch.targets import Target, have_one_owner
from serialist.model.patterns import lazy_pattern

_MOST_PER_DOMAIN = 180
_LONGEST = 4096
_UNSENDABLE = lazy_pattern(r"[\x00-\x1f\x7f;\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Cookie:
    name: str
    value: str
    domain: str
    with_subdomains: bool = False
    path: str = "/"
    secure: bool = False
    expires: float | None = None
    is_readers: bool = False

    @property
    def is_sendable(self) -> bool:
        pair = f"{self.name}={self.value}"
        return pair != "=" and not _UNSENDABLE.search(pair)

    def goes_to(self, target: Target, now: float) -> bool:
        path = target.path.partition("?")[0]
        return (
            (self.with_subdomains or self.domain == target.site.host)
            and (path == self.path or path.startswith(self.path.removesuffix("/") + "/"))
            and (not self.secure or target.site.scheme == "https")
            and (self.expires is None or now < self.expires)
        )


class Jar:
    def __init__(self, readers_own: Iterable[Cookie] = ()) -> None:
        self._by_domain: dict[str, dict[tuple[str, str], Cookie]] = {}
        for cookie in readers_own:
            self._by_domain.setdefault(cookie.domain, {})[cookie.name, cookie.path] = cookie

    def cookies_for(self, target: Target, typed_host: str) -> list[Cookie]:
        """Those to send. The reader's go only to the typed site's owner: an export holds every login."""
        if not self._by_domain:
            return []
        host, now = target.site.host, time.time()
        found = [
            cookie
            for domain in _domains_of(host)
            for cookie in self._by_domain.get(domain, {}).values()
            if cookie.goes_to(target, now)
            and (not cookie.is_readers or (have_one_owner(host, typed_host) and have_one_owner(host, domain)))
        ]
        return sorted(found, key=lambda cookie: -len(cookie.path))

    def add_new(self, cookies: Iterable[Cookie]) -> None:
        """Takes the cookies that a script has set, unless the site has one of that name."""
        for cookie in cookies:
            kept = self._by_domain.setdefault(cookie.domain, {})
            if cookie.is_sendable and len(kept) < _MOST_PER_DOMAIN and all(name != cookie.name for name, _ in kept):
                kept[cookie.name, cookie.path] = cookie

    def receive(self, target: Target, headers: Iterable[str], *, logged_in: bool) -> None:
        """Keeps a response's cookies. What a site sets for a reader who is logged in is as private as the login."""
        for header in headers:
            if (cookie := parse_set_cookie(header, target)) is not None:
                kept = self._by_domain.setdefault(cookie.domain, {})
                if (key := (cookie.name, cookie.path)) in kept or len(kept) < _MOST_PER_DOMAIN:
                    kept[key] = replace(cookie, is_readers=logged_in)


def cookie_header(cookies: Iterable[Cookie]) -> str:
    return "; ".join(f"{cookie.name}={cookie.value}" if cookie.name else cookie.value for cookie in cookies)


def parse_set_cookie(header: str, target: Target) -> Cookie | None:
    pair, *rest = header.split(";")
    name, equals, value = pair.partition("=")
    attributes = {key.strip().lower(): text.strip() for key, _, text in (part.partition("=") for part in rest)}
    host = target.site.host
    domain = attributes.get("domain", "").lstrip(".").lower()
    if (
        not equals
        or len(pair) > _LONGEST
        or (domain and not (domain in _domains_of(host) and have_one_owner(host, domain)))
    ):
        return None
    path = attributes.get("path", "")
    if not path.startswith("/"):
        path = target.path.partition("?")[0].rpartition("/")[0] or "/"
    secure = "secure" in attributes
    cookie = Cookie(name.strip(), value.strip(), domain or host, bool(domain), path, secure, _expiry(attributes))
    return cookie if cookie.is_sendable else None


def _expiry(attributes: dict[str, str]) -> float | None:
    try:
        if "max-age" in attributes:
            return time.time() + int(attributes["max-age"])
        return parsedate_to_datetime(attributes.get("expires", "")).timestamp()
    except (ValueError, OverflowError):
        return None


def _domains_of(host: str) -> list[str]:
    if parse_address(host) is not None:
        return [host]
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]
