"""Whether a page is in the work, by named features."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from serialist.core.discovery import weights
from serialist.core.discovery.addresses import AddressCount, UrlScope, spread
from serialist.core.discovery.book import Book, Slot
from serialist.core.discovery.evidence import Sight
from serialist.core.discovery.lists import ChapterList
from serialist.core.discovery.state import SearchState, Via
from serialist.core.discovery.titles import Number, TitlePattern, follows, letters, number_in, opens
from serialist.model.choice import score
from serialist.model.labels.chapters import names_chapter
from serialist.model.urls import is_above, site_of

SURE = 2.0
"""A score this far from 0, either way, leaves no doubt."""


@dataclass(slots=True)
class Profile:
    """What the chapters that are already in the book have in common."""

    scope: UrlScope
    count: AddressCount | None
    titles: TitlePattern
    work_titles: frozenset[str]
    is_comic: bool
    has_list: bool
    is_blog: bool
    is_on_a_shelf: bool
    categories: frozenset[str]
    wider: frozenset[str] = frozenset()
    """The pages of a list that was cut to one folder."""
    numbers: set[Number] = field(default_factory=set)
    dead_ends: dict[str, tuple[Slot, bool]] = field(default_factory=dict)
    """The dead pages that the book links to, with the chapter that does, and whether they come before it."""

    @classmethod
    def of(cls, state: SearchState, slots: Sequence[Slot], found: ChapterList | None) -> "Profile":
        evidence, seed = state.evidence, state.seed_sight
        sights = [sight for slot in spread(slots) if (sight := evidence.sights.get(slot.key)) and not sight.failure]
        urls = [slot.url for slot in slots]
        if len(slots) < 3 and seed and not state.is_blog:
            # One address alone can't tell which of its parts name the work.
            near = UrlScope.of([seed.url])
            urls += [url for url in (seed.previous, seed.next) if url and near.holds(url)]
        urls = [url for url in urls if not is_above(url, urls[len(urls) // 2 - 1]) or len(urls) < 3] or urls
        titles = [title_of(slot, evidence.sights.get(slot.key)) for slot in slots]
        names = [state.work_title, seed and seed.work_title, found and found.page.work_title]
        return cls(
            UrlScope.of(urls),
            AddressCount.of(urls),
            TitlePattern.of_one(titles[0], _nearby_titles(state)) if len(titles) == 1 else TitlePattern.of(titles),
            frozenset(letters(name) for name in names if name),
            2 * sum(sight.is_comic for sight in sights) > sum(sight.is_fresh for sight in sights),
            any(slot.is_listed for slot in slots),
            state.is_blog or (found is not None and found.way == "archive"),
            state.checkpoint.is_on_a_shelf or (found is not None and found.is_on_a_shelf),
            state.category_keys,
            frozenset(slot.key for slot in found.left_out) if found and found.way != "archive" else frozenset(),
            set(filter(None, map(number_in, titles))),
        )


def _nearby_titles(state: SearchState) -> list[str]:
    """The titles of the seed's neighbours, and the labels of its links."""
    seed, page = state.seed_sight, state.seed_page
    sights = [state.evidence.at(url) for url in (seed.next, seed.previous)] if seed else []
    return [sight.title for sight in sights if sight] + [link.title for link in (page.links if page else ())]


def title_of(slot: Slot, sight: Sight | None) -> str:
    """The title to count by: the list's label, unless only the page's own has a number."""
    own = sight.title if sight and (sight.text or sight.failure in ("locked", "failed")) else ""
    return own if not slot.label or (not number_in(slot.label) and number_in(own)) else slot.label


