"""Groups a page's pictures into rows that are set alike, as the pages of one comic are."""

import re
from collections import defaultdict
from collections.abc import Iterator

from serialist.pages.find.pictures import Picture
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.weights.comic import FLAWS
from serialist.pages.words import picture_words

_MOST_ROWS = 6
_WRAPPERS = ("a", "noscript", "picture", "span")
# A picture with this much more against it than the row's best is a button or a banner among the pages.
_FLAWED = -3.5


def rows_of(pictures: list[Picture]) -> Iterator[list[Picture]]:
    """The likeliest pictures, each with those that belong with it, in the page's order."""
    left = pictures
    for _ in range(_MOST_ROWS):
        if not left:
            return
        lead = max(left, key=lambda picture: picture.score)
        alike = _alike(lead, left)
        yield _without_copies(lead, _without_preloads(lead, alike))
        taken = {picture.url for picture in alike}
        left = [picture for picture in left if picture.url not in taken]


def bonus_panels(document: Document, pictures: list[Picture], row: list[Picture]) -> list[Picture]:
    """The pictures after the row that the reader can reveal."""
    known, last = {_identity(picture) for picture in row}, row[-1]
    later = [picture for picture in pictures if picture.box.index > last.box.index][:20]
    return list(
        {
            picture.url: picture
            for picture in later
            if _identity(picture) not in known
            and _flaws(picture) > _FLAWED
            and "for_phones" not in picture.features
            and _can_be_revealed(document, picture, last)
        }.values()
    )


def _flaws(picture: Picture) -> float:
    return sum(FLAWS.get(name, 0) for name in picture.features)


def _alike(lead: Picture, pictures: list[Picture]) -> list[Picture]:
    frames = [lead.box, *lead.box.ancestors()]
    alike = []
    for picture in pictures:
        height = next((height for height, frame in enumerate(frames) if frame.holds(picture.box)), None)
        if height is not None and (picture is lead or _belongs(picture, lead, frames[height])):
            alike.append(picture)
    return alike


def _belongs(picture: Picture, lead: Picture, frame: Box) -> bool:
    """`frame` is the smallest element that holds both."""
    mine, leads = _path(picture.box, frame), _path(lead.box, frame)
    is_same_folder = picture.folder == lead.folder
    is_same_series = is_same_folder and _shape(picture.stem) == _shape(lead.stem) != lead.stem
    is_set_alike = [box.tag for box in mine] == [box.tag for box in leads]
    is_styled_alike = [box.style for box in mine] == [box.style for box in leads]
    # A page may be called "title" or "last", so a file's name is no flaw in one that is set and filed as the rest are.
    pardon = -FLAWS["file_named_as_an_ornament"] * (
        "file_named_as_an_ornament" in picture.features
        and is_styled_alike
        and is_same_folder
        and "large" in picture.features
    )
    if _flaws(picture) + pardon - min(0, _flaws(lead)) <= _FLAWED:
        return False
    if "named_as_a_comic" in lead.features and "named_as_a_comic" not in picture.features and not is_same_series:
        return False
    if is_same_series or (is_same_folder and _is_marked_alike(picture, lead)):
        return "hidden" not in picture.features or is_set_alike
    is_close = len(mine) < (2 if frame.tag == "body" else 7)
    return is_set_alike and is_close and (len(mine) < 2 or (is_styled_alike and (is_same_folder or len(mine) < 4)))


def _is_marked_alike(picture: Picture, lead: Picture) -> bool:
    """They have one class, or one width."""
    mine, leads = picture.box.node.attributes, lead.box.node.attributes
    return any(mine.get(name) and mine.get(name) == leads.get(name) for name in ("class", "width"))


def _path(box: Box, frame: Box) -> list[Box]:
    """The elements between the picture and the frame."""
    return [outer for outer in box.ancestors(8) if outer.index > frame.index and outer.tag not in _WRAPPERS]


def _shape(stem: str) -> str:
    return re.sub(r"\d+[a-z]?", "#", stem)


def _without_preloads(lead: Picture, row: list[Picture]) -> list[Picture]:
    """A slider hides all but one of its pages. A strip's page hides its neighbours, to load them early."""
    hidden = [picture for picture in row if "hidden" in picture.features and picture is not lead]
    is_slider = len(hidden) > 2 or all(_is_slide(picture) for picture in hidden)
    return row if is_slider else [picture for picture in row if "hidden" not in picture.features or picture is lead]


def _is_slide(picture: Picture) -> bool:
    names = " ".join(roles.names_of(box.node) for box in (picture.box, *picture.box.ancestors(2)))
    return bool(re.search(r"slide|carousel|swiper|\bpage\b|panel", roles.words_of(names)))


def _identity(picture: Picture) -> tuple[str, str, str]:
    """What the sizes and formats of one picture have in common."""
    variant = picture_words.VARIANT.search(picture.stem)
    query = "" if picture_words.FILE.search(picture.url.partition("?")[0]) else picture.url.partition("?")[2]
    return picture.folder, picture.stem[: variant.start()] if variant else picture.stem, query


def _without_copies(lead: Picture, row: list[Picture]) -> list[Picture]:
    """One version of each picture, and none that is for phones if there are others."""
    versions = defaultdict(list)
    for picture in [picture for picture in row if "for_phones" not in picture.features] or row:
        versions[_identity(picture)].append(picture)
    return [lead if any(each is lead for each in same) else same[0] for same in versions.values()]


def _can_be_revealed(document: Document, picture: Picture, strip: Picture) -> bool:
    around = [box for box in (picture.box, *picture.box.ancestors(3)) if not box.holds(strip.box)]
    names = roles.words_of(" ".join(roles.names_of(box.node) for box in around) + f" {picture.stem}")
    cover = next((box for box in around if box.hidden or box.tag == "details" or box.hints & roles.SPOILER), None)
    if picture_words.BONUS.search(names) and (cover or picture.folder == strip.folder):
        return True
    if cover is None or cover.total > 200 or cover.links > 1:
        return False
    return not cover.hidden or picture.stem.startswith(strip.stem) or _has_button(document, cover)


def _has_button(document: Document, cover: Box) -> bool:
    """A control names the element by its id, or stands right before it."""
    name, before = cover.node.id, cover.node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    if before is not None and before.tag in ("button", "label", "summary"):
        return True
    controls = document.body.css("button,label,[onclick],[aria-controls],[data-target],a[href^='#']")[:100]
    values = (value or "" for node in controls for key, value in node.attributes.items() if key not in ("id", "class"))
    return bool(name) and any(name in re.findall(r"[\w-]+", value[:500]) for value in values)
