"""Sites' rules and overrides as a file that readers can pass to each other."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import msgspec

from serialist.core.rules.codec import decode_rules, encode_rules
from serialist.core.rules.forms import Rules, StorableText
from serialist.core.rules.url_inference import is_one_page
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.overrides import as_json, of_host_in, save_in
from serialist.library.catalogue.site_pages import typed_site
from serialist.library.context import Context
from serialist.model.errors import InputError, NotFoundError
from serialist.model.pages import Overrides
from serialist.model.text import decode_file
from serialist.model.urls import host_of, typed_url, without_www
from serialist.store.transaction import Tx

LARGEST_FILE = 4 << 20
_KIND = "serialist-sites"
_FORMAT = 1


class _Header(msgspec.Struct):
    kind: Literal["serialist-sites"]
    format: int


class _Site(msgspec.Struct):
    host: str
    rules: Any = None
    overrides: Any = None


class _Overrides(msgspec.Struct, forbid_unknown_fields=True):
    contents_url: StorableText | None = None
    body: StorableText | None = None
    next: StorableText | None = None
    drop: tuple[StorableText, ...] = ()
    keep_repeated: bool = False
    keep: tuple[StorableText, ...] = ()


def export_sites(context: Context, hosts: Sequence[str]) -> str:
    """The sites' rules and overrides as JSON, without single pages that were set aside: those tell what was read."""
    shared = []
    with context.read() as tx:
        for site in dict.fromkeys(map(typed_site, hosts)):
            rules, overrides = rule_records.current(tx, site).rules, of_host_in(tx, site)
            if rules == Rules() and overrides == Overrides():
                raise NotFoundError(f"{site} has no rules or overrides to export. `serialist rules show` lists sites.")
            rules = replace(rules, aside=tuple(shape for shape in rules.aside if not is_one_page(shape)))
            shared.append(
                {
                    "host": site,
                    "rules": None if rules == Rules() else encode_rules(rules),
                    "overrides": None if overrides == Overrides() else as_json(overrides),
                }
            )
    return json.dumps({"kind": _KIND, "format": _FORMAT, "sites": shared}, indent=2)


def import_sites(context: Context, data: bytes, name: str) -> list[str]:
    """Takes all of a file or none of it, and returns its sites. What the file leaves out stays as it is."""
    rules: dict[str, Rules] = {}
    overrides: dict[str, Overrides] = {}
    for entry in _entries(data, name):
        site = typed_site(entry.host)
        if entry.rules is not None:
            rules[site] = decode_rules(entry.rules)
        if entry.overrides is not None:
            overrides[site] = _overrides(entry.overrides, site)
    if not (rules or overrides):
        raise InputError(f"{name} holds no rules or overrides.")
    with context.write() as tx:
        for site in {**rules, **overrides}:
            _import_site(tx, site, rules.get(site), overrides.get(site), context.now())
        regroup(tx, rules)
    return list({**rules, **overrides})


def _import_site(tx: Tx, site: str, theirs: Rules | None, chosen: Overrides | None, now: float) -> None:
    """Adds one version of the rules, which `undo` takes back together with the overrides."""
    current, before = rule_records.current(tx, site), of_host_in(tx, site)
    rules = current.rules
    if theirs is not None:
        own = (shape for shape in rules.aside if is_one_page(shape))
        rules = replace(theirs, aside=tuple(dict.fromkeys((*theirs.aside, *own))))
    if chosen is not None:
        save_in(tx, site, chosen, now)
    changed = () if (after := of_host_in(tx, site)) == before else (before, after)
    if changed or rules != current.rules:
        rule_records.add_version(tx, site, rules, "imported", now, current, current.id, changed)


def _entries(data: bytes, name: str) -> list[_Site]:
    refusal = InputError(f"{name} is not a file of site rules. Make one with `serialist rules export HOST`.")
    if len(data) > LARGEST_FILE:
        raise refusal
    try:
        document = json.loads(decode_file(data))
        if msgspec.convert(document, _Header).format > _FORMAT:
            raise InputError(f"{name} was made by a newer Serialist. Upgrade, then try again.")
        return msgspec.convert(document.get("sites"), list[_Site])
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON (line {error.lineno}), so nothing was imported.") from None
    except (ValueError, RecursionError):
        raise refusal from None


def _overrides(data: object, site: str) -> Overrides:
    try:
        chosen = Overrides(**msgspec.structs.asdict(msgspec.convert(data, _Overrides)))
    except ValueError as error:
        raise InputError(f"The overrides for {site} are damaged ({error}). Export them again.") from None
    # A stranger's file must not send this machine to another host.
    if chosen.contents_url and without_www(host_of(typed_url(chosen.contents_url))) != site:
        raise InputError(f"The overrides for {site} name a contents page on another host, so nothing was imported.")
    return chosen
