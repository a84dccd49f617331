"""Finds the strip or the pages of a comic, and says how likely it is that the page is a comic's."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from serialist.model.choice import Features, choose, score
from serialist.model.doubts import Doubt
from serialist.model.labels.chapters import chapter_number
from serialist.model.pages import Rendered
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.comics.pictures import Picture, Usual, find_pictures
from serialist.pages.find.comics.rows import bonus_panels, rows_of
from serialist.pages.find.comics.scripts import (
    are_in_sequence,
    awaits_pictures,
    computes_pictures,
    has_canvas,
    listed_pictures,
)
from serialist.pages.find.links.controls import Navigation
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.text import escape, quoted, tidy
from serialist.pages.weights.comic import PAGE, ROW

_SAYS_COMIC = lazy_pattern(
    r"comic|manga|manhwa|manhua|webtoon|strips?\b|4koma|漫画|マンガ|만화|웹툰|комикс|манга|quadrinho"
)
_NO_PROSE, _LITTLE_PROSE, _MUCH_PROSE = 100, 400, 3000
# A picture that scores this is hardly anything but a comic.
_PLAIN = 5.0
_MESSAGES = {
    "comic_choice": "It is not clear which of this page's pictures is the comic. Compare the book with the page.",
    "comic_or_text": "This page was read as text, but its pictures may be a comic. Compare the book with the page.",
    "comic_from_script": "This comic's pictures were taken from a list in the page's script. Check that they are all"
    " there, in order.",
    "comic_in_script": "A script on this page shows pictures that are not in the page, so the comic is probably"
    " incomplete. Compare the book with the page.",
    "comic_on_canvas": "This page draws its pictures on a canvas, which can't be saved. Read it on the site.",
}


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


def find_comic(
    document: Document, boxes: list[Box], navigation: Navigation, story: Box | None, usual: Usual | None = None
) -> Comic:
    pictures = find_pictures(document, boxes, navigation, usual)
    rows = [(row, _row_features(row)) for row in rows_of(pictures)]
    choice = choose([*rows, (None, {"no_picture": 1})], ROW)
    story = story if story and not story.zone & (roles.CLUTTER | roles.REPLY) else None
    found, points = Comic(Rendered()), 0.0
    if row := choice.value:
        points = score(_row_features(row), ROW)
        features = _page_features(document, navigation, row, points, story)
        confidence = 1 / (1 + math.exp(min(50, -score(features, PAGE))))
        urls = {picture.url for picture in row}
        bonus = bonus_panels(document, pictures, row)
        urls |= {picture.url for picture in bonus}
        rival = next((odds for other, odds in choice.rivals if other and other[0].url not in urls), 0.0)
        is_close = rival > 0.5 * choice.confidence or points < (2 if "hidden" in row[0].features else 0.5)
        is_left_out = confidence > 0.3 and points >= 3 and not (story and story.holds(row[0].box))
        found = Comic(
            _rendered([_figure(picture, row) for picture in row + bonus]),
            row[0].box.node,
            confidence,
            is_sure=_is_sure(features, points, story),
            doubts_if_comic=_doubts(document, "comic_choice") if is_close else (),
            doubts_if_not=_doubts(document, "comic_or_text") if is_left_out else (),
        )
    prose = story.prose if story else 0
    if prose >= _MUCH_PROSE and found.confidence < 0.5:
        return found
    return _with_scripts(document, navigation, found, points, prose)


def with_words(art: Rendered, words: Rendered) -> Rendered:
    """Joins a comic's pictures and the page's words. Pictures among the words stay only if those are a chapter."""
    own = [url for url in words.images if url not in art.images and len(words.text) >= _MUCH_PROSE]
    kept = [f"src={quoted(url)}" for url in own]
    html = re.sub(r"<img [^>]*>", lambda tag: tag[0] * any(each in tag[0] for each in kept), words.html)
    return Rendered(f"{art.html}\n{html}", f"{art.text}\n\n{words.text}".strip(), (*art.images, *own))


def _row_features(row: list[Picture]) -> Features:
    lead = max(row, key=lambda picture: picture.score)
    return lead.features | {
        "several_in_a_row": min(1.0, (len(row) - 1) / 4) * _stand_together(row),
        "numbered_in_sequence": len(row) > 2 and are_in_sequence([picture.url for picture in row]),
    }


def _stand_together(row: list[Picture]) -> bool:
    """Whether there is no more than a caption between one picture and the next."""
    return row[-1].box.start - row[0].box.start <= 40 * (len(row) - 1)


def _page_features(
    document: Document, navigation: Navigation, row: list[Picture], points: float, story: Box | None
) -> dict[str, float]:
    lead, prose = max(row, key=lambda picture: picture.score), story.prose if story else 0
    between = row[-1].box.start - row[0].box.start
    amount = math.log2(max(1, prose / 150))
    is_inside = story is not None and story.tag != "body" and story.holds(lead.box)
    steps = (control for control in navigation.controls if control.role.direction in ("next", "previous"))
    return {
        "start": 1,
        "picture_score": min(points, 12),
        "hardly_any_prose": prose < 100,
        "log_prose": amount,
        "log_prose_around_the_pictures": amount * is_inside,
        "prose_before_the_pictures": story is not None and prose > 300 and row[0].box.start - story.start > 300,
        "named_as_a_comic": "named_as_a_comic" in lead.features,
        "many_pictures_together": min(2.0, len(row) / 6) * (len(row) > 3 and _stand_together(row)),
        "has_neighbours": bool(navigation.next or navigation.previous or next(steps, None)),
        "buttons_under_the_picture": "beside_the_buttons" in lead.features or "leads_onward" in lead.features,
        "prose_between_the_pictures": len(row) > 2 and between > 60 * len(row),
        "like_a_cover": len(row) == 1 and "named_as_a_banner" in lead.features and "leads_onward" not in lead.features,
        "thumbnails_of_other_pages": len(row) > 1 and all("leads_elsewhere" in each.features for each in row),
        "address_says_comic": bool(re.search(r"/(?:comic|strip)s?[/\d_-]", document.url)),
        "site_says_comic": _says_comic(document),
    }


def _says_comic(document: Document) -> bool:
    said = f"{document.url} {document.title} {document.stated('description', 'og:site_name') or ''}"
    return _SAYS_COMIC.search(said[:2000].lower()) is not None


def _is_sure(features: Features, points: float, story: Box | None) -> bool:
    """Whether the prose is surely no part of the comic. A long text, or one in a lone picture's element, may be."""
    if story and story.prose >= _MUCH_PROSE and not features["many_pictures_together"]:
        return False
    is_apart = not features["log_prose_around_the_pictures"]
    is_plain = features["named_as_a_comic"] or features["many_pictures_together"] >= 1
    return points >= _PLAIN and bool(
        story is None or (is_plain and (is_apart or len(story.children) > story.prose / 100))
    )


