"""The texts on one page that may be its work's title, each with its features."""

import html
import re
import unicodedata
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from serialist.model.labels.chapters import (
    chapter_number,
    chapter_start,
    names_chapter,
    number_start,
    split_label,
    volume_number,
)
from serialist.model.pages import Link
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of, is_home, page_key
from serialist.pages.find.names.heading_lines import heading_text
from serialist.pages.find.names.name_pool import Pool, class_words, zone_of
from serialist.pages.find.names.title import Heading
from serialist.pages.find.names.title_text import bare_title, before_number, is_generic, segments, trimmed
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, within
from serialist.pages.parse.json_data import embedded_work, records, string
from serialist.pages.parse.text import squashed, text_of, tidy, weight
from serialist.pages.words import name_words

_LONGEST = 200
_FILING = lazy_pattern(r"/(?:tags?|categor(?:y|ies)|series|label)/(?:[^/?]+/)*([^/?.]+)(?:\.html|/)?$")
_BRACKETED = lazy_pattern(r"(.{2,150}) \(([^()]{2,150})\)")
_SIGNED = lazy_pattern(r"(.{2,150}) by \S+(?: \S+){0,2}")
_ONLY_A_PIECE = {"piece_of_tab", "opens_tab", "first_of_the_other_pieces", "later_piece"}
_LEADS_UP = {"links_to_contents", "links_above", "last_crumb"}
_APART = {"before_the_number", "last_crumb", "stated_as_the_work"}
_TITLED = "h1,h2,h3,[class*=title i],[id*=title i],[class*=name i],[class*=brand],[class*=logo],[id*=logo]"
_CRUMBS = "[class*=crumb i],[id*=crumb i],[aria-label*=crumb i],[itemtype*=BreadcrumbList]"


def work_titles(
    document: Document, heading: Heading, names: set[str], contents: list[str], categories: tuple[Link, ...]
) -> Pool:
    """Gathers the texts that may be the work's title. `names` are the site's; `contents` are likely list pages."""
    pool = Pool()
    _add_stated(pool, document)
    _add_headings(pool, document)
    _add_links(pool, document, contents)
    for tab in dict.fromkeys(filter(None, (document.title, document.stated("og:title", "twitter:title")))):
        _add_tab(pool, tab[:500], heading.text, is_main=tab == (document.title or tab))
    pool.add(bare_title(heading.text))
    if signed := _SIGNED.fullmatch(document.title):
        pool.add(bare_title(signed[1]), before_a_byline=1, opens_tab=1)
    for text in (heading.text, *segments(document.title), *segments(document.stated("og:title") or "")[:6]):
        _add_parts(pool, text)
    is_numbered = chapter_number(heading.text) is not None
    for link in categories[:6]:
        is_tag = "categor" not in link.url and "series" not in link.url
        pool.add(bare_title(link.title), category=1, tag=is_tag, category_of_a_numbered_post=is_numbered)
    if filing := _FILING.search(unquote(document.url)[-300:]):
        pool.add(bare_title(filing[1].replace("-", " ")))
    for folder in unquote(document.url).rstrip("/").split("/")[3:-1][:6]:
        pool.add(bare_title(folder) if not folder.isascii() else "", spelled_out_in_the_address=1)
    _describe(pool, document, heading, names)
    return pool


def _add_stated(pool: Pool, document: Document) -> None:
    stated = document.stated("og:novel:book_name", "book:title", "citation_book_title", "dcterms.ispartof")
    for text in (stated or "", embedded_work(document)[0]):
        pool.add(trimmed(html.unescape(text[:_LONGEST])), stated_as_the_work=1)
    pool.add(bare_title(document.stated("og:site_name", "application-name") or ""), stated_as_the_site=1)
    for link in document.head_links[:100]:
        if link.get("rel") in ("home", "start", "top", "contents", "index"):
            pool.add(bare_title(tidy(link.get("title"))), links_to_contents=1)
    crumbs = [
        string(record, "name") or string(record.get("item"), "name")
        for data in document.data
        if isinstance(data, dict) and data.get("@type") == "BreadcrumbList"
        if isinstance(data.get("itemListElement"), list)
        for record in data["itemListElement"][:8]
        if isinstance(record, dict)
    ]
    if len(crumbs) > 2:
        pool.add(bare_title(html.unescape(crumbs[-2])), last_crumb=1)
    site = next((record for _, record in records(document) if record.get("@type") == "WebSite"), None)
    pool.add(bare_title(html.unescape(string(site, "name"))), stated_as_the_site=1)


