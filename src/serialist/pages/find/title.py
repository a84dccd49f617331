"""A page's own heading, without the site's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.labels import chapter_number, chapter_start, names_chapter
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, is_inside, siblings
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.text import CJK, squashed, tidy
from serialist.pages.words import clutter_words, link_words

_SEPARATOR = re.compile(rf"(\s+(?:[-–—·•»«/~>]|::|--)\s+|\s*[|｜]\s*|\s*_\s*(?=[{CJK}])|(?<=[{CJK}])[_-])")
_HEADINGS = "h1,h2,h3,h4,[class*=title i],[id*=title i],[itemprop=headline],[class*=chapter-name],[class*=heading]"
_PART_COUNT = re.compile(
    r"\s*[(（]\s*(?:第?\s*\d+\s*/\s*\d+\s*[页頁]?|page \d+(?: of \d+)?|第\s*\d+\s*[页頁])\s*[)）]"
    r"|\s+[-–|]\s+page \d+(?: of \d+)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    node: LexborNode | None = None
    others: tuple[LexborNode, ...] = ()
    """The lines above or below `node` that gave the rest of the text, such as the chapter's number or its name."""


def segments(title: str) -> list[str]:
    return [piece for piece in _SEPARATOR.split(title)[::2] if piece.strip()]


def site_names(document: Document) -> set[str]:
    """Squashed spellings of the site's name."""
    labels = document.site.split(".") if document.site[-1:].isalpha() else []
    stated = document.stated("og:site_name", "application-name") or ""
    names = {squashed(name) for name in (stated, document.site, *labels[:-1])}
    for link in document.body.css(
        "header a[href='/'],a[rel=home],[class*=site-title],[class*=site-name],[class*=brand],[class*=logo]"
    )[:4]:
        names.add(squashed(link.text()[:200]))
    return names - {""}


def clean_title(title: str, names: set[str]) -> str:
    """Without the site's name at either end, and without a count of pages."""
    pieces = _SEPARATOR.split(_PART_COUNT.sub("", title))
    while len(pieces) > 2 and squashed(pieces[-1]) in names:
        del pieces[-2:]
    while len(pieces) > 2 and squashed(pieces[0]) in names:
        del pieces[:2]
    title = "".join(pieces).strip()
    start = chapter_start(title) if len(title) > 20 and squashed(title[:8]) in "".join(names) else None
    return title[start:] if start and squashed(title[:start]) in names else title


def heading_text(node: LexborNode) -> str:
    has_lines = node.css_first("br,small,div,p,h1 + *,span + span") is not None
    return tidy(node.text(separator=" " if has_lines else "")).rstrip("¶§🔗 ").removesuffix(" #")


def find_heading(document: Document, story: LexborNode | None, names: set[str]) -> Heading:
    page_title = squashed(f"{document.title} {document.stated('og:title') or ''}")
    best, best_score = None, 2.5
    for distance, node in _candidates(document, story):
        text = heading_text(node)
        key = squashed(text)
        if (
            not key
            or len(text) > 200
            or (key in names and not names_chapter(text))
            or clutter_words.AUTHOR_NOTE.match(text.lower())
        ):
            continue
        score = {"h1": 3, "h2": 2.2, "h3": 1.6, "h4": 1}.get(node.tag or "", 0.5) - min(2, 0.25 * distance)
        score += 3 * (squashed(clean_title(text, names)) in page_title and len(key) > 1)
        score += 4.5 if names_chapter(text) else chapter_number(text) is not None
        score += bool(roles.hints_of(node.tag or "", node.attributes) & roles.TITLE) * 0.5
        score -= 3 * (node.tag not in HEADING_TAGS and node.css_first("h1,h2,h3,h4,select,button") is not None)
        link = node.css_first("a[href]") or next((outer for outer in ancestors(node, 1) if outer.tag == "a"), None)
        if link is not None and not document.is_here(document.link(link.attributes.get("href")) or document.url):
            score -= 4
        if any(
            roles.hints_of(outer.tag or "", outer.attributes) & roles.CLUTTER
            for outer in ancestors(node, 2)
            if outer.tag != "body"
        ):
            score -= 2
        if score > best_score:
            best, best_score = Heading(clean_title(text, names), node), score
    stated = title_from_head(document, names)
    # A heading that only names the work is no use when the tab's title names the chapter.
    if best is None or (
        names_chapter(stated) and chapter_number(best.text) is None and squashed(best.text) not in squashed(stated)
    ):
        return Heading(stated or (best.text if best else ""))
    return best


