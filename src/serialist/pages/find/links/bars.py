"""Tells a link's direction by its place in a short row: what is on the left leads back, and on the right leads on."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of
from serialist.pages.find.links.controls import Control, control_at
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.roles import Role, role_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of
from serialist.pages.words import link_words

_BARS = ":is(nav,div,p,ul):is([class*=nav i],[class*=pag i]),a[style*=right],a[class*=right]"
_BAR_NAME = lazy_pattern(r"\b(?:pager|pagination|paging|(?:chap\w*|page|post|story|bottom) ?nav\w*|nav ?buttons)\b")
_ON_THE_RIGHT = lazy_pattern(r"float: ?right|(?:pull|float)-(?:right|end)|alignright")


def bar_controls(document: Document, members: list[LexborNode]) -> Iterator[Control]:
    """Reads the rows that these links are in, and those that are named or laid out as a row of neighbours."""
    bars = {bar.mem_id: (bar, False) for link in members if (bar := _bar_around(link))}
    for node in document.body.css(_BARS)[:50]:
        names = roles.names_of(node)
        if node.tag == "a":
            bar = _bar_around(node) if _ON_THE_RIGHT.search(f"{names} {node.attributes.get('style')}") else None
        else:
            bar = node if _BAR_NAME.search(roles.words_of(names)) else None
        bars |= {bar.mem_id: (bar, True)} if bar else {}
    for bar, is_marked in list(bars.values())[:20]:
        yield from _from_bar(document, bar, is_marked=is_marked)


def _bar_around(link: LexborNode) -> LexborNode | None:
    return next((outer for outer in ancestors(link, 3) if outer.tag != "html" and len(outer.css("a")) > 1), None)


def _from_bar(document: Document, bar: LexborNode, *, is_marked: bool) -> Iterator[Control]:
    """The previous and next controls at a row's ends. Of four or five pictures, the outer two are first and last."""
    links = bar.css("a[href]")
    if len(links) in (4, 5) and not any(map(text_of, links)):
        links = links[1:-1]
    if not 2 <= len(links) <= 3 or sum(len(text_of(link)) for link in links) > 250:
        return
    is_flanking = len(links) == 3 and _leads_to_contents(document, links[1])
    clue = "flanks_contents_link" if is_flanking else "place_in_marked_bar" if is_marked else "place_in_bar"
    ends: tuple[tuple[Direction, LexborNode], ...] = (("previous", links[0]), ("next", links[-1]))
    for direction, node in ends:
        role = Role(direction, clue, "", "its place in a row of links")
        if role_of(node) is None and (control := control_at(document, node, role)):
            yield control


def _leads_to_contents(document: Document, link: LexborNode) -> bool:
    label, url = text_of(link).lower(), document.link(link.attributes.get("href"))
    is_up = url is not None and (is_folder_of(url, document.url) or addresses.is_index(url))
    return bool(is_up or link_words.CONTENTS.search(label) or link_words.HOME.search(label))
