"""Reads what sites send: a page's bytes become a chapter or a list of chapters. docs/extraction.md has the method."""

from serialist.model.labels.chapters import chapter_number
from serialist.pages.clean.inert import inert_copy
from serialist.pages.clean.parts import join_parts
from serialist.pages.clean.rendering import html_to_text, read_fragment
from serialist.pages.feeds import read_feed, read_sitemap
from serialist.pages.learning import learn_template
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.read import read_page
from serialist.pages.template.template import Template, check_overrides
from serialist.pages.template.work_names import chapter_title, describe_work

__all__ = [
    "Template",
    "UnreadablePageError",
    "chapter_number",
    "chapter_title",
    "check_overrides",
    "describe_work",
    "html_to_text",
    "inert_copy",
    "join_parts",
    "learn_template",
    "read_feed",
    "read_fragment",
    "read_page",
    "read_sitemap",
]
