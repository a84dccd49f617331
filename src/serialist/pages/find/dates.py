"""The date printed beside a chapter's link, as text that sorts oldest first."""

import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY, _YEAR = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?{_DAY}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY} {_MONTH},? {_YEAR}",
        rf"{_DAY}\.(?P<month>\d\d)\.{_YEAR}",
    )
]
_MINUTES = {"sec": 0, "min": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_800, "year": 525_600}
_AGO = re.compile(rf"\b(\d{{1,3}}|an?) ({'|'.join(_MINUTES)})[a-z]* ago")
_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-]([01]\d)(?:[/-]([0-3]\d))?(?!\d)")


def date_in_address(url: str) -> str:
    """The day or the month that a blog's address names. Empty if it names none."""
    match = _IN_ADDRESS.search(url)
    return "-".join(filter(None, match.groups())) if match else ""


def printed_date(text: str) -> str:
    """Empty if there is none. An age, such as "3 days ago", sorts after every date: sites give it for the newest."""
    text = text[:400].lower()
    for form in _FORMS:
        if match := form.search(text):
            month = _MONTHS.index(match["month"]) + 1 if match["month"] in _MONTHS else int(match["month"])
            return f"{match['year']}-{month:02}-{int(match['day']):02}"
    if match := _AGO.search(text):
        return f"~{10**9 - (int(match[1]) if match[1].isdecimal() else 1) * _MINUTES[match[2]]:010}"
    return ""