def _with_scripts(document: Document, navigation: Navigation, found: Comic, points: float, prose: int) -> Comic:
    """Takes a script's list of pictures if the page shows none of them or only the first, and doubts the rest."""
    shown, listed = found.art.images, listed_pictures(document, found.art.images)
    has_prose, is_empty = prose >= _LITTLE_PROSE and found.confidence < 0.5, prose < _NO_PROSE
    if has_prose and not (listed and (_says_comic(document) or _SAYS_COMIC.search(listed[0]))):
        return found
    has_neighbours = bool(navigation.next or navigation.previous)
    is_chapter = has_neighbours or chapter_number(document.title) is not None
    is_blank = points < 3 and is_chapter
    # Where each picture has a page of its own, the list only serves to load the next one early.
    is_paged = navigation.next_is_part or navigation.previous_is_part or re.search(r"(?i)\bpage \d", document.title)
    is_partial = len(listed) > len(shown) > 0 and shown[0] in listed and not is_paged
    if (is_blank and listed and not set(listed) <= set(shown)) or (is_partial and shown[0] == listed[0]):
        art = _rendered([(url, "", "") for url in listed])
        is_seen = document.is_rendered and is_partial  # The page itself has shown the list's first picture.
        return Comic(art, found.node, 0.9, doubts_if_comic=() if is_seen else _doubts(document, "comic_from_script"))
    is_apart = len(listed) > 4 and len(shown) < 2 and not set(shown) & set(listed) and not is_paged and points < 8
    if is_blank and has_canvas(document):
        code = "comic_on_canvas"
    elif (
        is_apart
        or (is_blank and is_empty and not document.is_rendered and awaits_pictures(document))
        or (is_partial and not has_neighbours)
        or (
            len(shown) < 2
            and not is_paged
            and (is_chapter or shown)
            and not document.is_rendered
            and computes_pictures(document)
        )
    ):
        code = "comic_in_script"
    else:
        return found
    doubts = _doubts(document, code)
    return replace(found, doubts_if_comic=doubts, doubts_if_not=doubts)


def _doubts(document: Document, code: str) -> tuple[Doubt, ...]:
    return (Doubt(code, document.url, _MESSAGES[code], is_loss=code in ("comic_in_script", "comic_on_canvas")),)


def _figure(picture: Picture, row: list[Picture]) -> tuple[str, str, str]:
    """A picture's address, description and caption: its title text, often the second joke, or the words by it."""
    attributes = picture.box.node.attributes
    frames = [box for box in picture.box.ancestors(3) if box.tag == "figure" or len(row) > 1]
    place = bisect_left(row, picture.box.index, key=lambda each: each.box.index)
    others = [each.box for each in row[max(0, place - 1) : place + 2] if each is not picture]
    own = [box for box in frames if not any(map(box.holds, others)) and 20 < box.prose == box.total < 1000]
    words = own[-1].node.text(separator=" ") if own else ""
    return picture.url, attributes.get("alt") or "", tidy(attributes.get("title") or words)


def _rendered(pictures: list[tuple[str, str, str]]) -> Rendered:
    figures, captions = [], []
    for url, alt, title in pictures:
        caption = f"<figcaption>{escape(title)}</figcaption>" if title else ""
        figures.append(f"<figure><img src={quoted(url)} alt={quoted(alt)}/>{caption}</figure>")
        captions += [title] if title else []
    return Rendered("\n".join(figures), "\n\n".join(captions), tuple(url for url, _, _ in pictures))
