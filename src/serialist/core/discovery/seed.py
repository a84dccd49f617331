"""Goes from any page of a work to one of its chapters: the *seed*, which the rest of the search starts from."""

from collections import Counter

from serialist.core.discovery.addresses import filed_name
from serialist.core.discovery.events import SearchError, Want
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.several_works import refuse_several_works
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.titles import letters, number_in, stem
from serialist.model.labels.chapters import names_chapter
from serialist.model.labels.ranges import holds
from serialist.model.pages import Link, Page
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_above, is_home, page_key, site_of, without_numbers

_NEWEST = lazy_pattern(r"/(?:latest|newest|current)(?:\.\w+)?$")
_MOST_LOOKS = 8


def find_seed(state: SearchState, url: str) -> Want | None:
    """The page that is needed next; None once the search's state has its seed, or at least its list."""
    state.seed = state.given = None
    if not state.evidence.is_answered(url):
        return _look(url)
    first = state.evidence.at(url)
    assert first is not None
    page = first.outline
    if first.failure and not (first.failure == "locked" and page):
        advice = " Check the address." if first.failure == "gone" else ""
        raise SearchError(first.reason + advice, bad_input=first.failure == "unreadable")
    assert page is not None
    if is_home(page.url) and not is_home(url) and page.kind != "chapter":
        raise SearchError("The site redirects it to its home page. Check the address.")
    if first.failure or page.is_thread or (page.kind == "chapter" and not _is_front_page(page)):
        return _from_chapter(state, first, page)
    is_new = not state.evidence.known and state.checkpoint.way is None
    return (is_new and refuse_several_works(state.evidence, first)) or _from_front(state, first)


def no_serial() -> SearchError:
    return SearchError(
        "This page is neither a chapter nor a list of chapters, as far as Serialist can tell. "
        "Give a chapter's address, or see why with `serialist inspect`.",
        bad_input=True,
    )


def _look(url: str) -> Want:
    return Want(url, "look", in_full=True, from_its_start=True)


def _from_chapter(state: SearchState, sight: Sight, page: Page) -> Want | None:
    state.seed = sight.url
    before = page.previous
    is_newest = before and not page.next and (is_above(page.url, before) or _NEWEST.search(page_key(page.url)))
    if before and is_newest and not sight.failure and not page.is_thread:
        # Tomorrow this address shows another chapter, so the work is entered by the one before.
        if not state.evidence.is_answered(before):
            return _look(before)
        if (earlier := state.evidence.at(before)) and earlier.is_story:
            state.front, state.seed = sight.url, earlier.url
    return None


def _is_front_page(page: Page) -> bool:
    """Whether its prose is a synopsis or a blog's latest posts: it has no predecessor, and lists or opens pages."""
    links = [link for each in page.listings[:1] if not each.is_panel for link in each.links]
    if page.previous or page.is_whole_story or any(page_key(link.url) == page_key(page.url) for link in links):
        return False
    is_hub = len(_below(page)) > 1 or filed_name(page.url) is not None
    if names_chapter(page.title) or page.is_comic:
        return is_hub and not page.next
    if len(links) > 1 and all(without_numbers(link.url) != without_numbers(page.url) for link in links):
        return is_hub or not page.next
    return (not page.next or page.next_is_part) and (is_hub or page.first is not None)


def _below(page: Page) -> list[str]:
    """The pages in this one's folder that it links to, the commonest kind of address first."""
    urls = [link.url for link in page.links if page_key(link.url).startswith(f"{page_key(page.url)}/")]
    kinds = Counter(map(without_numbers, urls))
    return sorted(urls, key=lambda url: -kinds[without_numbers(url)])


def _from_front(state: SearchState, first: Sight) -> Want | None:
    """Seeks a seed from a front page, by way of lists, volumes and "start reading" links, the likeliest first."""
    evidence, waiting, seen = state.evidence, [(first.url, first)], set[str]()
    is_up_to_date = False
    while waiting and len(seen) < _MOST_LOOKS:
        url, parent = waiting.pop(0)
        if page_key(url) in seen:
            continue
        seen.add(page_key(url))
        if not evidence.is_answered(url):
            return _look(url)
        sight, page = evidence.at(url), evidence.outline(url)
        if sight is None or page is None:
            continue
        is_listed = parent.outline is not None and any(link.url == url for link in parent.outline.chapters)
        if sight is not first and page.kind == "chapter" and (is_listed or not (is_up_to_date or _is_front_page(page))):
            return _from_chapter(state, sight, page)
        links = next((each.links for each in page.listings if not each.is_panel), ())
        if links and page.kind != "other" and state.given is None:
            state.given = sight.url
            state.places[sight.url] = "feed" if page.listings[0].source == "feed" else "contents"
        samples = _samples(_wanted(state, links)) if page.kind != "other" else []
        newer = _beyond_an_imported_book(state, links) if samples else None
        if newer == () or (is_up_to_date and not newer):
            # No seed is needed, unless the book's list links to a fuller one.
            waiting += [(each, sight) for each in page.contents[:2] if not (is_up_to_date or is_above(each, url))]
            is_up_to_date = True
            continue
        samples = _samples(newer or ()) + samples
        onward = [
            each
            for each in (*page.contents[:2], page.first, page.next, *_openings(page)[:1], *_below(page)[:1])
            if each
        ]
        waiting[:0] = [(each, sight) for each in samples or (onward if sight is first or not state.given else ())]
    if state.given is None:
        if wants := evidence.worth_rendering([first.outline.first if first.outline else None, first.url]):
            return wants[0]
        if first.kind != "chapter":
            lost = [each.message for each in (first.outline.doubts if first.outline else ()) if each.is_loss]
            raise SearchError(lost[0]) if lost else no_serial()
        state.seed = first.url
    return None


def _beyond_an_imported_book(state: SearchState, links: tuple[Link, ...]) -> tuple[Link, ...] | None:
    """The links that an imported book lacks, which are fetched anyway. None if the list is not clearly that book's."""
    held = [each for each in state.evidence.known.values() if each.text]
    if state.checkpoint.way or not held or any(each.next or each.previous for each in held):
        return None
    keys, titles = {each.key for each in held}, {letters(each.title) for each in held} - {""}
    lacking = tuple(link for link in links if page_key(link.url) not in keys and letters(link.title) not in titles)
    return lacking if len(lacking) < len(links) else None


def _wanted(state: SearchState, links: tuple[Link, ...]) -> tuple[Link, ...]:
    spans = state.spans
    return (tuple(link for at, link in enumerate(links, 1) if holds(spans, at)) or links) if spans else links


def _samples(links: tuple[Link, ...]) -> list[str]:
    """The links to try as seed: a middle one, then the first. Among a blog's posts, those of its longest serial."""
    if not links:
        return []
    [(site, _)] = Counter(site_of(link.url) for link in links).most_common(1)
    near = [link for link in links if site_of(link.url) == site]
    numbered = [link for link in near if names_chapter(link.title)] or [e for e in near if number_in(e.title)]
    if len(numbered) >= 3:
        [(name, count)] = Counter(stem(link.title) for link in numbered).most_common(1)
        near = [link for link in numbered if stem(link.title) == name] if count >= 3 else near
    return [near[(len(near) - 1) // 2].url, near[0].url]


def _openings(page: Page) -> list[str]:
    """The links that are labelled as chapters, the earliest first."""
    links = [link for link in page.links if names_chapter(link.title)]
    return [link.url for link in sorted(links, key=lambda link: number_in(link.title) or (1 << 30,))]
