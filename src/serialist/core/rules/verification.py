"""Checks proposed rules against every page of the site, since a wrong suggestion is worse than none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from serialist.core.rules.addresses import address_of
from serialist.core.rules.forms import WHOLE_TITLE, Rules, Seen, Side, TitleRule, UrlLayout, UrlRule
from serialist.core.rules.labels import find_labels
from serialist.core.rules.projection import FAILURES, Aside, Projection, project
from serialist.core.rules.text import tidy
from serialist.core.rules.url_inference import is_one_page, shapes

_MOST_SINGLE_PAGES = 1000
_MOST_SHAPES_TRIED = 60  # each is held against every chapter


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Verified rules to offer the reader. A side is None where nothing is suggested."""

    title: TitleRule | None
    url: UrlRule | None
    aside: tuple[UrlLayout, ...] = ()
    projection: Projection | None = field(default=None, compare=False, repr=False)
    """The one that verified it, so that saving it at once needn't read every page again."""

    def side(self, side: Side) -> TitleRule | UrlRule | None:
        return self.title if side == "title" else self.url

    def over(self, stored: Rules) -> Rules:
        aside = tuple(dict.fromkeys((*stored.aside, *self.aside)))
        return replace(stored, title=self.title or stored.title, url=self.url or stored.url, aside=aside)


def verify(
    proposal: Rules, stored: Rules, pages: Sequence[Seen], host: str, *, trusted: bool = False
) -> Suggestion | None:
    """The first way to use the proposal under which no page fails and every chapter is settled.

    Pages that fail may be set aside, if their addresses have a shape of their own. A `trusted` proposal, which was
    made from the whole site, may also set aside a minority of single pages, such as a blog's announcements.
    """
    for suggestion in _combinations(proposal):
        projection = project(suggestion.over(stored), pages, host)
        if not (suggestion.title or stored.title) and _takes_chapters_for_works(projection):
            continue
        if (aside := _strays_aside(projection, trusted)) is not None:
            for reading in projection.readings if aside else ():
                reading.status = "aside" if reading.status in FAILURES else reading.status
            return replace(suggestion, aside=aside, projection=projection)
    return None


def _combinations(proposal: Rules) -> Iterator[Suggestion]:
    title = None if proposal.title == WHOLE_TITLE else proposal.title
    if proposal.title and proposal.url:
        yield Suggestion(proposal.title, proposal.url)
    if title:
        yield Suggestion(title, None)
    if proposal.url:
        yield Suggestion(None, proposal.url)


def _takes_chapters_for_works(projection: Projection) -> bool:
    """Whether most works would be named like `Chapter 3`, as happens when a rule for addresses is tried alone."""
    firsts = (next(iter(find_labels(group.name)), None) for group in projection.groups)
    return 2 * sum(bool(label and label.start == 0 and label.level == "chapter") for label in firsts) > len(
        projection.groups
    )


def _strays_aside(projection: Projection, trusted: bool) -> tuple[UrlLayout, ...] | None:
    placed = [reading.page for reading in projection.readings if reading.status == "placed"]
    strays = [reading.page for reading in projection.readings if reading.status in FAILURES]
    if not placed or projection.count("unsettled") or len(strays) > len(placed) * (4 if trusted else 1):
        return None
    if not strays:
        return ()
    chapters = [address_of(page.url) for page in placed]
    wide: list[UrlLayout] = []
    single: list[UrlLayout] = []
    tried: set[UrlLayout] = set()
    doubts_left = min(_MOST_SINGLE_PAGES, len(placed) // 2) if trusted else 0
    for page in strays:
        address = address_of(page.url)
        is_held = Aside(wide).holds(address)
        for shape in () if is_held else shapes(address):
            if is_one_page(shape):
                single.append(shape)
                break
            if shape not in tried and len(tried) < _MOST_SHAPES_TRIED:
                tried.add(shape)
                if is_held := not any(map(Aside([shape]).holds, chapters)):
                    wide.append(shape)
                    break
        # A page that calls itself a chapter, or that lies among the chapters, may well be one.
        doubts_left -= not is_held or any(label.level == "chapter" for label in find_labels(tidy(page.title)))
        if doubts_left < 0:
            return None
    return *wide, *single
