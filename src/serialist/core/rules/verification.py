"""A proposal counts only if it holds for every page of the site. A wrong suggestion is worse than none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from serialist.core.rules.addresses import address_of
from serialist.core.rules.forms import WHOLE_TITLE, Rules, Seen, Side, TitleRule, UrlLayout, UrlRule
from serialist.core.rules.projection import FAILURES, Aside, Projection, project
from serialist.core.rules.url_inference import is_one_page, shapes

MOST_SINGLE_PAGES_ASIDE = 300


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A side is None where nothing is suggested."""

    title: TitleRule | None
    url: UrlRule | None
    aside: tuple[UrlLayout, ...] = ()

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
        rules = suggestion.over(stored)
        aside = _strays_aside(project(rules, pages, host), trusted)
        if aside is not None:
            return replace(suggestion, aside=aside)
    return None


def _combinations(proposal: Rules) -> Iterator[Suggestion]:
    title = None if proposal.title == WHOLE_TITLE else proposal.title
    if proposal.title and proposal.url:
        yield Suggestion(proposal.title, proposal.url)
    if title:
        yield Suggestion(title, None)
    if proposal.url:
        yield Suggestion(None, proposal.url)


def _strays_aside(projection: Projection, trusted: bool) -> tuple[UrlLayout, ...] | None:
    placed = [reading.page for reading in projection.readings if reading.status == "placed"]
    strays = [reading.page for reading in projection.readings if reading.status in FAILURES]
    if not placed or projection.count("unsettled") or len(strays) > 4 * len(placed):
        return None
    if not strays:
        return ()
    # One address of each shape stands for all, which keeps this linear.
    kinds = {next(shapes(address), None): address for page in placed if (address := address_of(page.url))}
    by_depth: dict[int, list[Seen]] = {}
    for page in placed:
        by_depth.setdefault(address_of(page.url).depth, []).append(page)
    wide: list[UrlLayout] = []
    single: list[UrlLayout] = []
    refused = set(kinds)
    for page in strays:
        address = address_of(page.url)
        if Aside(wide).holds(address):
            continue
        for shape in shapes(address):
            if is_one_page(shape):
                single.append(shape)
                break
            if shape not in refused and len(refused) < len(kinds) + 60:
                only = Aside([shape])
                if not any(only.holds(address_of(each.url)) for each in by_depth.get(address.depth, ())):
                    wide.append(shape)
                    break
                refused.add(shape)
        if len(single) > (min(MOST_SINGLE_PAGES_ASIDE, len(placed) / 2) if trusted else 0):
            return None
    return None if not trusted and len(strays) > len(placed) else (*wide, *single)
