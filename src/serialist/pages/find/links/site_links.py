"""Every link from a page to another page of its site."""

from serialist.model.pages import Link
from serialist.model.urls import route_of
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import tidy

_MOST_LINKS = 5000
_LONGEST_LABEL = 200


def site_links(document: Document) -> tuple[Link, ...]:
    """Each address once, in the page's order, with the first label that it has."""
    urls: dict[str, str | None] = {}
    labels: dict[str, str] = {}
    for node in document.body.css("a[href],area[href]")[:_MOST_LINKS]:
        attributes = node.attributes
        reference = attributes.get("href") or ""
        reference = reference.partition("#")[0] + route_of(reference)
        if reference not in urls:
            url = document.link(reference)
            is_page = url and document.is_on_site(url) and not (addresses.is_file(url) or document.is_here(url))
            urls[reference] = url if is_page else None
        if (url := urls[reference]) and not labels.get(url):
            picture = node.css_first("img[alt]")
            alt = picture.attributes.get("alt") if picture is not None else None
            labels[url] = (tidy(node.text()[:1000]) or tidy(alt or attributes.get("title")))[:_LONGEST_LABEL]
    return tuple(Link(url, label) for url, label in labels.items())
