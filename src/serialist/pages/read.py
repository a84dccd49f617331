"""Page bytes in, a `Page` out."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Overrides, Page, Source
from serialist.pages.find.kind import judge
from serialist.pages.find.obstacle import find_obstacle
from serialist.pages.find.title import Heading, clean_title, find_heading, heading_text, opens
from serialist.pages.parse.addresses import is_index
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.reading import Reading, blocked
from serialist.pages.template.template import Template, check_overrides
from serialist.pages.words import link_words

_NO_OVERRIDES = Overrides()


def read_page(source: Source, *, template: Template | None = None, overrides: Overrides | None = None) -> Page:
    """Raises `UnreadablePageError` for what is not HTML or is beyond a limit."""
    overrides = overrides or _NO_OVERRIDES
    check_overrides(overrides)
    reading = Reading(Document.parse(source), template, overrides)
    node = template.story_in(reading.document.tree) if template and not overrides.body else None
    if template and node is not None and not _may_be_contents(reading.document, node):
        if page := _read_by_template(reading, template, node):
            return page
        reading = Reading(Document.parse(source), template, overrides)
    return judge(reading)


def _may_be_contents(document: Document, node: LexborNode) -> bool:
    """The site's contents page may have the same template."""
    links = node.css("a[href]")
    if len(links) > 1 and (is_index(document.url) or link_words.CONTENTS.search(document.title.lower())):
        return True
    return len(links) > 4 and sum(len(link.text()) for link in links) > 0.2 * len(node.text())


def _read_by_template(reading: Reading, template: Template, node: LexborNode) -> Page | None:
    """None when the element has too little in it to be taken on trust."""
    document, names = reading.document, set(template.affixes)
    title = document.tree.css_first(template.heading) if template.heading else None
    text = clean_title(heading_text(title), names) if title is not None else ""
    is_sound = title is not None and 0 < len(text) <= 200 and (not is_inside(title, node) or opens(title, node))
    heading = Heading(text, title) if is_sound else find_heading(document, node, names)
    heading = reading.settle(heading)
    reading.reasons.append(f"The story is {template.body}, as on the site's other chapters.")
    found = reading.extract(node, heading, names)
    page = reading.chapter(heading.text, found.story, node, fits=True)
    if verdict := find_obstacle(document, node, heading.text, page.text, found.notices):
        return blocked(page, verdict)
    return page if len(page.text) > 150 else None
