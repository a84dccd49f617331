"""Turns the JSON that a "Load more" address returns into a page that lists its rows."""

import json
import re
from collections.abc import Iterator
from html import escape

from serialist.model.pages import Source
from serialist.pages.parse.json_data import ELSEWHERE, TITLE_KEYS, URL_KEYS, Record, string
from serialist.pages.parse.limits import affordable_json

_LARGEST = 4_000_000
_NEXT_KEYS = ("next", "next_url", "nextUrl", "next_page_url", "nextPage", "next_page", "more_url")
_MORE_KEYS = ("has_more", "hasMore", "has_next", "hasNext", "hasNextPage", "more")
_PAGES_KEYS = ("pages", "total_pages", "totalPages", "last_page", "pageCount")


def as_page(source: Source) -> Source:
    """Turns JSON that holds links, as markup or as records, into a page. Any other source comes back as it is."""
    if not source.body[:20].lstrip().startswith((b"{", b"[")) or len(source.body) > _LARGEST:
        return source
    if not any(affordable_json([source.body.decode(errors="replace")])):
        return source
    try:
        reply = json.loads(source.body)
    except (ValueError, RecursionError):
        return source
    if not (rows := "".join(_rows(reply))):
        return source
    markup = f'<body><ul class="chapters">{rows}</ul>{_more(source.url, reply)}'
    return Source(source.url, markup.encode(errors="replace"), "text/html; charset=utf-8")


def _rows(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str) and "<a " in value:
        yield value
    elif isinstance(value, list) and depth < 6:
        for item in value:
            title, url = string(item, *TITLE_KEYS), string(item, *URL_KEYS)
            yield from (
                [f'<li><a href="{escape(url)}">{escape(title)}</a></li>'] if title and url else _rows(item, depth + 1)
            )
    elif isinstance(value, dict) and depth < 6:
        for key, inner in value.items():
            yield from () if ELSEWHERE.search(key) else _rows(inner, depth + 1)


def _more(url: str, reply: object) -> str:
    """A control for the rows that follow, if the reply says that some do."""
    facts: Record = {}
    if isinstance(reply, dict):
        for record in (*reply.values(), reply):
            facts |= record if isinstance(record, dict) else {}
    following = string(facts, *_NEXT_KEYS)
    if "/" in following or "?" in following:
        return f'<a href="{escape(following)}">Load more</a>'
    page = re.search(r"(?<=[?&]page=)\d{1,5}", url)
    pages = next((count for key in _PAGES_KEYS if isinstance(count := facts.get(key), int)), 0)
    if not (any(facts.get(key) is True for key in _MORE_KEYS) or pages > int(page[0] if page else 1)):
        return ""
    if page is None:
        return "<button>Load more</button>"
    return f'<a href="{escape(f"{url[: page.start()]}{int(page[0]) + 1}{url[page.end() :]}")}">Load more</a>'
