"""Choosing a site's URL layouts, in agreement with the names that its titles give."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from serialist.core.rules.addresses import Address, Spot, UrlMarks, read_url, read_url_layout
from serialist.core.rules.forms import UrlLayout, UrlRule
from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.evidence import Evidence
from serialist.core.rules.proposer.url_guess import guess_sequence, other_work_spots
from serialist.core.rules.text import squash
from serialist.core.rules.url_inference import infer_url

_MOST_LAYOUTS = 8


def rule_with_works(evidence: Evidence, names: Mapping[Clue, str]) -> UrlRule | None:
    """A rule that finds each page's work. `names` has the name that a page's title gives, where it gives one."""
    clues = [clue for clue in evidence.sample if clue in names or not names]
    peers = [clue.address for clue in clues]
    guesses = {
        clue: guess.spot
        for clue in clues
        if (guess := clue.guess) and (guess.is_sure or not names or _may_name(clue, guess.spot, names[clue], names))
    }
    options = [_layouts(guesses, peers)]
    if len(set(names.values())) < len(names) and clues:
        anchor = Counter(names[clue] for clue in clues).most_common(1)[0][0]
        clue = next(clue for clue in clues if names[clue] == anchor)
        spots = [spot for spot in other_work_spots(clue.address) if _may_name(clue, spot, anchor, names)]
        options += [_layouts({clue: spot}, peers) for spot in spots]
    for layouts in options:
        if layouts and _agrees(rule := _completed(layouts, evidence, names, peers), clues, names):
            return rule
    return None


def rule_without_works(evidence: Evidence, clues: list[Clue], one_work: bool) -> UrlRule | None:
    """A rule that finds only the chapter in an address, and no work."""
    layouts: list[UrlLayout] = []
    for clue in clues:
        if len(layouts) < _MOST_LAYOUTS and read_url(UrlRule(tuple(layouts)), clue.address) is None:
            marks = UrlMarks(None, guess_sequence(clue.address, None))
            layouts += filter(None, [infer_url(clue.address, marks, [each.address for each in evidence.sample])])
    rule = UrlRule(_narrow_first(layouts), one_work)
    if all(read_url(rule, clue.address) for clue in clues):
        return rule
    return UrlRule((), one_work=True) if one_work else None


def _may_name(clue: Clue, spot: Spot, name: str, names: Mapping[Clue, str]) -> bool:
    """Whether this spot may name the work. With one work, or one page of each, it must spell the name."""
    return 1 < len(set(names.values())) < len(names) or squash(clue.address.text(spot) or "") == squash(name)


def _layouts(works: Mapping[Clue, Spot], peers: list[Address]) -> list[UrlLayout]:
    counts: Counter[UrlLayout] = Counter()
    for clue, work in works.items():
        marks = UrlMarks(work, guess_sequence(clue.address, work))
        known = next((layout for layout in counts if read_url_layout(layout, clue.address) == marks), None)
        if layout := known or infer_url(clue.address, marks, peers):
            counts[layout] += 1
    return [layout for layout, _ in counts.most_common(_MOST_LAYOUTS)]


def _agrees(rule: UrlRule, clues: list[Clue], names: Mapping[Clue, str]) -> bool:
    """Whether the rule groups the pages as the names do, give or take a renamed work or two of one name."""
    found = ((clue, read_url(rule, clue.address)) for clue in clues)
    read = {clue: clue.address.text(marks.work) for clue, marks in found if marks and marks.work}
    if len(read) < 0.6 * len(clues):
        return False
    by_name, by_identity = defaultdict(list), defaultdict(list)
    folders = _folders_of_one_work(read)
    for clue, identity in read.items():
        if clue in names:
            by_name[names[clue]].append(identity)
            by_identity[identity].append("" if identity in folders else names[clue])
    split = sum(len(each) - max(Counter(each).values()) for each in by_name.values())
    mixed = sum(len(each) - max(Counter(each).values()) for each in by_identity.values())
    is_sure = all(clue.guess.is_sure for clue in read if clue.guess) and any(clue.guess for clue in read)
    return max(split, mixed) <= (0.25 * len(read) if is_sure else 0)


def _folders_of_one_work(identities: Mapping[Clue, str | None]) -> set[str | None]:
    """The identities that are one folder of counted pages. Differing names there are the chapters' or the volumes'."""
    paths: dict[str | None, set[tuple[str, ...] | None]] = defaultdict(set)
    for clue, identity in identities.items():
        is_own = clue.guess and clue.is_in_own_folder and clue.kin == identity
        paths[identity].add(clue.address.path[: clue.guess.spot.part] if clue.guess and is_own else None)
    return {identity for identity, above in paths.items() if len(above) == 1 and None not in above}


def _completed(
    layouts: list[UrlLayout], evidence: Evidence, names: Mapping[Clue, str], peers: list[Address]
) -> UrlRule:
    """Adds layouts for the pages of other shapes: one-shots, and older addresses."""
    known = set(names.values())
    for clue in evidence.pool:
        address = clue.address
        if len(layouts) >= _MOST_LAYOUTS or read_url(UrlRule(tuple(layouts)), address) is not None:
            continue
        if names and clue not in names:
            continue
        shortened = (layout.path[: address.depth] for layout in layouts if not layout.query)
        if clue.guess and clue.guess.is_sure:
            marks = UrlMarks(clue.guess.spot, guess_sequence(address, clue.guess.spot))
        elif any(
            path and path[-1].kind == "work" and read_url_layout(UrlLayout(path), address) and address.depth > 1
            for path in shortened
        ):
            marks = UrlMarks(address.whole(address.depth - 1))
        elif clue.labels and names.get(clue) in known:
            marks = UrlMarks(None, guess_sequence(address, None))
        else:
            continue
        layouts += filter(None, [infer_url(address, marks, peers)])
    return UrlRule(_narrow_first(layouts))


def _narrow_first(layouts: list[UrlLayout]) -> tuple[UrlLayout, ...]:
    def breadth(layout: UrlLayout) -> tuple[bool, int, int, int, int]:
        steps = (*layout.path, *(step for _, step in layout.query))
        has_work = any("work" in step.kind for step in steps)
        texts = [step.text for step in steps if step.text]
        return not has_work, -len(layout.query), -len(texts), -len(layout.path), -len("".join(texts))

    return tuple(sorted(dict.fromkeys(layouts), key=breadth))