def _add_headings(pool: Pool, document: Document) -> None:
    seen = 0
    for node in within(document.body, _TITLED)[:120]:
        words = class_words(node)
        is_heading = node.tag in ("h1", "h2", "h3")
        is_work, is_site = name_words.WORK_CLASS.search(words), name_words.SITE_CLASS.search(class_words(node, 1))
        if not (is_work or is_site or (is_heading and (seen < 6 or node.tag == "h1"))):
            continue
        seen += is_heading
        picture = node.css_first("img[alt]")
        text = _first_line(node) or (re.sub(r"(?i)\s*\blogo\b", "", tidy(picture.attributes["alt"])) if picture else "")
        if 0 < len(text) < _LONGEST:
            is_listed = any(outer.tag == "li" for outer in ancestors(node, 4)) or _has_twins(document, node)
            features = {
                "h1": node.tag == "h1",
                "lesser_heading": is_heading and node.tag != "h1" and seen < 4,
                "named_as_the_work": bool(is_work) and not is_listed,
                "masthead": bool(is_site) and not is_listed,
            }
            pool.add(bare_title(text), **features)


def _first_line(node: LexborNode) -> str:
    """An element's text without the subtitle, byline or badge that is set inside it."""
    if node.css_first("small,p,div,em,sup,br,[class*=sub],[class*=tag],[class*=badge]") is None:
        return heading_text(node)
    lines = (text for child in node.iter(include_text=True) if squashed(text := tidy(child.text()[:400])))
    return heading_text(node) if node.css_first("br,em") and node.css_first("small") is None else next(lines, "")


def _has_twins(document: Document, node: LexborNode) -> bool:
    """Whether several elements are named as this one is, so that it belongs to a list of other works."""
    name = (node.attributes.get("class") or "").strip()
    return bool(re.fullmatch(r"[\w -]{1,80}", name)) and len(document.body.css(f"[class='{name}']")) > 3


def _add_links(pool: Pool, document: Document, contents: list[str]) -> None:
    keys, tab = {page_key(url) for url in contents}, squashed(document.title)
    for node in document.body.css("a[href]")[:500]:
        text = node.text().strip()
        url = document.link(node.attributes.get("href")) if 1 < len(text) < _LONGEST else None
        if url is None or not document.is_on_site(url) or document.is_here(url):
            continue
        folder = re.sub(r"/(?:index|default)\.\w+$", "/", url)
        leads_home, is_contents = is_home(folder), page_key(url) in keys
        is_above = is_folder_of(folder, document.url)
        if leads_home or is_contents or is_above or (len(key := squashed(text)) > 1 and key in tab):
            pool.add(
                bare_title(_first_line(node)),
                links_home=leads_home,
                links_to_contents=is_contents and not leads_home,
                links_above=is_above and not leads_home,
                is_a_link=not leads_home and not _FILING.search(url[-300:]),
            )
    trail = next((node for node in document.body.css(_CRUMBS)[:3] if not zone_of(node, 3) & roles.COMMENTS), None)
    crumbs = [
        text
        for node in (trail.css("a[href]")[1:8] if trail else ())
        if not document.is_here(document.link(node.attributes.get("href")) or document.url)
        and not (names_chapter(text := text_of(node)) or volume_number(text))
    ]
    if crumbs:
        pool.add(bare_title(crumbs[-1]), last_crumb=1)


