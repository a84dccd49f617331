"""A site's overrides: the selectors and contents page that a reader gives when Serialist guesses wrong."""

import json
from dataclasses import asdict, replace

import msgspec

from serialist.library import url_secrets
from serialist.library.context import Context
from serialist.model.errors import StorageError
from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.model.pages import Overrides
from serialist.model.urls import typed_url, without_www
from serialist.store import intent, works
from serialist.store.transaction import Tx

KIND = "overrides"
_VERSION = 2


def of_host(context: Context, host: str) -> Overrides:
    with context.read() as tx:
        return of_host_in(tx, host)


def of_host_in(tx: Tx, host: str) -> Overrides:
    bare = without_www(host)
    for name in dict.fromkeys((host, bare, f"www.{bare}")):
        if records := intent.find(tx, SiteRecord, host=name, kind=KIND):
            values = json.loads(records[-1].body)
            if values.pop("version") > _VERSION:
                raise StorageError(f"The overrides for {host} were saved by a newer Serialist. Upgrade to use them.")
            return msgspec.convert(values, Overrides)
    return Overrides()


def as_json(chosen: Overrides) -> dict[str, object]:
    """`keep` came with version 2. Without it, every release can read them."""
    return {name: value for name, value in asdict(chosen).items() if value or name != "keep"}


def save(context: Context, host: str, chosen: Overrides) -> None:
    with context.write() as tx:
        save_in(tx, host, chosen, context.now())


def save_in(tx: Tx, host: str, chosen: Overrides, now: float) -> None:
    from serialist.pages.template.template import check_overrides  # Heavy: the page reader.

    check_overrides(chosen)
    chosen = replace(
        chosen, contents_url=chosen.contents_url and url_secrets.take(tx, typed_url(chosen.contents_url), now)
    )
    before = of_host_in(tx, host)
    body = json.dumps({"version": _VERSION if chosen.keep else 1, **as_json(chosen)}, sort_keys=True)
    intent.put(tx, SiteRecord(id_from(KIND, host), host, KIND, body, now))
    if (before.contents_url, before.next) != (chosen.contents_url, chosen.next):
        for work in works.on_host(tx, host):
            works.change(tx, work.pk, trail=None)
