"""A stored chapter's XHTML, fitted to one book.

Fragments come from our own serialiser, in which `<` always opens a tag and attributes are double-quoted. So tags can be
found by pattern, at a fraction of the cost of parsing every chapter again.
"""

import re
from collections.abc import Callable, Iterable
from html import unescape
from urllib.parse import unquote

from serialist.books.book import Book, Chapter
from serialist.books.markup import escape, label
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import page_key, strict_url

Resolver = Callable[[str], str | None]

_ATTRIBUTES = r'((?:\s+[\w:-]+="[^"]*")*)\s*'
_ATTRIBUTE = lazy_pattern(r'([\w:-]+)="([^"]*)"')
_IMAGE = lazy_pattern(rf"<img{_ATTRIBUTES}/?>")
_LINK = lazy_pattern(rf"<a{_ATTRIBUTES}>")
_ASIDE = lazy_pattern(rf"<aside{_ATTRIBUTES}>|</aside>")
_FORMULA = lazy_pattern(rf"<math{_ATTRIBUTES}>.*?</math>")
_ANY_TAG = lazy_pattern(rf"<[a-z][\w:-]*{_ATTRIBUTES}/?>")


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag[1] or ""))


def _written(attributes: dict[str, str]) -> str:
    return "".join(f' {name}="{value}"' for name, value in attributes.items())


def web_link(url: str) -> str:
    target = strict_url(url)
    return f'<a href="{escape(target)}">{escape(url)}</a>' if target else escape(url)


def link_targets(chapters: Iterable[Chapter], address: Callable[[Chapter], str]) -> dict[str, str]:
    """Each page key's place in the book. Posts that share a page are reached through the first."""
    targets: dict[str, str] = {}
    for chapter in chapters:
        for key in chapter.keys:
            if key not in targets:
                targets[key] = address(chapter)
    return targets


def _without_author_notes(html: str) -> str:
    kept, start, depth = [], 0, 0
    for tag in _ASIDE.finditer(html):
        if depth:
            depth += -1 if tag[0] == "</aside>" else 1
            start = tag.end()
        elif "author-note" in _attributes(tag).get("class", "").split():
            kept.append(html[start : tag.start()])
            depth = 1
    return "".join(kept) + html[start:]


def body_of(book: Book, chapter: Chapter) -> str:
    """The story in the book's style, or a notice where it is missing."""
    if chapter.gap is not None:
        return f'<div class="gap"><p>{label(chapter.gap)}</p><p>{web_link(chapter.url)}</p></div>'
    html = book.archive.body(chapter)
    return html if book.style.author_notes else _without_author_notes(html)


def images_in(html: str) -> list[str]:
    return [unescape(_attributes(tag).get("src", "")) for tag in _IMAGE.finditer(html)]


def with_images(html: str, source_for: Resolver) -> str:
    """Points each image at the book's own copy. One that has none leaves its description."""

    def replace(tag: re.Match[str]) -> str:
        attributes = _attributes(tag)
        source = source_for(unescape(attributes.get("src", "")))
        if source is not None:
            return f"<img{_written({'alt': '', **attributes, 'src': source})}/>"
        words = attributes.get("alt") or attributes.get("title")
        anchor = f' id="{attributes["id"]}"' if "id" in attributes else ""
        return f'<span class="no-image"{anchor}>[{f"Image: {words}" if words else "Image"}]</span>'

    return _IMAGE.sub(replace, html)


def with_links(html: str, target_for: Resolver) -> str:
    """Turns links to the book's other chapters inward, and unlinks what would lead nowhere."""
    ids: set[str] = set()

    def destination(href: str) -> str | None:
        if not href.startswith("#"):
            return target_for(page_key(href)) or strict_url(href)
        if not ids:
            ids.update(unescape(value) for value in re.findall(r' id="([^"]*)"', html))
        return href if unquote(href[1:]) in ids else None

    def replace(tag: re.Match[str]) -> str:
        attributes = _attributes(tag)
        href = destination(unescape(attributes["href"])) if "href" in attributes else None
        if href is None:
            return f"<a{_written({name: value for name, value in attributes.items() if name == 'id'})}>"
        return f"<a{_written({**attributes, 'href': escape(href)})}>"

    return _LINK.sub(replace, html)


def with_plain_formulas(html: str) -> str:
    """Puts each formula's reading on one line in place of its MathML."""
    return _FORMULA.sub(lambda math: _attributes(math).get("alttext", math[0]), html) if "<math" in html else html


def with_epub_notes(html: str) -> str:
    """Adds the markers by which e-readers show a footnote as a pop-up."""
    if 'role="doc-' not in html:
        return html

    def replace(tag: re.Match[str]) -> str:
        attributes = _attributes(tag)
        role = attributes.get("role", "")
        if role not in ("doc-noteref", "doc-footnote") or "epub:type" in attributes:
            return tag[0]
        return f'{tag[0][:-1]} epub:type="{role.removeprefix("doc-")}">'

    return _ASIDE.sub(replace, _LINK.sub(replace, html))


def with_id_prefix(html: str, prefix: str) -> str:
    """Keeps one chapter's ids apart from the others' in a book that is one document."""
    if ' id="' not in html and 'href="#' not in html:
        return html
    return _ANY_TAG.sub(lambda tag: re.sub(r' (?:id="|href="#)', lambda start: start[0] + prefix, tag[0]), html)
