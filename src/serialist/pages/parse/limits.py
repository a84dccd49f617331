"""Refuses markup that would cost the parser minutes or gigabytes, before it is parsed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from serialist.model.errors import InputError
from serialist.model.pages import Source
from serialist.model.patterns import lazy_pattern

MOST_BYTES = 24_000_000
MOST_ELEMENTS = 200_000
MOST_LINKS = 50_000
MOST_PICTURES = 5_000
DEEPEST = 10_000
MOST_CHARACTERS = 7_000_000
MOST_CLEAN_MARKUP = 17_000_000
_CHEAP_BELOW = 100_000
_MOST_ATTRIBUTES = 2_000
_ATTRIBUTES_AN_ELEMENT = 3
_MOST_COMPARED = 50_000_000
_MOST_JSON_MARKS = 1_000_000
_MOST_REOPENED = 300_000
_CHEAP_COPIES, _BYTES_A_NODE = 60_000_000, 200

_TAG = lazy_pattern(r"<(/?)([a-zA-Z][^\s/<>]{0,40})")
_FORMATTING = ("b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u")
_FORMATTING_TAG = lazy_pattern(rf"<(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(_FORMATTING)})[\s/][^<>]{{0,200}}")
_SPACE = r"\t\n\f\r "
_VALUE = rf"""[{_SPACE}]*+=[{_SPACE}]*+(?:"[^"]*+"?|'[^']*+'?|[^{_SPACE}>]*+)"""
_ATTRIBUTE = rf"[{_SPACE}/]*+[^{_SPACE}/>][^{_SPACE}/>=]*+(?:{_VALUE})?"
_ATTRIBUTES = lazy_pattern(_ATTRIBUTE)
# A tag's attributes, if they are few, short and plainly written.
_MODEST = (
    rf"""(?:[{_SPACE}]*+[^{_SPACE}/>="']{{1,99}}+"""
    rf"""(?:=(?:"[^"]{{0,999}}+"|'[^']{{0,999}}+'|[^{_SPACE}>"']{{1,999}}+(?=[{_SPACE}>])))?+){{0,12}}+[{_SPACE}/]*+>"""
)
_STYLING = rf"(?=[bcefinstuBCEFINSTU])(?i:{'|'.join(_FORMATTING)})(?=[{_SPACE}/>])"
_IMMODEST_FORMATTING = lazy_pattern(rf"<(?:[aA](?=[{_SPACE}/])|{_STYLING})(?!{_MODEST})")
_MAY_STAY_OPEN = lazy_pattern(rf"<(?=(({_STYLING}){_MODEST})(?![^<]*+</\2>))")
# As the HTML standard cuts markup: a comment or the like, or else a tag.
_TOKEN = lazy_pattern(
    rf"<(?:!--(?:-?>|.*?(?:--!?>|\Z))|(?:[!?]|/(?![a-zA-Z]))[^>]*+|(/?)([a-zA-Z][^{_SPACE}/>]*+)((?:{_ATTRIBUTE})*+))",
    re.DOTALL,
)
_END_OF_RAW_TEXT = {
    name: lazy_pattern(rf"</{name}[\s/>]", re.IGNORECASE)
    for name in ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
}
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
    # The parser copies each unclosed formatting element into every later paragraph.
    is_styled = 1000 <= tags < 3 * MOST_ELEMENTS
    styled = len({match[0] for match in _FORMATTING_TAG.finditer(markup)}) if is_styled else 0
    if tags >= DEEPEST or styled * tags > _MOST_REOPENED:
        _count_tags(markup, styled)
    if len(markup) > _CHEAP_BELOW:
        _weigh(markup)


def may_multiply(markup: str, tags: int) -> bool:
    """Whether the parser could fill much memory with copies of formatting elements and their attributes.

    At each tag it may copy one open link, and up to three of each other kind that is open.
    """
    if _IMMODEST_FORMATTING.search(markup):
        return True
    kinds = Counter(tag for tag, _ in _MAY_STAY_OPEN.findall(markup))
    size = sum(
        min(3, count) * (len(tag) + _BYTES_A_NODE * len(_ATTRIBUTES.findall(tag))) for tag, count in kinds.items()
    )
    return size * tags > _CHEAP_COPIES


def _weigh(markup: str) -> None:
    """Bounds what the tree will hold. The parser compares each attribute with all the earlier ones of its element."""
    at = nodes = attributes = compared = text = foreign = 0
    while token := _TOKEN.search(markup, at):
        text, at = text + token.start() - at, token.end()
        is_end, name, stated = token.groups("")
        nodes += not is_end
        if len(stated) > 1:
            count = sum(1 for _ in islice(_ATTRIBUTES.finditer(stated), _MOST_ATTRIBUTES + 1))
            if count > _MOST_ATTRIBUTES:
                raise over_limit(f"{_MOST_ATTRIBUTES:,} attributes on one element")
            attributes, compared = attributes + count, compared + count * count
        if (name := name.lower()) in ("svg", "math") and not markup.startswith("/>", at):
            foreign = max(foreign + (-1 if is_end else 1), 0)
        elif name in _END_OF_RAW_TEXT and not is_end and not foreign:
            at = end.start() if (end := _END_OF_RAW_TEXT[name].search(markup, at)) else len(markup)
        if nodes + attributes // _ATTRIBUTES_AN_ELEMENT > MOST_ELEMENTS or compared > _MOST_COMPARED:
            if compared > _MOST_COMPARED or attributes > _ATTRIBUTES_AN_ELEMENT * nodes:
                raise UnreadablePageError("The page has far more attributes than Serialist reads.")
            raise over_limit(f"{MOST_ELEMENTS:,} elements and comments")
    if text + len(markup) - at > MOST_CHARACTERS:
        raise over_limit(f"{MOST_CHARACTERS:,} characters of text")


def affordable_json(texts: Iterable[str]) -> Iterator[str]:
    """Those that fit a budget together. A few characters of JSON make an object of a hundred bytes."""
    left = _MOST_JSON_MARKS
    for text in texts:
        if (marks := sum(map(text.count, ",{["))) <= left:
            left -= marks
            yield text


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
