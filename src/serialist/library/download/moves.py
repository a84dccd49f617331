"""Works out from one chapter's new address where the others have gone."""

from collections.abc import Callable

from serialist.core.chapters.addresses import Respelling, shown_by_link
from serialist.core.discovery.events import Read
from serialist.core.discovery.plan import Plan
from serialist.library.archive.stored_work import StoredWork, has_no_address
from serialist.model.urls import page_key, site_of
from serialist.store.archive import Entry

Move = Callable[[str], str]
"""From an address that the work had to the one that it has."""
_NEAR = 10


def landing(read: Read) -> str:
    return read.page.url if read.has_moved else read.want.url


def suggested(stored: StoredWork, plan: Plan, entry: Entry, read: Read) -> Respelling | None:
    """By where the chapter was found. If its old address still serves, its links may have the new ones."""
    if has_no_address(entry):
        return None
    if page_key(landing(read)) != entry.key:
        return Respelling.between(entry.url, landing(read))
    previous, earlier = read.page.previous, [e for e in stored.entries[: stored.entries.index(entry)] if e.version]
    if not (previous and earlier) or plan.found or any(page_key(previous) == each.key for each in earlier):
        return None
    change = shown_by_link(entry.url, [each.url for each in earlier[-_NEAR:]], previous)
    return change if change(entry.url) != entry.url else None


def borne_out(stored: StoredWork, plan: Plan, entry: Entry, read: Read, change: Respelling) -> Move | None:
    """The change holds for the others as far as the list agrees, or else if the chapter's links do."""
    if plan.found and plan.found.is_whole:
        listed = {page_key(slot.url): slot.url for slot in plan.found.slots}
        dropped = (each for each in stored.entries if each.key not in listed)
        new = {each.key: url for each in dropped if (url := listed.get(page_key(change(each.url))))}
        if new and (followed := plan.ground.case.followed) and plan.found.page.has_moved:
            new[page_key(followed)] = plan.found.page.url
        return (lambda url: new.get(page_key(url), url)) if new else None
    linked = {page_key(each) for each in (read.page.previous, read.page.next) if each}
    changed = {page_key(url) for each in stored.entries if (url := change(each.url)) != each.url}
    is_elsewhere = site_of(landing(read)) != site_of(entry.url)
    return change if landing(read) == entry.url or linked & changed or is_elsewhere else None
