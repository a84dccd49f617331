"""The names that the reader has given devices since they joined."""

import json

from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.store import intent
from serialist.store.transaction import Tx

_KIND, _NO_HOST = "device-name", "devices.invalid"


def put(tx: Tx, device: str, name: str, now: float) -> None:
    body = json.dumps({"version": 1, "device": device, "name": name})
    intent.put(tx, SiteRecord(id_from(_KIND, device), _NO_HOST, _KIND, body, now))


def by_device(tx: Tx) -> dict[str, str]:
    bodies = (json.loads(record.body) for record in intent.find(tx, SiteRecord, kind=_KIND))
    return {body["device"]: body["name"] for body in bodies if body.get("version") == 1}
