"""Weighs a site's lists against each other, and against its links alone, by one set of named features."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from serialist.core.discovery import weights
from serialist.core.discovery.addresses import (
    UrlScope,
    filed_name,
    lists_posts,
    numbered_like,
    serial_folder,
    serial_slug,
    spread,
)
from serialist.core.discovery.book import Slot
from serialist.core.discovery.checkpoint import Way
from serialist.core.discovery.evidence import Sight, keys_of
from serialist.core.discovery.lists import MOST_LIST_PAGES, ChapterList, join_pages, open_volumes
from serialist.core.discovery.membership import title_of
from serialist.core.discovery.state import SearchState
from serialist.core.discovery.titles import TitlePattern, letters, names_volume, number_in, opens, steps
from serialist.model.choice import Choice, Features, choose
from serialist.model.pages import LONGEST_PANEL, Listing
from serialist.model.urls import is_above, is_home, page_key, site_of

_MOST_SITEMAPS = 50
_MOST_PAGES_ON_SPEC = 40
_SHELF_TIMES = 5
"""A list this many times longer than a folder's own is a shelf of books."""


def candidates(state: SearchState) -> list[ChapterList]:
    """Every list that has been seen, joined as far as its pages have been read."""
    found: dict[tuple[str, ...], ChapterList] = {}
    for sight, listing, way in _listings(state):
        for each in _variants(state, _joined(state, sight, listing, way)):
            found.setdefault((each.way, *(slot.key for slot in each.slots), *each.unread), each)
    return list(found.values())


def choose_list(state: SearchState, lists: list[ChapterList]) -> Choice[ChapterList]:
    """Chooses the likeliest list of the work's chapters. None stands for the chapters' own links."""
    seed = state.seed_sight
    has_links = bool(seed and (seed.next or seed.previous)) or any(each.next for each in state.confirmed()[-3:])
    has_links &= not state.is_blog
    rivals: list[tuple[ChapterList | None, Features]] = [(None, {"no_list": 1, "chapter_has_links": has_links})]
    scored = [(each, traits) for each in lists if each.slots and (traits := _features(state, each))]
    books = [each for each, traits in scored if traits["holds_the_chapter"] and _is_a_folders_own(each)]
    for each, traits in reversed(scored):
        within = [book for book in books if _SHELF_TIMES * len(book.slots) < len(each.slots)]
        within = [book for book in within if any(slot.key == book.page.key for slot in each.slots)]
        rivals.insert(0, (each, {**traits, "shelves_the_book": bool(within)}))
        for book in within:
            book.is_on_a_shelf = True
    return choose(rivals, weights.LIST)


def _is_a_folders_own(found: ChapterList) -> bool:
    """Whether a folder's own page lists that folder's chapters, and is not titled as a numbered part."""
    is_own = found.way == "contents" and all(is_above(found.page.url, slot.url) for slot in found.slots)
    return is_own and len(found.slots) >= _SHELF_TIMES and not (is_home(found.page.url) or number_in(found.page.title))


def may_be_partial(found: ChapterList) -> bool:
    """Whether the list may be only a panel of the latest chapters, one volume, or a section of a larger book."""
    first, page = number_in(found.slots[0].label), found.page
    is_section = found.way == "contents" and (page.kind == "chapter" or bool(page.previous and page.next))
    is_short = not opens(first) if first else len(found.slots) <= LONGEST_PANEL
    is_counted = len(found.slots) < (found.listing.stated_count or 0)
    return is_short or is_section or is_counted or found.goes_on or names_volume(page.title)


def _listings(state: SearchState) -> Iterator[tuple[Sight, Listing, Way]]:
    for url, way in state.places.items():
        if (
            (sight := state.evidence.at(url))
            and (page := state.evidence.outline(url))
            and sight is not state.seed_sight
        ):
            for listing in page.listings[:4]:
                yield sight, listing, "archive" if way == "contents" and listing.source == "archive" else way
    if (seed := state.seed_sight) and seed.outline:
        for listing in seed.outline.listings[:4]:
            # A blog's panel of recent posts names the chapter too.
            is_recent_posts = listing.source == "sidebar" and (seed.by_date or seed.categories)
            if len(listing.links) > 1 and not is_recent_posts:
                yield seed, listing, "own"


