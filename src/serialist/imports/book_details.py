"""A book's tags and series, as its package document states them, or the copy of that which Calibre keeps beside it."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from serialist.imports.fields import one_line
from serialist.model.facts import Facts, Status

# FanFicFare puts these among the tags.
_STATUSES: dict[str, Status] = {"Completed": "complete", "In-Progress": "ongoing", "Hiatus": "paused"}
_NO_TAG = re.compile(r"Last Update\b.*")
_MOST_TAGS = 200


def facts_in(package: Element) -> Facts:
    subjects = [one_line(unescape(each.text or ""))[:200] for each in package.iter("subject")]
    tags = [each for each in dict.fromkeys(subjects) if each and each not in _STATUSES and not _NO_TAG.fullmatch(each)]
    stated: dict[str, str] = {}
    for meta in package.iter("meta"):
        stated.setdefault(
            meta.get("name") or meta.get("property", ""), one_line(meta.get("content") or meta.text or "")
        )
    series = stated.get("calibre:series") or stated.get("belongs-to-collection")
    if series == one_line(package.findtext(".//title") or "") and "calibre:series" not in stated:
        series = None  # lightnovel-crawler makes each book a series of its own.
    number = re.fullmatch(r"(\d{1,6})(?:\.0*)?", stated.get("calibre:series_index") or stated.get("group-position", ""))
    status = next((_STATUSES[each] for each in subjects if each in _STATUSES), None)
    kept = tuple(tags[:_MOST_TAGS])
    return Facts(kept, status, series or None, (int(number[1]) or None) if series and number else None, own_tags=kept)


def series_on(title_page: str) -> Facts:
    """FanFicFare's title page has `Series: Tides [3]`, which its package document lacks by default."""
    found = re.search(r"Series:\s*(\S.{0,200}?)(?: \[(\d{1,6})\])?\s*$", title_page, re.MULTILINE)
    return Facts(series=found[1], series_index=int(found[2] or 0) or None) if found else Facts()
