"""Reads a page by what is known of the site's other chapters, with no scoring."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Overrides, Page
from serialist.pages.find.signs import signs_of
from serialist.pages.find.title import heading_by_template
from serialist.pages.page_builder import PageBuilder, checked
from serialist.pages.parse.addresses import is_index
from serialist.pages.parse.document import Document
from serialist.pages.template.menus import drop_menus
from serialist.pages.template.residual import has_residual
from serialist.pages.template.template import Template
from serialist.pages.words import link_words

_LITTLE_TEXT = 150


def story_by_template(document: Document, template: Template) -> LexborNode | None:
    """The story's element, if all else on the page is as it is on the site's other chapters."""
    node = None if template.is_shared else template.story_in(document.tree)
    if node is None or _may_be_contents(document, node) or has_residual(node, template.surroundings):
        return None
    return node


def _may_be_contents(document: Document, node: LexborNode) -> bool:
    """The site's contents page may have the same template."""
    links = node.css("a[href]")
    if len(links) > 1 and (is_index(document.url) or link_words.CONTENTS.search(document.title.lower())):
        return True
    return len(links) > 4 and sum(len(link.text()) for link in links) > 0.2 * len(node.text())


def read_by_template(document: Document, node: LexborNode, template: Template, overrides: Overrides) -> Page | None:
    """None when the element has too little in it to be taken on trust."""
    if not overrides.next:
        drop_menus(document, template.menus, node)
    builder = PageBuilder(document, template, overrides)
    names = set(template.affixes)
    heading = builder.settle(heading_by_template(document, template.heading, node, names), node)
    builder.reasons.append(f"The story is {template.body}, as on the site's other chapters.")
    signs = signs_of(document, node, builder.navigation.next)
    builder.drop_furniture(node)
    found = builder.extract(node, heading, names)
    page = builder.chapter(heading.text, found.story, node, fits=True)
    return checked(document, page, signs, found.notices) if len(page.text) > _LITTLE_TEXT else None
