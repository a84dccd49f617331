"""Finishes a rendered page: marks it, and adds the links and the data that the browser has found."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from selectolax.lexbor import LexborHTMLParser

from serialist.model.network.browsing import RENDERED
from serialist.model.pages import Link
from serialist.model.patterns import lazy_pattern

_HEAD = lazy_pattern(r"<head\b[^>]*>")


def finished(html: str, shortfall: str, relations: Mapping[str, str | None], loaded: Iterable[bytes] = ()) -> str:
    """The data goes into the page, so that it is archived with it and read like any other that a page carries."""
    added = [f'<meta name="{RENDERED}" content="{escape(shortfall)}">']
    added += [f'<link rel="{name}" href="{escape(url)}">' for name, url in relations.items() if url]
    data = (body.decode("utf-8-sig", "replace").replace("<", r"\u003c") for body in loaded)
    added += [f'<script type="application/json">{text}</script>' for text in data]
    head = _HEAD.search(html)
    return f"{html[: head.end()]}{''.join(added)}{html[head.end() :]}" if head else "".join(added) + html


def list_of(links: Sequence[Link]) -> str:
    rows = "".join(f'<li><a href="{escape(link.url)}">{escape(link.title)}</a></li>' for link in links)
    return f'<ol class="chapter-list">{rows}</ol>'


def with_list(html: str, links: Sequence[Link]) -> str:
    before, end, after = html.rpartition("</body>")
    return f'{before}<nav class="toc">{list_of(links)}</nav>{end}{after}'


def contents_page(html: str, title: str | None, links: Sequence[Link]) -> str:
    """A contents page for a book whose chapters are all shown at one address. `html` is that page."""
    tree = LexborHTMLParser(html)
    head = "".join(node.html or "" for node in tree.css("head > title, head > meta"))
    language = tree.root.attributes.get("lang") if tree.root else None
    bylines = [
        node.html or "" for node in tree.css("[class*=author i],[class*=byline i]")[:1] if len(node.text()) < 100
    ]
    heading = f"<h1>{escape(title)}</h1>" if title else ""
    body = f"<main>{heading}{''.join(bylines)}<h2>Contents</h2>{list_of(links)}</main>"
    return f'<!DOCTYPE html><html lang="{escape(language or "")}"><head>{head}</head><body>{body}</body></html>'
