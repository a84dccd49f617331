"""Choosing a site's title layouts: the best one first, then alternatives for the titles that it can't read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from serialist.core.rules.forms import WHOLE_CHAPTER, TitleLayout, TitleRule
from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.credits import credit_in
from serialist.core.rules.proposer.evidence import Evidence, neighbours
from serialist.core.rules.proposer.plausibility import is_site_name, plausibility
from serialist.core.rules.proposer.title_marks import marks_around, work_spans
from serialist.core.rules.proposer.url_guess import has_route
from serialist.core.rules.text import delimiters, name_key, squash
from serialist.core.rules.title_inference import title_layouts
from serialist.core.rules.titles import TitleMarks, read_layout, read_title

_ANCHORS = 4
_MARKINGS_AN_ANCHOR = 3
_MOST_LAYOUTS = 6
_CONVINCING = 2.5
_KINSHIP = 2.5  # for a layout that differs from the first only as a one-shot's would
_LEAST_MEAN = 0.4
_FLOOR = -3  # so that one stray page can't outvote the others


@dataclass(frozen=True, slots=True)
class _Ranked:
    points: float
    layout: TitleLayout


class TitleChooser:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._points: dict[tuple[Clue, TitleMarks], float] = {}
        self.is_unsure = False
        """The titles name their works, but no layout reads the names alone."""

    def named(self) -> TitleRule | None:
        """The rule that finds the works' names, if the titles hold them."""
        evidence = self._evidence
        best = next(iter(self._ranked(evidence.sample)), None)
        if best is None or best.points < _LEAST_MEAN * len(evidence.sample):
            return None
        layout = self._without_credit(best.layout)
        if layout is None:
            self.is_unsure = True
            return None
        read = [(clue, marks.work) for clue, marks in _readings(layout, evidence.sample)]
        names = Counter(clue.title[slice(*work)] for clue, work in read if work)
        name, count = names.most_common(1)[0]
        own = [(clue, work) for clue, work in read if work and clue.title[slice(*work)] == name]
        if 2 * len(names) > len(read) and evidence.counts_up:
            return None  # Those are the names of one work's chapters.
        is_site = is_site_name(*own[0], evidence)
        is_filed = any(clue.kin or clue.address.depth == 2 for clue, _ in own)
        if is_site and count >= 0.8 * len(read) and (evidence.names_the_host(name) or not is_filed):
            # A site that is one work has no need of a series and an author in each title.
            if evidence.share(lambda clue: len(clue.segments) > 3) > 0.6 and evidence.share(_has_a_long_id) > 0.6:
                self.is_unsure = True
                return None
            return TitleRule(tuple(dict.fromkeys((_without_work(layout), WHOLE_CHAPTER))), one_work=name)
        rule = self._with_alternatives(layout, {name_key(each) for each in names}, is_site)
        return rule if layout == best.layout else TitleRule(tuple(dict.fromkeys((layout, *rule.layouts))))

    def _without_credit(self, layout: TitleLayout) -> TitleLayout | None:
        """The layout, made to leave out any author's name that it takes for part of the work's. None if none does."""
        read = dict(_readings(layout, self._evidence.sample))
        names = {clue: clue.title[slice(*marks.work)] for clue, marks in read.items() if marks.work}
        is_spelt = any(len(name := squash(text)) > 3 and name in clue.slugs for clue, text in names.items())
        if is_spelt or (credit := credit_in(set(names.values()))) is None:
            return layout
        wanted = {}
        for clue, marks in read.items():
            if marks.work and (found := credit.fullmatch(clue.title, *marks.work)):
                wanted[clue] = marks._replace(work=found.span("work"))

        def agreeing(other: TitleLayout) -> int:
            return sum(marks.work == wanted[clue].work for clue, marks in _readings(other, wanted))

        others = (each for clue in self._anchors(list(wanted)) for each in title_layouts(clue.title, wanted[clue]))
        best = max(others, key=agreeing, default=None)
        return best if best and agreeing(best) >= 0.7 * len(wanted) else None

    def unnamed(self) -> TitleRule:
        """A rule for titles that hold the chapter alone, apart from the site's name."""
        layouts = Counter(
            layout
            for clue in self._anchors(self._evidence.sample)
            if (chapter := _without_site_name(clue, self._evidence))
            for layout in title_layouts(clue.title, TitleMarks(None, chapter))[:1]
        )
        return TitleRule(tuple(dict.fromkeys((*(layout for layout, _ in layouts.most_common(1)), WHOLE_CHAPTER))))

    def _with_alternatives(self, first: TitleLayout, names: set[str], is_site: bool) -> TitleRule:
        evidence, layouts = self._evidence, [first]
        left = [clue for clue in evidence.pool if read_layout(first, clue.title, clue.address.folders) is None]

        def is_known(clue: Clue, marks: TitleMarks) -> bool:
            return marks.work is not None and name_key(clue.title[slice(*marks.work)]) in names

        def is_believable(clue: Clue, marks: TitleMarks) -> bool:
            if marks.work is None or is_known(clue, marks):
                return marks.work is not None
            is_wrong_kind = is_site_name(clue, marks.work, evidence) and not is_site
            return not is_wrong_kind and (self._score(clue, marks) >= _CONVINCING or has_route(clue.address))

        while left and len(layouts) < _MOST_LAYOUTS:
            sample = neighbours(left, 9)
            relatives = self._by_points(_relatives(first), sample, head_start=_KINSHIP)
            options = [(each.layout, _readings(each.layout, sample)) for each in (*relatives, *self._ranked(sample))]
            # An older format of known works comes before a guess at one-shots.
            options.sort(key=lambda option: -sum(is_known(*each) for each in option[1]))
            for layout, read in options:
                if read and 2 * sum(is_believable(*each) for each in read) > len(read):
                    layouts.append(layout)
                    break
            else:
                break
            left = [clue for clue in left if read_layout(layouts[-1], clue.title, clue.address.folders) is None]
        return TitleRule(tuple(self._narrow_first(layouts)))

    def _narrow_first(self, layouts: list[TitleLayout]) -> list[TitleLayout]:
        """Puts a layout for the titles that the others misread, if there are such, in front of them."""
        rule, sample = TitleRule(tuple(layouts)), self._evidence.sample
        now = {
            clue: self._score(clue, marks)
            for clue in sample
            if (marks := read_title(rule, clue.title, clue.address.folders))
        }
        poor = [clue for clue, points in now.items() if points < 0.4 * max(now.values())]

        def gain(layout: TitleLayout) -> float:
            return sum(self._score(clue, marks) - now[clue] for clue, marks in _readings(layout, now))

        best = max((ranked.layout for ranked in self._ranked(poor)), key=gain, default=None)
        return list(dict.fromkeys((best, *layouts))) if best and gain(best) > 2 * _CONVINCING else layouts

    def _ranked(self, clues: Sequence[Clue]) -> list[_Ranked]:
        layouts: dict[TitleLayout, None] = {}
        for anchor in self._anchors(clues):
            markings = [marks_around(anchor, span, self._evidence) for span in work_spans(anchor)]
            markings.sort(key=lambda marks: -self._score(anchor, marks))
            for marks in markings[:_MARKINGS_AN_ANCHOR]:
                if self._score(anchor, marks) > max(-1, self._score(anchor, markings[0]) - 4):
                    layouts |= dict.fromkeys(title_layouts(anchor.title, marks))
        return self._by_points(layouts, clues)

    def _by_points(self, layouts: Iterable[TitleLayout], clues: Sequence[Clue], head_start: float = 0) -> list[_Ranked]:
        ranked = []
        for layout in layouts:
            points = sum(self._score(clue, marks) + head_start for clue, marks in _readings(layout, clues))
            ranked.append(_Ranked(points, layout))
        return sorted((each for each in ranked if each.points > 0), key=lambda each: -round(each.points, 6))

    def _score(self, clue: Clue, marks: TitleMarks) -> float:
        if (clue, marks) not in self._points:
            self._points[clue, marks] = max(_FLOOR, plausibility(clue, marks, self._evidence))
        return self._points[clue, marks]

    @staticmethod
    def _anchors(clues: Sequence[Clue]) -> list[Clue]:
        """One title of each of the commonest shapes, and more of the first if the shapes are few."""
        alike: dict[object, list[Clue]] = {}
        for clue in clues:
            shape = tuple(clue.title[slice(*span)] for span in delimiters(clue.title)), bool(clue.labels)
            alike.setdefault(shape, []).append(clue)
        shapes = sorted(alike.values(), key=lambda each: (-len(each), len(each[0].segments)))
        firsts = [min(each, key=lambda clue: len(clue.title)) for each in shapes]
        more = [shapes[0][-1], shapes[0][len(shapes[0]) // 2]] if shapes else []
        return list(dict.fromkeys((*firsts[: _ANCHORS - 1], *more)))[:_ANCHORS]


def _readings(layout: TitleLayout, clues: Iterable[Clue]) -> list[tuple[Clue, TitleMarks]]:
    return [(clue, marks) for clue in clues if (marks := read_layout(layout, clue.title, clue.address.folders))]


def _has_a_long_id(clue: Clue) -> bool:
    return any(len(slug) > 4 and slug.isdecimal() for slug in clue.slugs)


def _without_work(layout: TitleLayout) -> TitleLayout:
    if "chapter" not in layout.slots:
        return WHOLE_CHAPTER
    return TitleLayout(tuple("any" if slot == "work" else slot for slot in layout.slots), layout.joints, layout.stretch)


def _without_site_name(clue: Clue, evidence: Evidence) -> tuple[int, int] | None:
    own = [span for span in clue.segments if not evidence.is_everywhere(clue.title[slice(*span)])]
    return (own[0][0], own[-1][1]) if own else None


def _relatives(layout: TitleLayout) -> Iterator[TitleLayout]:
    """The same layout for a chapter that has no label, and for a one-shot, which has no chapter at all."""
    slots = layout.slots
    plain = tuple(type(joint)(joint.text) for joint in layout.joints)
    if all(joint.text.strip() for joint in plain):
        yield TitleLayout(slots, plain, layout.stretch)
    if "chapter" in slots and "work" in slots:
        at = slots.index("chapter")
        joint = at if at < slots.index("work") else at - 1
        rest, joints = slots[:at] + slots[at + 1 :], plain[:joint] + plain[joint + 1 :]
        if all(each.text.strip() for each in joints):
            stretch = rest.index("work") if layout.stretch == at else layout.stretch - (layout.stretch > at)
            yield TitleLayout(rest, joints, stretch)
            if rest[-1] == "any":
                yield TitleLayout(rest, joints, len(joints))
