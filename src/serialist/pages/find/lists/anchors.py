"""A link as a row of a list: its title, which may stand beside it, and its address."""

import re
from dataclasses import dataclass

from serialist.model.labels.chapters import chapter_number, chapter_start, names_chapter
from serialist.model.pages import Link
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import host_of, is_home, page_key, stem_of
from serialist.pages.find.dates import AGE_MARK, date_in_address, printed_date
from serialist.pages.find.links.controls import fragment_of, is_disabled, target_of
from serialist.pages.find.links.roles import is_navigation, read_label, role_of
from serialist.pages.find.ordering import ListRow
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS
from serialist.pages.parse.text import text_of, tidy
from serialist.pages.words import link_words, list_words, zone_words

_ROW_NUMBER = lazy_pattern(r"\W?(\d{1,5})[.:)]?(?:  |\s*$)")
_LOCK_NAME = lazy_pattern(r"\b(?:lock|locked|padlock|premium|vip|paid|coins?)\b(?! open)")


@dataclass(slots=True, eq=False)
class Anchor:
    box: Box
    url: str
    key: str
    title: str
    shape: str
    is_chapter: bool
    """Its title says so."""
    is_control: bool
    """Its label is a word such as "Next" or "Contents"."""
    is_off_site: bool
    label: str = ""
    """The heading that it stands under."""
    place: int = 0
    """How many links stand between that heading and it."""

    @property
    def is_site_page(self) -> bool:
        """Whether its title or its address is that of a page such as "About"."""
        names = (re.sub(r"^\W+", "", self.title.lower()), stem_of(self.url).rpartition("/")[2])
        return not self.is_chapter and any(len(name) < 25 and link_words.SITE_PAGE.fullmatch(name) for name in names)


def anchor_at(document: Document, box: Box) -> Anchor | None:
    """The element as a row of a list; None unless it leads to a page that could be a chapter."""
    url = target_of(document, box.node) if _is_clicked(box) and not box.zone & roles.COMMENTS else None
    # A wiki links a chapter that is yet to be written to its editor.
    if url is None or addresses.is_file(url) or "action=edit" in url:
        return None
    own = _title(box)
    title, is_chapter = own, names_chapter(own)
    if not is_chapter and (fuller := _title_beside(box, own)):
        title, is_chapter = fuller, names_chapter(fuller)
    shape = addresses.shape_of(url)
    is_on_site = document.is_on_site(url)
    is_off_site = not (is_on_site or document.is_kin(url))
    if is_off_site:
        shape = f"{host_of(url)} {shape}"
    if not is_on_site and is_home(url):
        return None
    if not is_chapter and (addresses.is_service(url, document.url) or _counts_comments(own)):
        return None
    is_control = len(title) < 40 and title == own and _is_control(box, title, is_chapter=is_chapter)
    post = addresses.post_in(fragment_of(box.node))
    return Anchor(box, url, page_key(url) + post, title, "post" if post else shape, is_chapter, is_control, is_off_site)


def _counts_comments(title: str) -> bool:
    return len(title) < 25 and any(map(str.isdigit, title)) and zone_words.COMMENTS.fullmatch(title.lower()) is not None


def _is_control(box: Box, title: str, *, is_chapter: bool) -> bool:
    role = read_label(title) if is_chapter else role_of(box.node)
    if role is None or role.direction == "number" or (is_chapter and role.unit != "chapter"):
        return False
    if role.direction == "contents" and list_words.LOAD_MORE.match(title.lower()):
        return True
    is_title = role.direction == "first" and role.clue == "label_names_chapter_and_title"
    return not is_title and role.strength >= (8 if title else 3)


def _is_clicked(box: Box) -> bool:
    if box.tag in ("a", "button", "area"):
        return True
    is_row = box.tag in ("li", "tr", "div", "article") and not box.links and box.total < 600
    return is_row and not {"onclick", "data-href", "data-url"}.isdisjoint(box.node.attributes)


def _title(box: Box) -> str:
    parts = [child for child in box.children if child.total]
    while len(parts) == 1 and not box.direct and parts[0].blocks:
        box, parts = parts[0], [child for child in parts[0].children if child.total]
    if not parts:
        return (text_of(box.node) or tidy(box.node.attributes.get("alt" if box.tag == "area" else "title")))[:300]
    named = next((child for child in parts if child.hints & roles.TITLE or child.tag in HEADING_TAGS), None)
    details = [child for child in parts if child.tag == "time" or re.search(r"date|time|badge|count", child.style)]
    text = tidy(box.node.text(separator=" " if box.blocks or len(parts) > 1 else ""))
    for detail in details:
        if not names_chapter(said := tidy(detail.node.text(separator=" "))):
            text = text.replace(said, "").strip() or text
    if named is None or not box.blocks:
        return text[:300]
    name = tidy(named.node.text(separator=" "))
    # A card has its number above its name, and a blurb below.
    opening = text[: text.find(name)]
    is_numbered = len(opening) < 30 and (names_chapter(opening) or opening.strip(" .#").isdecimal())
    return f"{opening if is_numbered else ''}{name}"[:300]


