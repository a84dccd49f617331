"""A site as rules see it: its name, and one entry for each captured page."""

from collections.abc import Iterable

from serialist.core.rules.forms import Seen
from serialist.core.rules.text import is_untitled
from serialist.library.catalogue.page_views import as_chapter
from serialist.model.errors import InputError, NotFoundError
from serialist.model.urls import host_of, typed_url, without_www
from serialist.store import placements
from serialist.store.placements import Visit
from serialist.store.transaction import Tx


def typed_site(text: str) -> str:
    """The site that a person means by a host name or by any address there."""
    name = text.strip()
    try:
        return without_www(host_of(typed_url(name if "://" in name else f"http://{name}")))
    except InputError:
        raise InputError(f"{name[:200]!r} is not a host name. `serialist rules show` lists the sites.") from None


def newest_of_each(visits: Iterable[Visit]) -> dict[str, Visit]:
    """Each page's last visit, by key, least recent first. An error page or its comments leave its title as it was."""
    pages: dict[str, Visit] = {}
    for seen in visits:
        visit = as_chapter(seen)
        earlier = pages.pop(visit.key, None)
        if earlier and visit is not seen:
            visit = earlier._replace(reader=visit.reader, at=visit.at)
        elif earlier and earlier.title != visit.title and is_untitled(visit.title.strip()):
            visit = visit._replace(title=earlier.title)
        pages[visit.key] = visit
    return pages


def own_pages(tx: Tx, site: str) -> tuple[Seen, ...]:
    """The actor's pages on a site, newest first."""
    pages = newest_of_each(placements.visits(tx, site, [tx.actor.user]))
    if not pages:
        raise NotFoundError(f"No page of {site} has been captured. Add some with `serialist capture` or `import`.")
    return tuple(Seen(visit.key, visit.url, visit.title) for visit in reversed(pages.values()))
