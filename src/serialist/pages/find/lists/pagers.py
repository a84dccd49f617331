"""The other pages of a list that runs over several."""

import re

from serialist.model.patterns import lazy_pattern
from serialist.model.urls import page_key
from serialist.pages.find.dropdowns import options_of
from serialist.pages.find.links.controls import Control, Navigation, target_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.text import text_of

_RANGE = lazy_pattern(
    r"\D{0,12}\d+\D{0,3}\s*(?:[-–—~～]|to)\s*\D{0,3}\d+\D{0,3}|(?:page|第)?\s*\d+\s*[页頁]?", re.IGNORECASE
)
_PAGER_NAME = lazy_pattern(r"pagina|pager|paging|page ?(?:nav|numbers|link|list|item)|\bpages\b|\btabs?\b")
_CURSOR = lazy_pattern(r"[?&](?:updated-max|after|before|cursor|skip|max_id|until|before_time)=")
_MOST_PAGES = 2000


def other_pages(document: Document, navigation: Navigation) -> dict[str, str]:
    """The addresses of the list's other pages, by page key, in the pager's order."""
    turning = [control for control in navigation.controls if control.url and _turns_page(document, control)]
    # "Start reading" alone is no pager, though it may lead to `p1.html`.
    is_pager = any(control.role.direction not in ("first", "last") for control in turning)
    urls = [control.url for control in turning if control.url and is_pager]
    links = document.body.css("a[href]")
    for node in links if len(links) < 1000 else links[:600] + links[-400:]:
        label = text_of(node)
        is_range = len(label) < 30 and not label.isdecimal() and _RANGE.fullmatch(label)
        url = (
            target_of(document, node)
            if is_range or re.search(r"pag|toc=|trang|\?p=", node.attributes.get("href") or "")
            else None
        )
        if (
            url
            and "comment" not in (node.attributes.get("href") or "")
            and _is_same_list(document, url, bool(is_range))
        ):
            urls.append(url)
    for node in document.body.css("[role=tablist] a[href],[class*=tabs] a[href]")[:200]:
        if (
            (url := target_of(document, node))
            and url.partition("?")[0] == document.url.partition("?")[0]
            and re.search(r"\d", text_of(node))
        ):
            urls.append(url)
    for select in document.body.css("select")[:20]:
        options = options_of(document, select)
        if len(options) > 1 and all(_RANGE.fullmatch(option.title) for option in options):
            urls += [option.url for option in options if _is_same_list(document, option.url, True)]
    numbers = {url: pages[2] if (pages := addresses.page_step(document.url, url)) else 0 for url in urls}
    ordered = sorted(numbers, key=numbers.__getitem__) if all(numbers.values()) else list(numbers)
    return {page_key(url): url for url in ordered[:_MOST_PAGES] if not document.is_here(url)}


def _turns_page(document: Document, control: Control) -> bool:
    role = control.role
    if role.direction not in ("next", "previous", "number", "first", "last") or role.unit == "chapter":
        return False
    if role.direction != "number" and _CURSOR.search(control.url or "") and document.is_on_site(control.url or ""):
        return True
    pages = addresses.page_step(document.url, control.url or "")
    if pages and addresses.is_page_mark(pages[0], document.url):
        return True
    names = (
        " ".join(roles.names_of(node) for node in (control.node, *ancestors(control.node, 3)) if node.tag != "body")
        if control.node
        else ""
    )
    is_in_pager = bool(_PAGER_NAME.search(roles.words_of(names)))
    if role.direction == "number":
        return is_in_pager and document.is_on_site(control.url or "")
    return pages is not None and (role.unit == "page" or (1 in pages[1:] and (is_in_pager or "?" in pages[0])))


def _is_same_list(document: Document, url: str, is_labelled: bool) -> bool:
    pages = addresses.page_step(document.url, url)
    if pages is not None:
        return is_labelled or addresses.is_page_mark(pages[0], document.url)
    return is_labelled and (
        url.partition("?")[0] == document.url.partition("?")[0]
        or bool(re.search(r"/(?:index|list|page|toc)[_-]?\d", url))
    )
