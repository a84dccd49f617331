"""Bounds what reading a page may cost. A small, shallow page is cheap, and any other is read under caps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from selectolax.lexbor import LexborHTMLParser

from serialist.model.pages import Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.limits import MOST_CHARACTERS, UnreadablePageError, check_size
from serialist.system.capped import Caps, Done, OverCapError, run_capped

Value = TypeVar("Value")
SECONDS, _MEGABYTES = 2.5, 260
_SECONDS_FOR_A_MEGABYTE_OF_PROSE = 1
_PROSE_BYTES_A_TAG = 20
_MARKUP = lazy_pattern(rb"(?is)<(script|style)\b.*?(?:</\1|\Z)|<[^>]*>?")
SMALL_BYTES, SMALL_TAGS, _SMALL_SHEETS = 250_000, 6_000, 500_000
_DEEP = ">".join("*" * 48)
_is_uncapped = ContextVar("is_uncapped", default=False)


class _NotSmallError(Exception):
    pass


def check_tree(tree: LexborHTMLParser) -> None:
    """Ends an uncapped reading, to begin again under caps, if few bytes have made a deep or a large tree."""
    if _is_uncapped.get() and (tree.css_first(_DEEP) is not None or len(tree.css("*")) > SMALL_TAGS):
        raise _NotSmallError


def _is_small(source: Source) -> bool:
    """JSON may spell a tag's bracket as an escape, and a compressed sitemap has any size."""
    return (
        len(source.body) <= SMALL_BYTES
        and source.body.count(b"<") + source.body.count(b"\\u003") <= SMALL_TAGS
        and sum(len(sheet.body) for sheet in source.sheets) <= _SMALL_SHEETS
        and not source.body.startswith(b"\x1f\x8b")
    )


def _seconds_for(source: Source) -> float:
    """A page that is mostly prose gets more, so that a whole novel is read on a busy machine too."""
    least = _PROSE_BYTES_A_TAG * source.body.count(b"<")
    prose = len(_MARKUP.sub(b"", source.body)) if least <= len(source.body) <= 2 * MOST_CHARACTERS else 0
    return SECONDS + (prose >= least) * min(prose, MOST_CHARACTERS) / 1e6 * _SECONDS_FOR_A_MEGABYTE_OF_PROSE


def at_bounded_cost(read: Callable[[], Value], sources: Sequence[Source]) -> Done[Value]:
    """Calls a function that reads these sources. Raises `UnreadablePageError` if that takes too much."""
    if all(map(_is_small, sources)):
        before = _is_uncapped.set(True)
        try:
            with suppress(_NotSmallError):
                return Done(read(), 0)
        finally:
            _is_uncapped.reset(before)
    for source in sources:
        check_size(source)
    try:
        return run_capped(read, Caps(sum(map(_seconds_for, sources)), _MEGABYTES))
    except OverCapError as error:
        raise UnreadablePageError(f"It takes more {error} to read than Serialist gives to one page.") from None
