"""Page bytes in, a `Page` out."""

from selectolax.lexbor import LexborNode

from serialist.model.pages import Overrides, Page, Source
from serialist.pages import vocabulary
from serialist.pages.addresses import is_index
from serialist.pages.document import Document, is_inside
from serialist.pages.judging import judge
from serialist.pages.layout import Layout, check_overrides
from serialist.pages.obstacles import find_obstacle
from serialist.pages.reading import Reading, blocked
from serialist.pages.titles import Heading, clean_title, find_heading, heading_text, opens

_NO_OVERRIDES = Overrides()


def read_page(source: Source, *, layout: Layout | None = None, overrides: Overrides | None = None) -> Page:
    """Raises `UnreadablePageError` for what is not HTML or is beyond a limit."""
    overrides = overrides or _NO_OVERRIDES
    check_overrides(overrides)
    reading = Reading(Document.parse(source), layout, overrides)
    node = layout.story_in(reading.document.tree) if layout and not overrides.body else None
    if layout and node is not None and not _may_be_contents(reading.document, node):
        if page := _read_by_layout(reading, layout, node):
            return page
        reading = Reading(Document.parse(source), layout, overrides)
    return judge(reading)


def _may_be_contents(document: Document, node: LexborNode) -> bool:
    """The site's contents page may have the same template."""
    links = node.css("a[href]")
    if len(links) > 1 and (is_index(document.url) or vocabulary.CONTENTS.search(document.title.lower())):
        return True
    return len(links) > 4 and sum(len(link.text()) for link in links) > 0.2 * len(node.text())


def _read_by_layout(reading: Reading, layout: Layout, node: LexborNode) -> Page | None:
    """None when the element has too little in it to be taken on trust."""
    document, names = reading.document, set(layout.affixes)
    title = document.tree.css_first(layout.heading) if layout.heading else None
    text = clean_title(heading_text(title), names) if title is not None else ""
    is_sound = title is not None and 0 < len(text) <= 200 and (not is_inside(title, node) or opens(title, node))
    heading = Heading(text, title) if is_sound else find_heading(document, node, names)
    heading = reading.settle(heading)
    reading.reasons.append(f"The story is {layout.body}, as on the site's other chapters.")
    found = reading.extract(node, heading, names)
    page = reading.chapter(heading.text, found.story, node, fits=True)
    if verdict := find_obstacle(document, node, heading.text, page.text, found.notices):
        return blocked(page, verdict)
    return page if len(page.text) > 150 else None
