"""A chapter's text as it is stored, and how two texts relate."""

import re
from collections.abc import Sequence
from dataclasses import replace

from serialist.core.discovery.events import TextFacts
from serialist.model.ids import id_from
from serialist.model.pages import Page, Post, Source
from serialist.pages import join_parts
from serialist.store.archive import Text

SHEET_TYPE = "text/css"
_TAG_OR_TEXT = re.compile(r"<[^>]*>")
_SIGNATURE = re.compile(r"(?<=\.\w{3})\?.*|(?<=\.\w{4})\?.*")
_SHINGLE = 24
_STUB_SHARE = 0.4
_NOTICE_WORDS = 150


def text_of(title: str, pieces: Sequence[Page | Post], sources: Sequence[Source]) -> Text:
    """One chapter from its pages, in order."""
    html, plain = join_parts(pieces)
    images = [url for piece in pieces for url in piece.images]
    # Image addresses often have a host or a signature that changes with each visit.
    digest = id_from(plain, *(_SIGNATURE.sub("", url).split("/", 3)[-1] for url in images))
    doubts = {doubt.code: doubt for piece in pieces if isinstance(piece, Page) for doubt in piece.doubts}
    sheets = {sheet.url: sheet for source in sources for sheet in source.sheets}
    return Text(title, html, digest, count_words(plain), images, [*sources, *sheets.values()], tuple(doubts.values()))


def pages_in(archived: Sequence[Source]) -> list[Source]:
    """A version's pages, each with the style sheets that were archived after them."""
    sheets = tuple(each for each in archived[1:] if each.content_type == SHEET_TYPE)
    return [replace(each, sheets=sheets) for each in archived[: len(archived) - len(sheets)]]


def facts_of(text: Text) -> TextFacts:
    return TextFacts(text.words, text.text_digest, bool(text.images), text.doubts)


def count_words(plain: str) -> int:
    """Roughly. Two characters count as a word in scripts that have no spaces."""
    spaces = plain.count(" ") + plain.count("\n")
    return spaces + 1 if spaces * 12 > len(plain) else len(plain) // 2


def likeness(one_html: str, other_html: str) -> float:
    """The share of the shorter text that is also in the longer."""
    shorter, longer = sorted(("".join(_TAG_OR_TEXT.sub("", html).split()) for html in (one_html, other_html)), key=len)
    step = max(_SHINGLE, len(shorter) // 100)
    samples = [shorter[start : start + _SHINGLE * 2] for start in range(0, len(shorter) - _SHINGLE, step)]
    return sum(sample in longer for sample in samples) / len(samples) if samples else 0


def is_stub(new: Text, old_html: str, old_words: int) -> bool:
    """Whether the site has put a notice or a sample where the chapter was."""
    if "<img" in old_html and old_words < _NOTICE_WORDS:
        return not new.images
    if new.words < _STUB_SHARE * old_words:
        return True
    return new.words < min(_NOTICE_WORDS, old_words) and likeness(new.html, old_html) < 0.2
