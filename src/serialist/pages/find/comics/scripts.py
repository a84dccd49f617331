"""Comics whose pictures are not in the page's markup: listed in a script, made up by one, or drawn on a canvas."""

import re
from collections.abc import Sequence
from itertools import pairwise

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import numbers_in
from serialist.pages.find.names.name_pool import class_words
from serialist.pages.parse.document import Document
from serialist.pages.parse.images import stated_size
from serialist.pages.words import picture_words

_QUOTED_PICTURE = lazy_pattern(
    r"""(?<=["'])[^"'<>\n]{1,400}?\.(?:jpe?g|png|webp|avif|gif)(?:\?[^"'\s]{0,300})?(?=\\?["'])""", re.I
)
_COMPUTED_PICTURE = lazy_pattern(
    r"""(?:\+\s*["']|\$\{[^{}]{1,80}\})[\w)-]{0,12}\.(?:jpe?g|png|webp)["'`]""", re.IGNORECASE
)
_MAKES_PICTURE = lazy_pattern(r"""<img [^>]{0,80}src=\\?["']?(?:\$\{|["']\s*\+)|createElement\(["']img["']\)""")
_MOST_CODE = 500_000
_WIDEST_GAP = 150


def listed_pictures(document: Document, shown: Sequence[str] = ()) -> list[str]:
    """The script's list that a rendered page's first picture is from, or else its longest of pages."""
    lists: list[list[str]] = []
    code = "\n".join(document.code)[:_MOST_CODE]
    runs: list[tuple[int, list[str]]] = []
    end, last = -_WIDEST_GAP, ""
    for match in _QUOTED_PICTURE.finditer(code):
        address = re.sub(r"\\+/", "/", match[0])
        if match.start() - end >= _WIDEST_GAP or not _goes_with(last, address):
            runs.append((match.start(), []))
        runs[-1][1].append(address)
        end, last = match.end(), address
    for start, run in runs:
        if document.is_rendered and shown and len(run) > 1 and (folder := _folder_for(run, shown[0])) is not None:
            return list(dict.fromkeys(filter(None, (document.resolve(folder + name) for name in run))))
        urls = list(dict.fromkeys(filter(None, map(document.resolve, run))))
        is_called_pages = picture_words.LIST_OF_PAGES.search(code[max(0, start - 40) : start])
        is_counted = are_in_sequence(urls) or are_in_sequence(list(map(_name, urls)))
        lists += [urls] if len(urls) > 1 and (is_called_pages or (len(urls) > 2 and is_counted)) else []
    # What a rendered page has loaded may be every chapter's.
    return [] if document.is_rendered and len(lists) > 1 else max(lists, key=len, default=[])


def _folder_for(names: list[str], shown: str) -> str | None:
    """What the script puts before each of these names, if it has made the shown address from one."""
    name = next((name for name in names if shown.endswith(name.lstrip("."))), None)
    return None if name is None else "" if name.startswith(".") else shown.removesuffix(name)


def _goes_with(before: str, address: str) -> bool:
    """Whether two pictures are in one folder, or their names count on: some hosts give each its own folder."""
    return _folder(before) == _folder(address) or are_in_sequence([_name(before), _name(address)])


def _name(address: str) -> str:
    return address.partition("?")[0].rpartition("/")[2]


def _folder(address: str) -> str:
    """The address's folder without the host, since pages are often spread over several."""
    return re.sub(r"^(?:https?:)?//[^/]*", "", address).rpartition("/")[0]


def are_in_sequence(urls: list[str]) -> bool:
    """Whether most addresses have a number that is one more than in the address before."""
    numbers = [numbers_in(url.partition("?")[0]) for url in urls]
    steps = [any(after == before + 1 for before, after in zip(*pair, strict=False)) for pair in pairwise(numbers)]
    return sum(steps) > 0.6 * len(steps)


def computes_pictures(document: Document) -> bool:
    """Whether a script makes up the addresses of pages, as in `"pages/" + n + ".jpg"`."""
    code = "\n".join(document.code)[:_MOST_CODE]
    lines = (code[max(0, match.start() - 80) : match.end()].lower() for match in _COMPUTED_PICTURE.finditer(code))
    return any(re.search(r"page|p[aá]gina|chapter|comic|manga|slide", line) for line in lines)


def awaits_pictures(document: Document) -> bool:
    """Whether a script makes a picture's element, or gives an address to one that has none."""
    codes = [code for code in document.code if len(code) < _MOST_CODE]
    if any(_MAKES_PICTURE.search(code) for code in codes):
        return True
    return document.body.css_first("img:not([src],[data-src],[srcset])") is not None and any(".src" in c for c in codes)


def has_canvas(document: Document) -> bool:
    """Whether the page has a canvas that is named or sized as a comic's page."""
    return any(
        re.search(r"comic|manga|reader|viewer|\bpages?\b", class_words(node, 2))
        or min(stated_size(node.attributes), default=0) >= 400
        for node in document.body.css("canvas")[:10]
    )
