"""The sites for which the reader has told the app that they are of age."""

from serialist.library.context import Context
from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.store import intent


def _kind(context: Context) -> str:
    return f"adult:{context.actor.user}"


def hosts(context: Context) -> set[str]:
    with context.read() as tx:
        return {record.host for record in intent.find(tx, SiteRecord, kind=_kind(context))}


def confirm(context: Context, host: str) -> None:
    with context.write() as tx:
        intent.put(tx, SiteRecord(id_from(_kind(context), host), host, _kind(context), '{"version":1}', context.now()))
