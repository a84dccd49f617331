"""What a page says about the work that it belongs to."""

import re
from collections import Counter
from datetime import UTC, datetime
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from serialist.model.labels import chapter_start, names_chapter
from serialist.model.pages import Link
from serialist.model.urls import page_key
from serialist.pages.clean.images import image_url
from serialist.pages.find.title import segments
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.json_data import embedded_work
from serialist.pages.parse.text import CJK, squashed, text_of, tidy
from serialist.pages.words import link_words, name_words

_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z]{4})?(?:-(?:[a-zA-Z]{2}|\d{3}))?")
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
_NOT_FILING = re.compile(r"side ?bar|widget|menu|cloud|related|site (?:footer|header)")
_TRIM = " \t-–—:：|,_·«»《》「」"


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


def is_right_to_left(document: Document, story: LexborNode | None, language: str | None) -> bool:
    for node in (story, *ancestors(story)) if story is not None else ():
        if direction := node.attributes.get("dir"):
            return direction.lower() == "rtl"
    return (language or "").partition("-")[0] in _RIGHT_TO_LEFT


def work_title_of(
    document: Document, title: str, names: set[str], contents: list[str], categories: tuple[Link, ...]
) -> str | None:
    """The work's title as a chapter's page gives it."""
    if stated := document.stated("og:novel:book_name", "book:title") or embedded_work(document)[0]:
        return stated
    start = chapter_start(title)
    if start and len(prefix := title[:start].strip(_TRIM)) > 2 and not re.match(r"\d|正文", prefix):
        return prefix
    whole, own = squashed(document.title), squashed(title)
    first = next(iter(segments(document.title)), "")
    prefix = first[: chapter_start(first) or 0].strip(_TRIM + ".").removeprefix("Read ")
    if len(prefix) > 2 and " " in first and not re.search(f"[{CJK}]", prefix):
        return prefix.rpartition(". ")[2] if re.search(r"\w{4}\. ", prefix) else prefix
    keys = {page_key(url) for url in contents}
    named = []
    for node in document.body.css("a[href],h1,h2")[:600]:
        text = text_of(node)
        key = squashed(text) if 1 < len(text) < 150 else ""
        if key and key in whole and key not in own and key not in names and not names_chapter(text):
            url = document.link(node.attributes.get("href"))
            if url is None or page_key(url) in keys or not addresses.is_home(url):
                named.append(
                    (
                        url is not None and page_key(url) in keys,
                        (len(key) > 3) * (500 - whole.index(key)) + len(key) / 200,
                        text,
                    )
                )
    if named and (max(named)[0] or max(named)[1] > 3):
        return max(named)[2].strip(_TRIM)
    if bracketed := re.search(r"\(([^()]{4,})\)$", document.title):
        return bracketed[1]
    rest = [piece.replace(title, "").strip(_TRIM) if title else piece for piece in segments(document.title)]
    rest = [piece for piece in rest if squashed(piece) and squashed(piece) not in own]
    others = [piece for piece in rest if squashed(piece) not in names and not names_chapter(piece)]
    home = next((tidy(link.get("title")) for link in document.head_links if link.get("rel") in ("home", "start")), "")
    filed = [link.title for link in categories if squashed(link.title) in own]
    return next(iter([*filed, *others, *filter(None, [home]), *rest]), None)


def contents_title(document: Document, heading: str, names: set[str]) -> str | None:
    """The work's title as its contents page gives it."""
    if stated := document.stated("og:novel:book_name", "book:title") or embedded_work(document)[0]:
        return stated

    for text in (heading, *segments(document.title)):
        text = re.sub(
            r"^(?:category|tag|series|archives?)(?: archives?)?\s*:\s*|最新章[节節].*|全文[阅閱][读讀].*",
            "",
            text,
            flags=re.IGNORECASE,
        )
        if match := link_words.CONTENTS.search(text.lower()):
            text = max(
                text[: match.start()], re.sub(r"^\s*(?:for|of)\s|\sby\s\S+(?: \S+)?$", "", text[match.end() :]), key=len
            )
        if (
            (text := re.sub(r"^\((.*)\)$", r"\1", text.strip(_TRIM)))
            and not link_words.ARCHIVE.search(text.lower())
            and (text == heading or squashed(text) not in names)
        ):
            return text
    return document.stated("og:site_name") or next(reversed(segments(document.title)), None)