def _joined(state: SearchState, sight: Sight, listing: Listing, way: Way) -> ChapterList:
    most = min(state.options.most_pages, _MOST_SITEMAPS if way in ("sitemap", "feed") else MOST_LIST_PAGES)
    is_named = any(url and state.evidence.key(url) == sight.key for url in (state.given, state.followed))
    category = _category_at(state, sight) if way in ("contents", "archive") else None
    is_all_posts = way == "contents" and state.has_posts and lists_posts(sight.url, state.seed or "")
    way = "archive" if category is not None or is_all_posts else way
    found = join_pages(state.evidence, sight, listing, way, most)
    found.category = category
    if way == "contents":
        open_volumes(state.evidence, found, set(state.checkpoint.volume_pages), most)
    if found.unread and (listing.is_panel or not (is_named or way == "sitemap" or _is_promising(state, found))):
        found.unread = []
    return found


def _category_at(state: SearchState, sight: Sight) -> str | None:
    """The name of the blog's category or tag that this page lists, if it lists one."""
    is_filed = sight.key in keys_of(state.categories) or sight.key in state.checkpoint.categories
    is_posts = (
        state.has_posts
        or state.checkpoint.way == "archive"
        or (sight.outline and sight.outline.chapters and sight.outline.listings[0].source == "archive")
    )
    if is_filed or (is_posts and filed_name(sight.url)):
        links = state.seed_page.links + state.seed_page.categories if state.seed_page else ()
        labels = [link.title for link in links if page_key(link.url) == sight.key and link.title]
        return min(labels, key=len, default=filed_name(sight.url) or "")
    return None


def _is_promising(state: SearchState, found: ChapterList) -> bool:
    """Whether a list that has yet to name the chapter is worth reading on."""
    if not (seed := state.seed_sight) or not found.slots:
        return False
    scope = UrlScope.of(
        [url for url in (seed.url, seed.previous, seed.next) if url and site_of(url) == site_of(seed.url)]
    )
    near = sum(scope.holds(slot.url) or names_volume(slot.label) for slot in found.slots)
    is_long = len(found.slots) > _MOST_PAGES_ON_SPEC * max(len(found.listing.links), 1)
    return (2 * near >= len(found.slots) and not is_long) or _held(state, found) > 0


def _variants(state: SearchState, found: ChapterList) -> Iterator[ChapterList]:
    """The list, and the parts of it that may be the work where it holds others too."""
    seed, known = state.seed_sight, state.confirmed()
    model = seed.url if seed else known[-1].url if known else None
    if found.way == "sitemap":
        by_url = {slot.url: slot for slot in found.slots}
        yield replace(found, slots=[by_url[url] for url in numbered_like(by_url, model or "")])
    elif found.way in ("archive", "feed") and model:
        yield from _serials_among(state, found)
    else:
        yield found
        if model and len(groups := _works_by_folder(found.slots)) > 1:
            for group in groups:
                if any(page_key(slot.url) == page_key(model) for slot in group):
                    kept = set(group)
                    yield replace(found, slots=group, left_out=[slot for slot in found.slots if slot not in kept])


def _serials_among(state: SearchState, found: ChapterList) -> Iterator[ChapterList]:
    """A blog's list of posts, less those whose titles show them to be something else."""
    evidence, seed, known = state.evidence, state.seed_sight, state.confirmed()
    titles = {slot: title_of(slot, evidence.sights.get(evidence.key(slot.url))) for slot in found.slots}
    own = next((title for slot, title in titles.items() if seed and evidence.key(slot.url) == seed.key), None)
    if known:
        pattern = TitlePattern.of([each.title for each in known])
    else:
        pattern = TitlePattern.of_one(own or (seed.title if seed else ""), list(titles.values()))
    sure = {
        slot
        for slot in found.slots
        if (key := evidence.key(slot.url)) in evidence.known or (seed and key == seed.key) or not titles[slot]
    }
    strict = {slot for slot in found.slots if pattern.admits(titles[slot])}
    loose = {slot for slot in found.slots if not pattern.names_another(titles[slot])}
    folder = serial_folder(seed.url) if seed else None
    mates = {slot for slot in found.slots if folder and serial_folder(slot.url) == folder}
    if seed and not pattern.is_numbered and len(mates) in (0, len(found.slots)) and (slug := serial_slug(seed.url)):
        mates = {slot for slot in found.slots if serial_slug(slot.url) == slug}
        mates = mates if len(mates) > 2 else set()
    if 1 < len(mates) <= len(found.slots) / 2 and len(mates & strict) >= 0.7 * len(mates):
        strict = loose = mates | (strict if pattern.stem else set())
    # What the author has filed under a category is taken on trust, unless the serial's titles bear its name.
    may_trust = found.category is not None and not (pattern.stem and pattern.is_numbered)
    for kept in (loose | sure, strict | sure) if may_trust else (strict | sure,):
        doubtful = [
            slot for slot in found.slots if slot not in kept and (pattern.names_it(titles[slot]) or not pattern.stem)
        ]
        yield replace(found, slots=[slot for slot in found.slots if slot in kept], left_out=doubtful)