def heading_by_template(document: Document, selector: str | None, story: LexborNode, names: set[str]) -> Heading:
    """The heading where the site's other chapters have it, or else wherever it is found."""
    node = document.tree.css_first(selector) if selector else None
    text = clean_title(heading_text(node), names) if node is not None else ""
    is_sound = node is not None and 0 < len(text) <= 200 and (not is_inside(node, story) or opens(node, story))
    return Heading(text, node) if is_sound else find_heading(document, story, names)


def page_heading(document: Document, names: set[str]) -> Heading:
    """The heading of a page that is about the whole work."""
    whole = squashed(f"{document.title} {document.stated('og:title') or ''}")
    headings = [(node, heading_text(node)) for node in document.body.css("h1,h2,h3")[:12]]
    agreeing = [
        (node, text) for node, text in headings if (key := squashed(text)) and key in whole and key not in names
    ]
    agreeing.sort(key=lambda pair: (not whole.startswith(squashed(pair[1])), pair[0].tag or ""))
    agreeing = agreeing or [
        pair for pair in headings if len(pair[1]) > 22 and link_words.CONTENTS.match(pair[1].lower())
    ]
    node, text = next(iter(agreeing or [pair for pair in headings if pair[0].tag == "h1" and pair[1]][-1:]), (None, ""))
    if not text or (not agreeing and (squashed(text) in names or chapter_number(text))):
        return Heading(next(iter(segments(clean_title(document.title, names))), "").strip())
    return Heading(clean_title(text, names), node)


def title_from_head(document: Document, names: set[str]) -> str:
    pieces = _SEPARATOR.split(clean_title(document.title or document.stated("og:title") or "", names))
    for index in range(0, len(pieces), 2):
        if names_chapter(pieces[index]):
            start = chapter_start(pieces[index]) or 0
            is_bare = len(pieces[index]) - start < 14 and len(pieces) - index > 3 and index == 0
            return "".join(pieces[index : index + (3 if is_bare else 1)])[start:].strip()
    return pieces[0].strip()


def opens(heading: LexborNode, story: LexborNode) -> bool:
    """No more than a menu's worth of text stands before the heading in the story's element."""
    room = 600 if heading.tag == "h1" else 250
    for node in story.traverse(include_text=True):
        if node.mem_id == heading.mem_id or room < 0:
            break
        if node.is_text_node and node.parent is not None and node.parent.tag not in ("a", "option"):
            room -= len((node.text_content or "").strip())
    return room >= 0


def _candidates(document: Document, story: LexborNode | None) -> Iterator[tuple[int, LexborNode]]:
    """Headings at the top of the story and before it, with how far away each is."""
    if story is None:
        yield from enumerate(document.body.css("h1,h2")[:6])
        return

    inside = [node for node in story.css(_HEADINGS)[:4] if node.mem_id != story.mem_id]
    for index, node in enumerate(inside):
        if opens(node, story):
            yield 3 * index, node
    distance = 0
    for level in (story, *ancestors(story, 7)):
        for sibling in siblings(level, forward=False, most=10) if level.tag not in ("body", "html") else ():
            for node in reversed(sibling.css(_HEADINGS)[-8:]):
                distance += 1
                yield distance, node
            if distance > 25:
                return
