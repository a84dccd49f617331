"""A page's own heading, without the site's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose
from serialist.model.labels import chapter_number, chapter_start, names_chapter, number_start, split_label
from serialist.pages.find.name_pool import class_words, zone_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors, is_inside, siblings, within
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import CJK, squashed, tidy, tokens
from serialist.pages.weights.title import OF_A_CHAPTER, OF_THE_CONTENTS
from serialist.pages.words import clutter_words, link_words, name_words

_SEPARATOR = re.compile(rf"(\s+(?:[-–—·•»«/~>]|::|--)\s+|\s*[|｜]\s*|\s*_\s*(?=[{CJK}])|(?<=[{CJK}])[_-])")
_HEADINGS = "h1,h2,h3,h4,[class*=title i],[id*=title i],[itemprop=headline],[class*=chapter-name],[class*=heading]"
_PART_COUNT = re.compile(
    r"\s*[(（]\s*(?:第?\s*\d+\s*/\s*\d+\s*[页頁]?|page \d+(?: of \d+)?|第\s*\d+\s*[页頁])\s*[)）]"
    r"|\s+[-–|]\s+page \d+(?: of \d+)?$",
    re.IGNORECASE,
)
_POST_TITLE = re.compile(r"\b(?:entry|post|article|chapter|chap|episode|page) ?(?:title|name|heading)\b")
_BOOK_TITLE = re.compile(r"\b(?:book|novel|series|site|blog) ?(?:title|name)\b")
_LONGEST = 200
_LONGEST_LINE = 100


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    node: LexborNode | None = None
    others: tuple[LexborNode, ...] = ()
    """The lines above or below `node` that gave the rest of the text, such as the chapter's number or its name."""


def segments(title: str) -> list[str]:
    return [piece for piece in _SEPARATOR.split(title)[::2] if piece.strip()]


def site_names(document: Document) -> set[str]:
    """Squashed spellings of the site's name."""
    labels = document.site.split(".") if document.site[-1:].isalpha() else []
    stated = document.stated("og:site_name", "application-name") or ""
    names = {squashed(name) for name in (stated, document.site, *labels[:-1])}
    for link in document.body.css(
        "header a[href='/'],a[rel=home],[class*=site-title],[class*=site-name],[class*=brand],[class*=logo]"
    )[:4]:
        names.add(squashed(link.text()[:200]))
    return names - {""}


def clean_title(title: str, names: set[str]) -> str:
    """Without the site's name at either end, and without a count of pages."""
    pieces = _SEPARATOR.split(_PART_COUNT.sub("", title))
    while len(pieces) > 2 and squashed(pieces[-1]) in names:
        del pieces[-2:]
    while len(pieces) > 2 and squashed(pieces[0]) in names:
        del pieces[:2]
    title = "".join(pieces).strip()
    start = chapter_start(title) if len(title) > 20 and squashed(title[:8]) in "".join(names) else None
    return title[start:] if start and squashed(title[:start]) in names else title


def without_work(title: str, work: str) -> str:
    """A chapter's title without the work's at either end."""
    title = clean_title(title, {squashed(work)} - {""})
    start = chapter_start(title)
    return title[start:] if start and squashed(title[:start]) == squashed(work) else title


def is_generic(text: str) -> bool:
    """It says what kind of page this is, as "Home" and "Table of Contents" do, and names nothing."""
    words = " ".join(tokens(text))
    contents = link_words.CONTENTS.search(lowered := text.lower()) or link_words.ARCHIVE.search(lowered)
    return (
        words in name_words.NO_TITLE
        or all(word in name_words.MENU_WORDS or word in name_words.NO_TITLE for word in re.findall(r"\w+", lowered))
        or (contents is not None and len(contents[0]) > 0.5 * len(text))
        or (name_words.SOFTWARE.fullmatch(words) is not None and words != "ghost")
    )


def heading_text(node: LexborNode) -> str:
    has_lines = node.css_first("br,small,div,p,h1 + *,span + span,span[class]") is not None
    return tidy(node.text(separator=" " if has_lines else "")).rstrip("¶§🔗 ").removesuffix(" #").removeprefix("# ")


def find_heading(document: Document, story: LexborNode | None, names: set[str]) -> Heading:
    """The chapter's heading. `story` is the element of its text or its first picture, and `names` are the site's."""
    candidates = list(_from_tab(document, names))
    for node, place in _candidates(document, story):
        if len(text := heading_text(node)) <= _LONGEST and squashed(text):
            heading = Heading(clean_title(text, names), node)
            candidates.append((heading, place | _features(document, node, heading.text, names)))
    best = choose(candidates, OF_A_CHAPTER).value
    return _completed(document, best, story, names) if best else Heading("")


def heading_by_template(document: Document, selector: str | None, story: LexborNode, names: set[str]) -> Heading:
    """The heading where the site's other chapters have it, or else wherever it is found."""
    node = document.tree.css_first(selector) if selector else None
    text = clean_title(heading_text(node), names) if node is not None else ""
    if node is not None and 0 < len(text) <= _LONGEST and (not is_inside(node, story) or opens(node, story)):
        return _completed(document, Heading(text, node), story, names)
    return find_heading(document, story, names)