def _works_by_folder(slots: list[Slot]) -> list[list[Slot]]:
    """The list's chapters by folder, if those look like separate works and not like volumes."""
    depth = UrlScope.of([slot.url for slot in slots]).folder.count("/") + 1 if slots else 0
    groups: dict[str, list[Slot]] = defaultdict(list)
    for slot in slots:
        *folders, _ = slot.key.partition("?")[0].split("/")[depth:] or [""]
        groups[folders[0] if folders else ""].append(slot)
    groups.pop("", None)
    works = {name: group for name, group in groups.items() if len(group) > 1}
    if len({letters(name) for name in works}) < len(works) or any(names_volume(s.volume or "") for s in slots[::5]):
        return []
    if any(name[:1].isdigit() and len(name) - len(name.lstrip("0123456789")) < 3 for name in works):
        return []
    firsts = [next(filter(None, (number_in(slot.label) for slot in group)), None) for group in works.values()]
    return (
        [] if 4 * sum(bool(number) and not opens(number) for number in firsts) > len(firsts) else list(works.values())
    )


def _held(state: SearchState, found: ChapterList) -> float:
    """1 if the list names the seed, and otherwise the share of the library's chapters that it names."""
    keys = {state.evidence.key(slot.url) for slot in (*found.slots, *found.volume_pages)}
    seed, page = state.seed_sight, state.seed_page
    if seed and (seed.key in keys or (page and page.canonical and page_key(page.canonical) in keys)):
        return 1
    known = state.confirmed()
    return sum(each.key in keys for each in known) / len(known) if known else 0


def _stops_short(state: SearchState, found: ChapterList) -> bool:
    """Whether it looks like this work's list, which the author has stopped keeping."""
    seed = state.seed_sight
    if not seed or found.way not in ("contents", "own") or found.listing.is_panel:
        return False
    keys = {state.evidence.key(slot.url) for slot in found.slots}
    if not state.is_blog and any(url and state.evidence.key(url) in keys for url in (seed.previous, seed.next)):
        return True
    pattern = TitlePattern.of([slot.label for slot in found.slots])
    near = UrlScope.of([url for url in (seed.url, seed.previous, seed.next) if url])
    if found.page.kind != "contents" or not (state.is_blog or all(near.holds(slot.url) for slot in found.slots[-3:])):
        return False
    number = number_in(seed.title)
    is_lacking = all(number_in(slot.label) != number for slot in found.slots)
    scope = UrlScope.of([slot.url for slot in found.slots])
    return pattern.is_numbered and pattern.admits(seed.title) and is_lacking and scope.holds(seed.url)


def _may_hold(state: SearchState, found: ChapterList) -> bool:
    """Whether a list that lacks the seed's address may be its work's. An override is for a whole host."""
    seed, page = state.seed_sight, state.seed_page
    if not (seed and page):
        given = state.given or found.page.url
        return not state.confirmed() and (is_home(given) or found.page.key == state.evidence.key(given))
    keys = {state.evidence.key(slot.url) for slot in found.slots}
    if is_home(seed.url) or any(url and state.evidence.key(url) in keys for url in (seed.previous, seed.next)):
        return True
    # The list's links may be short ones that lead to the chapters.
    titles = {letters(each.work_title) for each in (page, found.page.outline) if each and each.work_title}
    rows = (slot for slot in found.slots if slot.key.count("/") != seed.key.count("/"))
    return len(titles) < 2 and any(letters(slot.label) == letters(seed.title) for slot in rows)


