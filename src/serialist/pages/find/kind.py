"""Says what a page is: a chapter, a comic's page or a table of contents."""

from serialist.model.labels import chapter_number, names_chapter
from serialist.pages.find.comic import Comic
from serialist.pages.find.links import Navigation
from serialist.pages.find.lists import Found
from serialist.pages.find.pagers import other_pages
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.words import link_words


def is_comic(comic: Comic, *, site_is_comic: bool, site_is_prose: bool) -> bool:
    """What the site's other chapters are counts for more than what this page seems to be."""
    return bool(comic.art.images) and (site_is_comic or comic.confidence >= (0.95 if site_is_prose else 0.5))


def _announces_contents(title: str) -> bool:
    """The word opens or ends the title, as it doesn't in "Chapter 4: The Contents of the Box"."""
    match = link_words.CONTENTS.search(title) or link_words.ARCHIVE.search(title)
    return match is not None and not names_chapter(title) and (match.start() < 2 or match.end() > len(title) - 2)


def is_contents(
    document: Document, navigation: Navigation, best: Found, story: Box | None, title: str, is_comic: bool
) -> bool:
    listing = best.listing
    prose = story.prose if story and not story.zone & (roles.CLUTTER | roles.REPLY) else 0
    if listing.source == "archive":
        return True
    is_announced = _announces_contents(title.lower())
    if best.has_this_page:
        return is_announced and prose < 1000
    if (
        is_announced
        or (best.is_convincing and not navigation.next and prose < 100 < best.amount)
        or (addresses.is_index(document.url) and best.amount > 0.3 * prose and not best.is_aside)
    ):
        return True
    pages = other_pages(document, navigation).values()
    neighbours = [url for url in (navigation.next, navigation.previous) if url and url not in pages]
    is_titled = names_chapter(title) and names_chapter(document.title)
    count = len(listing.links)
    if (
        best.is_convincing
        and count >= 8
        and best.amount > 0.5 * prose
        and not (
            best.is_aside
            or is_comic
            or chapter_number(title)
            or any(c.role.direction == "up" for c in navigation.controls)
        )
    ):
        return True
    if navigation.previous in neighbours or is_titled or (neighbours and is_comic):
        return len(listing.links) >= 30 and best.amount > 3 * prose and not best.is_aside and not is_comic
    if neighbours:
        return best.amount > prose and not best.is_aside
    if best.is_convincing:
        return prose < 2500 or (not best.is_aside and (len(listing.links) > 2 or prose < 5000)) or best.amount > prose
    return (best.amount > 0.5 * prose or (count >= 8 and prose < 3000)) and not is_comic