def _add_tab(pool: Pool, tab: str, own: str, *, is_main: bool) -> None:
    """The pieces of the tab's title, by their place, and by where the page's own heading stands among them."""
    pieces, own_key = [piece.strip() for piece in segments(tab)[:8]], squashed(own)
    is_own = [bool(key := squashed(piece)) and (key in own_key or names_chapter(piece)) for piece in pieces]
    others = [index for index, flag in enumerate(is_own) if not flag]
    for index, piece in enumerate(pieces):
        pool.add(
            bare_title(piece),
            piece_of_tab=1,
            opens_tab=index == 0,
            ends_tab=is_main and index == len(pieces) - 1 > 0,
            first_of_the_other_pieces=len(others) > 1 and index == others[0],
            later_piece=is_main and index in others[1:],
        )
        if own and own in piece and own != piece:
            pool.add(bare_title(max(piece.split(own), key=len).strip(". ")), piece_of_tab=1)
    if len(pieces) == 2 and is_main and not any(map(is_generic, pieces)):
        pool.add(bare_title(tab), whole_tab=1)


def _add_parts(pool: Pool, text: str) -> None:
    """What stands before the chapter's number, or in the marks that a book's title takes."""
    pool.add(before_number(text), before_the_number=1, before_a_chapters_number=bool(chapter_start(text)))
    if quoted := name_words.QUOTED.search(text):
        pool.add(tidy(quoted[quoted.lastindex or 0]), in_title_marks=1)
    if (bracketed := _BRACKETED.fullmatch(text)) and len(bracketed[2]) > 5:
        pool.add(bare_title(bracketed[2]), closes_in_brackets=1, follows_a_generic_title=is_generic(bracketed[1]))
    if signed := _SIGNED.fullmatch(text):
        pool.add(bare_title(signed[1]), before_a_byline=1)
        pool.add(bare_title(text), ends_in_a_byline=1)


def _describe(pool: Pool, document: Document, heading: Heading, names: set[str]) -> None:
    """Adds what is true of each text wherever it was found."""
    tab = squashed(f"{document.title} {document.stated('og:title') or ''}")
    own, own_name = squashed(bare_title(heading.text)), squashed(next(iter(segments(split_label(heading.text)[1])), ""))
    *folders, last = (_slug(part) for part in unquote(document.url).rstrip("/").split("/")[2:])
    host = _slug(document.site.partition(".")[0])
    wholes = [key for key, _, features in pool if key in tab and ("h1" in features or "links_to_contents" in features)]
    for key, text, features in pool:
        slug, lowered = _slug(text), text.lower()
        is_cut = features.keys() <= _ONLY_A_PIECE
        pool.add(
            text,
            in_tab=key in tab and len(key) > 1,
            own_heading=key == own and heading.node is not None and "stated_as_the_work" not in features,
            only_name=key == own == squashed(document.title),
            chapters_name=key != own
            and key in own_name
            and not features.keys() & _APART
            and bool(split_label(heading.text)[0]),
            holds_the_heading=heading.node is not None and len(own) > 3 and own in key and own != key,
            confirmed_link=key in tab
            and (key not in own or "links_above" in features)
            and bool(features.keys() & _LEADS_UP),
            crumb_above="last_crumb" in features and "links_above" in features,
            names_this_category=bool(_FILING.search(unquote(document.url)[-300:])) and _spells(slug, last),
            cut_from_a_heading=is_cut and any(key in whole and key != whole for whole in wholes),
            names_a_folder=any(_spells(slug, folder) for folder in folders[1:]),
            labels_its_folder="links_above" in features and any(_spells(slug, folder) for folder in folders[-1:]),
            names_this_page=_spells(slug, last) and bool(folders),
            names_the_host=_spells(slug, host),
            site_name=key in names,
            numbered_as_a_chapter=names_chapter(text) or (bool(split_label(text)[0]) and not split_label(text)[1]),
            numbered=bool(number_start(text)) or bool(volume_number(text)),
            generic=is_generic(text) or weight(key) < 2 or (key.isdecimal() and key not in tab),
            like_a_host=bool(name_words.HOST.search(lowered) or name_words.OWNER.fullmatch(text)),
            like_a_slogan=bool(name_words.SLOGAN.search(lowered)) or (weight(text) > 40 and text.endswith((".", "。"))),
        )


def _slug(text: str) -> str:
    """The text as an address would spell it, with no accents and no article."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return squashed(re.sub(r"\.\w{3,4}$", "", plain.replace("đ", "d").replace("Đ", "d"))).removeprefix("the")


def _spells(slug: str, part: str) -> bool:
    return weight(slug) > 2 and slug in part and len(slug) > 0.6 * len(part.strip("0123456789"))
