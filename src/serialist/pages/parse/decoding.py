"""A page's bytes as text."""

import re
from itertools import islice

from w3lib.encoding import html_to_unicode

from serialist.model.pages import Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.limits import UnreadablePageError, check_size

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a ZIP or EPUB file",
    b"\x1f\x8b": "a compressed file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"RIFF": "an image or a recording",
}
_OTHER_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/json", "text/css")
_MARKUP = lazy_pattern(
    r"<(?:!doctype|html|head|body|p|div|a|br|h[1-6]|title|table|script|meta|img|pre)[\s>/]", re.IGNORECASE
)
_FOREIGN_RUN = lazy_pattern(rb"[^<>\x80-\xff]{0,20}+[\x80-\xff][^<>]*")
_DENSE_RUN = lazy_pattern(rb"[\x80-\xff]{4}")


def decode(source: Source) -> str:
    """The text as a browser reads it, unless the bytes contradict the charset that the site declares.

    Many sites declare the wrong one, and a detector that ignores declarations misreads pages that have it right.
    """
    check_size(source)
    declared, text = html_to_unicode(source.content_type or None, source.body, url=source.url)
    damage = text.count("\ufffd")
    if declared.startswith("utf-16") and "<" in text:
        return text
    if declared == "utf-8" and (not damage or damage * 2 <= len(text) - len(text.encode("ascii", "ignore"))):
        return text
    sample = _foreign_prose(source.body)
    guessed, _ = html_to_unicode(None, sample)
    is_contradicted = "utf-8" in (declared, guessed) or damage > 8 or len(_DENSE_RUN.findall(sample)) > 20
    if not sample or guessed == declared or not is_contradicted:
        return text
    return html_to_unicode(f"text/html; charset={guessed}", source.body)[1]


def _foreign_prose(body: bytes) -> bytes:
    """The first passages that are not ASCII. Without their tags, they give the detector no declaration to believe."""
    prose = b"".join(run[0] + b" " for run in islice(_FOREIGN_RUN.finditer(body), 50))
    return prose[: prose.find(b" ", 6000) + 1 or None]


def decode_html(source: Source) -> str:
    for signature, name in _SIGNATURES.items():
        if source.body.startswith(signature):
            raise _not_a_page(source, name)
    text = decode(source)
    if not _MARKUP.search(text):
        if source.content_type.lower().startswith(_OTHER_TYPES):
            raise _not_a_page(source, source.content_type.partition(";")[0][:60])
        if "\0" in text:
            raise _not_a_page(source, "a binary file")
    return text


def _not_a_page(source: Source, what: str) -> UnreadablePageError:
    return UnreadablePageError(f"{source.url} is {what}, not a web page. Give a chapter or a contents page.")
