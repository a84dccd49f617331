"""Groups a page's pictures into rows that are set alike, as the pages of one comic are."""

import re
from collections import defaultdict
from collections.abc import Iterator

from serialist.model.choice import Features, score
from serialist.pages.find.comics.pictures import Picture
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.weights.comic import FLAWS, LIKENESS
from serialist.pages.words import picture_words

_MOST_ROWS = 6
_WORDED = ("alt", "title")
_WRAPPERS = ("a", "noscript", "picture", "span")
# A picture with this much against it is a button or a banner.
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
    has_series = any(picture.url != lead.url and _is_same_series(picture, lead) for picture in pictures)
    alike = []
    for picture in pictures:
        frame = next((frame for frame in frames if frame.holds(picture.box)), frames[-1])
        if picture is lead or score(_likeness(picture, lead, frame, has_series=has_series), LIKENESS) > 0:
            alike.append(picture)
    return alike


def _likeness(picture: Picture, lead: Picture, frame: Box, *, has_series: bool) -> Features:
    """How much the picture is like the row's best. `frame` is the smallest element that holds both."""
    mine, leads = _path(picture.box, frame), _path(lead.box, frame)
    is_same_folder, is_same_series = picture.folder == lead.folder, _is_same_series(picture, lead)
    is_set_alike = [box.tag for box in mine] == [box.tag for box in leads]
    is_styled_alike = [box.style for box in mine] == [box.style for box in leads]
    is_marked_alike = _is_marked_alike(picture, lead)
    own, lacked = picture.features.keys() - lead.features.keys(), lead.features.keys() - picture.features.keys()
    return {
        "start": 1,
        "own_flaws": sum(FLAWS.get(name, 0) for name in own),
        "leads_elsewhere": "leads_elsewhere" in own,
        "same_folder": is_same_folder,
        "same_series": is_same_series,
        "named_alike": not is_same_folder and _shape(picture.stem) == _shape(lead.stem),
        "set_alike": is_set_alike,
        "styled_alike": is_styled_alike,
        "marked_alike": is_marked_alike,
        "marked_and_filed_alike": is_marked_alike and is_same_folder,
        "slice_of_a_strip": is_same_series and is_marked_alike and is_styled_alike,
        "among_numbered_pages": has_series and is_same_folder and is_styled_alike,
        "both_large": "large" in picture.features and "large" in lead.features,
        "far_apart": min(4, max(0, max(len(mine), len(leads)) - 1)) * (2 if frame.tag == "body" else 1),
        "lacks_a_number": "file_numbered" in lacked,
        "lacks_the_pages_number": "file_numbered_as_the_page" in lacked and not has_series,
        "outside_the_comics_element": "named_as_a_comic" in lacked,
        "hidden_elsewhere": "hidden" in own and not is_set_alike,
    }


def _is_same_series(picture: Picture, lead: Picture) -> bool:
    return picture.folder == lead.folder and _shape(picture.stem) == _shape(lead.stem) != lead.stem


def _is_marked_alike(picture: Picture, lead: Picture) -> bool:
    """Whether the two pictures have the same class, or the same width."""
    mine, leads = picture.box.node.attributes, lead.box.node.attributes
    return any(mine.get(name) and mine.get(name) == leads.get(name) for name in ("class", "width"))


def _path(box: Box, frame: Box) -> list[Box]:
    """The elements between the picture and the frame."""
    return [outer for outer in box.ancestors(8) if outer.index > frame.index and outer.tag not in _WRAPPERS]


def _shape(stem: str) -> str:
    return re.sub(r"\d+[a-z]?", "#", stem)


def _without_preloads(lead: Picture, row: list[Picture]) -> list[Picture]:
    """Drops the hidden pictures, which a strip's page has to load its neighbours early, unless they are slides."""
    hidden = [picture for picture in row if "hidden" in picture.features and picture is not lead]
    is_slider = len(hidden) > 2 or all(_is_slide(picture, lead) for picture in hidden)
    return row if is_slider else [picture for picture in row if "hidden" not in picture.features or picture is lead]


def _is_slide(picture: Picture, lead: Picture) -> bool:
    """Whether it is named as a slide, or has the number of the picture that is shown, as `7b` has beside `7a`."""
    names = " ".join(roles.names_of(box.node) for box in (picture.box, *picture.box.ancestors(2)))
    is_same_number = re.findall(r"\d+", picture.stem) == re.findall(r"\d+", lead.stem) != []
    return is_same_number or bool(re.search(r"slide|carousel|swiper|\bpage\b|panel", roles.words_of(names)))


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
    kept = [lead if any(each is lead for each in same) else same[0] for same in versions.values()]
    return [max(kept, key=lambda picture: picture is lead)] if len(kept) == 2 and _are_twins(*kept) else kept


def _are_twins(one: Picture, other: Picture) -> bool:
    """Whether they are one picture in two layouts: described and numbered alike, and set otherwise."""
    mine, theirs = one.box.node.attributes, other.box.node.attributes
    is_described_alike = any(len(mine.get(name) or "") > 10 and mine[name] == theirs.get(name) for name in _WORDED)
    is_numbered_alike = re.findall(r"\d+[a-z]?\b", one.stem) == re.findall(r"\d+[a-z]?\b", other.stem) != []
    return is_described_alike and is_numbered_alike and mine.get("class") != theirs.get("class")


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
    """Whether a control names the element by its id, or stands right before it."""
    name, before = cover.node.id, cover.node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    if before is not None and before.tag in ("button", "label", "summary"):
        return True
    controls = document.body.css("button,label,[onclick],[aria-controls],[data-target],a[href^='#']")[:100]
    values = (value or "" for node in controls for key, value in node.attributes.items() if key not in ("id", "class"))
    return bool(name) and any(name in re.findall(r"[\w-]+", value[:500]) for value in values)
