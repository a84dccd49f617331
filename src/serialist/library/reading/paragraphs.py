"""Counts a chapter's paragraphs as the reader's script does, and finds one by its path or its words."""

from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from serialist.model.xpointers import Path

# A paragraph is one of these that holds no other.
_BLOCKS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "li", "dt", "dd", "pre", "tr", "img"}


def paths_in(html: str) -> list[Path]:
    return [path for path, _ in _paragraphs(html)]


def paragraph_at(paths: list[Path], path: Path) -> int:
    """The paragraph that holds the path's end; failing that, the first one under as much of the path as exists."""
    for length in range(len(path), 0, -1):
        for index, each in enumerate(paths):
            if each[:length] == path[:length]:
                return index
    return 0


def paragraph_with(html: str, words: str) -> int:
    """The first paragraph that begins as these words do, or else the first of all."""
    wanted = "".join(words.split())[:80]
    texts = ("".join(node.text().split()) for _, node in _paragraphs(html))
    return next((index for index, text in enumerate(texts) if wanted and text.startswith(wanted)), 0)


def _paragraphs(html: str) -> list[tuple[Path, LexborNode]]:
    body = LexborHTMLParser(html).body
    return list(_under(body, ())) if body else []


def _under(parent: LexborNode, path: Path) -> Iterator[tuple[Path, LexborNode]]:
    seen: Counter[str] = Counter()
    for node in parent.iter():
        tag = node.tag or ""
        seen[tag] += 1
        own = (*path, (tag, seen[tag]))
        yield from list(_under(node, own)) or ([(own, node)] if tag in _BLOCKS else [])
