"""Says what a page is for: a chapter, a comic's page or a table of contents."""

import math
import re

from serialist.model.choice import Choice, choose
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.pages import PageKind
from serialist.model.urls import is_home, stem_of
from serialist.pages.find.comics.comic import Comic
from serialist.pages.find.links.controls import Navigation
from serialist.pages.find.lists.listings import Found
from serialist.pages.find.lists.pagers import other_pages
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.weights.kind import KIND
from serialist.pages.words import link_words


def is_comic(comic: Comic, *, site_is_comic: bool, site_is_prose: bool) -> bool:
    """Whether the page is a comic's. What the site's other chapters are counts for more than what it seems."""
    return bool(comic.art.images) and (site_is_comic or comic.confidence >= (0.95 if site_is_prose else 0.5))


def choose_kind(
    document: Document, navigation: Navigation, best: Found | None, title: str, prose: int, comic: float
) -> Choice[PageKind]:
    """Weighs the page's best list against its story. `comic` is the probability that its pictures are a comic."""
    if best is None:
        return Choice("chapter", 1.0)
    place = _in_a_sequence(document, navigation, best, title)
    is_placed = any(place.values())
    chapter = place | _as_a_chapter(navigation, best, prose, comic if is_placed or best.has_this_page else comic / 1.5)
    contents = _as_contents(document, navigation, best, title, prose)
    contents["no_place_among_chapters"] = 0 if is_placed or best.is_aside else best.listing.confidence
    return choose([("chapter", chapter), ("contents", contents)], KIND)


def _in_a_sequence(document: Document, navigation: Navigation, best: Found, title: str) -> dict[str, float]:
    pages = set() if best.has_this_page else {*other_pages(document, navigation).values(), *best.listing.more}
    return {
        "link_to_the_previous_chapter": bool(navigation.previous) and navigation.previous not in pages,
        "link_to_the_next_chapter": bool(navigation.next) and navigation.next not in pages,
        "address_like_the_chapters": _blanked(document.url) == _blanked(best.listing.links[-1].url) and not pages,
        "heading_names_a_chapter": names_chapter(title) or 0.5 * (chapter_number(title) is not None),
        "title_names_a_chapter": names_chapter(document.title),
    }


def _blanked(url: str) -> str:
    return re.sub(r"\d+", "#", stem_of(url))


def _as_a_chapter(navigation: Navigation, best: Found, prose: int, comic: float) -> dict[str, float]:
    return {
        "amount_of_prose": min(5.0, math.log2(1 + prose / 250)),
        "as_long_as_a_chapter": prose > 5000,
        "link_up": any(control.role.direction == "up" for control in navigation.controls),
        "is_in_its_own_list": best.has_this_page,
        "list_stands_aside": best.is_aside or best.listing.source == "dropdown",
        "pictures_of_a_comic": max(0.0, 2 * comic - 1),
        "surely_a_comic": comic > 0.9,
    }


def _as_contents(document: Document, navigation: Navigation, best: Found, title: str, prose: int) -> dict[str, float]:
    listing, links = best.listing, best.listing.links
    sample = links[:: max(1, len(links) // 20)]
    return {
        "any_list": 1,
        "list_of_chapters": listing.confidence,
        "length_of_the_list": min(6.0, math.log2(len(links))),
        "list_outweighs_the_prose": max(
            -3.0, min(3.0, math.log2((max(best.amount, 10 * len(links)) + 50) / (prose + 50)))
        ),
        "hardly_any_prose": prose < 100,
        "blog_archive": listing.source == "archive",
        "titled_as_contents": _announces_contents(title.lower()),
        "address_of_an_index": addresses.is_index(document.url),
        "home_page": is_home(document.url),
        "chapters_lie_below_it": sum(addresses.belongs_to(link.url, document.url) for link in sample) / len(sample),
        "leads_to_the_first_chapter": navigation.next == links[0].url and not navigation.previous,
        "states_a_count": (listing.stated_count or 0) > 1,
        "count_is_the_lists": listing.stated_count == len(links) > 1,
        "list_goes_on": bool(listing.more or listing.goes_on),
    }


def _announces_contents(title: str) -> bool:
    """Whether a word such as "Contents" opens or ends the title, unlike in "Chapter 4: The Contents of the Box"."""
    match = link_words.CONTENTS.search(title) or link_words.ARCHIVE.search(title)
    return match is not None and not names_chapter(title) and (match.start() < 2 or match.end() > len(title) - 2)
