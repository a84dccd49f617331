"""Reading a URL with a rule. URLs are read as written: only escapes and tracking parameters are undone."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from serialist.core.rules.forms import Step, UrlLayout, UrlRule
from serialist.model.urls import clean_url


class Address(NamedTuple):
    parts: tuple[str, ...]
    """The path's components, then the query's values."""
    depth: int
    names: tuple[str, ...]
    """The query's names."""

    @property
    def path(self) -> tuple[str, ...]:
        return self.parts[: self.depth]

    @property
    def folders(self) -> tuple[str, ...]:
        return self.parts[: self.depth - 1] if self.depth else ()

    def text(self, spot: "Spot | None") -> str | None:
        return self.parts[spot.part][spot.start : spot.end] if spot else None

    def whole(self, part: int) -> "Spot":
        return Spot(part, 0, len(self.parts[part]))


class Spot(NamedTuple):
    part: int
    start: int
    end: int


class UrlMarks(NamedTuple):
    work: Spot | None = None
    chapter: Spot | None = None


@lru_cache(maxsize=1024)
def address_of(url: str) -> Address:
    location, _, query = (
        clean_url(url.partition("#")[0]) if "?" in url or "#" in url or ";" in url else url
    ).partition("?")
    parts = list(filter(None, location.split("/")[3:]))
    depth = len(parts)
    names = []
    for pair in query.split("&") if query else ():
        name, equals, value = pair.partition("=")
        if value or (name and not equals):
            names.append(name if equals else "")
            parts.append(value or name)
    if "%" in url:
        parts = [unquote(part, errors="backslashreplace").replace("\0", "%00") for part in parts]
    return Address(tuple(parts), depth, tuple(names))


def read_url(rule: UrlRule, address: Address) -> UrlMarks | None:
    for layout in rule.layouts:
        if (marks := read_url_layout(layout, address)) is not None:
            return marks
    return None


def read_url_layout(layout: UrlLayout, address: Address) -> UrlMarks | None:
    if address.depth != len(layout.path) and not (layout.open_end and address.depth > len(layout.path)):
        return None
    steps: Iterable[tuple[int, Step]] = enumerate(layout.path)
    if layout.query:
        if any(name not in address.names for name, _ in layout.query):
            return None
        steps = [*steps, *((address.depth + address.names.index(name), step) for name, step in layout.query)]
    work = chapter = None
    for part, step in steps:
        kind, text = step.kind, address.parts[part]
        if kind == "any":
            continue
        if kind == "literal":
            if text != step.text:
                return None
        elif kind == "number":
            if not text.isdecimal():
                return None
        elif kind == "work":
            work = Spot(part, 0, len(text))
        elif kind == "chapter":
            chapter = Spot(part, 0, len(text))
        elif (at := _parting(step, text)) is None:
            return None
        else:
            left, right = Spot(part, 0, at), Spot(part, at + len(step.text), len(text))
            work, chapter = (left, right) if kind == "work_chapter" else (right, left)
    return UrlMarks(work, chapter)


def _parting(step: Step, text: str) -> int | None:
    """Where work and chapter part in one component. The chapter starts with a digit, or ends with one if first."""
    separator = step.text
    if step.kind == "chapter_work":
        at = text.find(separator, 1)
        return at if at > 0 and text[at - 1].isdecimal() and at + len(separator) < len(text) else None
    found = _before_a_digit(separator).match(text)
    return found.end() if found else None


@lru_cache(maxsize=64)
def _before_a_digit(separator: str) -> re.Pattern[str]:
    # A word such as `-chapter-` is sure at once. A mere hyphen also occurs in the work's own name.
    work = ".+?" if any(map(str.isalpha, separator)) else ".+"
    return re.compile(rf"{work}(?={re.escape(separator)}\d)")
