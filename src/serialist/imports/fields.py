"""The fields of a row: the names that they go by, and the values that they may hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from serialist.imports.dates import Dates
from serialist.imports.records import AmbiguousDateError, BadRowError, PartlyRead, Skipped
from serialist.model.captures import LONGEST_URL, NewCapture, captured_url
from serialist.model.errors import InputError
from serialist.model.secrets.url_parts import without_secrets
from serialist.model.text import storable

Field = Literal["url", "title", "time", "date", "note", "rating"]

# Best name first, for a file that has several.
_NAMES: dict[Field, str] = {
    "url": "url uri pageurl chapterurl navigatedtourl link href address webaddress urladdress urls links"
    " adresse enlace lien ссылка адрес 网址 链接 링크",
    "title": "title pagetitle chaptertitle name pagename titles"
    " titel titre título titulo titolo judul название заголовок 标题 標題 タイトル 제목",
    "time": "dateread readdate lastread datelastread lastreaddate readon datefinished"
    " time timestamp datetime visittime visitedat visitedon visited visitdate lastvisittime lastvisited"
    " lastvisittimestamp lastvisit lastvisitdate readat timeusec timeadded dateadded added createdat created"
    " savedat saved when",
    "date": "date day datum fecha дата 日期 日付 날짜",
    "note": "note notes mynote mynotes comment comments mycomments myreview review remarks privatenotes",
    "rating": "myrating rating stars mystars myscore score",
}
_FIELDS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?)?", re.IGNORECASE)
_ADDRESS = re.compile(r"[<\"']?(?:https?://|www\.|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?/)", re.IGNORECASE)
_SPACES = re.compile("[ \t\r\n\u00a0]{2,}|[\t\r\n\u00a0]")
_RATING = re.compile(r"(\d{1,3}(?:[.,]\d+)?)(?: ?(?:/|of|out of) ?(5|10|100))?(?: ?(?:stars?|[★⭐]))?", re.IGNORECASE)
_STARS = re.compile(r"([★⭐*]{0,5})(½?)☆{0,5}")
_UNRATED = {"-", "--", "–", "—", "?", "n/a", "#n/a", "na", "none", "null", "nan", "unrated", "not rated"}


def looks_like_url(text: str) -> bool:
    return _ADDRESS.match(text.strip()) is not None


def locate_fields(names: Iterable[str]) -> dict[Field, int]:
    """The position of each field among a header's or an object's names."""
    known = sorted((found, at) for at, name in enumerate(names) if (found := _field_named(name)))
    return {field: at for (field, _), at in reversed(known)}


@lru_cache(maxsize=1024)
def _field_named(name: str) -> tuple[Field, int] | None:
    return _FIELDS.get(bare_name(name))


def bare_name(name: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", name).lower()


def time_text(values: Mapping[Field, str]) -> str:
    """A row's time as written. Some exports give the day and the clock a column each."""
    time, date = values.get("time", "").strip(), values.get("date", "").strip()
    return f"{date} {time}" if date and _CLOCK.fullmatch(time) else time or date


def web_address(text: str) -> str:
    if not text.strip():
        raise BadRowError("it has no URL")
    try:
        return captured_url(text)
    except InputError:
        problem = (
            f"is longer than {LONGEST_URL:,} characters"
            if looks_like_url(text) and len(text) > LONGEST_URL
            else "is not an http or https URL"
        )
        raise BadRowError(f"{without_secrets(text.strip())[:80]!r} {problem}") from None


def one_line(text: str) -> str:
    """A title as a browser's tab shows it."""
    return _SPACES.sub(" ", storable(text.strip("\0"))).strip()


def ignored_among(names: Sequence[str]) -> tuple[str, ...]:
    used = set(locate_fields(names).values())
    return tuple(name.strip() for at, name in enumerate(names) if name.strip() and at not in used)


def read_row(where: str, values: Mapping[Field, str], dates: Dates) -> NewCapture | Skipped:
    url, time, lost = None, None, []
    try:
        url = web_address(values.get("url", ""))
        time = dates.read(time_text(values))
    except BadRowError as error:
        if url is None or isinstance(error, AmbiguousDateError):
            return Skipped(where, str(error), url)
        lost.append(str(error))
    try:
        rating = _rating(values.get("rating", "").strip())
    except BadRowError as error:
        rating = None
        lost.append(str(error))
    note = storable(values.get("note", "")).replace("\r\n", "\n").strip() or None
    cells = url, one_line(values.get("title", "")), time, note, rating
    if lost:
        return PartlyRead(*cells, lost=Skipped(where, "; ".join([*lost, "the rest of the row is kept"]), url))
    return NewCapture(*cells)


def _rating(text: str) -> int | None:
    """Whole stars, out of five. A half counts upward."""
    if not text or text.lower() in _UNRATED:
        return None
    if stars := _STARS.fullmatch(re.sub("[ \ufe0f]", "", text)):
        return min(len(stars[1] + stars[2]), 5) or None
    number = _RATING.fullmatch(text)
    if number and (value := float(number[1].replace(",", ".")) * 5 / int(number[2] or 5)) <= 5:
        return max(int(value + 0.5), 1) if value else None
    raise BadRowError(f"the rating {text[:20]!r} is not from 1 to 5")
