"""Times, in the spellings that browsers, spreadsheets and people give them."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Literal

from dateutil import parser

from serialist.imports.records import AmbiguousDateError, BadRowError

DateOrder = Literal["dmy", "mdy", "ymd"]

SECONDS_FROM_1601_TO_1970 = 11_644_473_600
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)
_YEARS = range(1970, 2200)
_NO_TIME = {"", "0", "-", "--", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan", "nat", "unknown", r"\n"}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_THREE_NUMBERS = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])\.?")
_CJK_DATE = re.compile(r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.]?")
_WITH_NAMED_MONTH = re.compile(r"\b\d\d?\S{0,2} \D{3,22} \d{4}\b|\b\d{4}\.? \D{3,15} \d\d?\b")
_LANGUAGES = "de fr es pt it nl sv da nb fi pl cs sk hu ro ru uk bg el tr id".split()  # noqa: SIM905
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC) ?(?=[+-]\d)| \([^()]+\)$")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
_ZONES = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}


class Dates:
    """Reads one file's times. A time with no zone is local.

    `01/02/2024` is settled by `order`, or else by the file's other dates, which `column` is asked for only then.
    """

    def __init__(self, order: DateOrder | None = None, column: Callable[[], Iterable[str]] = tuple) -> None:
        self._order = order
        self._column = column

    def read(self, spelling: str) -> float | None:
        text = " ".join(spelling.split()).lstrip("'")
        if text.lower() in _NO_TIME:
            return None
        with suppress(ValueError, ArithmeticError, OSError, parser.UnknownTimezoneWarning):
            moment = _from_number(text) if _NUMBER.fullmatch(text) else self._from_words(text)
            if moment.year in _YEARS:
                return moment.timestamp()
        raise BadRowError(f"{text[:60]!r} is not a date that can be read; write it like 2024-03-25 18:30")

    def _from_words(self, text: str) -> datetime:
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        text = _CJK_DATE.sub(r"\1-\2-\3 ", text)
        text = _THREE_NUMBERS.sub(self._year_first, text, count=1)
        # dateutil reads "GMT+2" as POSIX does, two hours behind; browsers and people mean ahead.
        text = _NAMED_OFFSET.sub("", text)
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            try:
                one, other = (parser.parse(text, default=datetime(n, n, n), tzinfos=_ZONES) for n in (4, 8))
            except parser.ParserError:
                return _in_another_language(text)
        if one != other:
            raise ValueError("the year, month or day is left out")
        return one

    def _year_first(self, date: re.Match[str]) -> str:
        readings = _readings(date, self._order)
        if len(set(readings.values())) > 1:
            readings = {order: day for order, day in readings.items() if order in self._proven_orders} or readings
        days = sorted(set(readings.values()))
        if not days:
            raise ValueError("no such day")
        if len(days) > 1:
            flags = " or ".join(f"--dates {order}" for order in readings)
            raise AmbiguousDateError(
                f"the date {date[0]!r} is ambiguous ({' or '.join(days)}); import again with {flags}"
            )
        return f"{days[0]} "

    @cached_property
    def _proven_orders(self) -> set[DateOrder]:
        dates = filter(None, map(_THREE_NUMBERS.search, self._column()))
        return {order for date in dates if len(readings := _readings(date)) == 1 for order in readings}


def _in_another_language(text: str) -> datetime:
    if len(text) > 60 or not _WITH_NAMED_MONTH.search(text):
        raise ValueError("no date")
    import dateparser  # Heavy: its languages.

    moment = dateparser.parse(
        text, languages=_LANGUAGES, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    )
    if moment is None:
        raise ValueError("no date")
    return moment


def _readings(date: re.Match[str], stated: DateOrder | None = None) -> dict[DateOrder, str]:
    """The day that three numbers name, in each order in which they name one."""
    first, second, last = int(date[1]), int(date[3]), int(date[4])
    year = last if len(date[4]) == 4 else _century(last)
    candidates: dict[DateOrder, tuple[int, int, int]] = {
        "dmy": (year, second, first),
        "mdy": (year, first, second),
        "ymd": (_century(first), second, last),
    }
    # No country writes the month first with dots.
    usual: tuple[DateOrder, ...] = ("dmy",) if date[2] == "." else ("dmy", "mdy")
    readings = {}
    for order in (stated,) if stated else usual:
        with suppress(ValueError):
            readings[order] = datetime(*candidates[order]).date().isoformat()
    return readings


def _century(year: int) -> int:
    return year + (1900 if year >= 70 else 2000)


def _from_number(text: str) -> datetime:
    """The time that a bare number counts. The units lie so far apart that its size tells which one it is in."""
    if text.isdigit() and len(text) in (8, 12, 14) and text.startswith(("19", "20")):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    number = float(text.replace(",", "."))
    if 30_000 < number < 80_000:
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    if 1.2e16 < number < 2e16:
        return datetime.fromtimestamp(number / 1e6 - SECONDS_FROM_1601_TO_1970, UTC)
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 7e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError("no known unit")