def _title_beside(box: Box, title: str) -> str | None:
    """The chapter's name where it stands outside the link: in the row of a "Read" button, or at the line's start."""
    is_bare = re.sub(r"^\W+|\W+$", "", title.lower()) in link_words.READ
    opening, node = "", box.node.prev
    for _ in range(12):
        if node is None or node.tag == "br" or node.tag in BLOCK_TAGS:
            break
        opening, node = "" if node.tag == "a" else tidy(node.text()[:200]) or opening, node.prev
    is_named = 0 < len(opening) < 80 and names_chapter(opening) and (chapter_start(opening) == 0 or " " not in opening)
    if is_named and (opening[-1] in ":：–—-" or opening[-1].isdecimal()) and not is_navigation(box.node):
        return opening.rstrip(":：–—- ") if is_bare else f"{opening} {title}"
    if not is_bare or (not title and is_navigation(box.node)):
        return None
    picture = box.node.css_first("img[alt]") if not title else None
    return row_title(box) or (tidy(picture.attributes.get("alt"))[:300] if picture else None)


def row_title(box: Box) -> str | None:
    """The heading, or the words that name a chapter, in the row or card that holds only this link."""
    reference = box.node.attributes.get("href")
    for row in box.ancestors(4):
        if row.total > 900 or row.links > 4 or row.tag == "body":
            break
        # A card may offer its chapter on another site too.
        others = {link.attributes.get("href") or "" for link in row.node.css("a[href]")} - {reference}
        if any("//" in (reference or "") or "//" not in other for other in others):
            break
        if row.node.css_first("h1") is not None:
            break
        heading = row.node.css_first("h2,h3,h4,h5,h6,figcaption,[class*=title]")
        name = text_of(heading) if heading is not None else ""
        texts = (text_of(child.node) for child in row.children if not child.links and child.total < 120)
        numbered = name if names_chapter(name) else next(filter(names_chapter, texts), "")
        if name or numbered:
            return (numbered if name in numbered else f"{numbered} {name}".strip())[:300]
        if 3 < row.direct < 120:
            return tidy(row.node.text(deep=False)).strip(" :：–—-|")
    return None


def _row_of(anchor: Anchor) -> Box:
    row = anchor.box
    for box in anchor.box.ancestors(3):
        if box.links > (3 if box.tag in ("tr", "article") else 1) or box.tag == "body":
            break
        row = box
    return row


def is_upcoming(anchor: Anchor) -> bool:
    """Whether its row says that the chapter is not out yet."""
    row = _row_of(anchor)
    if is_disabled(anchor.box.node.attributes):
        return True
    texts = (
        (tidy(part.text_content).lower() for part in row.node.traverse(include_text=True)) if row.total < 400 else ()
    )
    return any(
        len(text) < 80 and list_words.UPCOMING.match(re.split(r"[(\[（【]| [-–—] ", text)[-1].lstrip("*¡ "))
        for text in texts
    )


def number_of(anchor: Anchor) -> tuple[int, ...] | None:
    return chapter_number(anchor.title)


def entry_of(anchor: Anchor, volume: str | None) -> ListRow:
    """The link with the date and the lock that its row shows."""
    row = _row_of(anchor)
    date, locked = "", bool(link_words.LOCK_MARK.search(anchor.title.lower()))
    number = None
    is_bare = row.last == anchor.box.index <= row.index + 1 and "." not in row.style + anchor.box.style
    if row.last - row.index < 40 and not is_bare:
        for part in row.node.css("[class],[datetime],img,span,em"):
            attributes = part.attributes
            date = date or attributes.get("datetime") or ""
            names = roles.words_of(f"{attributes.get('class') or ''} {attributes.get('alt') or ''}")
            is_badge = part.tag != "a" and link_words.LOCK_MARK.search(text_of(part).lower())
            locked = locked or bool(is_badge or _LOCK_NAME.search(names))
    if not date and (row.total > anchor.box.total or anchor.box.children):
        beside = tidy(row.node.text(separator=" ")).replace(anchor.title, "", 1)
        date = printed_date(beside)
        number = int(match[1]) if not date and (match := _ROW_NUMBER.match(beside)) else None
    link = Link(anchor.url, anchor.title, volume, locked, fragment_of(anchor.box.node), date * (date[:1] != AGE_MARK))
    return ListRow(link, date or date_in_address(anchor.url), anchor.key, number)
