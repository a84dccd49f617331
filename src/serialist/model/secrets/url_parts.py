"""Which parts of an address are secret: its log-in, and the parameters that open a page but don't name it."""

import re
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from serialist.model.patterns import lazy_pattern

Secrecy = Literal["surely", "maybe"]

_SECRET_NAME = lazy_pattern(
    r"(?!.*(?:page|continuation|next|cursor))\w*(?:token|secret|passw(?:or)?d|passcode|passphrase|signature|credentials?)"
    r"|\w*(?:api|access|auth|secret|private|share|sharing|user|feed|rss|licen[cs]e|session|pass|rl|resource|app|member"
    r"|subscriber|subscription|preview|invite|login|magic|unlock)(?:key|code)"
    r"|o?auth|authori[sz]ation|sig|pass|pwd?|jwt|hmac|otp|bearer|phpsessid|jsessionid|aspsessionid\w*|sessid|sessionid"
)
# These name a page as often as they open one, so the value decides: how long it must be to count as a secret.
_DOUBTFUL_NAMES = {"key": 4, "access": 8, "session": 4} | dict.fromkeys(("code", "ticket", "invite", "sid", "sk"), 16)
_PLACE = lazy_pattern(
    r"(?:(?:ch|chap|chapter|part|ep|episode|page|post|book|story|vol|volume|arc|[cpv])[-_.]?\d{1,6}[-_.]?)+|\d{1,3}",
    re.IGNORECASE,
)
_WORDS = lazy_pattern(r"(?:(?:[A-Z]?[a-z]{1,14}|\d{1,9}|[a-z]{1,4}\d{1,3}|[^\0-\x7f]+)(?:[-_.+ /]|$))+")
_TELLTALE = lazy_pattern(r"secret|passw|token", re.IGNORECASE)
_LOGIN = lazy_pattern(r"(?<=://)[^/?#\s]*@")
PATH_SESSION = lazy_pattern(r";(?:jsessionid|phpsessid|sid)=[^/?#]*", re.IGNORECASE)
_ADDRESS_IN_TEXT = lazy_pattern(r"(?<![^\s'\"<(])[^\s'\"<(]*[?@][^\s'\"<>]*[^\s'\"<>.,:;)]")
# A password may hold any character, escaped or not. A name alone counts only in a web address.
_TYPED_LOGIN = lazy_pattern(r"^((?:[a-z]+://)?+)[^/?#:]*:(?!\d*[/?#]).*@|^(https?://)[^/?#]*@", re.IGNORECASE)


def secrecy(pair: str) -> Secrecy | None:
    """Whether one `name=value` is surely a secret, or maybe one; None if it is not."""
    name, _, value = pair.partition("=")
    shortest = _shortest(name)
    if shortest is None or len(value := unquote(value)) < max(shortest, 1) or _PLACE.fullmatch(value):
        return None
    if not shortest:
        return "surely"
    return "maybe" if not _WORDS.fullmatch(value) or (_TELLTALE.search(value) and " " not in value) else None


@lru_cache(maxsize=1024)
def _shortest(name: str) -> int | None:
    bare = re.sub(r"[\W_]", "", unquote(name[:100]).lower())
    return 0 if _SECRET_NAME.fullmatch(bare) else _DOUBTFUL_NAMES.get(bare)


def pairs_of(url: str) -> list[str]:
    return [pair for pair in url.partition("#")[0].partition("?")[2].split("&") if pair]


def secret_pairs(url: str) -> list[str]:
    return [pair for pair in pairs_of(url) if secrecy(pair)]


def login_of(url: str) -> str:
    """The address's `name:password@`, or an empty text."""
    start = url.find("://") + 3
    return found[0] if (found := _LOGIN.match(url, start)) else ""


def without_login(url: str) -> str:
    return url.replace(login_of(url), "", 1) if "@" in url else url


def with_pairs(url: str, pairs: list[str]) -> str:
    """The address with these parameters in place of its own."""
    rest, mark, fragment = url.partition("#")
    return f"{rest.partition('?')[0]}{'?' if pairs else ''}{'&'.join(pairs)}{mark}{fragment}"


def plain_url(url: str) -> str:
    """The address as it may be shown, stored and synced. One with no secret comes back as it is."""
    return _without_tokens(without_login(url))


def _without_tokens(url: str) -> str:
    if "=" not in url:
        return url
    url = PATH_SESSION.sub("", url)
    if secret := secret_pairs(url):
        url = with_pairs(url, [pair for pair in pairs_of(url) if pair not in secret])
    rest, _, fragment = url.partition("#")
    return rest if any(map(secrecy, re.split("[?&]", fragment))) else url


def has_secret(url: str) -> bool:
    return plain_url(url) != url


def surely_has_secret(url: str) -> bool:
    """Whether an address has a log-in or a sure token. In one that a site gave, a `key` more likely names a page."""
    return bool(login_of(url)) or "surely" in map(secrecy, pairs_of(url))


def without_secrets(message: str) -> str:
    """The message without the log-ins and tokens of the addresses that it quotes, even of invalid ones."""
    if "@" not in message and "=" not in message:
        return message
    return _ADDRESS_IN_TEXT.sub(lambda found: _without_tokens(_TYPED_LOGIN.sub(r"\1\2", found[0])), message)
