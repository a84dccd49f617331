"""A chapter's page as it was fetched, made safe to show."""

from serialist.library.context import Context
from serialist.library.mending import original_page
from serialist.pages import inert_copy


def inert_page(context: Context, work: str, chapter: str) -> str:
    """An HTML fragment in which each block that could be the story carries its selector."""
    return inert_copy(original_page(context, work, chapter))
