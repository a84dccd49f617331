"""The date printed beside a chapter's link, as text that sorts oldest first."""

import re

from serialist.model.patterns import lazy_pattern
from serialist.pages.words.date_words import AGO, MONTHS, UNITS

_MONTH = rf"(?<![^\W\d])(?P<month>{'|'.join(MONTHS)})[^\W\d]{{0,7}}\.?"
_DAY, _YEAR = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<year>(?:19|20)\d\d)"
_FORMS = [
    lazy_pattern(form)
    for form in (
        rf"{_YEAR}[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?{_DAY}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY} (?:de )?{_MONTH},? (?:de )?{_YEAR}",
        rf"{_DAY}\.(?P<month>\d\d)\.{_YEAR}",
        r"(?<!\d)(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>(?:19|20)?\d\d)(?P<either>)(?!\d)",
        rf"^\W*{_MONTH} {_DAY}\W*$",
        rf"^\W*{_DAY} {_MONTH}\W*$",
    )
]
_AGE = lazy_pattern(rf"(?<!\w)(\d{{1,3}}|an?|une?) ?[个個ヶか]?({'|'.join(UNITS)})")
_IN_ADDRESS = lazy_pattern(r"/((?:19|20)\d\d)[/-]([01]\d)(?:[/-]([0-3]\d))?(?!\d)")
AGE_MARK = "~"


def date_in_address(url: str) -> str:
    """The day or the month that a blog's address names. Empty if it names none."""
    match = _IN_ADDRESS.search(url)
    return "-".join(filter(None, match.groups())) if match else ""


def printed_date(text: str) -> str:
    """The date in a text, as text that sorts; empty if there is none. An age ("3 days ago") sorts as the newest.

    A date such as 04/05/31 is read month first, and ends in "?".
    """
    text = text[:400].lower()
    for form in _FORMS if re.search(r"\d", text) else ():
        if match := form.search(text):
            parts = match.groupdict()
            month = int(parts["month"]) if parts["month"].isdecimal() else MONTHS[parts["month"]]
            return f"{parts.get('year', '0'):0>4}-{month:02}-{int(parts['day']):02}{'?' * ('either' in parts)}"
    if AGO.search(text) and (match := _AGE.search(text)):
        return f"{AGE_MARK}{10**9 - (int(match[1]) if match[1].isdecimal() else 1) * UNITS[match[2]]:010}"
    return ""


def with_day_first(date: str) -> str:
    """The other reading of a date that has two."""
    return f"{date[:5]}{date[8:10]}-{date[5:7]}" if date.endswith("?") else date
