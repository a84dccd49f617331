"""Tells a link to another page of the same chapter from a link to another chapter."""

import re

from serialist.model.choice import choose
from serialist.pages.find.link_labels import Direction
from serialist.pages.find.links import Control
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.weights.links import PART_WEIGHTS
from serialist.pages.words.patterns import Pattern

_PART_COUNT = Pattern(r"[(（]\s*\d+\s*/\s*\d+\s*[)）]|page \d+ of \d+|第\s*\d+\s*[页頁]", re.IGNORECASE)


def find_part(document: Document, direction: Direction, controls: list[Control]) -> Control | None:
    """The control that leads to this chapter's next or previous page."""
    step = 1 if direction == "next" else -1
    chapters = {c.url for c in controls if c.role.direction == direction and c.role.unit == "chapter" and c.url}
    for wanted in (direction, "number"):
        for control in controls:
            if control.role.direction != wanted or not control.url or control.is_in_widget:
                continue
            if control.url in chapters and "_" not in control.url + document.url:
                continue
            pages = addresses.page_step(document.url, control.url)
            if pages is None or pages[2] - pages[1] != step:
                continue
            is_its_number = wanted != "number" or control.role.evidence == str(pages[2])
            if is_its_number and _is_part(document, control, pages, chapters):
                return control
    return None


def _is_part(document: Document, control: Control, pages: tuple[str, int, int], chapters: set[str]) -> bool:
    url, mark, unit = control.url or "", pages[0], control.role.unit
    mine, theirs = addresses.paging(document.url), addresses.paging(url)
    is_suffix = 1 in pages[1:] and (mine or ("",))[0] != (theirs or ("",))[0]
    stem = theirs[0] if theirs and not is_suffix else min(map(addresses.stem_of, (document.url, url)), key=len)
    is_numbered = stem[-1:].isdigit() and "/" in stem
    is_after_id = is_suffix or (re.search(r"/\d+$", stem) is not None and pages[2] < 10 and unit != "chapter")
    part = {
        "underscore_after_id": mark == "_" and is_numbered and is_after_id,
        "title_counts_pages": _PART_COUNT.search(document.title) is not None,
        "first_page_has_no_number": is_suffix,
        "labelled_as_page": unit == "page",
        "address_numbers_chapter_too": is_numbered
        and (is_suffix or len(mark) > 1 or re.search(r"[a-z][_-]?\d+$", stem) is not None),
        "chapter_link_leads_elsewhere": bool(chapters) and url not in chapters,
    }
    chapter = {
        "another_chapter": 1,
        "labelled_as_chapter": url in chapters,
        "number_may_be_an_id": mark == "?p=" and not is_suffix,
    }
    return bool(choose([(False, chapter), (True, part)], PART_WEIGHTS).value)
