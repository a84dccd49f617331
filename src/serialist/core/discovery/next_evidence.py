"""Chooses where to look for a list, and what further pages to read to settle a doubt."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from serialist.core.discovery.addresses import lists_posts, parents
from serialist.core.discovery.audit import Finding
from serialist.core.discovery.checkpoint import Way
from serialist.core.discovery.events import Want
from serialist.core.discovery.list_choice import may_be_partial
from serialist.core.discovery.lists import ChapterList
from serialist.core.discovery.plan import Plan, is_a_chapter
from serialist.core.discovery.state import SearchState, Via
from serialist.core.discovery.titles import names_volume, number_in
from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import Link, Page
from serialist.model.urls import is_above, page_key, without_numbers

_FIRST_PLACES = 4
MOST_PLACES = 16
"""Lists, feeds and sitemaps that one search may ask for, not counting their further pages."""
MOST_LEADS = 24
"""Pages that one search may try in vain because something mentions them."""
_MOST_COUNTS = 60
_SCRIPTS_MAY_SETTLE = ("alone", "short_list", "list_uncertain", "starts_late", "unproven_start", "unproven_end")


def next_place(state: SearchState, best: ChapterList | None) -> tuple[str, Way] | None:
    """The next page that may list the chapters, going by the seed's links, for as long as no list is convincing."""
    page = state.seed_page
    if page and page.is_whole_story:
        return None
    places: list[tuple[str, Way]] = [(url, "contents") for url in (state.options.contents_url,) if url]
    is_posts = best is None or best.way == "archive"
    is_unlinked = page is not None and not (page.next or page.previous)
    filed: list[tuple[str, Way]] = []
    if is_posts and (state.has_posts or best or is_unlinked):
        filed = [(link.url, "archive") for link in state.categories[:3]]
    is_own = best is not None and best.way == "own"
    if best is None or is_own or may_be_partial(best) or (is_posts and best.category is None):
        seen = [outline for url in state.places if (outline := state.evidence.outline(url))]
        guesses = [*(page.contents if page else ()), *(url for each in seen for url in each.contents[:2])]
        # A blog's home page holds the chapter too, among every other post.
        if filed and not any(state.evidence.at(url) for url, _ in filed):
            guesses = [url for url in guesses if not lists_posts(url, state.seed or "")]
        elif filed and best:
            guesses = []
        # With no links to go by, the folder's own page is the likeliest list.
        guesses += parents(page.url)[:1] if page and is_unlinked and best is None else []
        guesses += parents(best.page.url)[:1] if best and names_volume(best.page.title) else []
        tried = sum(way == "contents" for way in state.places.values())
        places += [(url, "contents") for url in guesses if tried < (1 if is_own else _FIRST_PLACES)]
    return next((place for place in places + filed if _is_new(state, place[0])), None)


def follow_up(state: SearchState, plan: Plan, findings: Sequence[Finding]) -> bool:
    """Notes in the search's state what is worth a look next, cheapest first. False if nothing is."""
    if state.checkpoint.is_one_story:
        return False
    turned = plan.slots[0] is not (first := plan.ground.book.neighbour(None)) and plan.slots[-1] is first
    counts = {(slot.key, before != turned) for finding in findings for slot, before in finding.count_from}
    if _add_leads(state, plan, _contradictions(state, plan)):
        return True
    wants_lists = any(finding.wants_lists for finding in findings)
    if wants_lists and _add_places(state, _nearby_places(state, plan)):
        return True
    if plan.ground.profile.count and not counts <= state.counting and len(state.counting) < _MOST_COUNTS:
        state.counting.update(sorted(counts - state.counting)[:_MOST_COUNTS])
        return True
    return wants_lists and (_add_places(state, _indexes(state, plan)) or _add_leads(state, plan, _indexed(state, plan)))


def _is_new(state: SearchState, url: str) -> bool:
    key = state.evidence.key(url)
    return all(state.evidence.key(each) != key for each in (*state.places, state.seed) if each)


def _add_places(state: SearchState, places: Iterator[tuple[str, Way]]) -> bool:
    before = len(state.places)
    for url, way in places:
        if len(state.places) < MOST_PLACES and _is_new(state, url):
            state.places[url] = way
    return len(state.places) > before


def _add_leads(state: SearchState, plan: Plan, leads: Iterator[tuple[str, Via]]) -> bool:
    evidence, book = state.evidence, plan.ground.book
    room = MOST_LEADS - sum(evidence.key(url) not in book.by_key for url in state.leads)
    passed = {*map(evidence.key, state.leads), *plan.ground.list_keys, *plan.lost, *evidence.known}
    passed |= set(state.checkpoint.dead_ends if state.trusts_dead_ends else ())
    before = len(state.leads)
    for url, lead in leads:
        key = evidence.key(url)
        if len(state.leads) - before < room and key not in book.by_key and key not in passed:
            passed.add(key)
            state.leads[url] = lead
    return len(state.leads) > before


def _outlines(state: SearchState, plan: Plan) -> list[Page]:
    """The pages that were read in full and that speak of this work."""
    urls = [state.seed, plan.slots[0].url, plan.slots[-1].url, *state.places]
    return list({page.url: page for url in urls if (page := state.evidence.outline(url))}.values())


