"""A chapter's text as it is stored."""

from collections.abc import Sequence
from dataclasses import replace

from serialist.core.chapters.similarity import Copy, count_words
from serialist.core.discovery.events import TextFacts
from serialist.model.ids import id_from
from serialist.model.pages import SCRIPT_TYPE, SHEET_TYPE, Page, Post, Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.parts import join_parts
from serialist.store.archive.saving import Text

_SIGNATURE = lazy_pattern(r"(?<=\.\w{3})\?.*|(?<=\.\w{4})\?.*")


def text_of(title: str, pieces: Sequence[Page | Post], sources: Sequence[Source]) -> Text:
    """Joins a chapter's pages or posts, in order, into the text that is stored."""
    html, plain = join_parts(pieces)
    images = [url for piece in pieces for url in piece.images]
    # Image addresses often have a host or a signature that changes with each visit.
    digest = id_from(plain, *(_SIGNATURE.sub("", url).split("/", 3)[-1] for url in images))
    doubts = {doubt.code: doubt for piece in pieces if isinstance(piece, Page) for doubt in piece.doubts}
    sheets = {sheet.url: sheet for source in sources for sheet in source.sheets}
    return Text(title, html, digest, count_words(plain), images, [*sources, *sheets.values()], tuple(doubts.values()))


def pages_in(archived: Sequence[Source]) -> list[Source]:
    """A version's pages, each with the style sheets and scripts that were archived after them."""
    sheets = tuple(each for each in archived[1:] if each.content_type in (SHEET_TYPE, SCRIPT_TYPE))
    return [replace(each, sheets=sheets) for each in archived[: len(archived) - len(sheets)]]


def facts_of(text: Text) -> TextFacts:
    return TextFacts(text.words, text.text_digest, bool(text.images), text.doubts)


def copy_of(text: Text) -> Copy:
    return Copy(text.title, text.html, text.text_digest, text.words)
