"""A site's long menus, which are the same on every chapter and so need not be searched for each chapter's links."""

from collections.abc import Mapping, Sequence

from selectolax.lexbor import LexborNode

from serialist.model.pages import Page
from serialist.model.urls import page_key
from serialist.pages.parse.document import Document, detach, is_inside
from serialist.pages.parse.pieces import line_hash
from serialist.pages.parse.selectors import selectors_for

_FEWEST_LINKS = 15
_MOST_MENUS = 3


def constant_menus(documents: Sequence[Document], pages: Sequence[Page]) -> dict[str, int]:
    """The selector of each, with the hash of its markup. One that lists any of the chapters is no such menu."""
    first = documents[0]
    chapters = {page_key(url) for page in pages for url in (page.url, page.next, page.previous, page.first) if url}
    menus: dict[str, int] = {}
    for node in first.body.css("ul,nav")[:40]:
        links = node.css("a[href]")
        if len(links) < _FEWEST_LINKS or (node.tag == "nav" and node.css_first("ul,select") is not None):
            continue
        if any((url := first.link(link.attributes.get("href"))) and page_key(url) in chapters for link in links):
            continue
        selector, mark = next(selectors_for(first, node), None), line_hash(node.html or "")
        if selector and all(_menu(document, selector, mark) for document in documents[1:]):
            menus[selector] = mark
        if len(menus) == _MOST_MENUS:
            break
    return menus


def drop_menus(document: Document, menus: Mapping[str, int], story: LexborNode) -> None:
    for selector, mark in menus.items():
        if (node := _menu(document, selector, mark)) is not None and not is_inside(node, story):
            detach(node)


def _menu(document: Document, selector: str, mark: int) -> LexborNode | None:
    node = document.tree.css_first(selector)
    return node if node is not None and line_hash(node.html or "") == mark else None
