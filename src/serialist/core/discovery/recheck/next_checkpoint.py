"""Writes into the checkpoint what the next check needs to know of a plan."""

from dataclasses import replace

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.core.discovery.events import Want
from serialist.core.discovery.lists import watching
from serialist.core.discovery.plan import Plan
from serialist.core.discovery.recheck import changed_rows
from serialist.core.discovery.recheck.change_check import links_digest
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.walks import End
from serialist.model.urls import page_key


def note_way(state: SearchState, plan: Plan) -> None:
    """Notes what leads to the chapters, so that an interrupted run can carry on."""
    checkpoint, found = state.checkpoint, plan.found
    checkpoint.by_date = plan.ground.profile.is_blog
    checkpoint.is_on_a_shelf = plan.ground.profile.is_on_a_shelf
    checkpoint.categories = sorted(state.category_keys)
    if (page := state.seed_page) or len(plan.slots) > 1:
        checkpoint.is_one_story = page is not None and page.is_whole_story and len(plan.slots) == 1
    if found:
        checkpoint.way, checkpoint.empty_list = found.way, None
        checkpoint.list_pages = [] if found.way == "own" else list(found.watched)
        if (
            checkpoint.list_pages
            and state.followed
            and state.evidence.at(state.followed) is found.page
            and not found.page.has_moved
        ):
            checkpoint.list_pages[0] = replace(checkpoint.list_pages[0], url=state.followed)
        checkpoint.volume_pages = [slot.key for slot in found.volume_pages]
        checkpoint.stated_count, checkpoint.goes_on = found.listing.stated_count, found.goes_on
        if found.category is not None:
            checkpoint.categories = [found.page.key]
    elif state.places or checkpoint.way is None:
        checkpoint.way, checkpoint.list_pages, checkpoint.volume_pages = "chain", [], []
        checkpoint.stated_count, checkpoint.goes_on = None, False


def feed_wanted(state: SearchState, plan: Plan) -> Want | None:
    """The request for a feed to watch, if one is needed: it spares later checks from fetching the last chapter."""
    page = state.seed_page
    if page is None or plan.slots[-1].is_listed or state.checkpoint.feed or _feed(state, plan):
        return None
    return next((Want(url, "feed") for url in page.feeds[:2] if not state.evidence.is_answered(url)), None)


def note_ends(state: SearchState, plan: Plan) -> None:
    """Notes what to watch for new chapters, and which links need not be tried again."""
    checkpoint, evidence = state.checkpoint, state.evidence
    front = evidence.at(state.front)
    if front and front.is_fresh:
        shows_a_chapter = front.is_story and front.previous and plan.ground.profile.scope.holds_path(front.previous)
        checkpoint.front = (
            replace(front.watched, digest=links_digest(front)) if shows_a_chapter and front.watched else None
        )
    own = [slot for slot in plan.slots if not (front and slot.key == front.key)] or plan.slots
    readable = [slot for slot in own if (seen := evidence.sights.get(slot.key)) and seen.text and not slot.gap]
    checkpoint.outruns_list = bool(checkpoint.list_pages) and not own[-1].is_listed
    if readable:
        knocked = checkpoint.tail.next_url if checkpoint.tail else None
        walks = [walk for walk in plan.walk_from(own[-1]) if walk.last_post or walk.end is End.DEAD_LINK]
        walks = [walk for walk in walks if plan.ground.book.neighbour(walk.beside, before=walk.before) is None]
        walks = [walk for walk in walks if len(own) > 1 or not walk.before]
        tail = next((walk.last_post for walk in walks if walk.last_post), evidence.sights[readable[-1].key])
        if tail.is_fresh and tail.watched and not tail.failure:
            checkpoint.tail = replace(tail.watched, digest=links_digest(tail))
        elif tail.is_fresh and tail.failure == "locked":
            checkpoint.tail = WatchedPage(tail.url, links_digest(tail))
        elif not checkpoint.tail or not (checkpoint.by_date or evidence.key(checkpoint.tail.url) == tail.key):
            checkpoint.tail = WatchedPage(tail.url)
        untried = tail.next if tail.next and page_key(tail.next) == page_key(knocked or "") else None
        untried = None if evidence.at(untried) else untried
        checkpoint.tail.next_url = next((walk.url for walk in walks if walk.end is End.DEAD_LINK), untried)
    if feed := _feed(state, plan):
        checkpoint.feed = feed
    elif checkpoint.feed and evidence.is_answered(checkpoint.feed.url):
        seen = evidence.at(checkpoint.feed.url)
        checkpoint.feed = (
            watching(seen, seen.outline.listings[0]) if seen and seen.outline and seen.outline.listings else None
        )
    ends = {evidence.key(walk.url) for walk in plan.walks if walk.url and walk.end in (End.DEAD_LINK, End.NOT_A_MEMBER)}
    ends |= {*plan.ground.rejected, *map(page_key, state.leads)}
    ends |= set(checkpoint.dead_ends if state.trusts_dead_ends else ())
    checkpoint.dead_ends = sorted(ends - {slot.key for slot in plan.slots})
    if plan.found:
        listed = {slot.key for slot in plan.found.slots}
        checkpoint.not_chapters = sorted(listed - {page_key(slot.url) for slot in plan.slots} - evidence.known.keys())
    checkpoint.notices = sorted(plan.notices)
    checkpoint.rows = changed_rows.digests(state, plan) or checkpoint.rows


def _feed(state: SearchState, plan: Plan) -> WatchedPage | None:
    for url in state.seed_page.feeds[:2] if state.seed_page and not plan.slots[-1].is_listed else ():
        sight, page = state.evidence.at(url), state.evidence.outline(url)
        if sight and page and any(state.evidence.key(link.url) == plan.slots[-1].key for link in page.chapters):
            return watching(sight, page.listings[0])
    return None
