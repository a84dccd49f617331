"""Chapter lists in a `<select>`."""

import re

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.pages import Link, Listing
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.ordering import ListRow, reading_order
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import text_of, tidy

_VALUE = r"[\w.\[\]()$]*(?:value|val\(\))"
_TEMPLATE = lazy_pattern(rf"""(['"])([^'"]*)\1\s*\+\s*{_VALUE}(?:\s*\+\s*(['"])([^'"]*)\3)?""")
_ADDRESS = lazy_pattern(r"/|\?|\.[sx]?html?|\.php")
_OTHER_CHOICES = lazy_pattern(
    r"font|size|colou?r|theme|lang|archive dropdown|\bcat\b|categor|sort|version|server|month"
)


def find_dropdown(document: Document) -> Listing | None:
    best: list[Link] = []
    for select in document.body.css("select")[:20]:
        names = roles.words_of(f"{roles.names_of(select)} {select.attributes.get('name') or ''}")
        if _OTHER_CHOICES.search(names) and "chap" not in names:
            continue
        links = options_of(document, select)
        sample = links[:: max(1, len(links) // 20)]
        numbered = sum(names_chapter(link.title) or chapter_number(link.title) is not None for link in sample)
        is_ranges = any(re.search(r"\d\D{0,2}\s*[-–~]\s*\D?\d+\D?$", link.title) for link in sample[:1])
        is_chapters = (
            re.search(r"chap|episode|comic", names)
            or numbered > 0.6 * len(sample)
            or any(document.is_here(link.url) for link in links)
        )
        if is_chapters and not is_ranges and len(links) > max(1, len(best)):
            best = links
    if not best:
        return None
    ordered, newest_first = reading_order([ListRow(link) for link in best])
    return Listing("dropdown", ordered, (), newest_first)


def options_of(document: Document, select: LexborNode) -> list[Link]:
    """The options that lead to a page of this site."""
    options = [(option, option.attributes) for option in select.css("option")]
    chosen = next((attributes.get("value") for _, attributes in options if "selected" in attributes), None)
    template = _template(document, select, chosen)
    links = []
    for option, attributes in options:
        value = (
            attributes.get("data-redirect")
            or attributes.get("data-url")
            or attributes.get("data-href")
            or attributes.get("value")
            or ""
        ).strip()
        if template and value and (template[2] or not _ADDRESS.search(value)):
            value = template[0] + value + template[1]
        elif not _ADDRESS.search(value):
            continue
        # A script goes from the site's root: on `/comic/archive`, `comic/1` doesn't mean `/comic/comic/1`.
        folder = document.base.partition("?")[0].split("/")[3:4]
        url = document.link(f"/{value}" if folder and folder[0] and value.startswith(f"{folder[0]}/") else value)
        if url and document.is_on_site(url) and not addresses.is_file(url):
            group = option.parent
            volume = tidy(group.attributes.get("label")) if group is not None and group.tag == "optgroup" else ""
            links.append(Link(url, text_of(option), volume or None))
    return links


def _template(document: Document, select: LexborNode, chosen: str | None) -> tuple[str, str, bool] | None:
    """What stands before and after an option's value in its address, and whether a script says so."""
    if match := _TEMPLATE.search((select.attributes.get("onchange") or "")[:1000]):
        return match[2], match[4] or "", True
    origin = len(document.url) - len(document.url.split("/", 3)[-1])
    places = list(re.finditer(rf"(?<![^\W_]){re.escape(chosen)}(?![^\W_])", document.url[origin:])) if chosen else []
    if places:
        return document.url[: origin + places[-1].start()], document.url[origin + places[-1].end() :], False
    form, name = select.parent, select.attributes.get("name")
    if form is not None and form.tag == "form" and name and (form.attributes.get("method") or "get").lower() == "get":
        fixed = "".join(
            f"{field.attributes.get('name')}={field.attributes.get('value') or ''}&"
            for field in form.css("input[type=hidden][name]")
        )
        return f"{(form.attributes.get('action') or '').partition('?')[0]}?{fixed}{name}=", "", False
    return None
