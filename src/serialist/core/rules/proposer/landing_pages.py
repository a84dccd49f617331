"""Telling a work's own page, with its blurb and contents, from its chapters."""

from collections.abc import Collection, Sequence

from serialist.core.rules.forms import Seen
from serialist.core.rules.labels import find_labels
from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.seo_words import PADDING_AFTER, PADDING_BEFORE
from serialist.core.rules.proposer.url_guess import is_dated
from serialist.core.rules.routes import is_route

_Shape = tuple[int, str, str, frozenset[str]]


def landing_pages(clues: Sequence[Clue], known_parents: Collection[Seen]) -> set[Clue]:
    """Pages that chapters lie under or that bear the chapters' name alone, and all pages shaped like those.

    A one-shot looks the same, but no chapter belongs to it.
    """
    by_shape: dict[_Shape, list[Clue]] = {}
    for clue in clues:
        by_shape.setdefault(_shape(clue), []).append(clue)
    if len(by_shape) < 2:
        return set()
    parents = {clue.address.path[:depth] for clue in clues for depth in range(1, clue.address.depth)}
    parents |= {clue.address.path for clue in clues if clue.address.names or clue.page in known_parents}
    # On a blog, the chapters are posts, and the pages with no date are about them.
    undated = [clue for clue in clues if not is_dated(clue.address) or clue.address.depth < 3]
    is_blog = 2 * len(undated) < len(clues)
    landing = {clue for clue in undated if is_blog and all(each.level == "part" for each in find_labels(clue.title))}
    for shape, alike in by_shape.items():
        plain = [clue for clue in alike if not clue.labels and not (clue.is_counted and clue.address.names)]
        over_others = [clue for clue in plain if not shape[3] and clue.address.path in parents and not clue.numbers]
        if len(plain) < (0.5 if over_others else 0.8) * len(alike):
            landing.update(over_others)
            continue
        chapters = [clue for clue in clues if clue not in alike and (clue.labels or clue.is_counted)] if plain else []
        if over_others or any(_heads(clue, chapters) for clue in plain[:6] if not clue.numbers):
            landing.update(each for each in alike if all(label.level != "chapter" for label in find_labels(each.title)))
    return landing if len(landing) < len(clues) else set()


def _shape(clue: Clue) -> _Shape:
    path, names = clue.address.path, frozenset(clue.address.names)
    first = path[0] if len(path) > 1 and is_route(path[0]) else ""
    return len(path), first, path[-1] if names and path and not any(map(str.isdecimal, path[-1])) else "", names


def _heads(clue: Clue, chapters: Sequence[Clue]) -> bool:
    """Whether its title starts with a name that chapters have, and holds no text of its own."""
    if clue.kin and clue.address.names and any(each.kin == clue.kin for each in chapters):
        return True
    if clue.is_counted or not clue.segments:
        return False
    name = PADDING_AFTER.sub("", PADDING_BEFORE.sub("", clue.title[slice(*clue.segments[0])], count=1))
    is_site = len(clue.segments) > 1 and all(each.title.startswith(name) for each in chapters)
    if (
        is_site
        and len(clue.segments) == 2
        and not any(clue.title[slice(*clue.segments[1])] in each.title for each in chapters)
    ):
        return False
    return len(name) > 1 and any(name in each.title for each in chapters)
