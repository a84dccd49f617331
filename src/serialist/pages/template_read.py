"""Reads a page by what is known of the site's other chapters, with no scoring."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Page
from serialist.pages.find.obstacle import find_obstacle
from serialist.pages.find.title import heading_by_template
from serialist.pages.page_builder import PageBuilder, blocked, forwarding
from serialist.pages.parse.addresses import is_index
from serialist.pages.parse.document import Document
from serialist.pages.words import link_words


def may_be_contents(document: Document, node: LexborNode) -> bool:
    """The site's contents page may have the same template."""
    links = node.css("a[href]")
    if len(links) > 1 and (is_index(document.url) or link_words.CONTENTS.search(document.title.lower())):
        return True
    return len(links) > 4 and sum(len(link.text()) for link in links) > 0.2 * len(node.text())


def read_by_template(builder: PageBuilder, node: LexborNode) -> Page | None:
    """None when the element has too little in it to be taken on trust."""
    document, template = builder.document, builder.template
    names = set(template.affixes)
    heading = builder.settle(heading_by_template(document, template.heading, node, names), node)
    builder.reasons.append(f"The story is {template.body}, as on the site's other chapters.")
    found = builder.extract(node, heading, names)
    page = builder.chapter(heading.text, found.story, node, fits=True)
    if verdict := find_obstacle(document, node, heading.text, page.text, found.notices):
        return blocked(page, verdict)
    if page.forwards_to:
        return forwarding(page)
    return page if len(page.text) > 150 else None
