"""The notes that a page keeps in its scripts' data, by the keys that its text uses for them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.document import Document

_NAME = (
    r"(?:notes?|annotations?|glossary|glosses|tooltips?|tips|terms|definitions|fns|notas|anmerkungen)"
    r"(?:_?(?:data|map|list|texts?|byid))?"
)
_NOTES = lazy_pattern(rf"(?i)[\w-]*{_NAME}_*")
_ASSIGNED = lazy_pattern(rf"(?i){_NAME}_*[\"']?\]?\s*[=:(]\s*(?=[\[{{])")
_TOKEN = lazy_pattern(r"""(?s)"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`|//[^\n]*|[\w$.-]+|\S""")
_ENTRY = lazy_pattern(
    rf"""(?i){_NAME}\[(["']?[\w-]{{1,40}}["']?)\]\s*=\s*("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
)
_KEYS = ("id", "key", "ref", "n", "num", "number", "no", "marker", "label", "slug", "term", "word")
_TEXTS = ("text", "content", "body", "note", "html", "definition", "description", "desc", "value")
_MOST_VALUES = 50_000
_LONGEST_LITERAL = 200_000
_LONGEST_NOTE = 4000


def script_notes(document: Document) -> dict[str, str]:
    """Each note's text or markup. The notes of a list that gives no keys are numbered from one."""
    found: dict[str, str] = {}
    for collection in (*_in_data(document.data), *_in_code(document), *_one_by_one(document)):
        for key, note in _entries(collection):
            if 0 < len(note) < _LONGEST_NOTE:
                found.setdefault(key, note)
    return found


def _in_data(data: list[object]) -> Iterator[object]:
    stack = data[::-1]
    for _ in range(_MOST_VALUES):
        if not stack:
            return
        value = stack.pop()
        if isinstance(value, dict):
            yield from (inner for name, inner in value.items() if len(name) < 40 and _NOTES.fullmatch(name))
            stack += reversed(value.values())
        elif isinstance(value, list):
            stack += reversed(value)


def _in_code(document: Document) -> Iterator[object]:
    literals: list[tuple[str, int]] = []
    for script in document.scripts:
        code = script.text()
        if _NOTES.fullmatch((script.id or "").replace("-", "")[:40]):
            literals.append((code, 0))
        literals += [(code, match.end()) for match in _ASSIGNED.finditer(code)][:3]
    for code, start in literals[:6]:
        try:
            yield json.loads(_as_json(code[start : start + _LONGEST_LITERAL]), strict=False)
        except (ValueError, RecursionError):
            continue


def _one_by_one(document: Document) -> Iterator[object]:
    """`notes[1] = "…"`"""
    for code in document.code:
        for key, text in _ENTRY.findall(code)[:1000]:
            with suppress(ValueError):
                yield json.loads(_as_json(f"{{{key}:{text}}}"), strict=False)


def _as_json(code: str) -> str:
    """The object or array with which the code opens, whose keys may be bare and whose quotes may be of any kind."""
    parts: list[str] = []
    depth = 0
    for match in _TOKEN.finditer(code):
        token = match[0]
        if token[0] in "\"'`" and len(token) > 1:
            parts.append('"' + re.sub(r'(?s)\\.|"', _in_json, token[1:-1]) + '"')
        elif token in ("]", "}"):
            parts[-1:] = [token] if parts[-1:] == [","] else [*parts[-1:], token]
        elif not token.startswith("//"):
            parts.append(token if token in "{[,:" else f'"{token}"')
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if depth <= 0:
            break
    return "".join(parts)


def _in_json(escape: re.Match[str]) -> str:
    return '\\"' if escape[0] == '"' else escape[0] if escape[0][1] in '"\\/bfnrtu' else escape[0][1]


def _entries(collection: object) -> Iterator[tuple[str, str]]:
    items = (
        collection.items()
        if isinstance(collection, dict)
        else enumerate(collection, 1)
        if isinstance(collection, list)
        else ()
    )
    for key, item in items:
        if isinstance(item, str):
            yield str(key), item
        elif isinstance(item, dict) and (
            text := next((item[name] for name in _TEXTS if isinstance(item.get(name), str)), "")
        ):
            own = [str(item[name]) for name in _KEYS if isinstance(item.get(name), str | int)]
            yield from ((each, text) for each in ([str(key)] * (isinstance(key, str) or not own) + own))
