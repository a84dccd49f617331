"""Tells a link to another page of the same chapter from a link to another chapter."""

import re
from collections import Counter

from serialist.model.choice import choose
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import stem_of
from serialist.pages.find.dropdowns import options_of
from serialist.pages.find.links.controls import Control
from serialist.pages.find.links.labels import Direction
from serialist.pages.find.links.roles import Role
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.weights.links import PART_WEIGHTS

_PAGE_LABEL = lazy_pattern(r"(?:[^\W\d]{1,8}\.? ?)?(\d{1,4})(?: ?(?:/|of) ?\d{1,4}|[页頁]|ページ)?")
_PART_COUNT = lazy_pattern(r"[(（]\s*\d+\s*/\s*\d+\s*[)）]|page \d+ of \d+|第\s*\d+\s*[页頁]", re.IGNORECASE)


def find_part(document: Document, direction: Direction, controls: list[Control]) -> Control | None:
    """The control that leads to this chapter's next or previous page."""
    step = 1 if direction == "next" else -1
    if (chosen := _in_page_menu(document, direction)) is not None:
        return chosen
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


def _in_page_menu(document: Document, direction: Direction) -> Control | None:
    """The neighbouring option in a drop-down that is named for pages, and has only their numbers."""
    for select in document.body.css("select:is([name*=pag i],[id*=pag i],[class*=pag i])")[:4]:
        options, links = select.css("option"), options_of(document, select)
        numbers = [match and int(match[1]) for match in (_PAGE_LABEL.fullmatch(link.title) for link in links)]
        if len(links) != len(options) or numbers != list(range(1, len(links) + 1)) or _shows_all(document, len(links)):
            continue
        places = [at for at, link in enumerate(links) if document.is_here(link.url)]
        places += [at for at, option in enumerate(options) if "selected" in option.attributes]
        if places and 0 <= (at := places[0] + (1 if direction == "next" else -1)) < len(links):
            return Control(links[at].url, Role(direction, "dropdown", "page", "the drop-down of pages"))
    return None


def _shows_all(document: Document, pages: int) -> bool:
    """Whether the page shows all of the chapter's pictures at once, though it keeps its drop-down of pages."""
    pictures = (node for node in document.body.css("img")[:1000] if node.parent)
    alike = Counter((node.attributes.get("class"), node.parent and node.parent.tag) for node in pictures)
    return pages > 1 and pages in alike.values()


def _is_part(document: Document, control: Control, pages: tuple[str, int, int], chapters: set[str]) -> bool:
    url, mark, unit = control.url or "", pages[0], control.role.unit
    mine, theirs = addresses.paging(document.url), addresses.paging(url)
    is_suffix = 1 in pages[1:] and (mine or ("",))[0] != (theirs or ("",))[0]
    stem = theirs[0] if theirs and not is_suffix else min(map(stem_of, (document.url, url)), key=len)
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
