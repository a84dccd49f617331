"""Joins every source of a page's neighbours and lists: links, the reader's selector, a drop-down and its JSON."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Listing
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.forwarding import find_forwarding
from serialist.pages.find.script_lists import script_listing
from serialist.pages.find.links import Navigation, find_navigation, fragment_of, target_of
from serialist.pages.find.lists import Found, find_listings
from serialist.pages.find.neighbours import numbered_neighbour
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.json_data import embedded_neighbour


def navigation_of(document: Document, next_selector: str | None) -> Navigation:
    """What can be known before the story and its heading are."""
    navigation = find_navigation(document)
    if next_selector:
        _follow_override(document, navigation, next_selector)
    elif not (navigation.next and navigation.previous):
        _find_neighbours_elsewhere(document, navigation)
    return navigation


def complete_navigation(
    document: Document, navigation: Navigation, title: str, story: LexborNode | None, next_selector: str | None
) -> None:
    """Adds what a chapter's title and story tell of its neighbours."""
    neighbours = {url for url in (navigation.next, navigation.previous) if url}
    navigation.forwards_to = find_forwarding(document, title, story, neighbours)
    labelled = {control.role.direction for control in navigation.controls}
    if not (navigation.next or "next" in labelled or next_selector):
        navigation.next = numbered_neighbour(document, title, 1)
        if navigation.next:
            navigation.reasons[0] = "The next link was known by its chapter number."
    if not (navigation.previous or "previous" in labelled):
        navigation.previous = numbered_neighbour(document, title, -1)
        if navigation.previous:
            navigation.reasons[1] = "The previous link was known by its chapter number."


def follow_marks(document: Document, navigation: Navigation, first_post: LexborNode, last_post: LexborNode) -> None:
    """A marked post links to the next one, past any number of pages of replies."""
    for control in navigation.controls:
        if control.node is None or control.url is None or document.is_here(control.url):
            continue
        if control.role.direction == "next" and is_inside(control.node, last_post):
            navigation.next, navigation.next_fragment = control.url, fragment_of(control.node)
        elif control.role.direction == "previous" and is_inside(control.node, first_post):
            navigation.previous = control.url


def lists_of(document: Document, boxes: list[Box], navigation: Navigation) -> list[Found]:
    """Every list that may be of chapters, best first."""
    lists = find_listings(document, boxes, navigation)
    for listing in (find_dropdown(document), script_listing(document)):
        if listing is not None:
            has_this_page = any(document.is_here(link.url) for link in listing.links)
            is_best = not lists or not lists[0].is_convincing or len(listing.links) > len(lists[0].listing.links)
            lists.insert(0 if is_best else 1, Found(listing, 0, True, has_this_page))
    return lists


def listings_of(lists: list[Found], *, is_contents: bool) -> tuple[Listing, ...]:
    """Those of the lists that the page offers as its own."""
    return tuple(
        found.listing
        for found in lists
        if is_contents or found.has_this_page or (found.is_convincing and len(found.listing.links) > 2)
    )


def _follow_override(document: Document, navigation: Navigation, selector: str) -> None:
    links = (node.css_first("a[href]") or node for node in document.tree.css(selector))
    url = next((url for node in links if (url := target_of(document, node)) and not document.is_here(url)), None)
    navigation.next_is_part &= url == navigation.next
    navigation.next, navigation.next_fragment, navigation.by_date = url, "", False
    navigation.reasons[0] = f"Your selector {selector!r} gave {'the next link' if url else 'no next link'}."


def _find_neighbours_elsewhere(document: Document, navigation: Navigation) -> None:
    before, after = _neighbours(document, find_dropdown(document))
    where = "the drop-down of chapters"
    if not (before or after or navigation.next or navigation.previous):
        before, after = embedded_neighbour(document, "prev"), embedded_neighbour(document, "next")
        where = "the page's JSON"
    if after and not navigation.next:
        navigation.next, navigation.reasons[0] = after, f"The next chapter is named in {where}."
    if before and not navigation.previous:
        navigation.previous, navigation.reasons[1] = before, f"The previous chapter is named in {where}."


def _neighbours(document: Document, listing: Listing | None) -> tuple[str | None, str | None]:
    urls = [None, *(link.url for link in listing.links), None] if listing else []
    place = next((index for index, url in enumerate(urls) if url and document.is_here(url)), None)
    return (None, None) if place is None else (urls[place - 1], urls[place + 1])
