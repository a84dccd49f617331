"""What the processes of one library tell each other about sites. All times are wall times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

LEASE_SECONDS = 30
"""A process that is silent for this long loses its turns."""

EventKind = Literal["refused", "bot_check", "unreachable", "recovered", "robots_failed", "gave_up"]


class SiteEvent(NamedTuple):
    at: float
    kind: EventKind
    message: str


@dataclass(frozen=True, slots=True)
class LimitRecord:
    """A host or an origin, as the last process to use it left it."""

    key: str
    """`host:NAME` or `origin:ADDRESS`."""
    pace: Mapping[str, int | None]
    """The frontier's own figures, in milliseconds."""
    gap: float
    """Seconds between starts, whether set, published or learned."""
    origin: str | None = None
    """A host's."""
    requests: int = 0
    refusals: int = 0
    unreachable_since: float | None = None
    history: tuple[SiteEvent, ...] = ()
    trend: tuple[tuple[float, int], ...] = ()
    """When the window changed, and to what."""


@dataclass(frozen=True, slots=True)
class RulesRecord:
    site: str
    host: str
    body: bytes | None
    """robots.txt as published; None while it can't be fetched."""
    at: float
    """When it was fetched, or when fetching it first failed."""


@dataclass(slots=True)
class Changes:
    claims: list[str] = field(default_factory=list)
    releases: list[str] = field(default_factory=list)
    limits: list[LimitRecord] = field(default_factory=list)
    rules: list[RulesRecord] = field(default_factory=list)
    renew: bool = False

    def __bool__(self) -> bool:
        return bool(self.claims or self.releases or self.limits or self.rules or self.renew)


@dataclass(frozen=True, slots=True)
class Standing:
    granted: Mapping[str, LimitRecord | None] = field(default_factory=dict)
    """The claims whose turn has now come."""
    rules: Sequence[RulesRecord] = ()
    """Of the hosts among them."""
    contested: frozenset[str] = frozenset()
    """Our keys that another process is waiting for."""
    evicted: bool = False
    """Our lease had run out, and all earlier claims are gone."""


class SharedLimits(Protocol):
    """One process's place in the queues for hosts and origins. Calls block, and raise StorageError."""

    def exchange(self, changes: Changes) -> Standing:
        """Applies all of the changes or none. Any change renews the lease; with none, nothing is written."""

    def leave(self, changes: Changes) -> None:
        """Saves the records and gives up every claim."""
