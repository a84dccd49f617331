"""A chapter's page as it was fetched, made safe to show."""

import re

from serialist.library.catalogue.lookup import resolve, resolve_chapter
from serialist.library.context import Context
from serialist.model.errors import NotFoundError
from serialist.model.pages import Source
from serialist.pages.clean.inert import inert_copy
from serialist.store.archive import chapters

# A screen reader would take these for parts of the page that shows the copy.
_LANDMARK = re.compile(r"<(/?)(?:main|nav|aside|header|footer)(?=[ >])")


def inert_page(context: Context, work: str, chapter: str) -> str:
    """An HTML fragment in which each block that could be the story carries its selector."""
    return _LANDMARK.sub(r"<\1div", inert_copy(original_page(context, work, chapter)))


def original_page(context: Context, work: str, chapter: str) -> Source:
    """The chapter's first page, as it was fetched."""
    with context.read() as tx:
        found = resolve_chapter(tx, resolve(tx, work), chapter)
        if sources := chapters.sources(tx, found.pk or 0, found.version or 0):
            return sources[0]
    raise NotFoundError(f"The archive has no page for {found.title}.")
