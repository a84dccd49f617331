"""How each origin is doing, as the library's fetchers last saved it: at once for a pause, else within seconds."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

from serialist.core.frontier.records import LAST_STATUS, as_of
from serialist.library.context import Context
from serialist.model.network.site_limits import LimitRecord, SiteEvent
from serialist.store import frontier, works
from serialist.store.server import site_use
from serialist.store.server.site_use import Use
from serialist.store.transaction import Tx

SiteState = Literal["unreachable", "paused", "failing", "slowed", "ok"]
_WORST_FIRST = ("unreachable", "paused", "failing", "slowed", "ok")
_HISTORY_LENGTH = 20


@dataclass(frozen=True, slots=True)
class SiteStatus:
    origin: str
    """The address that its hosts share, or the name itself if that was never resolved."""
    hosts: tuple[str, ...]
    state: SiteState
    """Slowed: it has refused us, and we are staying below the pace at which it did."""
    window: int
    """It widens with anybody's requests, so a shared server tells it only to its operator."""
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
    failure: int | None = None
    """The status with which its latest request failed; 0 if it had none."""


def list_sites(context: Context) -> list[SiteStatus]:
    """Those in trouble first. On a shared server, the hosts of the project's works, with its own requests alone."""
    now = context.now()
    with context.read() as tx:
        records = {key: as_of(record, now) for key, record in frontier.limits(tx).items()}
        found = _of_project(tx, records, now) if context.shared else _of_all(records, now)
    return sorted(found, key=lambda site: (_WORST_FIRST.index(site.state), site.hosts))


def _of_all(records: dict[str, LimitRecord], now: float) -> list[SiteStatus]:
    by_origin: dict[str, dict[str, LimitRecord]] = defaultdict(dict)
    for key, record in sorted(records.items()):
        kind, _, host = key.partition(":")
        if kind == "host":
            by_origin[record.origin or host][host] = record
    return [_status(origin, records.get(f"origin:{origin}"), hosts, now) for origin, hosts in by_origin.items()]


def _of_project(tx: Tx, records: dict[str, LimitRecord], now: float) -> list[SiteStatus]:
    """Counts and history are the project's own. The pace, a pause and an outage bind it like everyone else."""
    uses, shelved = site_use.by_host(tx), works.on_shelf(tx)
    own = {key: replace(record, trend=()) for key, record in records.items() if key.startswith("origin:")}
    for host in {work.host for work in shelved if work.checked_at or work.host in uses}:
        key, use = f"host:{host}", uses.get(host, Use())
        record = records.get(key) or LimitRecord(key, {}, 0)
        own[key] = replace(
            record,
            pace={**record.pace, "last_start": round(min(use.last_request or 0, now) * 1000)},
            requests=use.requests,
            refusals=use.refusals,
            history=tuple(event._replace(at=min(event.at, now)) for event in use.history),
        )
    return _of_all(own, now)


def _status(name: str, origin: LimitRecord | None, hosts: dict[str, LimitRecord], now: float) -> SiteStatus:
    records = [*hosts.values(), *filter(None, [origin])]
    pause_ends = max((record.pace.get("paused_until") or 0) / 1000 for record in records)
    paused_until = pause_ends if pause_ends > now else None
    unreachable_since = min(filter(None, (host.unreachable_since for host in hosts.values())), default=None)
    pace = records[-1].pace
    statuses = (status for host in hosts.values() if (status := host.pace.get(LAST_STATUS)) is not None)
    failures = [int(status) for status in statuses if status in (0, 401, 403) or status >= 500]
    state: SiteState = "ok"
    if unreachable_since is not None:
        state = "unreachable"
    elif paused_until is not None:
        state = "paused"
    elif failures:
        state = "failing"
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
        failure=max(failures, default=None),
    )
