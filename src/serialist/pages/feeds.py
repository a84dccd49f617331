"""Chapter lists from RSS and Atom feeds and from sitemaps."""

import io
import zlib
from dataclasses import replace
from functools import partial

from serialist.model.pages import Link, Listing, Source
from serialist.model.urls import clean_url, join_url
from serialist.pages.find.ordering import ListRow, reading_order
from serialist.pages.parse.cost import at_bounded_cost
from serialist.pages.parse.limits import MOST_BYTES, MOST_LINKS, check_size, over_limit
from serialist.pages.parse.text import tidy


def read_feed(source: Source) -> Listing | None:
    """Reads an RSS or Atom feed's entries, in reading order. None if this is no feed."""
    return at_bounded_cost(partial(_feed, source), [source]).value


def read_sitemap(source: Source) -> Listing | None:
    """The addresses as they are listed, which need not be reading order. An index names its files in `more`."""
    return at_bounded_cost(partial(_sitemap, source), [source]).value


def _feed(source: Source) -> Listing | None:
    import feedparser  # Heavy: slow to load, and most works have no feed to read.

    if b"<!ENTITY" in source.body:
        return None
    try:
        # Given bytes, feedparser would try them as a file name first.
        feed = feedparser.parse(
            io.BytesIO(source.body),
            sanitize_html=False,
            resolve_relative_uris=False,
            response_headers={"content-type": source.content_type or "application/xml"},
        )
    except (ValueError, LookupError, OverflowError, RecursionError):
        return None
    if not feed.get("version"):
        return None
    entries = []
    for item in feed.entries:
        if url := _absolute(source, item.get("link")):
            moment = dict.get(item, "published_parsed") or dict.get(item, "updated_parsed")
            date = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*moment[:6]) if moment else ""
            entries.append(ListRow(Link(url, tidy(item.get("title")), date=dict.get(item, "updated") or date), date))
    links, newest_first = reading_order(entries, newest_first=True)
    more = [
        _absolute(source, link.get("href"))
        for link in feed.feed.get("links", ())
        if link.get("rel") in ("next", "prev-archive")
    ]
    return Listing("feed", links, tuple(filter(None, more)), newest_first)


def _sitemap(source: Source) -> Listing | None:
    from defusedxml import DefusedXmlException  # Heavy: an XML parser, and most works have no sitemap to read.
    from defusedxml.ElementTree import ParseError, iterparse  # Heavy: the same.

    found: dict[str, list[str]] = {"url": [], "sitemap": []}
    body = source.body
    try:
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES + 1)
        check_size(replace(source, body=body))
        name = ""
        for _, element in iterparse(io.BytesIO(body.lstrip())):
            name = element.tag.rpartition("}")[2]
            if name in found:
                if url := _absolute(source, element.findtext("{*}loc")):
                    found[name].append(url)
                element.clear()
    except (ParseError, DefusedXmlException, zlib.error, ValueError, LookupError):
        return None
    if name not in ("urlset", "sitemapindex"):
        return None
    if max(map(len, found.values())) > MOST_LINKS:  # The protocol allows no more.
        raise over_limit(f"{MOST_LINKS:,} links")
    links = tuple(Link(url) for url in dict.fromkeys(found["url"]))
    return Listing("sitemap", links, tuple(dict.fromkeys(found["sitemap"])))


def _absolute(source: Source, reference: str | None) -> str | None:
    url = join_url(source.url, tidy(reference)) if tidy(reference) else None
    return url and clean_url(url)
