"""A feed reader's subscriptions."""

import re
from collections.abc import Iterator

from serialist.imports.dates import Dates
from serialist.imports.fields import one_line, read_row, web_address
from serialist.imports.records import BadRowError, Record, Skipped, Subscription
from serialist.imports.xml_trees import LINE, parse_xml

_SIGNS = re.compile(r"<(?:!doctype\s+)?opml\b", re.IGNORECASE)


def is_opml(text: str) -> bool:
    return _SIGNS.search(text, 0, 1 << 16) is not None


def read_opml(text: str) -> Iterator[Record]:
    """An outline with a feed is a subscription, one with only a link is a page, and the others are folders."""
    dates = Dates()
    for outline in parse_xml(text).iter("outline"):
        where = f"line {outline.get(LINE)}"
        title = one_line(outline.get("title") or outline.get("text", ""))
        page = (outline.get("htmlurl") or outline.get("url", "")).strip()
        if feed := outline.get("xmlurl", "").strip():
            try:
                address = web_address(re.sub("^feed://", "http://", feed).removeprefix("feed:"))
                yield Subscription(_page_or(address, page), title, address)
            except BadRowError as error:
                yield Skipped(where, str(error))
        elif page or outline.get("type", "").lower() in ("rss", "atom", "link"):
            yield read_row(where, {"url": page, "title": title, "time": outline.get("created", "")}, dates)


def _page_or(feed: str, page: str) -> str:
    try:
        return web_address(page)
    except BadRowError:
        return feed
