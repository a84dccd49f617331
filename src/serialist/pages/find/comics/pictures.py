"""Every picture on a page, with the features that tell a comic from a button or a banner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from msgspec import Struct

from serialist.model.choice import score
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import is_home, numbers_in, stem_of
from serialist.pages.find.links.controls import Navigation
from serialist.pages.find.links.roles import is_navigation_label, role_of
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, ancestors
from serialist.pages.parse.images import background_url, image_url, stated_size
from serialist.pages.parse.pieces import line_hash
from serialist.pages.parse.text import squashed
from serialist.pages.weights.comic import PICTURE
from serialist.pages.words import picture_words

_MOST_PICTURES = 2000
_STYLE_WIDTH = lazy_pattern(r"(?<![\w-])width\s*:\s*(\d{1,5})px")
_DATE = lazy_pattern(r"(?:19|20)\d\d[-_/]?[01]\d[-_/]?[0-3]\d")


class Picture(Struct, frozen=True):
    box: Box
    url: str
    features: dict[str, float]
    score: float

    @property
    def folder(self) -> str:
        return self.url.partition("?")[0].rpartition("/")[0]

    @property
    def stem(self) -> str:
        return file_stem(self.url)


@dataclass(frozen=True, slots=True)
class Usual:
    """What a comic's other pages have shown."""

    fixtures: frozenset[int] = frozenset()
    """The marks of the pictures that most of them have."""
    places: frozenset[int] = frozenset()
    """Where their own pictures stand."""


def file_stem(url: str) -> str:
    """The file's name without its extension."""
    name = unquote(url.partition("?")[0].rpartition("/")[2][:200])
    return name.rpartition(".")[0] or name


def find_pictures(document: Document, boxes: list[Box], navigation: Navigation, usual: Usual | None) -> list[Picture]:
    page, pictures = _PageFacts(document, boxes, navigation), []
    for box, url in picture_boxes(document, boxes):
        found = page.features(box, url) | (_among_siblings(box, url, usual) if usual else {})
        features = {name: float(value) for name, value in found.items() if value}
        pictures.append(Picture(box, url, features, score(features, PICTURE)))
    return pictures


def picture_boxes(document: Document, boxes: list[Box]) -> Iterator[tuple[Box, str]]:
    """Each picture's box and address, in the page's order, leaving out those among readers' comments."""
    found = ((box, url) for box in boxes if not box.zone & roles.COMMENTS and (url := _url(document, box)))
    return islice(found, _MOST_PICTURES)


def mark_of(box: Box, url: str) -> int:
    """A hash of a picture's address and place, so that its thumbnail in a strip of pages has another."""
    return line_hash(" ".join([url[:500], *(each.style for each in (box, *box.ancestors(3)))]))


def place_of(box: Box) -> int:
    """A hash of where a picture stands. A link around it doesn't count, since the newest strip has none."""
    holder = next((outer for outer in box.ancestors(3) if outer.tag != "a"), box)
    return line_hash(f"{box.style} {holder.style} {holder.node.id}")


def _among_siblings(box: Box, url: str, usual: Usual) -> dict[str, float]:
    is_fixture = mark_of(box, url) in usual.fixtures
    return {
        "on_every_page": is_fixture,
        "on_this_page_alone": not is_fixture,
        "where_other_pages_have_theirs": not is_fixture and place_of(box) in usual.places,
    }


def _url(document: Document, box: Box) -> str | None:
    if box.tag == "img":
        attributes, parent = box.node.attributes, box.parent
        source = parent.node.css_first("source") if parent and parent.tag == "picture" else None
        url = image_url(document, attributes) or (source and image_url(document, source.attributes))
        lazy = (value for name, value in attributes.items() if name.startswith("data-") and _is_picture(value))
        return url or document.resolve(next(lazy, None))
    if box.total or box.children or box.tag not in ("div", "a", "li", "figure", "section", "span"):
        return None
    attributes = box.node.attributes
    lazy = (attributes.get(name) for name in ("data-src", "data-url", "data-bg", "data-background"))
    return background_url(document, attributes.get("style") or "") or document.resolve(
        next(filter(_is_picture, lazy), None)
    )


def _is_picture(address: str | None) -> bool:
    return bool(address and picture_words.FILE.search(address[:2000]))


