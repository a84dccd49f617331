"""Asking for suggestions, and accepting them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from serialist.core.rules.describing import describe_title, describe_url
from serialist.core.rules.forms import SIDES, Rules, Side
from serialist.core.rules.model_budget import Origin
from serialist.core.rules.projection import FAILURES, Projection, project
from serialist.core.rules.verification import Suggestion
from serialist.library.captures.rules.editor_view import ProjectionView, projection_view
from serialist.library.captures.rules.model.coordinator import Snapshot, coordinator_of
from serialist.library.captures.rules.saving import save_in, sites
from serialist.library.catalogue import rule_records
from serialist.library.catalogue.site_pages import own_pages, typed_site
from serialist.library.context import Context
from serialist.model.errors import InputError
from serialist.model.urls import without_www
from serialist.store import placements

_PAGES_A_TRANSACTION = 10_000


@dataclass(frozen=True, slots=True)
class Offer:
    host: str
    title_rule: str | None
    url_rule: str | None
    rules: Rules
    """What the site's rules would be."""
    over_version: str
    projection: Projection | None = None


def suggest(context: Context, host: str) -> Offer | None:
    """A verified suggestion for one site, whatever it has been taught."""
    snapshot = coordinator_of(context).look(context, typed_site(host))
    refuse_articles(snapshot)
    with context.read() as tx:
        shown = placements.activity(tx, snapshot.site)[0].host
    return _offer(shown, snapshot, _ask(context, snapshot, SIDES, "request"))


def suggest_all(context: Context) -> Iterator[Offer]:
    """Suggestions for the sides that lack a rule, and for accepted suggestions that newer pages have outgrown."""
    coordinator = coordinator_of(context)
    for entry in sites(context):
        if not entry.captures or entry.rules.mode == "articles":
            continue
        snapshot = coordinator.look(context, without_www(entry.host))
        sides, version = snapshot.untaught, snapshot.version
        if version.source == "suggested" and project(version.rules, snapshot.pages, snapshot.site).count(*FAILURES):
            sides = SIDES
        # The two sides were verified together, so neither is offered without the other.
        if not sides or not coordinator.dismissed(snapshot.site).isdisjoint(sides):
            continue
        offer = _offer(entry.host, snapshot, _ask(context, snapshot, sides, "background"))
        if offer and offer.rules != version.rules:
            yield offer


def preview(context: Context, offer: Offer) -> ProjectionView:
    site = without_www(offer.host)
    with context.read() as tx:
        return projection_view(project(offer.rules, own_pages(tx, site), site))


def accept(context: Context, offers: Iterable[Offer]) -> list[Offer]:
    """Saves the offers as they come, a few sites at a time, so that a large history needs little memory."""
    accepted: list[Offer] = []
    batch: list[Offer] = []
    pages = 0
    for offer in offers:
        batch.append(offer)
        accepted.append(replace(offer, projection=None))
        pages += len(offer.projection.readings) if offer.projection else 0
        if pages >= _PAGES_A_TRANSACTION:
            _save(context, batch)
            batch, pages = [], 0
    _save(context, batch)
    return accepted


def _save(context: Context, offers: Collection[Offer]) -> None:
    with context.write() as tx:
        tx.expect_many_rows()
        for offer in offers:
            if rule_records.current(tx, without_www(offer.host)).id != offer.over_version:
                raise InputError(f"The rules for {offer.host} were changed meanwhile. Ask for a suggestion again.")
        known = {without_www(offer.host): offer.projection for offer in offers if offer.projection}
        save_in(tx, {without_www(offer.host): offer.rules for offer in offers}, "suggested", context.now(), known)


def activate(context: Context) -> None:
    """Starts looking for suggestions in the background, and returns at once. Call when the reader opens the app."""
    coordinator_of(context).activate(context)


def deactivate(context: Context) -> None:
    """Stops looking for suggestions. Call when the reader has left, and before the library is closed."""
    coordinator_of(context).deactivate()


def has_suggestion(context: Context, host: str) -> bool:
    """Whether a suggestion is ready for the site, and the reader hasn't dismissed it."""
    coordinator, site = coordinator_of(context), without_www(host)
    if coordinator.held(site):
        coordinator.observe(context, site)
    held = coordinator.held(site)
    return held is not None and any(held.side(side) for side in SIDES if side not in coordinator.dismissed(site))


def why_none(context: Context, host: str | None = None) -> list[str]:
    return coordinator_of(context).why_none(host and typed_site(host))


def refuse_articles(snapshot: Snapshot) -> None:
    if snapshot.version.rules.mode == "articles":
        site = snapshot.site
        raise InputError(
            f"{site} is marked as a site of articles. `serialist rules articles {site} --off` undoes that."
        )


def _ask(context: Context, snapshot: Snapshot, sides: Collection[Side], origin: Origin) -> Suggestion | None:
    coordinator = coordinator_of(context)
    return coordinator.built_in(snapshot, sides) or coordinator.from_model(context, snapshot, sides, origin).result()


def _offer(host: str, snapshot: Snapshot, found: Suggestion | None) -> Offer | None:
    if found is None:
        return None
    version = snapshot.version
    return Offer(
        host,
        describe_title(found.title),
        describe_url(found.url),
        found.over(version.rules),
        version.id,
        found.projection,
    )
