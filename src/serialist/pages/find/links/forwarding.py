"""Finds where a page that is no chapter itself sends the reader: by a refresh, a script, a frame or its one link."""

import re
from collections.abc import Iterator, Set
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose
from serialist.model.labels.chapters import chapter_number, names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_folder_of, is_home, numbers_in
from serialist.pages.find.links.roles import Role, role_of
from serialist.pages.find.steps import address_step
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.document import Document, ancestors, siblings
from serialist.pages.parse.text import squashed, text_of, tidy, weight
from serialist.pages.weights.forwarding import WEIGHTS
from serialist.pages.words import forwarding_words, link_words

_LONGEST_ANNOUNCEMENT = 1300
_NEARLY_EMPTY = 400
_SLOWEST_REFRESH = 30
_REFRESH = lazy_pattern(r"""\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_REDIRECT = lazy_pattern(
    r"""\blocation(?:(?:\.href)?\s*=(?!=)|\.(?:assign|replace)\()\s*(?:\\?['"`]([^'"`\s\\]+)\\?['"`]|([\w$]+))"""
    r"(?=\s*(?:[;)}\"'\n]|$|\+\s*(?:window\.)?location\.(?:hash|search)))"
)
_TIMER = lazy_pattern(r"set(?:Timeout|Interval)|onload|DOMContentLoaded|\.ready\(")
_WAITS_FOR_READER = lazy_pattern(
    r"click|key|touch|change|submit|confirm|userAgent|innerWidth|cookie|Storage", re.IGNORECASE
)
_MENU_FRAME = lazy_pattern(r"\b(?:menu|toc|nav\w*|contents|index|list|left|side\w*|mokuji)\b")
_MAIN_FRAME = lazy_pattern(r"\b(?:main|content|text|body|story|chapter|right)\b")


def find_forwarding(document: Document, title: str, story: LexborNode | None, neighbours: Set[str]) -> str | None:
    """The address to read in this page's place. `neighbours` are where its next and previous links lead."""
    scope = story or document.body
    if _is_long(scope):
        return None
    amount = weight(text_of(scope))
    moves = [_refresh(document)]
    if amount < _NEARLY_EMPTY:
        moves += [_scripted(document), _framed(document)]
    moved = next((url for url in moves if url and url not in neighbours and _leads_on(document, url)), None)
    return moved or _announced(document, title, scope, amount, neighbours)


def frames_of(document: Document) -> list[tuple[str, str]]:
    """Each frame of this site: its address, and its names as words."""
    return [
        (url, roles.words_of(f"{node.attributes.get('name')} {roles.names_of(node)} {url.rpartition('/')[2]}"))
        for node in document.tree.css("frame[src],iframe[src]")[:10]
        if (url := document.link(node.attributes.get("src"))) and document.is_on_site(url) and not document.is_here(url)
    ]


def menu_frames(document: Document) -> list[str]:
    """The frames that are named as a list of chapters would be."""
    return [url for url, names in frames_of(document) if _MENU_FRAME.search(names)]


def _is_long(node: LexborNode) -> bool:
    """Whether it has more text than an announcement. It reads no further than it must, as most pages are long."""
    amount = 0
    for part in node.traverse(include_text=True):
        if text := part.text_content:
            amount += len(text.strip())
            if amount > _LONGEST_ANNOUNCEMENT:
                return True
    return False


def _leads_on(document: Document, url: str) -> bool:
    """Whether the address may be a chapter's: not up or home, as from an error page, nor back here, as from a gate."""
    address = url.partition("?")[0]
    is_same = address == document.url.partition("?")[0] and "?" not in document.url and not is_home(address)
    is_same = is_same or url.startswith(f"{document.url}&")
    is_out = is_home(url) or is_folder_of(url, document.url)
    return not (is_same or is_out or document.is_here(url) or addresses.is_file(url) or "/cdn-cgi/" in url)


def _refresh(document: Document) -> str | None:
    match = _REFRESH.match(document.meta.get("refresh", "")[:3000])
    if match is None or int(match[1]) > _SLOWEST_REFRESH:
        return None
    is_for_old_browsers = document.tree.css_first("noscript meta[http-equiv]") is not None
    return None if is_for_old_browsers else document.link(match[2].strip())


def _scripted(document: Document) -> str | None:
    """Where a script goes as soon as the page loads, or after a pause."""
    for code in (*document.code[:30], document.body.attributes.get("onload") or ""):
        code = code.replace("\\/", "/") if len(code) < 3000 else ""
        if not (match := _REDIRECT.search(code)) or _WAITS_FOR_READER.search(code):
            continue
        if re.search(r"\b(?:if|function|case)\b|=>|&&", code[: match.start()]) and not _TIMER.search(code):
            continue
        variable = match[2] and re.search(rf"""(?<![\w$]){re.escape(match[2])}\s*=\s*['"`]([^'"`\s]+)['"`]""", code)
        if url := document.link(variable[1] if variable else match[1]):
            return url
    return None


def _framed(document: Document) -> str | None:
    """The frame to read in this page's place: the menu for a site's front page, and otherwise the main frame."""
    frames = frames_of(document)
    if not frames or document.body.css_first("img") is not None:
        return None
    mains = [url for url, names in frames if _MAIN_FRAME.search(names)]
    if document.tree.css_first("frameset") is None:
        return next(iter(mains), None)
    menus = menu_frames(document) if document.url.endswith("/") or addresses.is_index(document.url) else []
    others = [url for url, names in frames if not _MENU_FRAME.search(names)]
    return next(iter(menus + mains + others[::-1]), None)


def _announced(document: Document, title: str, scope: LexborNode, amount: int, neighbours: Set[str]) -> str | None:
    # The link may be a button below the words.
    below = (
        node for node in siblings(scope, forward=True, most=2) if len(text_of(node)) < 80 and len(node.css("a")) == 1
    )
    links = [link for part in (scope, *below) for link in _own_links(document, part)]
    targets = {url for url, _ in links} - neighbours
    if not links or len(targets) > 5:
        return None
    stay = {
        "none": 1,
        "hundreds_of_letters": max(0, amount - 200) / 100,
        "has_picture": scope.css_first("img:not(a img)") is not None,
        "is_front_page": is_home(document.url),
        "title_is_no_chapters": chapter_number(title) is None and not names_chapter(title),
    }
    announces = forwarding_words.ANNOUNCES.search(f"{title} {text_of(scope)}".lower()) is not None
    candidates: list[tuple[str | None, Features]] = [(None, stay)]
    for url, node in links:
        shared = {
            "only_link": targets <= {url},
            "post_announces": announces,
            "is_neighbour": url in neighbours,
            "address_follows_this": address_step(document.url, url) == 1 and not names_chapter(text_of(node)),
        }
        candidates.append((url, _features(title, url, node) | shared))
    choice = choose(candidates, WEIGHTS)
    # Two links that are as likely as each other make a list.
    is_one_of_two = any(url and url != choice.value and odds > 0.5 * choice.confidence for url, odds in choice.rivals)
    return None if is_one_of_two else choice.value


def _own_links(document: Document, scope: LexborNode) -> Iterator[tuple[str, LexborNode]]:
    """The links that belong to the post, and not to the site's menus."""
    for node in scope.css("a[href]")[:60]:
        url, role = document.link(node.attributes.get("href")), role_of(node)
        if not url or not _leads_on(document, url) or (role and _is_for_navigation(role)):
            continue
        around = (outer for outer in ancestors(node, 4) if outer.tag not in ("body", "html"))
        if not any(roles.hints_of(outer.tag or "", outer.attributes) & roles.CLUTTER for outer in around):
            yield url, node


def _is_for_navigation(role: Role) -> bool:
    """Whether a link is the site's navigation. An announcement's own may say "Start reading", or have an arrow."""
    return role.direction in ("contents", "up") or (role.strength >= 7 and role.direction != "first")


def _beside(link: LexborNode, *, forward: bool) -> str:
    """The words on one side of the link, as far as its line goes."""
    while (
        link.parent is not None
        and link.parent.tag in ("b", "strong", "em", "i", "span", "font", "u")
        and text_of(link.parent) == text_of(link)
    ):
        link = link.parent
    texts: list[str] = []
    node = link.next if forward else link.prev
    while node is not None and node.tag != "br" and node.tag not in roles.BLOCK_TAGS and len(texts) < 10:
        texts.append(node.text())
        node = node.next if forward else node.prev
    return "".join(texts if forward else texts[::-1]).lower()


def _features(title: str, url: str, node: LexborNode) -> dict[str, float]:
    picture = node.css_first("img[alt]")
    label = (text_of(node) or tidy(picture.attributes.get("alt") if picture else "")).lower()
    before, after = _beside(node, forward=False), _beside(node, forward=True)
    line = f"{re.split(r'[.!?。！？] ?', before[-120:])[-1]}{label}{re.split(r'[.!?。！？]', after[:120])[0]}"
    own = chapter_number(title)
    named = chapter_number(label if names_chapter(label) else line) if names_chapter(line) else None
    numbers = [int(digits) for digits in re.findall(r"\d{1,6}", label)]
    is_section = own is not None and own == (chapter_number(label) or ())[:-1][: len(own)]
    is_this = bool(own and (own[-1] in numbers or (named and named[-1] == own[-1]))) and not is_section
    name, path = squashed(re.split(r"[:：–—]", title)[-1]), unquote(url.split("/", 3)[-1])
    invites = forwarding_words.INVITES_READING.search(label) is not None
    return {
        "invites_reading": invites,
        "invited_by_its_line": not invites and forwarding_words.INVITES_READING.search(line) is not None,
        "points": forwarding_words.POINTS.search(label) is not None,
        "names_this_chapter": is_this or (len(name) > 3 and name in squashed(label)),
        "names_a_chapter": bool(named) and not own,
        "names_another_chapter": bool(own and named and not is_this) or is_section,
        "address_has_this_number": bool(own and own[-1] in numbers_in(url)[-2:]),
        "address_has_this_title": len(name) > 3 and name.isalpha() and name in squashed(path),
        "leads_back": link_words.HOME.search(label) is not None and not is_this,
        "no_label": not label,
        "stands_alone": len(squashed(before + after)) < 4,
        "other_errand": any(
            squashed(word) not in squashed(title) or not word.isalpha()
            for word in forwarding_words.OTHER_ERRANDS.findall(f"{line} {url.partition('?')[0].lower()}")
        ),
    }
