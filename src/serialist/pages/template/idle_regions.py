"""A site's menus, sidebars and comments: many links, and never the way to the next chapter.

With its long scripts they are most of a page, so they are emptied before it is parsed. Each is known by its start tag.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from selectolax.lexbor import LexborNode

from serialist.model.pages import Page, Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.links.navigation import navigation_of
from serialist.pages.find.metadata import categories_of
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.limits import check_size

EMPTIED = "data-emptied"
"""The attribute that marks what is left of a region."""
_FEWEST_LINKS = 15
_MOST_REGIONS = 6
_DEEPEST = 8
_LONG_SCRIPT = 5000
_SCRIPT = lazy_pattern(rb"<script(?:\s[^<>]{0,300})?>")
# A region with one of these may change the story: by a style, or by holding its notes.
_KEPT_FOR = (b"<style", b"<link", b"footnote", b"tooltip")
_last_seen: dict[bytes, bytes] = {}
"""Most regions are the same on every page, and comparing one is quicker than finding its end."""


def idle_regions(samples: Sequence[tuple[Source, Page]], documents: Sequence[Document], body: str) -> tuple[str, ...]:
    """The start tags of the regions without which every sample has the same story and links."""
    linked = [(*sample, each) for sample, each in zip(samples, documents, strict=True) if _has_links(sample[1])]
    if not linked or (story := linked[0][2].tree.css_first(body)) is None:
        return ()
    source, _, first = linked[0]
    starts = (_start_tag(source, first, node) for node in _candidates(first.body, story, _DEEPEST))
    regions = tuple(islice(filter(None, starts), _MOST_REGIONS))
    if regions and not all(_reads_alike(*sample, body, regions) for sample in linked):
        regions = tuple(each for each in regions if all(_reads_alike(*sample, body, [each]) for sample in linked))
    return regions


def lean_document(source: Source, regions: Sequence[str]) -> Document:
    """The page with those regions emptied. Its long scripts are kept as text, unparsed."""
    check_size(source)
    markup, scripts = _without_long_scripts(source.body)
    for start_tag in regions:
        markup = _emptied(markup, start_tag.encode())
    document = Document.parse(replace(source, body=markup))
    document.code.extend(scripts)
    return document


def _without_long_scripts(markup: bytes) -> tuple[bytes, list[str]]:
    pieces, scripts, kept_from, at = [], [], 0, 0
    while (tag := _SCRIPT.search(markup, at)) and (at := markup.find(b"<", tag.end())) > 0:
        is_long = at - tag.end() > _LONG_SCRIPT and markup.startswith(b"</script", at)
        if is_long and (code := markup[tag.end() : at]).isascii():
            pieces.append(markup[kept_from : tag.end()])
            scripts.append(code.decode())
            kept_from = at
    return b"".join((*pieces, markup[kept_from:])), scripts


def _emptied(markup: bytes, start_tag: bytes) -> bytes:
    name = start_tag.strip(b"<>").split()[0]
    if (start := markup.find(start_tag)) < 0 or not (end := _end(markup, start + len(start_tag), start_tag, name)):
        return markup
    if markup.find(start_tag, end) >= 0:
        return markup
    return b"%s%s %s></%s>%s" % (markup[:start], start_tag[:-1], EMPTIED.encode(), name, markup[end:])


def _end(markup: bytes, inside: int, start_tag: bytes, name: bytes) -> int | None:
    """Where the region ends whose content starts at `inside`. None if it has no end, or has to be kept."""
    if (known := _last_seen.get(start_tag)) and markup.startswith(known, inside):
        return inside + len(known)
    depth = 1
    for tag in re.compile(rb"<(/?)%s(?:\s[^<>]{0,1000})?>" % re.escape(name)).finditer(markup, inside):
        if not (depth := depth + (-1 if tag[1] else 1)):
            region = markup[inside : tag.end()]
            if any(map(region.__contains__, _KEPT_FOR)):
                return None
            if len(_last_seen) > _MOST_REGIONS:
                _last_seen.clear()
            _last_seen[start_tag] = region
            return tag.end()
    return None


def _has_links(page: Page) -> bool:
    return bool(page.next and page.previous)


def _candidates(parent: LexborNode, story: LexborNode, depth: int) -> Iterator[LexborNode]:
    for node in islice(parent.iter(), 100):
        if not node.is_element_node or node.mem_id == story.mem_id or len(node.css("a[href]")) < _FEWEST_LINKS:
            continue
        is_clutter = node.tag == "ul" or roles.hints_of(node.tag or "", node.attributes) & roles.CLUTTER
        if is_clutter and not is_inside(story, node) and node.css_first("select,h1") is None:
            yield node
        elif depth:
            yield from _candidates(node, story, depth - 1)


def _start_tag(source: Source, document: Document, node: LexborNode) -> str | None:
    """The element's start tag as the site wrote it. None unless that is unique in the page."""
    name = node.tag or ""
    elements = [each.mem_id for each in document.tree.tags(name)]
    written: list[bytes] = re.findall(rb"<%s(?:\s[^<>]{0,300})?>" % re.escape(name.encode()), source.body)
    tag = written[elements.index(node.mem_id)] if len(written) == len(elements) else None
    return tag.decode() if tag and tag.isascii() and written.count(tag) == 1 else None


def _reads_alike(source: Source, page: Page, document: Document, body: str, regions: Sequence[str]) -> bool:
    lean = lean_document(source, regions)
    found = navigation_of(lean, None)
    stories = [[node.text() for node in each.tree.css(body)] for each in (document, lean)]
    is_linked_alike = (found.next, found.previous, categories_of(lean)) == (page.next, page.previous, page.categories)
    return is_linked_alike and stories[0] == stories[1]
