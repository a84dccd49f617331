"""Plain text made safe for XML."""

import html
import re

from serialist.books.book import Book
from serialist.model.patterns import lazy_pattern

XML_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
STYLESHEET = """\
body { line-height: 1.4; }
h1, h2 { line-height: 1.2; }
img { max-width: 100%; height: auto; }
figure { margin: 1em 0; text-align: center; }
pre { white-space: pre-wrap; font-size: 0.9em; }
table { border-collapse: collapse; margin: 1em 0; max-width: 100%; }
td, th { border: 1px solid #888; padding: 0.2em 0.5em; }
hr { margin: 1.5em 30%; }
nav ol { list-style: none; }
.author-note { border: 1px solid #888; margin: 1em 0; padding: 0 0.8em; font-size: 0.9em; }
.boxed { border: 1px solid #888; margin: 1em 0; padding: 0 0.8em; }
.gap { border: 1px dashed #888; padding: 0 0.8em; }
.no-image { font-style: italic; }
.cover, .title-page { text-align: center; }
.cover img { max-height: 100%; }
"""

_NOT_XML = lazy_pattern("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LANGUAGE_TAG = lazy_pattern(r"[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|[0-9]{3}))?(?![a-z0-9])", re.IGNORECASE)
_RIGHT_TO_LEFT_LANGUAGES = {"ar", "ckb", "dv", "fa", "he", "ps", "ur", "yi"}


def one_line(text: str) -> str:
    return text.strip() if text.isprintable() else " ".join(_NOT_XML.sub(" ", text).split())


def escape(text: str) -> str:
    """One line, for an element or a double-quoted attribute."""
    return html.escape(one_line(text), quote=False).replace('"', "&quot;")


def label(title: str) -> str:
    """An escaped title. Navigation may not hold an empty one."""
    return escape(title) or "Untitled"


def language_tag(book: Book) -> str:
    """Sites declare things like `en_US.UTF-8`; `und` is the tag for an unknown language."""
    found = _LANGUAGE_TAG.match((book.language or "").strip().replace("_", "-"))
    return found[0] if found else "und"


def runs_right_to_left(book: Book) -> bool:
    return book.right_to_left or language_tag(book).lower().partition("-")[0] in _RIGHT_TO_LEFT_LANGUAGES


def root_attributes(book: Book) -> str:
    return f'lang="{language_tag(book)}"' + (' dir="rtl"' if runs_right_to_left(book) else "")
