"""What came of one request on the wire, and what its headers mean."""

from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from time import time
from typing import Literal
from urllib.parse import quote

from msgspec import Struct
from multidict import CIMultiDictProxy

from serialist.core.frontier.verdicts import Result

LONGEST_RETRY_AFTER = 30 * 86_400
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))


class Fault(Struct, frozen=True):
    kind: Literal[
        "timeout",
        "reset",  # or a body that was cut short
        "trickle",  # the body was still arriving at the deadline
        "absent",
        "certificate",
        "too_large",
        "unusable",  # another attempt would end the same way
    ]
    reason: str
    answered: bool = False
    """The headers had arrived."""
    received: int | None = 0
    """Bytes of body; None when the request never reached the site."""

    @property
    def result(self) -> Result:
        return "failure" if self.kind in ("timeout", "reset", "trickle") else "cancelled"


class WireResponse(Struct, frozen=True):
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes = b""
    received: int = 0
    may_be_cut: bool = False
    """Only the end of the connection marked its end, and it does not end as a page should."""

    @property
    def reason(self) -> str:
        try:
            return f"it answered {self.status} {HTTPStatus(self.status).phrase}"
        except ValueError:
            return f"it answered {self.status}"

    @property
    def is_worth_retrying(self) -> bool:
        return self.status == 429 or self.status >= 500

    @property
    def is_bot_check(self) -> bool:
        """Whether a header declares a bot check. Other checks are known by their text, later."""
        headers = self.headers
        return headers.get("cf-mitigated") == "challenge" or headers.get("x-amzn-waf-action") in (
            "challenge",
            "captcha",
        )

    @property
    def location(self) -> str | None:
        location = self.headers.get("Location") if self.status in _REDIRECTS else None
        return None if location is None else quote(location, safe=_PRINTABLE, errors="surrogateescape")

    @property
    def retry_after(self) -> int | None:
        """The wait that `Retry-After` asks for, in milliseconds. A date is read against the server's own clock."""
        text = self.headers.get("Retry-After", "").strip() if self.status >= 300 else ""
        if not text:
            return None
        try:
            seconds = float(text)
        except ValueError:
            if (until := _date(text)) is None:
                return None
            seconds = max(0, until - (_date(self.headers.get("Date", "")) or time()))
        return int(min(seconds, LONGEST_RETRY_AFTER) * 1000) if seconds >= 0 else None

    @property
    def result(self) -> Result:
        if self.status == 429 or self.is_bot_check:
            return "refusal"
        if self.status >= 500:
            return "failure" if self.retry_after is None else "refusal"
        return "cache_hit" if self.status == 304 or self._is_from_cache() else "success"

    def text_header(self, name: str) -> str | None:
        """A header's value, or None unless it is fit to store and to send back."""
        value = self.headers.get(name)
        return value if value and value.isprintable() and len(value) <= 1024 else None

    def _is_from_cache(self) -> bool:
        headers = self.headers
        said = (headers.get(name, "") for name in ("Cache-Status", "X-Cache", "X-Cache-Status", "CF-Cache-Status"))
        return headers.get("Age", "0").strip("0 ") != "" or "hit" in " ".join(said).lower()


def _date(text: str) -> float | None:
    try:
        parts = parsedate_tz(text)
        return None if parts is None else float(mktime_tz(parts))
    except (ValueError, OverflowError):
        return None
