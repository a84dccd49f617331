"""How each origin is doing, as the library's fetchers last saved it: at once for a pause, else within seconds."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from serialist.library.context import Context
from serialist.model.sharing import LimitRecord, SiteEvent
from serialist.store import frontier, works

SiteState = Literal["unreachable", "paused", "slowed", "ok"]
_WORST_FIRST = ("unreachable", "paused", "slowed", "ok")
_HISTORY_LENGTH = 20


@dataclass(frozen=True, slots=True)
class SiteStatus:
    origin: str
    """The address that its hosts share, or the name itself if that was never resolved."""
    hosts: tuple[str, ...]
    state: SiteState
    """Slowed: it has refused us, and we are staying below the pace at which it did."""
    window: int
    gap: float
    """Seconds between starts."""
    paused_until: float | None
    unreachable_since: float | None
    requests: int
    refusals: int
    last_request: float | None
    history: tuple[SiteEvent, ...]
    """Newest first."""
    trend: tuple[tuple[float, int], ...]
    """When the window changed, and to what; oldest first."""


def list_sites(context: Context) -> list[SiteStatus]:
    """Those in trouble first. On a shared server, only the hosts of the actor's own works."""
    with context.read() as tx:
        records = frontier.limits(tx)
        visible = {work.host for work in works.on_shelf(tx)} if context.shared else None
    by_origin: dict[str, dict[str, LimitRecord]] = defaultdict(dict)
    for key, record in sorted(records.items()):
        kind, _, host = key.partition(":")
        if kind == "host" and (visible is None or host in visible):
            by_origin[record.origin or host][host] = record
    now = context.now()
    found = [_status(origin, records.get(f"origin:{origin}"), hosts, now) for origin, hosts in by_origin.items()]
    return sorted(found, key=lambda site: (_WORST_FIRST.index(site.state), site.hosts))


def _status(name: str, origin: LimitRecord | None, hosts: dict[str, LimitRecord], now: float) -> SiteStatus:
    """Counts and history are the hosts' own, so that they say nothing of other tenants' hosts."""
    records = [*hosts.values(), *filter(None, [origin])]
    pause_ends = max((record.pace.get("paused_until") or 0) / 1000 for record in records)
    paused_until = pause_ends if pause_ends > now else None
    unreachable_since = min(filter(None, (host.unreachable_since for host in hosts.values())), default=None)
    pace = records[-1].pace
    state: SiteState = "ok"
    if unreachable_since is not None:
        state = "unreachable"
    elif paused_until is not None:
        state = "paused"
    elif pace.get("ceiling") or pace.get("gap"):
        state = "slowed"
    history = sorted((event for host in hosts.values() for event in host.history), reverse=True)
    return SiteStatus(
        name,
        tuple(hosts),
        state,
        window=pace.get("window") or 1,
        gap=max(record.gap for record in records),
        paused_until=paused_until,
        unreachable_since=unreachable_since,
        requests=sum(host.requests for host in hosts.values()),
        refusals=sum(host.refusals for host in hosts.values()),
        last_request=max((host.pace.get("last_start") or 0) / 1000 for host in hosts.values()) or None,
        history=tuple(history[:_HISTORY_LENGTH]),
        trend=origin.trend if origin else (),
    )
