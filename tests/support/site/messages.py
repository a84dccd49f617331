"""What the test site is asked, and the ways in which it can answer."""

from dataclasses import dataclass, field
from email.message import Message
from urllib.parse import parse_qsl


@dataclass
class Request:
    """One line of the log. Times are `time.monotonic()`."""

    method: str
    host: str
    target: str
    headers: Message
    body: bytes
    started: float
    concurrent: int = 0
    """Requests in flight when this one arrived, itself included."""
    status: int | None = None
    finished: float | None = None

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2]))


@dataclass
class Response:
    body: str | bytes = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0.0


@dataclass
class Reset:
    """Drops the connection with no answer."""


@dataclass
class Cut:
    """Promises the whole page, sends half of it, and hangs up."""


@dataclass
class Stall:
    """Goes quiet, before the headers or in mid-body, until `seconds` pass or `site.release()`; then carries on."""

    seconds: float = 120.0
    mid_body: bool = False


def busy(retry_after=1, status=429):
    return Response("<h1>Too many requests</h1>", status, headers={"Retry-After": str(retry_after)})
