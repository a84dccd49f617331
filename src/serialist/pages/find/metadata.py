"""A page's language, date, categories and feeds."""

import re
from collections import Counter
from datetime import UTC, datetime

from selectolax.lexbor import LexborNode

from serialist.model.pages import Link
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of

_LANGUAGE = lazy_pattern(r"[a-zA-Z]{2,3}(?:-[a-zA-Z]{4})?(?:-(?:[a-zA-Z]{2}|\d{3}))?")
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]",
    "ko": "[\uac00-\ud7af]",
    "zh": "[\u4e00-\u9fff]",
    "ru": "[\u0400-\u04ff]",
    "ar": "[\u0600-\u06ff]",
    "he": "[\u0590-\u05ff]",
    "th": "[\u0e00-\u0e7f]",
    "el": "[\u0370-\u03ff]",
}
_COMMON_WORDS = {
    "en": "the and of to was with that",
    "es": "el los las y del una con pero",
    "pt": "o os não uma com do em ele",
    "fr": "le les et des une est dans pas",
    "de": "der die und das nicht ist ein",
    "id": "yang dan itu dengan tidak ini",
    "vi": "của và là không một có người",
}
_RIGHT_TO_LEFT = ("ar", "he", "fa", "ur", "yi", "ps")
_NOT_FILING = lazy_pattern(r"side ?bar|widget|menu|cloud|related|site (?:footer|header)")


def language_of(document: Document, text: str) -> str | None:
    """The stated language, unless the story is plainly in another: themes often say English whatever is in them."""
    root = document.tree.root.attributes if document.tree.root else {}
    stated = (
        root.get("lang") or root.get("xml:lang") or document.stated("content-language", "og:locale") or ""
    ).replace("_", "-")
    stated = stated if _LANGUAGE.fullmatch(stated) else ""
    sample = text[:1500]
    for language, letters in _SCRIPTS.items() if not sample.isascii() else ():
        if len(re.findall(letters, sample)) > (0.1 if language == "ja" else 0.3) * len(sample):
            return (
                stated
                if stated and stated[:2].lower() not in ("en", "zh" if language in ("ja", "ko") else "")
                else language
            )
    if stated and not stated.startswith("en"):
        return stated
    words = Counter(sample.lower().split())
    count, language = max((sum(words[word] for word in common.split()), name) for name, common in _COMMON_WORDS.items())
    return language if count >= 8 and not stated.startswith(language) else stated or None


def is_right_to_left(story: LexborNode | None, language: str | None) -> bool:
    for node in (story, *ancestors(story)) if story is not None else ():
        if direction := node.attributes.get("dir"):
            return direction.lower() == "rtl"
    return (language or "").partition("-")[0] in _RIGHT_TO_LEFT


def published_at(document: Document, story: LexborNode | None) -> float | None:
    stated = document.stated("article:published_time", "datepublished", "dc.date", "date")
    if stated is None and story is not None:
        around = list(ancestors(story, 2))
        if around and (time := around[-1].css_first("time[datetime]")):
            stated = (around[0].css_first("time[datetime]") or time).attributes.get("datetime")
    try:
        moment = datetime.fromisoformat(stated or "")
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None


def categories_of(document: Document) -> tuple[Link, ...]:
    """The post's own categories, and then its tags. A sidebar's list of all categories is left out."""
    found: dict[str, tuple[bool, Link]] = {}
    if document.body.css_first("a[rel],a[href*='/categor']") is None:
        return ()
    for node in document.body.css("a[rel~=category],a[rel~=tag],a[href*='/category/'],a[href*='/categories/']")[:60]:
        rel = node.attributes.get("rel") or ""
        url = document.link(node.attributes.get("href"))
        if (
            url is None
            or url in found
            or addresses.is_file(url)
            or url.rstrip("/").endswith("/categories")
            or not document.is_on_site(url)
        ):
            continue
        around = [outer for outer in ancestors(node, 5) if outer.tag != "body"]
        if rel not in ("category", "category tag", "tag") and (
            any(outer.tag in ("nav", "aside", "li") for outer in around)
            or _NOT_FILING.search(roles.words_of(" ".join(map(roles.names_of, around[:3]))))
        ):
            continue
        found[url] = ("category" not in rel and "/categor" not in url, Link(url, text_of(node)))
    return tuple(link for _, link in sorted(found.values(), key=lambda pair: pair[0]))


def head_urls(document: Document, rel: str, types: tuple[str, ...] = ("",)) -> tuple[str, ...]:
    links = [
        link
        for link in document.head_links
        if link.get("rel") == rel and any(kind in (link.get("type") or "") for kind in types)
    ]
    return tuple(
        url
        for link in links
        if "comments" not in f"{link.get('title')} {link.get('href')}".lower()
        and (url := document.link(link.get("href")))
    )
