"""Page bytes in, a `Page` out: by the site's template where the page fits it, and otherwise in full."""

from dataclasses import replace
from functools import partial

from serialist.model.pages import Overrides, Page, Source
from serialist.pages.find.age_gate import find_consent
from serialist.pages.full_read import read_in_full
from serialist.pages.page_builder import PageBuilder
from serialist.pages.parse.cost import at_bounded_cost, seconds_for_links
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_reply import as_page
from serialist.pages.parse.limits import MOST_CLEAN_MARKUP, MOST_PICTURES, over_limit
from serialist.pages.template.template import Template, check_overrides
from serialist.pages.template_read import read_by_template

_NO_OVERRIDES = Overrides()
_COSTLY_SECONDS = 0.6


def read_page(
    source: Source,
    *,
    template: Template | None = None,
    overrides: Overrides | None = None,
    may_be_contents: bool = True,
) -> Page:
    """Reads a page's story, links and lists. Raises `UnreadablePageError` for what is not HTML or is over a limit."""
    overrides = overrides or _NO_OVERRIDES
    check_overrides(overrides)
    more_seconds = seconds_for_links(source) if may_be_contents else 0
    page, seconds = at_bounded_cost(partial(read_uncapped, source, template, overrides), [source], more_seconds)
    return replace(page, is_costly=True) if seconds > _COSTLY_SECONDS else page


def read_uncapped(source: Source, template: Template | None = None, overrides: Overrides = _NO_OVERRIDES) -> Page:
    """For a caller that has bounded the cost itself."""
    source = as_page(source)
    is_as_learned = not (overrides.body or overrides.keep)
    page = read_by_template(source, template, overrides) if template and is_as_learned else None
    page = page or read_in_full(PageBuilder(Document.parse(source), template, overrides))
    if len(page.images) > MOST_PICTURES:
        raise over_limit(f"{MOST_PICTURES:,} pictures")
    if len(page.html) > MOST_CLEAN_MARKUP:
        raise over_limit(f"{MOST_CLEAN_MARKUP:,} characters, once its text is escaped")
    # Reading has taken the gate's form out of the page.
    return replace(page, consent=find_consent(Document.parse(source))) if page.obstacle == "age_gate" else page
