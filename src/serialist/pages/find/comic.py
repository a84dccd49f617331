"""Finds the strip or the pages of a comic."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.pages.clean.images import background_url, image_url, stated_size
from serialist.pages.clean.rendering import Rendered
from serialist.pages.find.link_roles import role_of
from serialist.pages.find.links import Navigation
from serialist.pages.parse import addresses, roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document, is_inside
from serialist.pages.parse.text import escape, quoted, squashed, tidy

_ORNAMENT = re.compile(
    r"logo|banner|avatar|icon|button|\bbtn|badge|thumb|sprite|emoji|smil|\bhead|footer|\btitle\b|\bads?\b|advert"
    r"|patreon|\brss"
    r"|\bnav|arrow"
    r"|\b(?:next|prev|previous|first|last|random|bg|cover|vote|share|preload|captcha)\b"
)
_ART_PATH = re.compile(r"/(?:\w*comics?|strips?|pages?|manga|chapters?|\w*toons?)/", re.IGNORECASE)
_READER = re.compile(r"reader|reading|viewer|\bpages?\b|chapter")
SURE = 6


@dataclass(frozen=True, slots=True)
class Picture:
    box: Box
    url: str
    score: float


@dataclass(frozen=True, slots=True)
class Comic:
    art: Rendered
    """The pictures in order, with their title text. Empty if the page has none that could be a comic's."""
    node: LexborNode | None = None
    """The first picture's element."""
    confidence: float = 0.0
    """That the pictures, and not the prose, are what the page is for."""
    is_sure: bool = False
    """The prose beside them is no part of the work."""
    doubts_if_comic: tuple[Doubt, ...] = ()
    doubts_if_not: tuple[Doubt, ...] = ()


def find_comic(document: Document, boxes: list[Box], navigation: Navigation, story: Box | None) -> Comic:
    pictures = find_pictures(document, boxes, navigation)
    if not pictures:
        return Comic(Rendered())
    prose = story.prose if story and not story.zone & roles.CLUTTER else 0
    box, score = pictures[0].box, pictures[0].score
    is_in_story = story is not None and story.holds(box) and story.tag != "body"
    if score >= SURE:
        is_likely = prose < 3000 or not (story and story.holds(box))
    else:
        is_likely = bool(navigation.next or navigation.previous) and (
            prose < 100
            or (prose < 400 and score >= (3 if is_in_story else 1))
            or (prose < 1000 and score >= 2 and story is not None and story.tag == "body")
            or (prose < 1000 and not is_in_story and has_buttons(box, navigation))
            or (score >= 5 and prose < 1500 and not is_in_story)
        )
    return Comic(render_pictures(pictures), box.node, 0.9 if is_likely else 0.2, score >= SURE)


def find_pictures(document: Document, boxes: list[Box], navigation: Navigation) -> list[Picture]:
    """The likeliest picture, with those that are set like it, in order."""
    pictures: list[Picture] = []
    for box in boxes:
        if box.tag == "img":
            url = image_url(document, box.node.attributes)
        else:
            url = background_url(document, box.node.attributes.get("style") or "") if box.hints & roles.COMIC else None
        if url and not box.zone & roles.COMMENTS and len(pictures) < 2000:
            pictures.append(Picture(box, url, _score(document, box, url, navigation)))
    best = max(pictures, key=lambda picture: picture.score, default=None)
    if best is None or best.score < 0:
        return []
    frame = next((box for box in best.box.ancestors(3) if sum(box.holds(p.box) for p in pictures) > 1), best.box)
    alike = [
        p
        for p in pictures
        if frame.holds(p.box) and _path(p.box) == _path(best.box) and p.score >= max(0, best.score - 4.5)
    ]
    bonus = 3 if len(alike) > 3 and frame.total < 40 * len(alike) else 0
    if len(alike) < 4:
        alike = [
            picture for picture in alike if picture.score > best.score - 2 or picture.box.parent is best.box.parent
        ]
    return list({p.url: Picture(p.box, p.url, best.score + bonus) for p in alike}.values())


