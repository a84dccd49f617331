"""Fetchers, their claims on hosts and origins, and what they have learned there."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from serialist.model.network.site_limits import LimitRecord, RulesRecord, SiteEvent
from serialist.store.tables.fetch import fetchers, robots_files, site_claims, site_limits
from serialist.store.transaction import Tx, in_batches

_FORMAT = 1

_ours, _theirs = site_claims.alias("ours"), site_claims.alias("theirs")
# Built once: these run whenever a new host is met.
_FETCHERS = select(fetchers)
_RIVALS = (
    select(_ours.c.key, _theirs.c.place < _ours.c.place)
    .join_from(_ours, _theirs, (_ours.c.key == _theirs.c.key) & (_ours.c.fetcher != _theirs.c.fetcher))
    .where(_ours.c.fetcher == bindparam("who"))
)
_RELEASE = delete(site_claims).where(site_claims.c.fetcher == bindparam("who"), site_claims.c.key == bindparam("what"))
_LIMITS = select(site_limits).where(site_limits.c.key.in_(bindparam("keys", expanding=True)))
_RULES = select(robots_files).where(robots_files.c.host.in_(bindparam("hosts", expanding=True)))


class FetcherRow(NamedTuple):
    id: str
    machine: str
    pid: int
    lease_ends: float


def all_fetchers(tx: Tx) -> list[FetcherRow]:
    return [FetcherRow(*row) for row in tx.sql.execute(_FETCHERS)]


def register(tx: Tx, fetcher: FetcherRow) -> None:
    tx.upsert(fetchers, [fetcher._asdict()])


def remove_fetcher(tx: Tx, fetcher: str) -> None:
    tx.sql.execute(delete(site_claims).where(site_claims.c.fetcher == fetcher))
    tx.sql.execute(delete(fetchers).where(fetchers.c.id == fetcher))


def claim(tx: Tx, fetcher: str, keys: Sequence[str], *, is_alone: bool) -> None:
    if keys:
        place = 0 if is_alone else (tx.sql.scalar(select(func.max(site_claims.c.place))) or 0) + 1
        tx.insert_new(site_claims, [{"key": key, "fetcher": fetcher, "place": place} for key in keys])


def release(tx: Tx, fetcher: str, keys: Sequence[str]) -> None:
    if keys:
        tx.sql.execute(_RELEASE, [{"who": fetcher, "what": key} for key in keys])


def rivalries(tx: Tx, fetcher: str) -> tuple[set[str], set[str]]:
    """The hosts and origins where another fetcher is queued ahead of this one, and those where one is behind."""
    rows = tx.sql.execute(_RIVALS, {"who": fetcher}).all()
    return {key for key, is_ahead in rows if is_ahead}, {key for key, is_ahead in rows if not is_ahead}


def save_limits(tx: Tx, records: Sequence[LimitRecord]) -> None:
    latest = {record.key: record for record in records}
    tx.upsert(site_limits, [{"key": key, "record": _encode(record)} for key, record in latest.items()])


def limits(tx: Tx, keys: Sequence[str] | None = None) -> dict[str, LimitRecord]:
    if keys is None:
        rows = list(tx.sql.execute(select(site_limits)))
    else:
        rows = [row for batch in in_batches(keys) for row in tx.sql.execute(_LIMITS, {"keys": batch})]
    return {key: record for key, text in rows if (record := _decode(key, text)) is not None}


def save_rules(tx: Tx, records: Sequence[RulesRecord]) -> None:
    latest = {record.site: record for record in records}.values()
    tx.upsert(
        robots_files, [{"host": each.host, "site": each.site, "body": each.body, "at": each.at} for each in latest]
    )


def rules(tx: Tx, hosts: Sequence[str]) -> list[RulesRecord]:
    rows = (row for batch in in_batches(hosts) for row in tx.sql.execute(_RULES, {"hosts": batch}))
    return [RulesRecord(row.site, row.host, row.body, row.at) for row in rows]


def _encode(record: LimitRecord) -> str:
    figures = {name: getattr(record, name) for name in LimitRecord.__slots__ if name != "key"}
    return json.dumps({"format": _FORMAT, **figures}, separators=(",", ":"))


def _decode(key: str, text: str) -> LimitRecord | None:
    """Parses a stored limit. None if it can't be read: learning it again costs less than refusing to fetch."""
    try:
        figures = json.loads(text)
        if figures.pop("format") != _FORMAT:
            return None
        history = tuple(SiteEvent(*event) for event in figures.pop("history"))
        trend = tuple((at, window) for at, window in figures.pop("trend"))
        return LimitRecord(key, history=history, trend=trend, **figures)
    except (ValueError, TypeError, KeyError, AttributeError):
        return None
