"""A chapter's words without their markup, so that a book's text can be looked for in a library."""

from html import unescape

from serialist.model.patterns import lazy_pattern

_NO_IMAGE = lazy_pattern(r'<span class="no-image"[^>]*>[^<]*</span>')
_BREAK = lazy_pattern(r"</?(?:\w+:)?(?:p|div|h[1-6]|li|t[dh]|d[td]|[bh]r|aside|blockquote|pre|title|text)\b[^>]*>")
_TAG = lazy_pattern(r"<[^>]*>")


def squeezed(text: str) -> str:
    return "".join(text.split())


def passages(html: str) -> list[str]:
    """Each paragraph, line or cell, with no white space."""
    pieces = _BREAK.split(_NO_IMAGE.sub("", html))
    return [text for piece in pieces if (text := squeezed(unescape(_TAG.sub("", piece))))]
