"""Reads a page by what is known of the site's other chapters, with no scoring."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Overrides, Page, Source
from serialist.pages.find.names.title import heading_by_template
from serialist.pages.find.signs import signs_of
from serialist.pages.page_builder import PageBuilder, checked
from serialist.pages.parse.addresses import is_index
from serialist.pages.parse.document import Document
from serialist.pages.template.idle_regions import EMPTIED, lean_document
from serialist.pages.template.residual import has_residual
from serialist.pages.template.template import Template
from serialist.pages.words import link_words

_LITTLE_TEXT = 150


def read_by_template(source: Source, template: Template, overrides: Overrides) -> Page | None:
    """Reads a page by the template; None if its story is short, or what is around that differs from the template."""
    if template.is_shared or not template.body:
        return None
    document = lean_document(source, template.idle)
    node = template.story_in(document.tree)
    if node is None or _may_be_contents(document, node) or has_residual(node, template.surroundings):
        return None
    builder = PageBuilder(document, template, overrides)
    if template.idle and _needs_whole_page(builder, node):
        document = Document.parse(source)
        node, builder = template.story_in(document.tree), PageBuilder(document, template, overrides)
    return _read(builder, node) if node else None


def _needs_whole_page(builder: PageBuilder, story: LexborNode) -> bool:
    """Whether to parse the page again whole: a lacking link, or a mark's note, may be in a region that was emptied."""
    navigation = builder.navigation
    is_linked = navigation.next and navigation.previous and not builder.overrides.next
    return not is_linked or story.css_first(f"a[href*='#'],[aria-describedby],[{EMPTIED}]") is not None


def _may_be_contents(document: Document, node: LexborNode) -> bool:
    """Whether the page may be the site's contents, which can have the same template as its chapters."""
    links = node.css("a[href]")
    if len(links) > 1 and (is_index(document.url) or link_words.CONTENTS.search(document.title.lower())):
        return True
    return len(links) > 4 and sum(len(link.text()) for link in links) > 0.2 * len(node.text())


def _read(builder: PageBuilder, node: LexborNode) -> Page | None:
    document, template = builder.document, builder.template
    names = set(template.affixes)
    heading = builder.settle(heading_by_template(document, template.heading, node, names), node)
    builder.reasons.append(f"The story is {template.body}, as on the site's other chapters.")
    signs = signs_of(document, node, builder.navigation.next)
    builder.drop_furniture(node)
    found = builder.extract(node, heading, names)
    page = builder.chapter(heading.text, found.story, node, fits=True)
    return checked(document, page, signs, found.notices) if len(page.text) > _LITTLE_TEXT else None
