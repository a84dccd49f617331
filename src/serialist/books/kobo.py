"""Kobo's dialect of EPUB. Its reader keeps places and highlights by a numbered span around each sentence."""

import re

from serialist.model.patterns import lazy_pattern

WRAPPERS = '<div id="book-columns"><div id="book-inner">', "</div></div>"
_PIECE = lazy_pattern(r"<(/?)([\w:-]+)[^>]*?(/?)>|[^<]+")
_SENTENCE = lazy_pattern(r".+?(?:[.!?…][\"'”’)\]]*\s+|[。！？][」』”）]*|\Z)", re.DOTALL)
_BLOCKS = frozenset(("p", "h1", "h2", "h3", "h4", "h5", "h6", "ol", "ul", "table", "pre", "div", "blockquote"))
_TAKE_NO_SPAN = frozenset(("svg", "math", "rp", "style"))


def with_spans(body: str) -> str:
    """`body` is from our own serialiser, in which `<` always opens a tag."""
    parts, paragraph, sentence, shut = [WRAPPERS[0]], 0, 0, 0
    for piece in _PIECE.finditer(body):
        is_end, tag, is_empty = piece.groups()
        if tag in _TAKE_NO_SPAN and not is_empty:
            shut += -1 if is_end else 1
        elif tag in _BLOCKS and not is_end and sentence:
            paragraph, sentence = paragraph + 1, 0
        if shut or tag not in (None, "img") or piece[0].isspace():
            parts.append(piece[0])
            continue
        for text in [piece[0]] if tag else _SENTENCE.findall(piece[0]):
            sentence += 1
            parts.append(f'<span class="koboSpan" id="kobo.{paragraph + 1}.{sentence}">{text}</span>')
    return "".join([*parts, WRAPPERS[1]])
