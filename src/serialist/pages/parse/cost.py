"""Bounds what reading a page may cost. A small page is tried in this process, and any other is read under caps."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from serialist.model.pages import Source
from serialist.model.patterns import lazy_pattern
from serialist.pages.parse.limits import MOST_CHARACTERS, MOST_LINKS, UnreadablePageError, check_size, may_multiply
from serialist.system.capped import Caps, Done, OverCapError, run_capped
from serialist.system.watched import run_watched

Value = TypeVar("Value")
SECONDS, _MEGABYTES = 2.5, 260
_SECONDS_FOR_A_MEGABYTE_OF_PROSE = 1
_PROSE_BYTES_A_TAG = 20
_LINKS_A_SECOND = 5_000
_MARKUP = lazy_pattern(rb"(?is)<(script|style)\b.*?(?:</\1|\Z)|<[^>]*>?")
SMALL_BYTES, SMALL_TAGS, _SMALL_SHEETS = 250_000, 6_000, 500_000
_FIRST_TRY = Caps(seconds=0.5, megabytes=60)
_SHARE_AFTER_FIRST_TRY = 0.6
_is_first_try = ContextVar("is_first_try", default=False)


def check_first_try(markup: str) -> None:
    """Ends a first try at markup that could be costly to parse, since nothing can interrupt the parser."""
    if _is_first_try.get() and ((tags := markup.count("<")) > SMALL_TAGS or may_multiply(markup, tags)):
        raise OverCapError("memory")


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


def seconds_for_links(source: Source) -> float:
    """What a contents page gets on top, since it may list tens of thousands of chapters."""
    return min(source.body.count(b"href") + source.body.count(b"HREF"), MOST_LINKS) / _LINKS_A_SECOND


def at_bounded_cost(read: Callable[[], Value], sources: Sequence[Source], more_seconds: float = 0) -> Done[Value]:
    """Calls a function that reads these sources. Raises `UnreadablePageError` if that takes too much."""
    share = 1.0
    if all(map(_is_small, sources)):
        share = _SHARE_AFTER_FIRST_TRY
        before = _is_first_try.set(True)
        try:
            with suppress(OverCapError):
                return Done(run_watched(read, _FIRST_TRY), 0)
        finally:
            _is_first_try.reset(before)
    for source in sources:
        check_size(source)
    try:
        return run_capped(read, Caps(share * sum(map(_seconds_for, sources)) + more_seconds, _MEGABYTES))
    except OverCapError as error:
        raise UnreadablePageError(f"It takes more {error} to read than Serialist gives to one page.") from None
