"""Page bytes in, a `Page` out."""

from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.pages import Overrides, Page, Source
from serialist.pages.document import Document
from serialist.pages.judging import judge
from serialist.pages.layout import Layout, check_overrides
from serialist.pages.obstacles import find_obstacle
from serialist.pages.reading import Reading, blocked
from serialist.pages.titles import Heading, clean_title, find_heading, heading_text

_NO_OVERRIDES = Overrides()


def read_page(source: Source, *, layout: Layout | None = None, overrides: Overrides | None = None) -> Page:
    """Raises `UnreadablePageError` for what is not HTML or is beyond a limit."""
    overrides = overrides or _NO_OVERRIDES
    check_overrides(overrides)
    reading = Reading(Document.parse(source), layout, overrides)
    if layout and layout.body and not overrides.body:
        matches = reading.document.tree.css(layout.body)
        if len(matches) == 1 and _is_mostly_prose(matches[0]):
            if page := _read_by_layout(reading, layout, matches[0]):
                return page
            reading = Reading(Document.parse(source), layout, overrides)
    return judge(reading)


def _is_mostly_prose(node: LexborNode) -> bool:
    """The site's contents page may have the same template."""
    links = node.css("a[href]")
    return len(links) < 5 or sum(len(link.text()) for link in links) < 0.3 * len(node.text())


def _read_by_layout(reading: Reading, layout: Layout, node: LexborNode) -> Page | None:
    """None when the element has too little in it to be taken on trust."""
    document, names = reading.document, set(layout.affixes)
    title = document.tree.css_first(layout.heading) if layout.heading else None
    text = clean_title(heading_text(title), names) if title is not None else ""
    heading = Heading(text, title) if 0 < len(text) <= 200 else find_heading(document, node, names)
    reading.reasons.append(f"The story is {layout.body}, as on the site's other chapters.")
    found = reading.extract(node, heading, names)
    page = replace(reading.chapter(heading.text, found.story, node), fits_layout=True)
    if verdict := find_obstacle(document, node, heading.text, page.text, found.notices):
        return blocked(page, verdict)
    return page if len(page.text) > 150 else None