def _contradictions(state: SearchState, plan: Plan) -> Iterator[tuple[str, Via]]:
    """Pages that look like chapters of this book and are not in it. A sound site has none."""
    profile, slots, evidence = plan.ground.profile, plan.slots, state.evidence
    for page in filter(None, (state.seed_page, evidence.outline(state.front))):
        ends = [page.first] + [page.last] * (not slots[-1].is_listed)
        ends += [page.previous, page.canonical] if state.front and page_key(page.url) == page_key(state.front) else []
        yield from ((url, "linked") for url in ends if url and profile.scope.holds(url) and not is_above(url, page.url))
    for sight in filter(None, map(evidence.at, state.places)):
        # A page that was read for its list may be a chapter itself.
        is_placed = any(url and evidence.key(url) in plan.ground.book.by_key for url in (sight.next, sight.previous))
        if is_placed and is_a_chapter(sight):
            yield sight.url, "linked"
    if state.front and evidence.key(slots[-1].url) == evidence.key(state.front) and len(slots) > 1 and profile.count:
        yield from ((url, "linked") for url in [profile.count.step(slots[-2].url, 1)] if url)
    if profile.count and not profile.has_list and not profile.is_blog:
        # Both neighbours' links may skip a page, which its address still shows.
        counted = [
            (profile.count.step(one.url, 1), profile.count.step(other.url, -1)) for one, other in pairwise(slots)
        ]
        skipped = [after for after, before in counted if after and after == before]
        yield from ((url, "guessed") for url in skipped if 10 * len(skipped) <= len(slots))
    for page in _outlines(state, plan):
        panels = {link.url for listing in page.listings if listing.is_panel for link in listing.links}
        links = [link for link in page.links if link.url not in panels and _looks_like_a_chapter(state, plan, link)]
        yield from ((link.url, "merely_mentioned") for link in links)
    for slot in (slots[0], slots[-1]) if not profile.is_blog else ():
        # What only the chain's last page links to may be the way on.
        end = evidence.outline(slot.url)
        for link in end.links if end and not slot.is_listed and len(_outlines(state, plan)) > 1 else ():
            is_beside = page_key(link.url).count("/") == slot.key.count("/") and profile.scope.holds(link.url)
            if (
                is_beside
                and evidence.mentions[page_key(link.url)] == 1
                and without_numbers(link.url)[-4:] == without_numbers(slot.url)[-4:]
            ):
                yield link.url, "merely_mentioned"


def _looks_like_a_chapter(state: SearchState, plan: Plan, link: Link) -> bool:
    profile = plan.ground.profile
    if state.evidence.key(link.url) in plan.ground.book.by_key or not profile.scope.holds(link.url):
        return False
    if profile.count and (number := profile.count.number(link.url)) is not None:
        counted = [n for slot in (plan.slots[0], plan.slots[-1]) if (n := profile.count.number(slot.url)) is not None]
        is_near = not counted or min(counted) - 3 * len(plan.slots) <= number <= max(counted) + 3 * len(plan.slots)
        return is_near and (not profile.is_blog or profile.titles.admits(link.title))
    if not names_chapter(link.title) or number_in(link.title) in profile.numbers:
        return False
    if profile.is_blog:
        return profile.titles.is_numbered and profile.titles.admits(link.title)
    return not profile.scope.is_whole_site or page_key(link.url).count("/") == plan.slots[0].key.count("/")


def _nearby_places(state: SearchState, plan: Plan) -> Iterator[tuple[str, Way]]:
    page, url = state.seed_page, state.seed or plan.slots[-1].url
    yield from ((each, "contents") for each in (page.contents[:4] if page else ()))
    yield from ((link.url, "archive") for link in (page.categories[:4] if page else ()))
    yield from ((each, "contents") for each in parents(url)[:3])
    for outline in _outlines(state, plan):
        yield from ((each, "contents") for each in outline.contents[:1])


def _indexes(state: SearchState, plan: Plan) -> Iterator[tuple[str, Way]]:
    """The site's feeds, and its sitemap: at the root, or in the first folder, where hosts of many sites keep it."""
    feeds = dict.fromkeys(url for page in _outlines(state, plan) for url in page.feeds[:2])
    yield from ((url, "feed") for url in list(feeds)[:2])
    yield from ((f"{folder}sitemap.xml", "sitemap") for folder in parents(plan.slots[0].url)[:-3:-1])


def _indexed(state: SearchState, plan: Plan) -> Iterator[tuple[str, Via]]:
    """What feeds, sitemaps and front pages name beside the book's chapters."""
    profile, depth = plan.ground.profile, plan.slots[len(plan.slots) // 2].key.count("/")
    pages = [] if profile.is_blog else filter(None, map(state.evidence.outline, state.places))
    for listing in (page.listings[0] for page in pages if page.listings and not page.listings[0].is_panel):
        for link in listing.links:
            if profile.scope.holds(link.url) and page_key(link.url).count("/") == depth:
                yield link.url, "merely_mentioned"


def renderings_of_seed(state: SearchState) -> list[Want]:
    """The pages whose scripts to run, if no link leads on from the seed."""
    seed = state.seed_page
    if state.options.one_page or (seed and (seed.next or seed.previous or seed.is_whole_story)):
        return []
    return state.evidence.worth_rendering([state.seed, *list(state.places)[:2]])


def renderings_for_doubts(state: SearchState, findings: Sequence[Finding]) -> list[Want]:
    """The lists whose scripts to run, if that might settle a doubt."""
    is_hopeful = any(each.doubt.code in _SCRIPTS_MAY_SETTLE for each in findings)
    return state.evidence.worth_rendering(list(state.places)[:2] if is_hopeful else [])
