"""A page's own heading, without the site's name."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose
from serialist.model.labels.chapters import (
    chapter_number,
    chapter_start,
    names_chapter,
    number_start,
    split_label,
    volume_number,
)
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of, is_home, numbers_in
from serialist.pages.find.names.heading_lines import (
    LONGEST_LINE,
    could_be_a_name,
    heading_candidates,
    heading_text,
    is_bare_label,
    line_beside,
    opens,
)
from serialist.pages.find.names.name_pool import class_words, zone_of
from serialist.pages.find.names.title_text import SEPARATOR, clean_title, is_generic, joined, segments
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, ancestors, is_inside
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.styles import hides_itself
from serialist.pages.parse.text import squashed, tidy
from serialist.pages.weights.title import OF_A_CHAPTER, OF_THE_CONTENTS
from serialist.pages.words import clutter_words, link_words, name_words

_POST_TITLE = lazy_pattern(
    r"\b(?:entry|post|article|chapter|chap|episode|comic|page) ?(?:main )?(?:title|name|heading)\b"
)
_BOOK_TITLE = lazy_pattern(r"\b(?:book|novel|series|site|blog) ?(?:title|name)\b")
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    node: LexborNode | None = None
    others: tuple[LexborNode, ...] = ()
    """The lines above or below `node` that gave the rest of the text, such as the chapter's number or its name."""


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


def find_heading(document: Document, story: LexborNode | None, names: set[str]) -> Heading:
    """The chapter's heading. `story` is the element of its text or its first picture, and `names` are the site's."""
    candidates = list(_from_tab(document, names))
    if story is not None and story.tag == "img" and 0 < len(alt := tidy(story.attributes.get("alt"))) < LONGEST_LINE:
        features = {"describes_the_picture": 1, "numbered": number_start(alt) is not None, "generic": is_generic(alt)}
        candidates.append((Heading(alt), features))
    for node, place in heading_candidates(document, story):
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
    pieces = SEPARATOR.split(clean_title(document.title or document.stated("og:title") or "", names))
    for index in range(0, len(pieces), 2):
        if names_chapter(pieces[index]):
            start = chapter_start(pieces[index]) or 0
            is_bare = len(pieces[index]) - start < 14 and len(pieces) - index > 3 and index == 0
            title = "".join(pieces[index : index + (3 if is_bare else 1)])[start:].strip()
            label, name = split_label(title)
            return label if label and name_words.ONLY_PADDING.fullmatch(name) else title
    return pieces[0].strip()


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
        features |= {"tab_of_the_home_page": is_home(document.url)}
        yield Heading(piece.strip()), features