def _path(box: Box) -> list[str]:
    return [outer.tag for outer in box.ancestors(4) if outer.tag not in ("a", "noscript", "picture")][:2]


def _score(document: Document, box: Box, url: str, navigation: Navigation) -> float:
    attributes = box.node.attributes
    near = [box, *(outer for outer in box.ancestors(4) if outer.total < 300 and outer.tag != "body")]
    names = roles.words_of(" ".join(roles.names_of(outer.node) for outer in near[:3]))
    score = next((6 - 0.3 * depth for depth, outer in enumerate(near) if outer.hints & roles.COMIC), 0.0)
    score += 2 * bool(_ART_PATH.search(url)) + bool(_READER.search(names)) + bool(box.zone & (roles.STORY | roles.MAIN))
    score += (len(attributes.get("title") or "") > 25) + 2 * (url == document.resolve(document.stated("og:image")))
    alt = squashed(attributes.get("alt") or "")
    score += len(alt) > 3 and alt in squashed(document.title)
    # A strip's file is often numbered or dated as its page is.
    file = re.sub(r"\W", "", url.partition("?")[0].rpartition("/")[2].rpartition(".")[0])
    page = re.sub(r"\W", "", addresses.stem_of(document.url).rpartition("/")[2])
    score += 2 * (len(page) > 2 and page in file) + bool(re.search(r"(?:19|20)\d\d[-/]?[01]\d[-/]?[0-3]\d", url))
    numbers = addresses.numbers_in(document.url)
    if numbers and file.isdecimal() and file[0] == "0" and len(file) < 12 and int(file) == numbers[-1]:
        score += 2 + 3 * has_buttons(box, navigation)
    if size := stated_size(attributes):
        score += 2 if min(size) >= 200 and max(size) >= 400 else -8 if max(size) < 200 or min(size) < 100 else 0
    if _ORNAMENT.search(f"{names} {roles.words_of(url.partition('?')[0].rpartition('/')[2])}"):
        score -= 6
    if box.zone & roles.CLUTTER or any(outer.tag == "header" for outer in box.ancestors(6)):
        score -= 4
    if any(outer.hidden for outer in near):
        score -= 5
    link = next((outer for outer in box.ancestors(3) if outer.tag == "a"), None)
    target = document.link(link.node.attributes.get("href")) if link else None
    if link and target and not (addresses.is_file(target) or document.is_here(target)):
        role = role_of(link.node)
        is_button = role is not None and (role.evidence.startswith("its label") or role.direction != "next")
        leads_on = any(control.url == target and control.role.direction == "next" for control in navigation.controls)
        score += -6 if not leads_on else -3 if is_button else 2
    return score


def has_buttons(box: Box, navigation: Navigation) -> bool:
    """The picture shares an element that has no prose with the link to a neighbouring page."""
    frames = [outer.node for outer in box.ancestors(4) if outer.prose < 40]
    links = (control.node for control in navigation.controls if control.role.direction in ("next", "previous"))
    return bool(frames) and any(link is not None and is_inside(link, frames[-1]) for link in links)


def with_words(art: Rendered, words: Rendered) -> Rendered:
    html = re.sub(r"<img [^>]*>", "", words.html)
    return Rendered(f"{art.html}\n{html}", f"{art.text}\n\n{words.text}".strip(), art.images)


def render_pictures(pictures: list[Picture]) -> Rendered:
    """Each picture with its title text, which is often the second joke."""
    figures, captions = [], []
    for picture in pictures:
        attributes = picture.box.node.attributes
        title = tidy(attributes.get("title"))
        caption = f"<figcaption>{escape(title)}</figcaption>" if title else ""
        figures.append(
            f"<figure><img src={quoted(picture.url)} alt={quoted(attributes.get('alt') or '')}/>{caption}</figure>"
        )
        captions += [title] if title else []
    return Rendered("\n".join(figures), "\n\n".join(captions), tuple(picture.url for picture in pictures))