def page_heading(document: Document, names: set[str]) -> Heading:
    """The heading of a page that is about the whole work."""
    stated = next(iter(segments(clean_title(document.title, names))), "").strip()
    candidates: list[tuple[Heading, Features]] = [(Heading(stated), {"from_the_tab": 1})]
    for node in document.body.css("h1,h2,h3")[:12]:
        if len(text := heading_text(node)) <= _LONGEST and squashed(text):
            heading = Heading(clean_title(text, names), node)
            candidates.append((heading, _features(document, node, heading.text, names)))
    return choose(candidates, OF_THE_CONTENTS).value or Heading(stated)


def title_from_head(document: Document, names: set[str]) -> str:
    pieces = _SEPARATOR.split(clean_title(document.title or document.stated("og:title") or "", names))
    for index in range(0, len(pieces), 2):
        if names_chapter(pieces[index]):
            start = chapter_start(pieces[index]) or 0
            is_bare = len(pieces[index]) - start < 14 and len(pieces) - index > 3 and index == 0
            title = "".join(pieces[index : index + (3 if is_bare else 1)])[start:].strip()
            label, name = split_label(title)
            return label if label and name_words.ONLY_PADDING.fullmatch(name) else title
    return pieces[0].strip()


def opens(heading: LexborNode, story: LexborNode) -> bool:
    """No more than a menu's worth of text stands before the heading in the story's element."""
    room = 600 if heading.tag == "h1" else 250
    for node in story.traverse(include_text=True):
        if node.mem_id == heading.mem_id or room < 0:
            break
        if node.is_text_node and node.parent is not None and node.parent.tag not in ("a", "option"):
            room -= len((node.text_content or "").strip())
    return room >= 0


def _from_tab(document: Document, names: set[str]) -> Iterator[tuple[Heading, Features]]:
    """The piece of the tab's title that numbers the chapter, or else each piece."""
    stated = title_from_head(document, names)
    if names_chapter(stated):
        yield Heading(stated), {"from_the_tab": 1, "tab_has_number_and_name": all(split_label(stated))}
        return
    pieces = segments(clean_title(document.title or stated, names))[:3]
    links = {text.strip() for node in document.body.css("a[href]")[:300] if (text := node.text()).strip() in pieces}
    for index, piece in enumerate(pieces):
        features = {"from_the_tab": 1, "later_in_the_tab": index, "a_links_text": piece in links and len(pieces) > 1}
        features |= {"numbered": chapter_number(piece) is not None, "site_name": squashed(piece) in names}
        features |= {"tab_of_the_home_page": addresses.is_home(document.url)}
        yield Heading(piece.strip()), features


def _candidates(document: Document, story: LexborNode | None) -> Iterator[tuple[LexborNode, dict[str, float]]]:
    """Headings at the top of the story, before it, and below a picture, with where each stands."""
    if story is None:
        yield from ((node, {"distance": min(8.0, index)}) for index, node in enumerate(document.body.css("h1,h2")[:6]))
        return
    for index, node in enumerate(within(story, _HEADINGS)[:5]):
        if opens(node, story):
            yield node, {"distance": min(8, 2 * index)}
    for forward in (False, True) if story.tag == "img" else (False,):
        for distance, node in enumerate(_around(story, forward=forward), 1):
            yield node, {"distance": min(8, distance), "below_the_picture": forward}
            if distance > (8 if forward else 25):
                break
    for node in document.body.css("h1")[:2]:
        if not is_inside(node, story):
            yield node, {"distance": 8, "elsewhere": 1}
        if (line := _line_beside(node, forward=True)) is not None and _stands_alone(line, story):
            yield line, {"distance": 1}


def _stands_alone(line: LexborNode, story: LexborNode) -> bool:
    """It lies outside the story, or is all in bold, so it is not the story's first sentence."""
    bold = line.css_first("b,strong")
    return not is_inside(story, line) and (
        not is_inside(line, story) or (bold is not None and bold.text() == line.text())
    )


def _around(story: LexborNode, *, forward: bool) -> Iterator[LexborNode]:
    """Headings on one side, nearest first."""
    for level in (story, *ancestors(story, 7)):
        for sibling in siblings(level, forward=forward, most=10) if level.tag not in ("body", "html") else ():
            found = list({node.mem_id: node for node in sibling.css(_HEADINGS)}.values())
            yield from found[:4] if forward else reversed(found[-8:])