def _features(document: Document, node: LexborNode, text: str, names: set[str]) -> dict[str, float]:
    key, words, numbers = squashed(text), class_words(node), chapter_number(text)
    tab = squashed(f"{document.title} {document.stated('og:title') or ''}")
    link = node.css_first("a[href]") or next((outer for outer in ancestors(node, 1) if outer.tag == "a"), None)
    target = document.link(link.attributes.get("href")) if link is not None else None
    is_link = link is not None and target is not None and len(link.text()) > 0.6 * len(text)
    # A home page shows the latest post, whose heading links to its lasting address.
    is_own = document.is_here(target or document.url) or (
        not is_home(target or "")
        and (is_home(document.url) or (numbers is not None and is_folder_of(target or "", document.url)))
    )
    is_work = _is_works_title(document, node, text, names)
    stated = title_from_head(document, names)
    stated_numbers = chapter_number(stated) if names_chapter(stated) else None
    is_posts = bool(_POST_TITLE.search(words))
    is_under_work = (
        bool(stated_numbers)
        and not (is_work or split_label(stated)[1])
        and _is_under_work(document, node, names)
        and could_be_a_name(node, text)
    )
    return {
        node.tag if node.tag in ("h1", "h2", "h3", "h4") else "other_element": 1,
        "in_tab": len(key) > 1 and key in tab,
        "opens_tab": len(key) > 1 and tab.startswith(key),
        "names_a_chapter": names_chapter(text),
        "numbered": numbers is not None,
        "numbered_as_the_address": numbers is not None and numbers[-1] in numbers_in(document.url)[-2:],
        "named_as_a_title": bool(roles.hints_of(node.tag or "", node.attributes) & roles.TITLE),
        "named_as_the_posts_title": is_posts,
        "site_name": key in names and not names_chapter(text) and not (is_posts and node.tag == "h1"),
        "works_title": is_work and not (is_posts and node.tag == "h1" and not stated_numbers),
        "numbered_as_the_tab": numbers is not None and numbers == stated_numbers,
        "at_odds_with_the_tab": stated_numbers is not None
        and numbers != stated_numbers
        and key not in tab
        and not is_under_work,
        "names_a_volume": bool(volume_number(text)) and not names_chapter(text),
        "ends_a_longer_tab": len(pieces := segments(document.title)) > 1 and key == squashed(pieces[-1]),
        "trail_of_links": len(node.css("a[href]")) > 1,
        "under_the_works_title": is_under_work,
        "announces_the_contents": len(text) > 22 and bool(link_words.CONTENTS.match(text.lower())),
        "generic": is_generic(text),
        "authors_note": bool(clutter_words.AUTHOR_NOTE.match(text.lower())),
        "wraps_other_things": node.tag not in HEADING_TAGS and node.css_first("h1,h2,h3,h4,select,button") is not None,
        "leads_elsewhere": is_link and not is_own,
        "permalink_on_the_home_page": is_link
        and is_own
        and is_home(document.url)
        and not document.is_here(target or ""),
        "in_clutter": bool(zone_of(node, 2) & roles.CLUTTER),
        "about_comments": bool(
            roles.hints_of("div", {"class": node.attributes.get("class")}) & roles.COMMENTS
            or zone_of(node, 2) & roles.COMMENTS
        ),
        "hidden": hides_itself(node.attributes),
    }


def _is_under_work(document: Document, node: LexborNode, names: set[str]) -> bool:
    """Whether the line above is the work's title. Under a masthead, which links home, stands only a slogan."""
    above = line_beside(node, forward=False)
    if above is None or above.css_first("a[href='/'],a[rel=home]") is not None:
        return False
    return _is_works_title(document, above, heading_text(above), names)


def _is_works_title(document: Document, node: LexborNode, text: str, names: set[str]) -> bool:
    """Whether the text is the work's title: by the site's names, its element's, or its place in the tab's title."""
    if not (key := squashed(text[:_LONGEST])) or number_start(text) is not None:
        return False
    start = chapter_start(document.title)
    return key in names or key == squashed(document.title[: start or 0]) or bool(_BOOK_TITLE.search(class_words(node)))


def _completed(document: Document, heading: Heading, story: LexborNode | None, names: set[str]) -> Heading:
    """Joins a chapter's number and its name when they stand on two lines, or the number is only in the tab."""
    label, name = split_label(heading.text)
    if heading.node is None or (label and name) or (not label and chapter_start(heading.text) is not None):
        return heading
    line = line_beside(heading.node, forward=bool(label))
    text = heading_text(line) if line is not None and not (story and is_inside(story, line)) else ""
    if line is not None and 0 < len(text) <= LONGEST_LINE:
        is_in_tab = squashed(f"{label}{text}") in squashed(document.title)
        is_set_apart = line.tag in HEADING_TAGS or name_words.SUBTITLE_CLASS.search(class_words(line)) or is_in_tab
        if label and is_set_apart and could_be_a_name(line, text) and not _is_works_title(document, line, text, names):
            return Heading(joined(label, text), heading.node, (line,))
        if not label and is_bare_label(text) and line.css_first("a[href]") is None and not names_chapter(name):
            return Heading(joined(text, name), heading.node, (line,))
    if not label and chapter_start(document.title) is not None and chapter_number(name) is None:
        number, rest = split_label(title_from_head(document, names))
        if number and squashed(rest) in ("", squashed(name)) and not names_chapter(name):
            above = (line,) if line is not None and _is_works_title(document, line, text, names) else ()
            return Heading(joined(number, name), heading.node, above)
    return heading
