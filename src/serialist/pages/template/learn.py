"""Learns a site's template from several chapters: what repeats is the template, and what changes is the story."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborNode

from serialist.model.labels import names_chapter
from serialist.model.pages import Overrides, Page, Source
from serialist.pages.clean.adverts import recurring_adverts
from serialist.pages.clean.extraction import ADVERT_DROPPED
from serialist.pages.clean.rendering import html_to_text
from serialist.pages.find.story import find_story
from serialist.pages.find.title import find_heading, segments, site_names
from serialist.pages.parse import addresses
from serialist.pages.parse.boxes import Box, survey
from serialist.pages.parse.document import Document
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.parse.selectors import frame_of, selectors_for
from serialist.pages.parse.text import squashed, weight
from serialist.pages.read import read_page
from serialist.pages.template.template import Template

_MOST_SAMPLES = 8
_CODE = re.compile(r"<(pre|table)>.*?</\1>", re.DOTALL)


def learn_template(sources: Sequence[Source], pages: Sequence[Page] = ()) -> Template | None:
    """None unless at least two of the pages are different chapters, or one is a forum thread's.

    `pages` saves reading again those that were read already, with no template.
    """
    whole = [page for page in pages if not any(reason.startswith(ADVERT_DROPPED) for reason in page.reasons)]
    samples = _chapters(sources, {page.url: page for page in whole if not page.fits_template})
    if len(samples) < (1 if samples and samples[0][1].is_thread else 2):
        return None
    pages = [page for _, page in samples]
    documents = [Document.parse(source) for source, _ in samples]
    work_title = _usual(page.work_title for page in pages)
    language = _usual(page.language for page in pages)
    title = {squashed(work_title)} if work_title else set()
    names = _affixes(documents) | title
    sites = names - title
    if all(page.is_thread for page in pages):
        earliest = min(
            pages, key=lambda page: paged[2] if (paged := addresses.paging(page.url)) and len(paged[1]) > 1 else 0
        )
        return Template(work_title=earliest.work_title, language=language, thread_starter=earliest.author)
    if len({page.images for page in pages if page.is_comic}) > max(1, len(pages) / 2):
        return Template(affixes=tuple(sorted(names)), work_title=work_title, language=language, is_comic=True)
    template = set.intersection(*(_texts(document.body) for document in documents))
    stories = [_story(document, template) for document in documents]
    body = _shared_selector(documents, [_with_wrappers(story)[:1] for story in stories], 0.75) or _shared_selector(
        documents, [_with_wrappers(story) for story in stories]
    )
    headings = [
        find_heading(document, story.node if story else None, names)
        for document, story in zip(documents, stories, strict=True)
    ]
    is_varied = len({heading.text for heading in headings}) > 1
    heading = (
        _shared_selector(documents, [[heading.node] if heading.node else [] for heading in headings])
        if is_varied
        else None
    )
    adverts = recurring_adverts(
        [html_to_text(_CODE.sub("", page.html)) if _CODE.search(page.html) else page.text for page in pages], sites
    )
    contents = tuple(url for url in pages[0].contents if all(url in page.contents for page in pages))
    matches = [document.tree.css(body) for document in documents] if body else []
    frames = {frame_of(found[0]) for found in matches if len(found) == 1}

    return Template(body, tuple(sorted(frames)), heading, tuple(sorted(names)), adverts, work_title, language, contents)


def _chapters(sources: Sequence[Source], known: dict[str, Page]) -> list[tuple[Source, Page]]:
    found: dict[bytes, tuple[Source, Page]] = {}
    for source in sources[:_MOST_SAMPLES]:
        try:
            page = known.get(source.url) or read_page(source, overrides=Overrides(keep_repeated=True))
        except UnreadablePageError:
            continue
        if page.kind == "chapter":
            found.setdefault(source.body, (source, page))
    return list(found.values())


def _usual(values: Iterable[str | None]) -> str | None:
    counted = Counter(value for value in values if value).most_common(1)
    return counted[0][0] if counted and counted[0][1] > 1 else None


def _affixes(documents: list[Document]) -> set[str]:
    """The site's names, and the first or last piece of the tab's title where every page has it."""
    titles = [segments(document.title) or [""] for document in documents]
    names = set.intersection(*map(site_names, documents))
    for end in (0, -1):
        if len({title[end] for title in titles}) == 1 and not names_chapter(titles[0][end]):
            names.add(squashed(titles[0][end]))
    return names - {""}


def _texts(element: LexborNode) -> set[str]:
    return {text for node in element.traverse(include_text=True) if (text := (node.text_content or "").strip())}


def _story(document: Document, template: set[str]) -> Box | None:
    """The element that one page alone suggests, unless most of that turns out to be template."""
    alone = find_story(survey(document))
    if alone is None or sum(weight(text) for text in _texts(alone.node) & template) < 0.3 * alone.prose:
        return alone
    boxes = survey(document, template)
    changing = find_story(boxes)
    if changing is None:
        return alone
    is_template = boxes[alone.index].prose < 0.3 * alone.prose
    return (
        changing
        if is_template and not alone.holds(changing) and changing.prose > boxes[alone.index].prose + 40
        else alone
    )


def _with_wrappers(story: Box | None) -> list[LexborNode]:
    """The element, then those around it that add next to nothing."""
    if story is None:
        return []
    wrappers = [box for box in story.ancestors(4) if box.prose - story.prose < 150 and box.tag != "body"]
    return [box.node for box in (story, *wrappers)]


def _shared_selector(documents: list[Document], choices: list[list[LexborNode]], share: float = 0.5) -> str | None:
    """The selector that finds one of its choices on the most pages. A manual may need a second for its sections."""
    offers = [
        [selector for node in nodes for selector in selectors_for(document, node)]
        for document, nodes in zip(documents, choices, strict=True)
    ]
    votes = Counter(selector for offered in offers for selector in dict.fromkeys(offered))
    ranked = sorted(votes, key=lambda selector: (-votes[selector], ":nth" in selector, selector.isalpha()))
    if not ranked or votes[ranked[0]] < max(2, share * len(documents)):
        return None
    parent = ranked[0].rpartition(" > ")[0]
    rest = [offered for offered in offers if ranked[0] not in offered]
    kin = {
        next((s for s in offered if parent and s.rpartition(" > ")[0] == parent and "#" not in s), "")
        for offered in rest
    }
    return ", ".join([ranked[0], *sorted(kin - {""})])