class _PageFacts:
    """What each picture is compared with."""

    def __init__(self, document: Document, boxes: list[Box], navigation: Navigation) -> None:
        self._document = document
        self._title = squashed(document.title)
        self._stated = file_stem(document.stated("og:image", "twitter:image") or "")
        self._stated_url = document.resolve(document.stated("og:image"))
        self._slug = squashed(unquote(stem_of(document.url).rpartition("/")[2]))
        self._number = numbers_in(document.url)[-1:]
        self._onward = {control.url for control in navigation.controls if control.role.direction == "next"}
        self._onward.add(navigation.next)
        steps = [each.node for each in navigation.controls if each.node and each.role.direction in ("next", "previous")]
        self._around_buttons = {outer.mem_id for node in steps[:12] for outer in ancestors(node)}
        self._heading = next((box for box in boxes if box.tag == "h1" and box.total), None)

    def features(self, box: Box, url: str) -> dict[str, float]:
        near = [box, *(outer for outer in box.ancestors(4) if outer.total < 300 and outer.tag != "body")]
        return self._names(box, near) | self._file(url) | self._place(box, near) | self._link(box) | _size(box)

    def _names(self, box: Box, near: list[Box]) -> dict[str, float]:
        attributes = box.node.attributes
        own, *outer = (roles.words_of(roles.names_of(each.node)[:300]) for each in near[:3])
        names, alt = " , ".join((own, *outer)), (attributes.get("alt") or "")[:300]
        is_small_part = picture_words.ORNAMENT.search(names) or (len(alt) < 40 and is_navigation_label(alt))
        return {
            "named_as_a_comic": next((1 - 0.07 * i for i, each in enumerate(near) if each.hints & roles.COMIC), 0),
            "named_as_a_reader": bool(picture_words.READER.search(names)),
            "named_as_an_ornament": bool(is_small_part),
            "named_as_a_banner": bool(picture_words.BANNER.search(names)),
            "described_as_an_ornament": len(alt) < 60 and bool(picture_words.ORNAMENT_ALT.search(alt.lower())),
            "described_as_a_page": bool(picture_words.PAGE_ALT.search(alt.lower())),
            "described_by_the_title": len(key := squashed(alt)) > 3 and key in self._title,
            "has_title_text": len(attributes.get("title") or "") > 25,
            "for_phones": bool(
                picture_words.FOR_PHONES.search(" ".join(roles.names_of(each.node) for each in near[:3]))
            ),
            "background": box.tag != "img",
        }

    def _file(self, url: str) -> dict[str, float]:
        stem, path = file_stem(url), "/" + url.partition("?")[0].split("/", 3)[-1][-300:]
        numbers = [int(digits) for digits in re.findall(r"(?<![\da-zA-Z])[a-zA-Z]{0,8}(\d{1,6})(?![\da-zA-Z])", stem)]
        return {
            "filed_as_a_comic": bool(picture_words.ART_FOLDER.search(path)),
            "filed_with_the_theme": bool(picture_words.THEME_FOLDER.search(path)),
            "file_named_as_an_ornament": bool(
                picture_words.ORNAMENT_FILE.search(roles.words_of(stem.partition(".")[0]))
            ),
            "file_named_as_the_page": len(self._slug) > 2 and self._slug in squashed(stem),
            "file_numbered_as_the_page": bool(self._number) and self._number[0] in numbers[:2],
            "file_numbered": bool(numbers),
            "file_dated": bool(_DATE.search(path)),
            "stated_as_the_pages": url == self._stated_url or (len(stem) > 5 and stem == self._stated),
            "drawing": path.lower().endswith(".svg"),
        }

    def _place(self, box: Box, near: list[Box]) -> dict[str, float]:
        frames = [outer for outer in box.ancestors(5) if outer.prose < 40]
        is_in_post = any(outer.tag == "article" for outer in box.ancestors(4))
        return {
            "in_the_main_column": bool(box.zone & (roles.STORY | roles.MAIN)),
            "beside_the_buttons": bool(frames) and frames[-1].node.mem_id in self._around_buttons,
            "under_the_heading": self._heading is not None
            and self._heading.index < box.index
            and box.start - self._heading.start - self._heading.total < 80,
            "in_clutter": any(outer.hints & roles.CLUTTER for outer in box.ancestors()),
            "in_the_masthead": not is_in_post and any(outer.tag == "header" for outer in box.ancestors(6)),
            "hidden": any(outer.hidden for outer in near),
        }

    def _link(self, box: Box) -> dict[str, float]:
        document = self._document
        link = box if box.tag == "a" else next((outer for outer in box.ancestors(3) if outer.tag == "a"), None)
        target = document.link(link.node.attributes.get("href")) if link else None
        if link is None or target is None or document.is_here(target):
            return {}
        if addresses.is_file(target):
            return {"links_to_a_file": 1}
        role = role_of(link.node)
        is_button = role is not None and (role.evidence.startswith("its label") or role.direction != "next")
        if target in self._onward:
            return {"next_button" if is_button else "leads_onward": 1}
        # A home page shows the latest strip, which links to its lasting address or to the one before.
        is_latest = is_home(document.url) and document.is_on_site(target) and not is_button
        return {"leads_from_the_home_page" if is_latest else "leads_elsewhere": 1}


def _size(box: Box) -> dict[str, float]:
    attributes = box.node.attributes
    size = stated_size(attributes) or [int(width) for width in _STYLE_WIDTH.findall(attributes.get("style") or "")[:1]]
    if not size:
        return {}
    return {
        "large": min(size) >= 200 and max(size) >= 400,
        "tiny": max(size) < 200 or min(size) < 100,
        "long_and_low": len(size) == 2 and size[0] > 5 * size[1],
    }
