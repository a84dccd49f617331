"""A text's lines, one at a time."""

import re
from collections.abc import Iterator

# Not `str.splitlines`, which also breaks at characters that titles may hold.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_REMARKS = ("#", "//", "```")


def is_remark(line: str) -> bool:
    """A comment, or the fence around text that was copied from Markdown."""
    return line.lstrip().startswith(_REMARKS)


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    """The lines from this offset on, each with its ending."""
    return (line[0] for line in _LINE.finditer(text, start))


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither empty nor a remark, trimmed, with its number."""
    # Joined files leave byte-order marks in the middle.
    trimmed = (line.strip().strip("\ufeff\x1a") for line in lines_of(text))
    return ((number, line) for number, line in enumerate(trimmed, 1) if line and not is_remark(line))
