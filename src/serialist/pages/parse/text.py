"""Plain text: cleaning it, weighing it and comparing it."""

import html
import unicodedata

from selectolax.lexbor import LexborNode

from serialist.model.patterns import lazy_pattern

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
_UNPRINTABLE = lazy_pattern(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff\ufeff\u200b\u2060]"
    # Joiners shape Arabic, Indic and emoji sequences. Beside a space or a Latin letter they are only a watermark.
    "|(?<![^\x00-\u024f\u2010-\u2027])[\u200c\u200d]+"
)
_ASCII_TOKEN = lazy_pattern("[a-z0-9]+")
_TOKEN = lazy_pattern(rf"[{CJK}]|[^\W_{CJK}]+")


def printable(text: str) -> str:
    """The text without what XML forbids and nobody sees."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def tidy(text: str | None) -> str:
    """The text on one line."""
    return printable(" ".join(text.split())).strip() if text else ""


def text_of(node: LexborNode) -> str:
    return tidy(node.text())


def weight(text: str) -> int:
    """About how much the text says, in letters of English: one ideograph says as much as two or three."""
    if text.isascii():
        return len(text)
    return max(len(text), len(text.encode(errors="replace")) * 3 // 4)


def tokens(text: str) -> list[str]:
    """Words, or single characters in scripts that have no spaces."""
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def squashed(text: str) -> str:
    """The letters and digits alone, for telling whether two texts say the same."""
    return "".join(tokens(text))


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def quoted(text: str) -> str:
    """An attribute's value, with its quotes."""
    return '"' + escape(tidy(text)).replace('"', "&quot;") + '"'
