"""Chapter lists that a page keeps in its scripts: as JSON, or as an array in the code."""

import re
from collections.abc import Iterator

from serialist.model.labels.chapters import names_chapter
from serialist.model.pages import Link, Listing
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_home
from serialist.pages.find.ordering import ListRow, reading_order
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_data import ELSEWHERE, ID_KEYS, TITLE_KEYS, URL_KEYS, Record, records, string

_LIST_KEY = lazy_pattern(
    r"chap|episod|toc|contents|haspart|parts|itemlistelement|cap[ií]tul|kapitel|glav", re.IGNORECASE
)
_LOCK_KEYS = ("locked", "isLocked", "is_locked", "premium", "isPremium", "paid", "vip")
_ARRAY = lazy_pattern(r"""(?<![\w$])([\w$]{1,40})["']?\s{0,4}[:=]\s{0,4}\[(?=\s*[{"'`/])""")
_TEXT = r""""(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'|`[^`]{0,500}`"""
_TOKEN = lazy_pattern(rf"""(?:\s|//[^\n]*|,)*({_TEXT}|[\w$.]+|\S)""")
_PAGE_FILE = lazy_pattern(r"\S+\.(?:[sx]?html?|php)(?:[?#]\S*)?|\.{0,2}/\S+")
_BUILT_ADDRESS = (
    r"""(?:href\s*=\s*["'`]{1,2}|location\s*=\s*`)([\w./?=&-]{0,80})\$\{[^{}]{0,40}?(\w+)\}([\w./-]{0,40})["'`]"""
)
_LONGEST_CODE = 300_000

Rows = list[tuple[Record, str]]
"""Each record with the title of the volume that holds it."""


def script_listing(document: Document) -> Listing | None:
    """The longest list of chapters in the page's scripts."""
    lists: dict[str, Rows] = {}
    for key, items, volume in _json_arrays(document):
        if _are_chapters(key, items):
            lists.setdefault(key, []).extend((item, volume) for item in items)
    if not lists:
        lists = {
            key: [(item, "") for item in items] for key, items in _code_arrays(document) if _are_chapters(key, items)
        }
    entries = _entries(document, max(lists.values(), key=len, default=[]))
    if len(entries) < 2:
        return None
    links, newest_first = reading_order(entries)
    return Listing("json", links, (), newest_first)


def _json_arrays(document: Document) -> Iterator[tuple[str, list[Record], str]]:
    bare: Record = {"": [item for value in document.data if isinstance(value, list) for item in value]}
    for record in (*(record for _, record in records(document)), bare):
        for key, value in record.items():
            if isinstance(value, list) and not ELSEWHERE.search(key):
                items = [item for item in value if isinstance(item, dict)]
                items = [item["item"] if isinstance(item.get("item"), dict) else item for item in items]
                leaves = [
                    item
                    for item in items
                    if string(item, *TITLE_KEYS)
                    and not any(_LIST_KEY.search(name) and isinstance(inner, list) for name, inner in item.items())
                ]
                yield key, leaves, string(record, "title", "name")


def _code_arrays(document: Document) -> Iterator[tuple[str, list[Record]]]:
    """The arrays of records or of addresses that the code spells out, under their variables' names."""
    budget = _LONGEST_CODE
    for code in document.code:
        code, position = code[:budget], 0
        budget -= len(code)
        while match := _ARRAY.search(code, position):
            items, position = _read_array(code, match.end())
            if not ELSEWHERE.search(match[1]):
                yield match[1], items


def _read_array(code: str, position: int) -> tuple[list[Record], int]:
    """The plain fields of each innermost record, and where the array ends."""
    items: list[Record] = []
    record: Record | None = None
    depth, key, last = 1, "", ""
    while depth and (match := _TOKEN.match(code, position)):
        token, position = match[1], match.end()
        value = re.sub(r"\\(\W)", r"\1", token[1:-1]) if len(token) > 1 and token[0] in "\"'`" else token
        depth += (token == "[") - (token == "]")
        if token == "{":
            record = {}
        elif token == "}" and record:
            items.append(_with_usual_keys(record))
            record = None
        elif token == ":":
            key = last
            continue
        elif record is not None and key and token != "[":
            record[key] = {"true": True, "false": False}.get(token, value)
        elif record is None and depth == 1 and _PAGE_FILE.fullmatch(value):
            items.append({"url": value})
        key, last = "", value
    return items, position


def _with_usual_keys(record: Record) -> Record:
    """Hand-written code names its fields freely, so an address is known by its looks."""
    texts = [value for value in record.values() if isinstance(value, str)]
    pages = [text for text in texts if _PAGE_FILE.fullmatch(text) and not addresses.is_file(text)]
    words = [text for text in texts if not (_PAGE_FILE.fullmatch(text) or text.isdecimal())]
    guessed: Record = {"url": pages[0]} if pages else {}
    return guessed | ({"label": next(filter(names_chapter, words), words[0])} if words else {}) | record


def _are_chapters(key: str, items: list[Record]) -> bool:
    sample = [string(item, *TITLE_KEYS) or string(item, "url") for item in items[:10]]
    is_titled = sum(map(names_chapter, sample)) > 0.5 * len(sample)
    return bool(items) and (is_titled or (_LIST_KEY.search(key) is not None and key != "itemListElement"))


def _entries(document: Document, rows: Rows) -> list[ListRow]:
    template = _template(document, [item for item, _ in rows])
    has_volumes = len({volume for _, volume in rows}) > 1
    entries = []
    for item, volume in rows:
        built = f"{template[1]}{item[template[0]]}{template[2]}" if template and template[0] in item else None
        url = document.link(string(item, *URL_KEYS, "item") or built)
        if url and document.is_on_site(url) and not addresses.is_file(url):
            locked = any(item.get(key) is True for key in _LOCK_KEYS)
            entries.append(ListRow(Link(url, string(item, *TITLE_KEYS), volume if has_volumes else None, locked)))
    return entries


def _template(document: Document, items: list[Record]) -> tuple[str, str, str] | None:
    """The field that addresses are made of and the text around it, learned from the code or from any such address."""
    if not items or string(items[0], *URL_KEYS):
        return None
    for code in document.code:
        for before, field, after in re.findall(_BUILT_ADDRESS, code[:_LONGEST_CODE]):
            if field in items[0] and (before or after):
                return field, before, after
    links = [url for node in document.body.css("a[href]")[:300] if (url := document.link(node.attributes.get("href")))]
    for field in ID_KEYS:
        values = {str(item[field]) for item in items if isinstance(item.get(field), str | int)}
        for url in (document.url, *links) if len(values) == len(items) else ():
            for match in (
                re.search(r"(?<=[/=])([^/=.?]+)(?:\.html?|/)?$", url),
                re.search(r"(?<=[a-z]-)(\d+)(?:\.html?|/)?$", url),
            ):
                if match and match[1] in values:
                    return field, url[: match.start(1)], url[match.end(1) :]
    guess = next((field for field in ID_KEYS[:2] if field in items[0]), None)
    is_folder = "." not in document.url.partition("?")[0].rpartition("/")[2] and not is_home(document.url)
    return (guess, document.url.partition("?")[0].rstrip("/") + "/", "") if guess and is_folder else None
