"""Requests to sites, what comes of them, and what is said meanwhile."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from serialist.model.network.browsing import Steering
from serialist.model.secrets.full_addresses import FullAddresses

if TYPE_CHECKING:
    from asyncio import Lock

FailureKind = Literal[
    "disallowed",  # by robots.txt; the reason quotes the rule
    "does_not_exist",
    "forbidden_address",
    "untrusted_certificate",
    "over_limit",
    "unreachable",
    "gave_up",  # still deferred, failing or paused when the wait ran out
    "bot_check",
    "no_browser",
    "over_budget",
]
NoticeKind = Literal["waiting", "paused", "sent", "late", "abandoned", "unreachable", "recovered"]

MAX_PAGE_BYTES = 16 * 2**20
MAX_IMAGE_BYTES = 32 * 2**20
"""Both count a body after decompression."""


@dataclass(frozen=True, slots=True)
class AddressPolicy:
    """Which private, loopback and link-local addresses may be fetched."""

    strict: bool = False
    """For a shared server: a typed address vouches for nothing."""
    allowed: tuple[IPv4Network | IPv6Network, ...] = ()
    """Always allowed."""


class Toll(Protocol):
    """Meters each request on the wire: attempts, redirects, robots.txt. It may block, and never raises."""

    def admit(self) -> "Failure | Callable[[int | None], None]":
        """A refusal, or what to call once afterwards with the bytes received (None: nothing reached the site)."""

    def refused(self, kind: Literal["refused", "bot_check"], message: str) -> None:
        """Notes that the site refused a request that was admitted. This must not block."""


@dataclass(frozen=True, slots=True)
class Notice:
    """A change in a request's or a server's state."""

    kind: NoticeKind
    host: str
    message: str
    """One line for the reader."""
    since: float | None = None
    until: float | None = None
    """Wall time of the pause's end, or of the next try."""
    stored_age: float | None = None


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    typed_url: str
    """The address that the user gave for this work. Only it can vouch for a private address."""
    purpose: Literal["page", "image", "feed"] = "page"
    referer: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    background: bool = False
    screen_is_waiting: bool = False
    """A web page waits on it, so it has the short deadline."""
    render: "Rendering | None" = None
    """Run the page's scripts in the optional browser, and answer with the resulting document."""
    form: tuple[tuple[str, str], ...] | None = None
    """Post these fields, as the answer to an age gate."""
    is_adult: bool = False
    """An age gate may have been passed for it, so its answer is not for other readers."""
    stored_age: float | None = None
    """Seconds since the stored answer was fetched; None when there is none."""
    on_notice: Callable[[Notice], None] | None = None
    """Called from the fetcher's thread."""
    cookie_file: Path | None = None
    """The reader's cookies.txt, in place of the fetcher's own."""
    visitor: str = ""
    """Whose request this is. Visitors never see each other's cookies."""
    toll: Toll | None = None
    reusable: bool = False
    """Any earlier copy will do, as for the first fetch of a listed chapter or of an image."""
    secrets: FullAddresses | None = None
    """The work's password or token. The addresses above and the answer are without it."""


@dataclass(frozen=True, slots=True)
class Response:
    """A whole answer that is not worth retrying: 2xx, 304, or a 4xx other than 429."""

    url: str
    """After redirects."""
    status: int
    body: bytes
    content_type: str = ""
    etag: str | None = None
    last_modified: str | None = None
    moved_permanently: bool = False
    """There were redirects, and each was a 301 or 308."""
    used_cookies: bool = False
    """The reader's own cookies or secret went with it, so it is never shared."""
    headers: tuple[tuple[str, str], ...] = ()
    """For a page's script: those by which an API counts its pages."""


@dataclass(slots=True, eq=False)
class Visit:
    """What the renderings of one download share, by address."""

    files: dict[str, Response] = field(default_factory=dict)
    digests: dict[str, int] = field(default_factory=dict)
    lost: dict[str, str] = field(default_factory=dict)
    """Why scripts and styles on other sites could not be had."""
    locks: "dict[str, Lock]" = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Rendering:
    steering: Steering
    visit: Visit
    shell: Response | None = None
    """The page as the site sent it, if it was just fetched."""


@dataclass(frozen=True, slots=True)
class Failure:
    kind: FailureKind
    reason: str
    retry_at: float | None = None


Outcome = Response | Failure


class Fetching(Protocol):
    """The one way to a site. Safe to call from any thread."""

    def submit(self, request: Request) -> Future[Outcome]:
        """Queues a request. The future always gets an outcome, unless it is cancelled, which drops the request."""

    def report_bot_check(self, url: str) -> None:
        """Says that an answer was a bot check, so that its host and origin are paused."""

    def try_now(self, host: str) -> None:
        """Probes a host at once. It never shortens a pause that the site asked for."""
