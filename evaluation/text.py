"""Text with case, spacing and punctuation taken out, and how much of one text another holds."""

import re

_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD = re.compile(rf"[^\W_{_IDEOGRAPHS}]+|[{_IDEOGRAPHS}]")
_ZERO_WIDTH = dict.fromkeys((0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF))
_RUN = 8


def words(text: str | None) -> list[str]:
    """In Chinese, Japanese and Korean, each character is a word."""
    return _WORD.findall((text or "").translate(_ZERO_WIDTH).casefold())


def letters(text: str | None) -> str:
    return "".join(words(text))


def shared_letters(text: str, other: str) -> int:
    """Counts the letters of `text` that are part of eight in a row which `other` also has."""
    length = min(_RUN, len(text))
    known = {other[start : start + length] for start in range(len(other) + 1 - length)}
    count = counted_to = 0
    for start in range(len(text) + 1 - length):
        if text[start : start + length] in known:
            count += start + length - max(start, counted_to)
            counted_to = start + length
    return count
