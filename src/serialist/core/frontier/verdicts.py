"""What the gate is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from serialist.core.frontier.addresses import Reach
from serialist.model.errors import SerialistError


class Site(NamedTuple):
    """What one robots.txt governs."""

    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == (443 if self.scheme == "https" else 80) else f"{host}:{self.port}"


class Constraint(NamedTuple):
    kind: Literal["host", "origin", "egress"]
    key: str


EGRESS = Constraint("egress", "")


@dataclass(frozen=True, slots=True, eq=False)
class Ticket:
    """One request that wants to go out. Two tickets for one URL are two requests."""

    site: Site
    path: str
    """With the query."""
    background: bool = False
    needs_rules: bool = True
    """False for the fetch of robots.txt itself, which is also how a server is probed."""
    reach: Reach | None = None


@dataclass(frozen=True, slots=True)
class Permit:
    """Leave to send one request. It names its slots, so that they are freed whatever the name resolves to later."""

    number: int
    host: Constraint
    origin: Constraint
    address: str | None
    """Where to connect; None behind a proxy."""
    windows: tuple[int, int]
    """The host's and the origin's at admission: the levels that a refusal is blamed on."""
    issuer: object = field(compare=False, repr=False)


class PermitError(SerialistError):
    """A permit was completed twice, or at a gate that did not issue it."""


Result = Literal[
    "success",
    "cache_hit",
    "failure",
    "refusal",  # a failure that says we ask too much: a 429, a bot check, a 5xx with Retry-After
    "cancelled",
]


class Resolve(Struct, frozen=True):
    site: Site


class FetchRules(Struct, frozen=True):
    site: Site


class Claim(Struct, frozen=True):
    """Ask the other processes for a turn at a host or an origin."""

    constraint: Constraint


Work = Resolve | FetchRules | Claim

DeferKind = Literal[
    "origin_unmapped",
    "resolution_failed",
    "rules_not_fetched",
    "rules_unreachable",
    "retry_after",
    "rate_limited",
    "unreachable",
    "not_our_turn",
]
RejectKind = Literal["does_not_exist", "disallowed", "abandoned", "forbidden_address"]


class Admit(Struct, frozen=True):
    permit: Permit


class Defer(Struct, frozen=True):
    kind: DeferKind
    resume_at: int
    """Equal to now when no instant is known: wait for an event."""
    constraint: Constraint
    work: Work | None = None
    """A prerequisite that is due, and that nobody has begun."""


class Reject(Struct, frozen=True):
    kind: RejectKind
    detail: str = ""
    """The rule's line as published, the forbidden address, or why the site was given up."""


Verdict = Admit | Defer | Reject
