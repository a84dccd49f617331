"""Rebuilds what captures, rules and the archive imply: which work each captured page is in, and where."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from serialist.library.catalogue.page_views import twins
from serialist.model.urls import without_www
from serialist.store import placements
from serialist.store.transaction import Tx

if TYPE_CHECKING:
    from serialist.core.rules.projection import Projection


def regroup(tx: Tx, hosts: Iterable[str], known: "Mapping[str, Projection] | None" = None) -> None:
    """Puts these hosts' captured pages into works afresh. A projection in `known` is reused if its pages match."""
    sites = {site for host in hosts for site in twins(without_www(host))}
    readers = placements.readers(tx) if sites else []
    if sites := {site for site in sites if readers and placements.has_pages(tx, site, readers)}:
        from serialist.library.catalogue.placements import place_sites  # Heavy: the site rules.

        place_sites(tx, sites, readers, known or {})
