"""A chapter's page as it was fetched, made safe to show."""

import re

from serialist.library.context import Context
from serialist.library.works.reextract import original_page
from serialist.pages import inert_copy

# A screen reader would take these for parts of the page that shows the copy.
_LANDMARK = re.compile(r"<(/?)(?:main|nav|aside|header|footer)(?=[ >])")


def inert_page(context: Context, work: str, chapter: str) -> str:
    """An HTML fragment in which each block that could be the story carries its selector."""
    return _LANDMARK.sub(r"<\1div", inert_copy(original_page(context, work, chapter)))