def author_of(document: Document) -> str | None:
    if stated := document.stated("og:novel:author", "books:author") or embedded_work(document)[1]:
        return stated
    marked = (
        "a[rel~=author],[itemprop=author],[property=author],.author,.byline,[class*=author-name],[class*=authorName],"
        ".p-author"
    )
    for node in document.body.css(marked)[:10]:
        if not any(
            roles.hints_of(outer.tag or "", outer.attributes) & roles.COMMENTS
            for outer in ancestors(node, 6)
            if outer.tag != "body"
        ):
            text = text_of(node.css_first("[itemprop=name],a:not([href^=mailto]),h3") or node)
            if 0 < len(text) < 60 and text.lower() not in ("about", "author"):
                return match[1] if (match := name_words.BYLINE.fullmatch(text)) else text
    named = document.stated("author", "dc.creator", "article:author")
    if named and "://" not in named:
        return named
    return _byline(document)


def _byline(document: Document) -> str | None:
    """The name after "by" or "Author:", in the same text or the next."""
    texts = (tidy(node.text_content) for node in document.body.traverse(include_text=True) if node.is_text_node)
    for text, following in pairwise([*islice(filter(None, texts), 400), ""]):
        if len(text) >= 60:
            continue
        match = name_words.BYLINE.fullmatch(text)
        if not (match and match[1].strip(_TRIM)):
            match = name_words.BYLINE.fullmatch(f"{text} {following}")
        name = match[1].strip(_TRIM) if match else ""
        if name and len(name.split()) <= 4 and not name.endswith((".", "。")) and not (" " in name and name.islower()):
            return name
    return None


def cover_of(document: Document, *, is_contents: bool) -> str | None:
    for node in document.body.css(
        "img[class*=cover i],img[id*=cover i],[class*=cover i] img,[id*=cover i] img,img[alt*=cover i],"
        "img[src*=cover i]"
    )[:5]:
        is_aside = any(
            roles.hints_of(outer.tag or "", outer.attributes) & roles.CLUTTER
            for outer in ancestors(node, 6)
            if outer.tag != "body"
        )
        if (
            not is_aside
            and not (is_contents and "og:image" in document.meta)
            and (url := image_url(document, node.attributes))
        ):
            return url
    stated = document.resolve(document.stated("og:image", "twitter:image"))
    is_generic = re.search(r"logo|icon|default|blank|avatar|placeholder", stated or "", re.IGNORECASE)
    return stated if not is_generic and (is_contents or "cover" in (stated or "")) else None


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
    """Categories before tags. A sidebar's list of all categories is not this post's."""
    found: dict[str, tuple[bool, Link]] = {}
    if document.body.css_first("a[rel],a[href*='/category/']") is None:
        return ()
    for node in document.body.css("a[rel~=category],a[rel~=tag],a[href*='/category/']")[:60]:
        rel = node.attributes.get("rel") or ""
        url = document.link(node.attributes.get("href"))
        if url is None or url in found or not document.is_on_site(url):
            continue
        around = [outer for outer in ancestors(node, 5) if outer.tag != "body"]
        if rel not in ("category", "category tag", "tag") and (
            any(outer.tag in ("nav", "aside", "li") for outer in around)
            or _NOT_FILING.search(roles.words_of(" ".join(map(roles.names_of, around[:3]))))
        ):
            continue
        found[url] = ("category" not in rel and "/category/" not in url, Link(url, text_of(node)))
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
