"""A chapter's page as it was fetched, made safe to show."""

import re

from serialist.library.catalogue.lookup import resolve, resolve_chapter
from serialist.library.context import Context
from serialist.pages.clean.inert import inert_copy
from serialist.pages.clean.rendering import html_to_text
from serialist.pages.parse.json_reply import as_page
from serialist.store.archive import chapters

# A screen reader would take these for parts of the page that shows the copy.
_LANDMARK = re.compile(r"<(/?)(?:main|nav|aside|header|footer)(?=[ >])")


def inert_page(context: Context, work: str, chapter: str) -> str | None:
    """The chapter's first page as an HTML fragment whose parts carry their selectors. None if none is archived."""
    with context.read() as tx:
        found = resolve_chapter(tx, resolve(tx, work), chapter)
        if not (sources := chapters.sources(tx, found.pk or 0, found.version or 0)):
            return None
        story = html_to_text(chapters.html(tx, found.pk or 0, found.version or 0) or "")
    return _LANDMARK.sub(r"<\1div", inert_copy(as_page(sources[0]), story))
