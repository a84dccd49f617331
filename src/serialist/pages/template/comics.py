"""What a comic's pages share: the pictures that are on all of them, and the place of the one that changes."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from serialist.model.pages import Page
from serialist.pages.find.comics.pictures import Usual, mark_of, picture_boxes, place_of
from serialist.pages.parse.boxes import release, survey
from serialist.pages.parse.document import Document

_LONGEST_CAPTION = 2000


class _Seen(Struct, frozen=True):
    url: str
    mark: int
    place: int


def are_comics(pages: Sequence[Page]) -> bool:
    return len({page.images for page in pages if page.is_comic}) > max(1, len(pages) / 2)


def may_be_comics(pages: Sequence[Page]) -> bool:
    return 2 * sum(page.is_comic or len(page.text) < _LONGEST_CAPTION for page in pages) > len(pages)


def usual_pictures(documents: Sequence[Document], pages: Sequence[Page]) -> Usual | None:
    """Learns which pictures all pages have, and where the comic is. None unless most have one of their own."""
    samples = list(map(_pictures_in, documents))
    marks = Counter(mark for sample in samples for mark in {each.mark for each in sample})
    fixtures = frozenset(mark for mark, count in marks.items() if count > max(1, len(samples) / 2))
    own = [[each for each in sample if each.mark not in fixtures] for sample in samples]
    if 2 * sum(map(bool, own)) <= len(own):
        return None
    places = Counter[int]()
    for sample, page in zip(own, pages, strict=True):
        # A place that holds other pictures too, such as thumbnails, tells nothing.
        others = {each.place for each in sample if page.is_comic and each.url not in page.images}
        places.update({each.place for each in sample if page.is_comic} - others)
        places.subtract(others)
    return Usual(fixtures, frozenset(place for place, count in places.items() if count > 1))


def _pictures_in(document: Document) -> list[_Seen]:
    boxes = survey(document)
    seen = [_Seen(url, mark_of(box, url), place_of(box)) for box, url in picture_boxes(document, boxes)]
    release(boxes)
    return seen
