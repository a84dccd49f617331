"""Refuses markup that would cost the parser minutes or gigabytes, before it is parsed."""

import re
from collections import Counter

from serialist.model.errors import InputError
from serialist.model.pages import Source

MOST_BYTES = 24_000_000
MOST_ELEMENTS = 200_000
MOST_LINKS = 50_000
DEEPEST = 10_000
_MOST_ATTRIBUTES = 2_000
_MOST_REOPENED = 300_000

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]{0,40})")
_FORMATTING = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
_FORMATTING_TAG = re.compile(rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(_FORMATTING)})[\s/][^<>]{{0,200}}")
_LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{20000}[^<>]*")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_NEVER_NESTED = frozenset(
    [
        "a",
        "area",
        "base",
        "br",
        "col",
        "dd",
        "dt",
        "embed",
        "hr",
        "img",
        "input",
        "li",
        "link",
        "meta",
        "option",
        "p",
        "param",
        "source",
        "td",
        "th",
        "tr",
        "track",
        "wbr",
        "path",
        "use",
    ]
)


class UnreadablePageError(InputError):
    """The bytes are not a web page, or are beyond a limit."""


def over_limit(what: str) -> UnreadablePageError:
    return UnreadablePageError(f"The page has more than {what}, which is beyond what Serialist reads.")


def check_size(source: Source) -> None:
    if len(source.body) > MOST_BYTES:
        raise over_limit(f"{MOST_BYTES // 1_000_000} MB")


def check_markup(markup: str) -> None:
    tags = markup.count("<")
    if len(markup) > 200_000:
        _check_attributes(markup)
    if tags < 1000:
        return
    # The parser copies each unclosed formatting element into every later paragraph.
    styled = len({match[0] for match in _FORMATTING_TAG.finditer(markup)}) if tags < 3 * MOST_ELEMENTS else 0
    if tags >= DEEPEST or styled * tags > _MOST_REOPENED:
        _count_tags(markup, styled)


def _check_attributes(markup: str) -> None:
    for tag in _LONG_TAG.finditer(markup):
        bare = _QUOTED.sub("", tag[0])
        if '"' not in bare and "{" not in bare and len(bare.split(maxsplit=_MOST_ATTRIBUTES)) > _MOST_ATTRIBUTES:
            raise over_limit(f"{_MOST_ATTRIBUTES:,} attributes on one element")


def _count_tags(markup: str, styled: int) -> None:
    unclosed = Counter[str]()
    elements = links = depth = formatting = reopened = 0
    for match in _TAG.finditer(markup):
        name = match[2].lower()
        if match[1]:
            if unclosed[name]:
                unclosed[name] -= 1
                depth -= 1
                formatting -= name in _FORMATTING
            continue
        elements += 1
        links += name == "a"
        if name not in _NEVER_NESTED:
            unclosed[name] += 1
            depth += 1
            formatting += name in _FORMATTING
        if name not in _FORMATTING:
            reopened += min(formatting, styled)
        if depth > DEEPEST:
            raise over_limit(f"{DEEPEST:,} elements nested in each other")
        if links > MOST_LINKS:
            raise over_limit(f"{MOST_LINKS:,} links")
        if elements > MOST_ELEMENTS or reopened > _MOST_REOPENED:
            raise over_limit(f"{MOST_ELEMENTS:,} elements")
