"""KOReader's pointers, such as `/body/DocFragment[5]/body/p[12]/text().0`. Newer versions number every step."""

import re

Path = tuple[tuple[str, int], ...]
_POINTER = re.compile(r"/body(?:\[1\])?/DocFragment\[(\d{1,7})\](?:/body(?:\[1\])?)?(.*)", re.DOTALL)
_STEP = re.compile(r"/([a-z][a-z0-9]*)(?:\[(\d{1,7})\])?(?=[/.]|$)")


def parse(pointer: str) -> tuple[int, Path] | None:
    """The index in the book's spine, and the path inside that document."""
    found = _POINTER.fullmatch(pointer)
    if not found:
        return None
    return int(found[1]) - 1, tuple((tag, int(number or 1)) for tag, number in _STEP.findall(found[2]))


def pointer_to(spine_index: int, path: Path) -> str:
    return f"/body/DocFragment[{spine_index + 1}]/body{''.join(f'/{tag}[{number}]' for tag, number in path)}.0"
