"""Page bytes in, a `Page` out: by the site's template where the page fits it, and otherwise in full."""

from dataclasses import replace

from serialist.model.pages import Overrides, Page, Source
from serialist.pages.find.age_gate import find_consent
from serialist.pages.full_read import read_in_full
from serialist.pages.page_builder import PageBuilder
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_reply import as_page
from serialist.pages.template.template import Template, check_overrides
from serialist.pages.template_read import read_by_template

_NO_OVERRIDES = Overrides()


def read_page(source: Source, *, template: Template | None = None, overrides: Overrides | None = None) -> Page:
    """Reads a page's story, links and lists. Raises `UnreadablePageError` for what is not HTML or is over a limit."""
    overrides = overrides or _NO_OVERRIDES
    check_overrides(overrides)
    source = as_page(source)
    is_as_learned = not (overrides.body or overrides.keep)
    page = read_by_template(source, template, overrides) if template and is_as_learned else None
    page = page or read_in_full(PageBuilder(Document.parse(source), template, overrides))
    # Reading has taken the gate's form out of the page.
    return replace(page, consent=find_consent(Document.parse(source))) if page.obstacle == "age_gate" else page
