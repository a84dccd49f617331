"""A feed reader's subscriptions."""

import re
from collections import Counter
from collections.abc import Iterator

from serialist.imports.dates import Dates
from serialist.imports.fields import one_line, read_row, web_address
from serialist.imports.records import BadRowError, Record, Skipped, Subscription
from serialist.imports.xml_trees import LINE, parse_xml

_SIGNS = re.compile(r"<(?:!doctype\s+)?opml\b", re.IGNORECASE)
_FEED_ENDING = re.compile(
    r"(?<=/)(?:feed(?:/(?:atom|rss2?))?|rss|(?:index|feed|atom|rss)\.xml)/?$|(?<=[?&])(?:feed|alt)=\w+&?"
)
_OF_A_CATEGORY = re.compile(r"/(?:category|categories|tag|series|label)/.|[?&]cat=")
_OF_COMMENTS = re.compile(r"/comments/|=comments-")


def is_opml(text: str) -> bool:
    return _SIGNS.search(text, 0, 1 << 16) is not None


def read_opml(text: str) -> Iterator[Record]:
    """An outline with a feed is a subscription, one with only a link is a page, and the others are folders."""
    dates = Dates()
    outlines = list(parse_xml(text).iter("outline"))
    feeds = {(each.get("htmlurl", "").strip(), _listing_of(each.get("xmlurl", ""))) for each in outlines}
    sharing = Counter(page for page, feed in feeds if feed and not _OF_COMMENTS.search(feed))
    for outline in outlines:
        where = f"line {outline.get(LINE)}"
        title = one_line(outline.get("title") or outline.get("text", ""))
        page = (outline.get("htmlurl") or outline.get("url", "")).strip()
        if feed := outline.get("xmlurl", "").strip():
            try:
                address = web_address(re.sub("^feed://", "http://", feed).removeprefix("feed:"))
                yield Subscription(_home_of(address, page, is_shared=sharing[page] > 1), title, address)
            except BadRowError as error:
                yield Skipped(where, str(error))
        elif page or outline.get("type", "").lower() in ("rss", "atom", "link"):
            yield read_row(where, {"url": page, "title": title, "time": outline.get("created", "")}, dates)


def _home_of(feed: str, page: str, *, is_shared: bool) -> str:
    """A blog gives its home page for every feed, though each category's is a work of its own."""
    listing = _listing_of(feed)
    is_for_the_blog = is_shared or (_OF_A_CATEGORY.search(listing) and page.rstrip("/").count("/") < 3)
    if is_for_the_blog and not _OF_COMMENTS.search(feed):
        return listing
    try:
        return web_address(page)
    except BadRowError:
        return feed


def _listing_of(feed: str) -> str:
    """The page that lists the same posts, where blogs have a custom for that."""
    return re.sub(r"/feeds/posts/\w+/-/", "/search/label/", _FEED_ENDING.sub("", feed).rstrip("?&"))
