"""Numbers, times and names as people read them: the templates' filters."""

import time
import zlib
from collections.abc import Callable
from datetime import UTC, datetime
from urllib.parse import quote

import regex
from markupsafe import Markup

from serialist.model.facts import Facts
from serialist.model.text import counted
from serialist.web.views.advice import in_app

_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))
_LAST_MOMENT = 253402300799
_INITIAL = regex.compile(r"(?:(?:the|an?)\s+)?[^\p{L}\p{N}]*(\X)", regex.IGNORECASE)
_CLOTHS = 8


def number(count: int) -> str:
    return f"{count:,}"


def duration(seconds: float) -> str:
    unit, length = next(((unit, length) for unit, length in _UNITS if seconds >= length), ("second", 1))
    return counted(max(1, int(seconds // length)), unit)


def iso(moment: float) -> str:
    return datetime.fromtimestamp(min(max(moment, 0), _LAST_MOMENT), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def ago(moment: float) -> Markup:
    age = time.time() - moment
    words = f"in {duration(-age)}" if age < -1 else "just now" if age < 60 else f"{duration(age)} ago"
    return Markup('<time datetime="{}">{}</time>').format(iso(moment), words)


def clock(moment: float) -> Markup:
    """A time of day, which the page's script puts in the reader's own zone."""
    return Markup('<time datetime="{}" data-clock>{} UTC</time>').format(iso(moment), iso(moment)[11:19])


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].rstrip('.')}."


def initial(title: str) -> str:
    found = _INITIAL.match(title)
    return found[1].upper() if found else "§"


def cloth(title: str) -> str:
    """The colour of a work that has no cover. It is the same on every device."""
    return f"cloth-{zlib.crc32(title.encode(errors='replace')) % _CLOTHS}"


def web_address(url: str) -> str:
    """A stored address as a link's target, which must never be script."""
    return url if url.lower().startswith(("http://", "https://")) else "#"


def segment(text: str) -> str:
    return quote(text, safe="")


def fact_line(facts: Facts) -> list[str]:
    """Those that a catalogue has no field for."""
    series = facts.series and (f"Number {facts.series_index} of " if facts.series_index else "Part of ") + facts.series
    said = (facts.status and facts.status.capitalize(), series, facts.words and counted(facts.words, "word"))
    return [each for each in (*said, facts.updated and f"Updated {facts.updated}") if each]


def as_options(names: list[str], chosen: str) -> list[tuple[str, str]]:
    return [(name, name) for name in dict.fromkeys(filter(None, (*names, chosen)))]


FILTERS: dict[str, Callable[..., object]] = {
    each.__name__: each
    for each in (number, counted, duration, iso, ago, clock, sentence, initial, cloth, web_address, segment)
} | {each.__name__: each for each in (fact_line, as_options, in_app)}
