"""The sides of a site's suggested rules that the reader has turned down."""

import json
from collections.abc import Iterable

from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.store import intent
from serialist.store.transaction import Tx

_KIND = "dismissed-suggestion"


def put(tx: Tx, site: str, sides: Iterable[str], now: float) -> None:
    body = json.dumps({"version": 1, "sides": sorted(sides)})
    intent.put(tx, SiteRecord(id_from(_KIND, site), site, _KIND, body, now))


def of_site(tx: Tx, site: str) -> set[str]:
    bodies = (json.loads(record.body) for record in intent.find(tx, SiteRecord, host=site, kind=_KIND))
    return {side for body in bodies if body.get("version") == 1 for side in body["sides"]}
