"""Works out from one chapter's new address where the others have gone."""

from collections.abc import Callable

from serialist.core.chapters.addresses import Respelling, shown_by_link
from serialist.core.discovery.events import Read
from serialist.core.discovery.plan import Plan
from serialist.library.archive.stored_work import StoredWork
from serialist.model.urls import page_key, site_of
from serialist.store.archive.saving import StoredChapter

Move = Callable[[str], str]
"""Turns an address that the work had into the one that it has now."""
_NEAR = 10


def landing(read: Read) -> str:
    return read.page.url if read.has_moved else read.want.url


def hinted(stored: StoredWork, plan: Plan, entry: StoredChapter, here: str, previous: str | None) -> str | None:
    """The chapter's new address by its page's link, where an old one still serves and no list tells."""
    change = Respelling.between(entry.url, here) if page_key(here) != entry.key else str
    earlier = [change(each.url) for each in stored.entries[: stored.entries.index(entry)] if each.version]
    if not (previous and earlier) or plan.found or page_key(previous) in map(page_key, earlier):
        return None
    url = shown_by_link(here, earlier[-_NEAR:], previous)(here)
    return url if url != here else None


def borne_out(stored: StoredWork, plan: Plan, entry: StoredChapter, read: Read, *, is_hinted: bool) -> Move | None:
    """The move that one chapter's new address implies for the others, as far as the list or its links confirm it."""
    if page_key(landing(read)) == entry.key:
        return None
    change = Respelling.between(entry.url, landing(read))
    if plan.found and plan.found.is_whole:
        listed = {page_key(slot.url): slot.url for slot in plan.found.slots}
        dropped = (each for each in stored.entries if each.key not in listed)
        new = {each.key: url for each in dropped if (url := listed.get(page_key(change(each.url))))}
        if new and (followed := plan.ground.state.followed) and plan.found.page.has_moved:
            new[page_key(followed)] = plan.found.page.url
        return (lambda url: new.get(page_key(url), url)) if new else None
    linked = {page_key(each) for each in (read.page.previous, read.page.next) if each}
    changed = {page_key(url) for each in stored.entries if (url := change(each.url)) != each.url}
    is_elsewhere = site_of(landing(read)) != site_of(entry.url)
    return change if is_hinted or linked & changed or is_elsewhere else None
