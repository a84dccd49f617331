"""Learns a site's template from several chapters: what repeats is the template, and what changes is the story."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import Page, Source
from serialist.pages.find.extent import Story, find_whole_story
from serialist.pages.find.names.title import find_heading, site_names
from serialist.pages.find.names.title_text import segments
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import release, survey
from serialist.pages.parse.document import Document
from serialist.pages.parse.pieces import line_hash, texts_in
from serialist.pages.parse.selectors import frame_of, selectors_for
from serialist.pages.parse.text import squashed
from serialist.pages.template.comics import are_comics
from serialist.pages.template.edge_lines import furniture_lines
from serialist.pages.template.idle_regions import idle_regions, lean_document
from serialist.pages.template.residual import ANY_AMOUNT, amounts_around, parts_around, usual_amounts
from serialist.pages.template.template import Template
from serialist.pages.template.unread_prose import own_lines, unread_prose

_MOST_CONSTANT_LINES = 200


def shared_template(samples: Sequence[tuple[Source, Page]]) -> Template:
    """What the chapters have in common, but for their adverts."""
    pages = [page for _, page in samples]
    language = _usual(page.language for page in pages)
    if all(page.is_thread for page in pages):
        earliest = min(
            pages, key=lambda page: paged[2] if (paged := addresses.paging(page.url)) and len(paged[1]) > 1 else 0
        )
        return Template(work_title=earliest.work_title, language=language, thread_starter=earliest.author)
    documents = [Document.parse(source) for source, _ in samples]
    work_title = _usual(page.work_title for page in pages)
    names = _affixes(documents) | ({squashed(work_title)} if work_title else set())
    template = Template(affixes=tuple(sorted(names)), work_title=work_title, language=language)
    if are_comics(pages):
        return replace(template, is_comic=True)
    constant = constant_lines(documents) if len({page.text for page in pages}) > 1 else frozenset()
    surveys = [survey(document) for document in documents]
    stories = [find_whole_story(each, boxes, constant) for each, boxes in zip(documents, surveys, strict=True)]
    template = replace(
        template,
        heading=_heading_selector(documents, stories, names),
        contents=tuple(url for url in pages[0].contents if all(url in page.contents for page in pages)),
        constant=constant,
    )
    whole = [[story.box.node] if story else [] for story in stories]
    body = _shared_selector(documents, whole, 0.6) or _shared_selector(documents, list(map(_elements, stories)))
    if body:
        template = replace(template, idle=idle_regions(samples, documents, body))
        template = _with_story(template, body, [source for source, _ in samples], documents, stories)
    if constant and any(map(unread_prose, (own_lines(boxes, constant) for boxes in surveys), pages)):
        template = replace(template, is_shared=True)
    for boxes in surveys:
        release(boxes)
    return template


def _with_story(
    template: Template, body: str, sources: list[Source], documents: list[Document], stories: list[Story | None]
) -> Template:
    """Adds the story's selector, and what is usual around it. Samples that it misses are ignored, as maybe broken."""
    matches = [document.tree.css(body) for document in documents]
    found = [(nodes[0], story) for nodes, story in zip(matches, stories, strict=True) if story and len(nodes) == 1]
    exact = [story for node, story in found if node.mem_id == story.box.node.mem_id]
    samples = [(each, story) for each, story in zip(sources, stories, strict=True) if story and story in exact]
    site = set(template.affixes) - {squashed(template.work_title or "")}
    is_varied = len(exact) > 1 and bool(template.constant)
    return replace(
        template,
        body=body,
        frames=tuple(sorted({frame_of(node) for node, _ in found})),
        surroundings=usual_amounts([_amounts(*sample, body, template.idle) for sample in samples]),
        furniture=furniture_lines([story.box.node for story in exact], site) if is_varied else (),
        is_shared=2 * len(exact) < len(found)
        or any(piece.total for story in exact for piece in story.before + story.after),
    )


def _amounts(source: Source, story: Story, body: str, idle: Sequence[str]) -> dict[str, int]:
    """The text around the story. A part that holds the comments, or is all links, may have any amount."""
    regions = {
        piece.box.node.mem_id
        for piece, _ in story.refused
        if piece.box and (piece.box.hints & roles.APART or piece.prose < 0.2 * piece.total > 100)
    }
    unbounded = {part: ANY_AMOUNT for part, node in parts_around(story.box.node) if node.mem_id in regions}
    lean = lean_document(source, idle).tree.css_first(body) if idle else None
    return amounts_around(lean or story.box.node) | unbounded


def constant_lines(documents: list[Document]) -> frozenset[int]:
    """The longest of the lines that all the samples have, or all but one of several."""
    counts = Counter(text for document in documents for text in set(texts_in([document.body])))
    needed = len(documents) - (len(documents) > 3)
    lines = sorted((text for text, count in counts.items() if count >= needed), key=lambda text: (-len(text), text))
    return frozenset(map(line_hash, lines[:_MOST_CONSTANT_LINES]))


def _heading_selector(documents: list[Document], stories: list[Story | None], names: set[str]) -> str | None:
    headings = [
        find_heading(document, story.start if story else None, names)
        for document, story in zip(documents, stories, strict=True)
    ]
    if len({heading.text for heading in headings}) < 2:
        return None
    return _shared_selector(documents, [[heading.node] if heading.node else [] for heading in headings])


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


def _elements(story: Story | None) -> list[LexborNode]:
    """The story's element and its heart, then those around it that add next to nothing."""
    if story is None:
        return []
    wrappers = [box for box in story.box.ancestors(4) if box.prose - story.prose < 150 and box.tag != "body"]
    return [box.node for box in (story.box, story.heart, *wrappers)]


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
