"""When Serialist guesses wrong: a site's overrides, reading the archive again, and pages handed over by a browser."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from serialist.library import secrets
from serialist.library.catalogue.lookup import resolve, resolve_chapter
from serialist.library.context import Context
from serialist.model.errors import NotFoundError, StorageError
from serialist.model.ids import id_from
from serialist.model.intent import SiteRecord
from serialist.model.pages import Overrides, Source
from serialist.model.urls import typed_url
from serialist.model.works import Result
from serialist.store import intent, works
from serialist.store.archive import chapters
from serialist.store.transaction import Tx

KIND = "overrides"
_VERSION = 1


def overrides(context: Context, host: str) -> Overrides:
    with context.read() as tx:
        return overrides_in(tx, host)


def overrides_in(tx: Tx, host: str) -> Overrides:
    bare = host.removeprefix("www.")
    for name in dict.fromkeys((host, bare, f"www.{bare}")):
        if records := intent.find(tx, SiteRecord, host=name, kind=KIND):
            values = json.loads(records[-1].body)
            if values.pop("version") != _VERSION:
                raise StorageError(f"The overrides for {host} were saved by a newer Serialist. Upgrade to use them.")
            return Overrides(**values | {"drop": tuple(values["drop"])})
    return Overrides()


def set_overrides(context: Context, host: str, chosen: Overrides) -> None:
    with context.write() as tx:
        set_overrides_in(tx, host, chosen, context.now())


def set_overrides_in(tx: Tx, host: str, chosen: Overrides, now: float) -> None:
    from serialist.pages import check_overrides

    check_overrides(chosen)
    chosen = replace(chosen, contents_url=chosen.contents_url and secrets.take(tx, typed_url(chosen.contents_url), now))
    before = overrides_in(tx, host)
    body = json.dumps({"version": _VERSION, **asdict(chosen)}, sort_keys=True)
    intent.put(tx, SiteRecord(id_from(KIND, host), host, KIND, body, now))
    if (before.contents_url, before.next) != (chosen.contents_url, chosen.next):
        for work in works.on_host(tx, host):
            works.change(tx, work.pk, trail=None)


def original_page(context: Context, work: str, chapter: str) -> Source:
    """The chapter's first page, as it was fetched."""
    with context.read() as tx:
        found = resolve_chapter(tx, resolve(tx, work), chapter)
        if sources := chapters.sources(tx, found.pk or 0, found.version or 0):
            return sources[0]
    raise NotFoundError(f"The archive has no page for {found.title}.")


def reextract(context: Context, names: Sequence[str] = ()) -> list[Result]:
    """Reads the archived pages of these works, or of all, again. `edited` counts the chapters that changed."""
    from serialist.library.works.offline import read_archive_again

    with context.read() as tx:
        chosen = [resolve(tx, name) for name in names] or works.on_shelf(tx)
    return [read_archive_again(context, work) for work in chosen]


def hand_over(context: Context, url: str, html: str) -> Result:
    """Archives a chapter that only the reader's own browser can see."""
    from serialist.library.works.offline import take_page

    source = Source(typed_url(url), html.encode("utf-8", "replace"), "text/html; charset=utf-8")
    return take_page(context, secrets.handed_over(context, source))