def belongs(
    state: SearchState, profile: Profile, book: Book, page: Sight, beside: Slot, before: bool, via: Via
) -> float:
    """Scores a page that is to stand before or after the chapter `beside`: above 0 if it is in the work."""
    evidence = state.evidence
    number, other = number_in(page.title), number_in(title_of(beside, evidence.sights.get(beside.key)))
    earlier, later = (number, other) if before else (other, number)
    shared = {
        "number_follows": follows(earlier, later),
        "comic_like_the_rest": profile.is_comic and page.is_comic,
        "prose_among_comics": profile.is_comic and page.is_fresh and not (page.is_comic or _has_images(page)),
        "no_story": page.kind != "chapter",
    }
    if profile.is_blog:
        return score(shared | _as_post(profile, page, number, via), weights.POST)
    targets = {evidence.key(url) for url in (page.next, page.previous) if url}
    links_back = beside.key in targets
    # A page with no links may be taken for a whole work, and its heading for that work's title.
    name = letters(page.work_title or "") if profile.work_titles and page.work_title != page.title else ""
    is_same_work = any(name in each or each in name for each in profile.work_titles if each)
    listed = [link for link in page.outline.chapters if evidence.key(link.url) in book.by_key] if page.outline else []
    in_folder, is_off_site = profile.scope.holds_path(page.url), site_of(page.url) != site_of(beside.url)
    above = is_above(page.url, beside.url)
    features = {
        via: 1,
        "in_scope": profile.scope.holds(page.url),
        "outside_folder": not (in_folder or above),
        "leaves_its_shelved_folder": profile.is_on_a_shelf and not in_folder,
        "other_query": in_folder and not profile.scope.holds(page.url),
        "other_site": is_off_site,
        "links_back": links_back,
        "links_into_book": via != "linked" and not links_back and any(key in book.by_key for key in targets),
        "links_to_a_dead_end": not targets.isdisjoint(profile.dead_ends),
        "number_is_lacking": via != "linked" and _is_lacking(profile, page.title) and not follows(earlier, later),
        "address_follows": profile.count is not None
        and profile.count.step(beside.url, -1 if before else 1) == page.url,
        "numbers_restart": not links_back and opens(later) and bool(earlier) and not opens(earlier),
        "same_work_title": bool(name) and is_same_work and not (in_folder or above),
        "other_work_title": bool(name) and not is_same_work,
        "in_wider_list": page.key in profile.wider,
        "lists_the_book": page.kind == "contents" and 2 * len(listed) >= len(book.by_key) and not page.previous,
        "passes_on": page.kind != "chapter" and bool(page.next and page.previous),
        "above_the_book": above and not (links_back and page.previous),
    }
    return score(shared | features, weights.MEMBER)


def stays(profile: Profile, slot: Slot, page: Sight | None, *, others_are: bool, site: str) -> float:
    """Scores a listed page that no chapter links to: above 0 if it is a chapter, and not some other page."""
    title = title_of(slot, page)
    is_read = page is not None and not page.failure
    features = {
        "listed": 1,
        "labelled_as_chapter": profile.titles.counts(title),
        "unlinked_among_linked": is_read and others_are,
        "unnumbered_among_numbered": profile.titles.is_numbered and not profile.titles.counts(title),
        "outside_folder": not profile.scope.holds_path(slot.url),
        "other_site": site_of(slot.url) != site,
        "no_story": page is not None and is_read and page.kind != "chapter",
        "above_the_book": is_above(slot.url, f"http://{profile.scope.folder}/-"),
        "prose_among_comics": page is not None and is_read and profile.is_comic and not _has_images(page),
    }
    return score(features, weights.LISTED)


def _has_images(page: Sight) -> bool:
    return not page.is_fresh or (page.text is not None and page.text.has_images)


def _is_lacking(profile: Profile, title: str) -> bool:
    """Whether it is titled as a chapter, and the book has no other by that number."""
    return profile.titles.counts(title) and number_in(title) not in profile.numbers


def _as_post(profile: Profile, page: Sight, number: Number | None, via: Via) -> dict[str, float]:
    titles, is_filed = profile.titles, bool(profile.categories and page.categories)
    is_shared = not profile.categories.isdisjoint(page.categories)
    return {
        "post": 1,
        "same_category": is_shared,
        "other_category": is_filed and not is_shared,
        "names_the_serial": titles.names_it(page.title),
        "names_another_serial": titles.names_another(page.title),
        "lacks_the_name": bool(titles.stem) and not titles.names_it(page.title),
        "numbered_alike": titles.counts(page.title) if titles.is_numbered else names_chapter(page.title),
        "unnumbered_among_numbered": titles.is_numbered and not titles.counts(page.title),
        "number_is_taken": number in profile.numbers,
        "beyond_the_list": profile.has_list,
        "nothing_tells_posts_apart": via == "linked" and not (titles.is_numbered or profile.categories),
    }
