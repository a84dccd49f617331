"""Saving and undoing a site's rules. Each change regroups the site's captures in the same transaction."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from serialist.core.rules.forms import Rules
from serialist.core.rules.projection import Projection, project
from serialist.library.catalogue import overrides, rule_records
from serialist.library.catalogue.grouping import regroup
from serialist.library.catalogue.rule_records import UNTAUGHT, Source, Version
from serialist.library.catalogue.site_pages import own_pages, typed_site
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.intent import SiteRecord
from serialist.model.urls import without_www
from serialist.store import intent, placements
from serialist.store.transaction import Tx


@dataclass(frozen=True, slots=True)
class SiteEntry:
    host: str
    captures: int
    last_read: float
    rules: Rules


@dataclass(frozen=True, slots=True)
class SiteDetail:
    host: str
    rules: Rules
    versions: tuple[Version, ...]
    projection: Projection


def sites(context: Context) -> list[SiteEntry]:
    """Every site with captures or rules, most recently read first."""
    with context.read() as tx:
        taught = {record.host for record in intent.find(tx, SiteRecord, kind="rules")}
        found: dict[str, SiteEntry] = {}
        for host, count, last_read in placements.activity(tx):
            if known := found.get(site := without_www(host)):
                found[site] = replace(known, captures=known.captures + count)
            else:
                rules = rule_records.current(tx, site).rules if site in taught else Rules()
                found[site] = SiteEntry(host, count, last_read, rules)
        unread = (
            SiteEntry(site, 0, 0, rule_records.current(tx, site).rules) for site in sorted(taught.difference(found))
        )
        return [*found.values(), *unread]


def site_detail(context: Context, host: str) -> SiteDetail:
    site = typed_site(host)
    with context.read() as tx:
        history = rule_records.versions(tx, site)
        pages = own_pages(tx, site) if placements.activity(tx, site) or not history else ()
    rules = [UNTAUGHT, *history][-1].rules
    return SiteDetail(site, rules, tuple(history), project(rules, pages, site))


def save_in(
    tx: Tx, changes: Mapping[str, Rules], source: Source, now: float, known: Mapping[str, Projection] | None = None
) -> None:
    """Adds a version for each site whose rules these change."""
    changed = []
    for site, rules in changes.items():
        if (before := rule_records.current(tx, site)).rules != rules:
            rule_records.add_version(tx, site, rules, source, now, before, before.id)
            changed.append(site)
    regroup(tx, changed, known)


def set_articles(context: Context, host: str, is_articles: bool) -> None:
    """Marks a site as having articles and no serials, or takes that back. Its rules are kept either way."""
    site = typed_site(host)
    with context.write() as tx:
        rules = replace(rule_records.current(tx, site).rules, mode="articles" if is_articles else "serials")
        save_in(tx, {site: rules}, "taught", context.now())


def undo(context: Context, host: str, seen: str | None = None) -> Rules:
    """Goes one change back, with any overrides that it brought, and returns the rules that then hold.

    `seen` is the id of the version that the reader means to undo.
    """
    site = typed_site(host)
    with context.write() as tx:
        history = _history(tx, site, seen)
        if (newest := history[-1]).undoes_to is None:
            raise InputError(f"There is no change to undo for {site}.")
        restored = next((each for each in history if each.id == newest.undoes_to), UNTAUGHT)
        rule_records.add_version(
            tx, site, restored.rules, "undo", context.now(), newest, restored.undoes_to, restored.overrides
        )
        if newest.overrides and overrides.of_host_in(tx, site) == newest.overrides[-1]:
            overrides.save_in(tx, site, newest.overrides[0], context.now())
        regroup(tx, [site])
        return restored.rules


def redo(context: Context, host: str, seen: str | None = None) -> None:
    """Takes back the last undo."""
    site = typed_site(host)
    with context.write() as tx:
        *earlier, newest = _history(tx, site, seen)
        if newest.source != "undo":
            raise InputError(f"There is no undo to take back for {site}.")
        undone = earlier[-1]
        source: Source = "taught" if undone.source == "undo" else undone.source
        rule_records.add_version(tx, site, undone.rules, source, context.now(), newest, newest.id, undone.overrides)
        if undone.overrides and overrides.of_host_in(tx, site) == undone.overrides[0]:
            overrides.save_in(tx, site, undone.overrides[-1], context.now())
        regroup(tx, [site])


def _history(tx: Tx, site: str, seen: str | None) -> list[Version]:
    history = [UNTAUGHT, *rule_records.versions(tx, site)]
    if seen and seen != history[-1].id:
        raise InputError(f"The rules for {site} have changed since that page was drawn, so nothing was done.")
    return history
