"""Where a chapter's page suggests that the work's contents may be."""

import re
from collections.abc import Iterator

from serialist.model.choice import score
from serialist.model.labels.chapters import names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_home, page_key, stem_of
from serialist.pages.find.links.controls import Control, Navigation, target_of
from serialist.pages.find.links.forwarding import menu_frames
from serialist.pages.find.links.script_links import script_variable
from serialist.pages.find.steps import counted
from serialist.pages.parse import addresses
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_data import embedded_contents
from serialist.pages.parse.text import squashed, text_of, tokens
from serialist.pages.weights.contents import WEIGHTS
from serialist.pages.words import link_words

_CRUMBS = "[class*=crumb i] a,[id*=crumb i] a,[aria-label*=crumb i] a"
_PROFILE = lazy_pattern(r"/(?:authors?|users?|profile|members?|u)/[^/]+/?$")
_MOST_GUESSES = 6


def labelled_contents(document: Document, controls: list[Control]) -> list[str]:
    """Where the links that say "Contents" or "Up" lead, likeliest first."""
    links = [c for c in controls if c.role.direction in ("contents", "up") and c.url and document.is_on_site(c.url)]
    if len({c.url for c in links if c.role.clue == "loose_name"}) > 2:
        # These are the rows of a list, each named after it.
        links = [c for c in links if c.role.clue != "loose_name"]
    if len(links) > 1:
        # A site with several works has a contents link for each, and this page's title says which is meant.
        title = set(tokens(document.title))
        # In a manual, which has an "Up" link, the index is the alphabetical one.
        is_manual = any(c.role.direction == "up" and re.search(r"\bup\b", c.role.evidence) for c in links)
        links.sort(
            key=lambda c: (
                is_manual and c.role.evidence.lower() == "its label 'index'" and not addresses.is_index(c.url or ""),
                c.role.direction == "up",
                c.role.strength < 8,
                -len(title.intersection(tokens(text_of(c.node) if c.node else ""))),
            )
        )
    return list(dict.fromkeys(c.url for c in links if c.url and not document.is_here(c.url)))


def likely_contents(document: Document, navigation: Navigation) -> list[str]:
    """The labelled links, then the page's other ways up, back and home, likeliest first."""
    urls: dict[str, str] = {}
    features: dict[str, dict[str, float]] = {}
    for url, name, value in _clues(document, navigation):
        is_neighbour = url == navigation.next and url not in navigation.contents
        if document.is_on_site(url) and not (document.is_here(url) or is_neighbour or addresses.is_file(url)):
            urls.setdefault(page_key(url), url)
            found = features.setdefault(
                page_key(url), {"is_front_page": is_home(url), "is_profile": _PROFILE.search(url) is not None}
            )
            found[name] = max(value, found.get(name, 0))
    ranked = sorted(features, key=lambda key: -score(features[key], WEIGHTS))
    return [urls[key] for key in ranked[:_MOST_GUESSES]]


def _clues(document: Document, navigation: Navigation) -> Iterator[tuple[str, str, float]]:
    """Each address with the name and value of a feature."""
    archives = {c.url for c in navigation.controls if c.role.clue == "label_names_archive"}
    for place, url in enumerate(navigation.contents):
        yield (url, "labelled_archive", 1) if url in archives else (url, "labelled", 1 + 1 / (place + 1))
    for stated in (script_variable(document, "contents"), *embedded_contents(document), *menu_frames(document)):
        if stated:
            yield stated, "named_by_script_or_frame", 1
    crumbs = [target_of(document, node) for node in document.body.css(_CRUMBS)[:20]]
    for place, url in enumerate([crumb for crumb in reversed(crumbs) if crumb and not document.is_here(crumb)][:2]):
        yield url, "breadcrumb", 1 / (place + 1)
    yield from _of_links(document)


def _of_links(document: Document) -> Iterator[tuple[str, str, float]]:
    title, stem = squashed(document.title), stem_of(document.url)
    links = document.body.css("a[href],button[onclick]")
    for node in links if len(links) < 500 else links[:400] + links[-100:]:
        url = target_of(document, node)
        if url is None or not document.is_on_site(url):
            continue
        other, label = stem_of(url), text_of(node)[:200].lower()
        if stem.startswith((f"{other}/", f"{other}-", f"{other}?")):
            yield url, "share_of_address", len(other) / len(stem)
        if len(label) < 40 and link_words.HOME.search(label) and not names_chapter(label):
            is_way_out = len(other) < len(stem) or len(label.split()) > 1 or counted(url)[0] != counted(document.url)[0]
            yield from [(url, "says_home_or_back", 1)] if is_way_out else ()
        if 3 < len(name := squashed(label)) < len(title) and name in title and not names_chapter(label):
            yield url, "named_in_title", 1
        if not url.endswith("/") and addresses.is_index(url) and other.rpartition("/")[0] in stem:
            yield url, "address_names_contents", 1