def _features(state: SearchState, found: ChapterList) -> Features | None:
    """The features to score a list by; None for one that has nothing to do with the work."""
    evidence, listing, held = state.evidence, found.listing, _held(state, found)

    def is_at(url: str | None) -> bool:
        return url is not None and evidence.key(url) == found.page.key and found.way != "own"

    is_best = found.page.outline is not None and listing is found.page.outline.listings[0]
    is_followed = is_at(state.followed) and (held > 0 or (is_best and _is_renamed(state, found)))
    is_given = is_at(state.given) and (is_best or held > 0)
    is_short = not held and _stops_short(state, found)
    is_chosen = is_at(state.options.contents_url) and (held > 0 or (is_best and (is_short or _may_hold(state, found))))
    if not (held or is_short or is_chosen or is_followed or (is_given and not state.seed)):
        return None
    if len(found.slots) == 1 and found.way not in ("contents", "archive"):
        return None
    numbers = [number_in(slot.label) for slot in spread(found.slots, 400)]
    present, size = [number for number in numbers if number], math.log(len(found.slots))
    is_posts = found.way in ("archive", "feed")
    counting = steps(sorted(set(present)) if is_posts else numbers) if len(found.slots) <= 400 else len(present)
    is_category, title = found.category is not None, state.seed_sight.title if state.seed_sight else ""
    is_shelf = any(not number_in(slot.label) for slot in found.volume_pages)
    features = {
        "holds_the_chapter": min(2 * held, 1),
        "stops_before_the_chapter": is_short,
        "chosen_by_reader": is_chosen,
        "given_page": is_given and (found.way == "contents" or is_category),
        "followed_before": is_followed,
        "log_size": size,
        "log_confidence": math.log(max(listing.confidence, 0.01)),
        "category" if is_category else found.way: 1,
        "panel": listing.is_panel,
        "category_named_in_title": bool(letters(found.category or ""))
        and letters(found.category or "") in letters(title),
        "unnumbered_category_log_size": size * (is_category and 2 * len(present) < len(numbers) and len(numbers) > 2),
        "share_counting": counting / len(numbers),
        "share_repeated": is_posts * (len(present) - len(set(present))) / len(numbers),
        "starts_late": bool(present) and not opens(min(present)),
        "cut_to_folder": bool(found.left_out) and not is_posts,
        "share_of_category_cut": is_category * len(found.left_out) / (len(found.left_out) + len(found.slots)),
        "shelves_categories": sum(
            bool(filed_name(slot.url)) and not number_in(slot.label) for slot in found.volume_pages
        )
        > 1,
        "shelves_many_works": is_shelf * max(math.log(len(listing.links) or 1) - 1.5, 0),
    }
    return features | _cross_check(state, found)


def _is_renamed(state: SearchState, found: ChapterList) -> bool:
    """Whether a followed list that names no known chapter is still the work's, and no front page or wider list."""
    page = found.page.outline
    if not state.confirmed() or page is None:
        return True
    is_wider = is_home(page.url) or is_above(page.url, state.followed or "")
    is_in_place = page_key(page.url) == page_key(state.followed or "") or not is_wider
    is_named = letters(state.work_title) in letters(f"{page.work_title}{page.title}")
    return page.kind == "contents" and (is_in_place or is_named)


def _cross_check(state: SearchState, found: ChapterList) -> dict[str, float]:
    """How the list fares against the links of those of its pages that have been read."""
    evidence = state.evidence
    places = {evidence.key(slot.url): at for at, slot in enumerate(found.slots)}
    groups = _works_by_folder(found.slots) if found.way in ("contents", "own") else []
    folders = {evidence.key(slot.url): at for at, group in enumerate(groups) for slot in group}
    read = [(at, sight) for key, at in places.items() if (sight := evidence.sights.get(key)) and not sight.failure]
    near = far = unlinked = crossings = 0
    for at, sight in read:
        targets = [key for url in (sight.next, sight.previous) if url and (key := evidence.key(url)) in places]
        # Two translations, or a chapter's other edition, put neighbours two or three places apart.
        close = sum(abs(places[key] - at) <= 3 for key in targets)
        near, far, unlinked = near + close, far + len(targets) - close, unlinked + (not targets)
        crossings += any(folders.get(key, folders.get(sight.key)) != folders.get(sight.key) for key in targets)
    seed, by_date = state.seed_sight, state.is_blog or found.way in ("archive", "feed")
    is_linked = bool(seed and (seed.next or seed.previous)) and not by_date and len(found.slots) > 1
    return {
        "agrees_with_links": 0 if by_date else (near - far) / max(near + far, 4),
        "share_unlinked": is_linked * unlinked / max(len(read), 3),
        "share_not_story": sum(sight.kind != "chapter" for _, sight in read) / max(len(read), 3),
        "mixes_folders": len(groups) > 1 and not crossings,
    }
