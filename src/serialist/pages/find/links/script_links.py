"""The neighbours that a page names only in its scripts: in a variable, a key handler, a function or its JSON."""

import re
from collections.abc import Iterator
from dataclasses import replace

from serialist.model.patterns import lazy_pattern
from serialist.pages.find.links.controls import HANDLERS, Control, beside_this_page, is_disabled
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.roles import Role
from serialist.pages.find.script_lists import script_listing
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_data import embedded_neighbour

_NAMES: dict[Direction, str] = {"next": "next", "previous": "prev(?:ious|iew)?", "contents": "(?:index|catalog|toc)"}
_STEMS = {"next": ("ext", "EXT"), "previous": ("rev", "REV"), "contents": ("ndex", "atalog", "toc", "Toc", "TOC")}
_VARIABLES = {
    direction: lazy_pattern(
        rf"""\b(?:url_?)?{name}(?:_?(?:page|chapter|chap))?(?:_?(?:url|link|href|file))?["']?\s*[:=]\s*"""
        r"""["']([^"'\s]{0,300}(?:/|\.s?html?|\.php)[^"'\s]{0,300})["']""",
        re.IGNORECASE,
    )
    for direction, name in _NAMES.items()
}
_GOES = r"""location(?:\.href)?\s*(?:=|\.(?:assign|replace)\()\s*["'`]([^"'`\s$]{1,300})["'`](?!\s*\+)"""
_KEYS: dict[Direction, re.Pattern[str]] = {
    "next": lazy_pattern(rf"(?:ArrowRight|(?:==|case)\s*['\"]?39\b)(?:(?!Arrow|case|==|else)[^;]){{0,120}}?{_GOES}"),
    "previous": lazy_pattern(rf"(?:ArrowLeft|(?:==|case)\s*['\"]?37\b)(?:(?!Arrow|case|==|else)[^;]){{0,120}}?{_GOES}"),
}
_CALL = lazy_pattern(r"(?<![\w$.])([A-Za-z_$][\w$]{2,40})\(\s*['\"]?(\d{0,6})['\"]?\s*\)")
_LONGEST_CODE = 20_000


def scripted_controls(document: Document, controls: list[Control], direction: Direction) -> Iterator[Control]:
    """The targets that scripts give for this direction."""
    for control in controls[:20]:
        if control.role.direction == direction and is_scripted(control) and (url := _called(document, control)):
            yield replace(control, url=url)
    if url := script_variable(document, direction):
        yield Control(url, Role(direction, "script_variable", "", "a variable in the page's script"))
    if url := _first_address(document, _KEYS[direction], "location"):
        yield Control(url, Role(direction, "key_handler", "", "the arrow key that the page's script answers"))
    names = [f"{start}{direction[:4]}{end}" for start in ("", "data-") for end in ("", "-url", "-chapter", "-page")]
    for node in document.tree.css(",".join(f"[{name}]" for name in names))[:3]:
        stated = next(filter(None, map(node.attributes.get, names)), "")
        if re.search(r"/|\.html?", stated) and (url := document.link(stated)):
            yield Control(url, Role(direction, "script_variable", "", "an attribute for the page's script"))
    is_unlinked = not any(control.url and control.role.direction in _KEYS for control in controls)
    name = document.url.rstrip("/").rpartition("/")[2]
    if is_unlinked and len(name) > 3 and any(name in code for code in document.code):
        listed = beside_this_page(document, script_listing(document), "json", "a list in the page's script")
        yield from (control for control in listed if control.role.direction == direction)
    if is_unlinked and (url := embedded_neighbour(document, direction[:4])):
        yield Control(url, Role(direction, "json", "", "the page's JSON"))


def script_variable(document: Document, direction: Direction) -> str | None:
    return _first_address(document, _VARIABLES[direction], *_STEMS[direction])


def is_scripted(control: Control) -> bool:
    """Whether a script works the control: it has no address, and yet is not switched off."""
    if control.url or control.node is None or control.is_hidden or is_disabled(attributes := control.node.attributes):
        return False
    code = _code_of(control)
    if re.search(r"alert\(|history\.", code):
        return False
    is_awaited = control.node.tag == "button" or (bool(attributes.get("id")) and not re.search(r"#\w", code))
    return bool(re.search(r"(?<!void)\(", code)) or is_awaited


def _code_of(control: Control) -> str:
    attributes = control.node.attributes if control.node else {}
    return ";".join(attributes.get(name) or "" for name in (*HANDLERS, "href"))[:500]


def _first_address(document: Document, pattern: re.Pattern[str], *marks: str) -> str | None:
    """The first page of this site that the pattern finds, in those scripts that hold one of the marks."""
    for code in (code[:_LONGEST_CODE] for code in document.code):
        for reference in pattern.findall(code) if any(mark in code for mark in marks) else ():
            url = document.link(reference.replace("\\/", "/"))
            if url and document.is_on_site(url) and not addresses.is_file(url):
                return url
    return None


def _called(document: Document, control: Control) -> str | None:
    """Where its function or its listener goes, or this page's address with the number that it passes."""
    call = _CALL.search(_code_of(control))
    own = re.search(r"\d{1,6}(?=\D*$)", document.url)
    step = 1 if control.role.direction == "next" else -1
    if call and call[2] and own and own.start() > document.url.index("/", 8) and int(call[2]) == int(own[0]) + step > 1:
        return (
            f"{document.url[: own.start()]}{call[2].zfill(len(own[0]) * (own[0][0] == '0'))}{document.url[own.end() :]}"
        )
    name = call[1] if call and call[1] != "void" else control.node.attributes.get("id") if control.node else None
    if not name:
        return None
    opening = rf"""(?:function\s+{re.escape(name[:60])}\b|["']#?{re.escape(name[:60])}["']\)\.(?:on|addEvent|click))"""
    return _first_address(document, lazy_pattern(rf"{opening}[^}};]{{0,150}}?{_GOES}"), name)
