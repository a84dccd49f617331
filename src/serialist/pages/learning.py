"""Picks the sound chapters among some pages of a site, and learns the site's template from them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from serialist.model.pages import Overrides, Page, Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.adverts.finder import recurring_adverts
from serialist.pages.clean.rendering import html_to_text
from serialist.pages.parse.cost import at_bounded_cost
from serialist.pages.parse.document import Document
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.parse.text import squashed
from serialist.pages.read import read_page, read_uncapped
from serialist.pages.template.comics import are_comics, may_be_comics, usual_pictures
from serialist.pages.template.learn import constant_lines, shared_template
from serialist.pages.template.template import Template

_MOST_SAMPLES = 8
_LONGEST_NOTICE = 600
_CODE = lazy_pattern(r"<(pre|table)>.*?</\1>", re.DOTALL)
_KEEP_ALL = Overrides(keep_repeated=True)


def learn_template(sources: Sequence[Source], pages: Sequence[Page] = ()) -> Template | None:
    """Learns a site's template. None unless two pages are different chapters, or one is a forum thread's.

    `pages` saves reading again those that were read already, with no template.
    """
    samples = _without_notices(_chapters(sources, {page.url: page for page in pages if not page.fits_template}))
    try:
        return at_bounded_cost(partial(_learned, samples), [source for source, _ in samples]).value
    except UnreadablePageError:
        return None


def _learned(samples: list[tuple[Source, Page]]) -> Template | None:
    if len(samples) < (1 if samples and samples[0][1].is_thread else 2):
        return None
    template = shared_template(samples)
    if samples[0][1].is_thread:
        return template
    template = _as_comic(template, samples) or template
    if template.is_comic:
        return template
    texts = [_prose(read_uncapped(source, template, _KEEP_ALL)) for source, _ in samples]
    site_names = set(template.affixes) - {squashed(template.work_title or "")}
    return replace(template, adverts=recurring_adverts(texts, site_names))


def _as_comic(template: Template, samples: list[tuple[Source, Page]]) -> Template | None:
    """A comic's template, if the pages are comics once the words and pictures that all have are left out."""
    sources, pages = zip(*samples, strict=True)
    documents = list(map(Document.parse, sources)) if may_be_comics(pages) else []
    if not documents or (usual := usual_pictures(documents, pages)) is None:
        return None
    comic = Template(affixes=template.affixes, work_title=template.work_title, language=template.language)
    comic = replace(comic, constant=constant_lines(documents), pictures=usual)
    if not template.is_comic and not are_comics([read_uncapped(source, comic) for source in sources]):
        return None
    return replace(comic, is_comic=True)


def _chapters(sources: Sequence[Source], known: dict[str, Page]) -> list[tuple[Source, Page]]:
    found: dict[bytes, tuple[Source, Page]] = {}
    for source in sources[:_MOST_SAMPLES]:
        try:
            page = known.get(source.url) or read_page(source)
        except UnreadablePageError:
            continue
        if page.kind == "chapter" and not page.is_costly:
            found.setdefault(source.body, (source, page))
    return list(found.values())


def _without_notices(samples: list[tuple[Source, Page]]) -> list[tuple[Source, Page]]:
    """Leaves out a text that is tiny beside the others, if enough remain."""
    lengths = [len(page.text) for _, page in samples if len(page.text) > _LONGEST_NOTICE]
    least = min(_LONGEST_NOTICE, 0.15 * median(lengths)) if len(lengths) > 1 else 0
    return [(source, page) for source, page in samples if len(page.text) >= least or page.is_comic or page.is_thread]


def _prose(page: Page) -> str:
    return html_to_text(_CODE.sub("", page.html)) if _CODE.search(page.html) else page.text
