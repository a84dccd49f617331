"""Converts between paragraph numbers and KOReader's pointers, such as `/body/DocFragment[5]/body/p[12]/text().0`."""

import re
from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

# A paragraph is one of these that holds no other. The reader's script counts the same way.
_BLOCKS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "pre", "tr", "img"}
_POINTER = re.compile(r"/body/DocFragment\[(\d{1,7})\](?:/body(?:\[1\])?)?(.*)", re.DOTALL)
_STEP = re.compile(r"/([a-z][a-z0-9]*)(?:\[(\d{1,7})\])?(?=[/.]|$)")
Path = tuple[tuple[str, int], ...]


def parse(pointer: str) -> tuple[int, Path] | None:
    """The index in the book's spine, and the path inside that document."""
    found = _POINTER.fullmatch(pointer)
    if not found:
        return None
    return int(found[1]) - 1, tuple((tag, int(number or 1)) for tag, number in _STEP.findall(found[2]))


def paragraph_at(html: str, path: Path) -> int:
    """The paragraph that holds the path's end; failing that, the first one under as much of the path as exists."""
    paths = paragraphs(html)
    for length in range(len(path), 0, -1):
        for index, each in enumerate(paths):
            if each[:length] == path[:length]:
                return index
    return 0


def pointer_to(spine_index: int, path: Path) -> str:
    return f"/body/DocFragment[{spine_index + 1}]/body{''.join(f'/{tag}[{number}]' for tag, number in path)}.0"


def paragraphs(html: str) -> list[Path]:
    body = LexborHTMLParser(html).body
    return list(_under(body, ())) if body else []


def _under(parent: LexborNode, path: Path) -> Iterator[Path]:
    seen: Counter[str] = Counter()
    for node in parent.iter():
        tag = node.tag or ""
        seen[tag] += 1
        own = (*path, (tag, seen[tag]))
        yield from list(_under(node, own)) or ([own] if tag in _BLOCKS else [])
