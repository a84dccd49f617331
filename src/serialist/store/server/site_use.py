"""What the actor's project has asked of each host."""

import json
from dataclasses import dataclass

from sqlalchemy import select

from serialist.model.network.site_limits import SiteEvent
from serialist.store.tables.server import site_use
from serialist.store.transaction import Tx

_HISTORY_LENGTH = 20


@dataclass(frozen=True, slots=True)
class Use:
    requests: int = 0
    refusals: int = 0
    last_request: float | None = None
    history: tuple[SiteEvent, ...] = ()
    """Oldest first."""

    def then(self, later: "Use") -> "Use":
        return Use(
            self.requests + later.requests,
            self.refusals + later.refusals,
            later.last_request or self.last_request,
            (*self.history, *later.history)[-_HISTORY_LENGTH:],
        )


def by_host(tx: Tx, host: str | None = None) -> dict[str, Use]:
    query = select(site_use).filter_by(project=tx.actor.project)
    found = {}
    for row in tx.sql.execute(query if host is None else query.filter_by(host=host)):
        history = tuple(SiteEvent(*event) for event in json.loads(row.history))
        found[row.host] = Use(row.requests, row.refusals, row.last_request, history)
    return found


def add(tx: Tx, host: str, news: Use) -> None:
    tx.lock(f"site use {tx.actor.project}")
    use = by_host(tx, host).get(host, Use()).then(news)
    row = {"requests": use.requests, "refusals": use.refusals, "last_request": use.last_request}
    tx.upsert(site_use, [row | {"project": tx.actor.project, "host": host, "history": json.dumps(use.history)}])