def _features(document: Document, node: LexborNode, text: str, names: set[str]) -> dict[str, float]:
    key, words, numbers = squashed(text), class_words(node), chapter_number(text)
    tab = squashed(f"{document.title} {document.stated('og:title') or ''}")
    link = node.css_first("a[href]") or next((outer for outer in ancestors(node, 1) if outer.tag == "a"), None)
    target = document.link(link.attributes.get("href")) if link is not None else None
    is_link = link is not None and target is not None and len(link.text()) > 0.6 * len(text)
    # A home page shows the latest post, whose heading links to its lasting address.
    is_own = document.is_here(target or document.url) or (
        not addresses.is_home(target or "")
        and (
            addresses.is_home(document.url) or (numbers is not None and addresses.is_above(target or "", document.url))
        )
    )
    is_work = _is_works_title(document, node, text, names)
    above = _line_beside(node, forward=False)
    return {
        node.tag if node.tag in ("h1", "h2", "h3", "h4") else "other_element": 1,
        "in_tab": len(key) > 1 and key in tab,
        "opens_tab": len(key) > 1 and tab.startswith(key),
        "names_a_chapter": names_chapter(text),
        "numbered": numbers is not None,
        "numbered_as_the_address": numbers is not None and numbers[-1] in addresses.numbers_in(document.url)[-2:],
        "named_as_a_title": bool(roles.hints_of(node.tag or "", node.attributes) & roles.TITLE),
        "named_as_the_posts_title": bool(_POST_TITLE.search(words)),
        "site_name": key in names and not names_chapter(text),
        "works_title": is_work,
        "under_the_works_title": above is not None
        and not is_work
        and _is_works_title(document, above, heading_text(above), names)
        and _is_name(node, text)
        and not split_label(title_from_head(document, names))[1],
        "generic": is_generic(text),
        "authors_note": bool(clutter_words.AUTHOR_NOTE.match(text.lower())),
        "wraps_other_things": node.tag not in HEADING_TAGS and node.css_first("h1,h2,h3,h4,select,button") is not None,
        "leads_elsewhere": is_link and not is_own,
        "permalink_on_the_home_page": is_link
        and is_own
        and addresses.is_home(document.url)
        and not document.is_here(target or ""),
        "in_clutter": bool(zone_of(node, 2) & roles.CLUTTER),
        "about_comments": bool(
            roles.hints_of("div", {"class": node.attributes.get("class")}) & roles.COMMENTS
            or zone_of(node, 2) & roles.COMMENTS
        ),
        "hidden": hides_itself(node.attributes),
    }


def _is_works_title(document: Document, node: LexborNode, text: str, names: set[str]) -> bool:
    """The site's names hold it, its element says so, or the tab puts it before the chapter's number."""
    if not (key := squashed(text[:_LONGEST])) or number_start(text) is not None:
        return False
    start = chapter_start(document.title)
    return key in names or key == squashed(document.title[: start or 0]) or bool(_BOOK_TITLE.search(class_words(node)))


def _completed(document: Document, heading: Heading, story: LexborNode | None, names: set[str]) -> Heading:
    """Joins a chapter's number and its name when they stand on two lines, or the number is only in the tab."""
    label, name = split_label(heading.text)
    if heading.node is None or (label and name) or (not label and chapter_start(heading.text) is not None):
        return heading
    line = _line_beside(heading.node, forward=bool(label))
    text = heading_text(line) if line is not None and not (story and is_inside(story, line)) else ""
    if line is not None and 0 < len(text) <= _LONGEST_LINE:
        is_in_tab = squashed(f"{label}{text}") in squashed(document.title)
        is_set_apart = line.tag in HEADING_TAGS or name_words.SUBTITLE_CLASS.search(class_words(line)) or is_in_tab
        if label and is_set_apart and _is_name(line, text) and not _is_works_title(document, line, text, names):
            return Heading(joined(label, text), heading.node, (line,))
        if not label and _is_bare_label(text) and line.css_first("a[href]") is None and not names_chapter(name):
            return Heading(joined(text, name), heading.node, (line,))
    if not label and chapter_start(document.title) is not None and chapter_number(name) is None:
        number, rest = split_label(title_from_head(document, names))
        if number and squashed(rest) in ("", squashed(name)) and not names_chapter(name):
            return Heading(joined(number, name), heading.node)
    return heading


def joined(label: str, name: str) -> str:
    """`Chapter 3` and `Cider` as one title."""
    return f"{label.rstrip(' :：.')}{' ' if re.search(f'[{CJK}]', label) else ': '}{name}"


def _line_beside(node: LexborNode, *, forward: bool) -> LexborNode | None:
    """The nearest element on one side that says something, past rules and ornaments."""
    for level in (node, *ancestors(node, 1)):
        for sibling in siblings(level, forward=forward, most=3) if level.tag != "body" else ():
            if re.search(r"\w", sibling.text()):
                return sibling
    return None


def _is_bare_label(text: str) -> bool:
    label, name = split_label(text.strip("—–-·•✦◆ "))
    return bool(label) and not name and chapter_start(label) is not None


def _is_name(node: LexborNode, text: str) -> bool:
    """The line could be a chapter's name: it is no date, byline, link or other label."""
    return not (
        len(text) > _LONGEST_LINE
        or split_label(text)[0]
        or is_generic(text)
        or node.css_first("a[href]:not([href^='#']),time,button,select") is not None
        or name_words.SMALL_PRINT_CLASS.search(class_words(node))
        or name_words.AUTHOR_LABEL.search(text)
        or re.match(r"(?i:by|translat\w+:?|editor:?) [A-Z]", text)
        or clutter_words.DATELINE.match(text)
        or clutter_words.AUTHOR_NOTE.match(text.lower())
    )
