"""What a page carries as JSON for a script to show: its story, its work and its neighbours."""

import re
from collections.abc import Iterator
from html import unescape

from msgspec import Struct

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import escape, tidy, weight

Record = dict[str, object]

_BODY_KEY = lazy_pattern(
    r"(?:article|chapter|post|story)?_?(?:body|content|text|html|paragraphs|blocks|rendered)(?:_?(?:html|text))?",
    re.IGNORECASE,
)
ELSEWHERE = lazy_pattern(
    r"comment|review|repl(?:y|ies)|related|recommend|similar|i18n|messages|translations|breadcrumb|^next|^prev",
    re.IGNORECASE,
)
TITLE_KEYS = ("chapterTitle", "chapter_title", "chapterName", "chapter_name", "title", "headline", "name", "label")
URL_KEYS = ("url", "href", "link", "path", "permalink", "@id")
ID_KEYS = ("slug", "id", "chapterId", "chapter_id", "number", "index", "order")
_WORK_KEYS = ("isPartOf", "novel", "book", "story", "series", "work", "fiction")
_MOST_VALUES = 300_000


class EmbeddedStory(Struct, frozen=True):
    markup: str
    title: str
    size: int


def records(document: Document) -> Iterator[tuple[str, Record]]:
    """Each JSON object with the key that it stands under, in order, leaving out comments and other works."""
    stack: list[tuple[str, object]] = [("", value) for value in reversed(document.data)]
    for _ in range(_MOST_VALUES):
        if not stack:
            return
        key, value = stack.pop()
        if isinstance(value, dict):
            if value.get("@type") not in ("Comment", "Review", "BreadcrumbList"):
                yield key, value
                stack += [
                    (name, inner)
                    for name, inner in reversed(value.items())
                    if isinstance(inner, dict | list) and not ELSEWHERE.search(name)
                ]
        elif isinstance(value, list):
            stack += [(key, inner) for inner in reversed(value) if isinstance(inner, dict | list)]


def string(record: object, *keys: str) -> str:
    """The first of these values that is text."""
    values = (record.get(key) for key in keys) if isinstance(record, dict) else ()
    return next((text for value in values if isinstance(value, str) and (text := tidy(value))), "")


def embedded_story(document: Document, shown: str = "") -> EmbeddedStory | None:
    """The longest. A rendered page may have loaded other chapters too, so there it must hold what is `shown`."""
    found = []
    for _, record in records(document):
        for key, value in record.items():
            if _BODY_KEY.fullmatch(key) and (markup := _markup(value)):
                found.append((unescape(re.sub(r"<[^<>]*>", "", markup)), markup, record))
    found = [each for each in found if weight(each[0]) > 60]
    if document.is_rendered:
        ending = "".join(shown.split())[-60:]
        found = [each for each in found if ending in "".join(each[0].split())]
        found = found if ending or len({text for text, _, _ in found}) == 1 else []
    if not found:
        return None
    text, markup, record = max(found, key=lambda each: weight(each[0]))
    return EmbeddedStory(markup, string(record, *TITLE_KEYS), weight(text))


def _markup(value: object) -> str:
    if isinstance(value, list):
        lines = [item if isinstance(item, str) else _rich_text(item) for item in value]
        return "".join(f"<div>{_markup(line)}</div>" for line in lines if line)
    if not isinstance(value, str):
        return ""
    value = value.encode(errors="replace").decode()
    if re.search(r"</(?:p|div|em|i|b|strong|span)>|<br\b|<p>", value):
        return value
    return "".join(f"<p>{escape(line)}</p>" for line in value.split("\n") if line.strip())


def _rich_text(item: object, depth: int = 0) -> str:
    if isinstance(item, list) and depth < 8:
        return "".join(_rich_text(part, depth + 1) for part in item)
    if not isinstance(item, dict):
        return ""
    inner = next((item[key] for key in ("html", "text", "content", "children", "value") if item.get(key)), None)
    return inner if isinstance(inner, str) else _rich_text(inner, depth + 1)


def embedded_work(document: Document) -> tuple[str, str]:
    """The work's title and author, or empty texts."""
    title = author = ""
    for key, record in records(document):
        if (key in _WORK_KEYS and record.get("@type") not in ("WebSite", "WebPage", "Blog")) or record.get("@type") in (
            "Book",
            "ComicSeries",
            "CreativeWorkSeries",
        ):
            title = title or string(record, "title", "name")
        named = record.get("author")
        named = named[0] if isinstance(named, list) and named else named
        author = author or string(named, "name", "displayName", "username") or string(record, "author", "authorName")
    return title, "" if "://" in author else author


def embedded_contents(document: Document) -> list[str]:
    """The address that the page's JSON gives for its work."""
    works = (record for key, record in records(document) if key in _WORK_KEYS)
    stated = (string(work, *URL_KEYS[:-1]) for work in works if work.get("@type") not in ("WebSite", "WebPage"))
    return [url for reference in stated if (url := document.link(reference))][:1]


def embedded_neighbour(document: Document, word: str) -> str | None:
    """The address under a key such as `nextChapter`."""
    if not any(word[1:] in code for code in document.code) and document.body.css_first("div[data-page]") is None:
        return None
    wanted = re.compile(rf"{word}(?:ious)?_?(?:chapter|episode)?_?(?:url|href|link|slug|id)?", re.IGNORECASE)
    for _, record in records(document):
        for key, value in record.items():
            # A bare "next" may as well be a button's label or a key's code.
            is_bare = key.lower() in (word, "previous") and isinstance(value, str | int) and "/" not in str(value)
            if value and not (isinstance(value, bool) or is_bare) and wanted.fullmatch(key):
                item = value if isinstance(value, dict) else {"url" if "/" in str(value) else "slug": value}
                field = next((name for name in ID_KEYS if name in item), "")
                field = next(
                    (name for name in ID_KEYS if name in item and _is_last_part(document, _own(document, name))), field
                )
                folder, _, last = document.url.partition("?")[0].rstrip("/").rpartition("/")
                name = str(item.get(field, ""))
                name = re.sub(r"\d+(?=\D*$)", name, last) if name.isdecimal() and re.search(r"\d", last) else name
                guess = f"{folder}/{name}{'/' * document.url.endswith('/')}" if re.fullmatch(r"[\w.-]+", name) else None
                if (url := document.link(string(item, *URL_KEYS) or guess)) and not document.is_here(url):
                    return url
    return None


def _own(document: Document, field: str) -> list[str]:
    return [str(record[field]) for _, record in records(document) if isinstance(record.get(field), str | int)]


def _is_last_part(document: Document, values: list[str]) -> bool:
    return document.url.partition("?")[0].rstrip("/").rpartition("/")[2] in values
