"""Reads what sites send: a page's bytes become a chapter or a list of chapters. docs/extraction.md has the method."""

from serialist.pages.feeds import read_feed, read_sitemap
from serialist.pages.inert import inert_copy
from serialist.pages.layout import Layout, check_overrides
from serialist.pages.learning import learn_layout
from serialist.pages.limits import UnreadablePageError
from serialist.pages.numbering import chapter_number
from serialist.pages.reader import read_page
from serialist.pages.rendering import html_to_text, read_fragment

__all__ = [
    "Layout",
    "UnreadablePageError",
    "chapter_number",
    "check_overrides",
    "html_to_text",
    "inert_copy",
    "learn_layout",
    "read_feed",
    "read_fragment",
    "read_page",
    "read_sitemap",
]
