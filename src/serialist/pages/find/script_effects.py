"""What a page's scripts do to it, as far as their code shows: which elements they fill with what they fetch."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document

LONGEST_SCRIPT = 1_000_000
_NEAR = 2_500
_MOST_CALLS = 200
_FETCHES = lazy_pattern(r"\bfetch\(|\.(?:ajax|getJSON)\(|(?:\$|jQuery)\.(?:get|post)\(|XMLHttpRequest|axios[.(]")
_SELECTOR = r"""\(\s*["'`]([^"'`\n]{1,80})["'`]\s*\)(?:\[0\])?"""
_ADDS = r"\??\.(?:insertAdjacent\w+\(|append(?:Child)?\(|insertBefore\(|before\(|after\(|innerHTML\s*\+=)"
_REPLACES = r"\??\.(?:innerHTML\s*=(?!=)|replaceChildren\(|html\((?!\)))"
_NAMED = lazy_pattern(rf"([\w$]{{1,40}})\s*[=:]\s*[\w$.]{{1,60}}{_SELECTOR}")
# Such scripts bring other pages into this one, and leave nothing out of it.
_OTHER_PAGES = lazy_pattern(
    r"(?i)next[-_ ]?(?:chap|url|link|href|post)|rel=.?next|\.next\b(?!\()|pushState|DOMParser|pjax"
)
_SEARCHES = lazy_pattern(r"(?i)search(?!Params)(?<!location\.search)")
_WRITES = lazy_pattern(
    r"innerHTML|insertAdjacent|document\.write|\.(?:append|html)\(|textContent|\.href\s*=|\.display\s*=|classList"
)
_LIBRARY = lazy_pattern(
    r"(?i)jquery|bootstrap|popper|modernizr|polyfill|analytics|gtag|matomo|mathjax|katex|highlight|prism|fontawesome"
    r"|lazy(?:load|sizes)|cookie|consent|emoji|comment|captcha|search|lunr|clipboard|wp-includes|cdn-cgi|\bads?\b"
)


def own_scripts(document: Document) -> list[str]:
    """The addresses of the site's own scripts, less the libraries that many sites have."""
    urls = (document.resolve(node.attributes.get("src")) for node in document.scripts)
    own = (url for url in urls if url and (document.is_on_site(url) or document.is_kin(url)))
    return [url for url in dict.fromkeys(own) if not _LIBRARY.search(url.split("/", 3)[-1])]


def may_change(document: Document) -> bool:
    """Whether running its scripts could show more."""
    if document.is_rendered or not document.scripts:
        return False
    codes = (code for code in document.code if "gtag" not in code and not code.lstrip().startswith(("{", "[")))
    return bool(own_scripts(document)) or any(map(_WRITES.search, codes))


def is_filled(document: Document, nodes: Iterable[LexborNode], *, adds_only: bool = False) -> bool:
    """Whether a script puts what it has fetched into one of these elements."""
    if document.is_rendered or not document.scripts:
        return False
    filled = [each for code in (*document.code, *document.fetched_scripts) for each in filled_by(code)]
    names = {name for name, adds in filled if adds or not adds_only}
    return bool(names) and any(not names.isdisjoint(_names_of(node)) for node in nodes)


def _names_of(node: LexborNode) -> list[str]:
    return [node.id or "", *(node.attributes.get("class") or "").split()] if node.is_element_node else []


@lru_cache(maxsize=64)
def filled_by(code: str) -> frozenset[tuple[str, bool]]:
    """The ids and classes that the code writes into near where it fetches. True if it adds to what they hold."""
    if not any(word in code for word in ("fetch(", "ajax", "JSON(", ".get(", ".post(", "XMLHttp", "axios")):
        return frozenset()
    found: set[tuple[str, bool]] = set()
    code = code[:LONGEST_SCRIPT]
    for _, call in zip(range(_MOST_CALLS), _FETCHES.finditer(code), strict=False):
        near = code[max(0, call.start() - _NEAR) : call.end() + _NEAR]
        after = code[max(0, call.start() - 200) : call.end() + 600]
        if not _SEARCHES.search(after):
            found.update((name, adds and not _OTHER_PAGES.search(after)) for name, adds in _written(near))
    return frozenset(found)


def _written(code: str) -> Iterator[tuple[str, bool]]:
    variables = dict(_NAMED.findall(code))
    for how in (_ADDS, _REPLACES):
        for selector, variable in re.findall(rf"(?:{_SELECTOR}|(?<![\w$])([\w$]{{1,40}})){how}", code):
            names = re.findall(r"(?:^|[.#])([\w-]+)", selector or variables.get(variable, ""))
            yield from ((name, how is _ADDS) for name in names[-1:])
