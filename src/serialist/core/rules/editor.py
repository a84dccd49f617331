"""The teaching editor's state. Every action gives a new state, and nothing is written until its caller saves."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from serialist.core.rules.addresses import Spot, address_of
from serialist.core.rules.bounds import BOUNDS
from serialist.core.rules.chips import Chip, chips_of, finer_cuts, marked
from serialist.core.rules.drafts import Marks, depict, texts_of, with_marks
from serialist.core.rules.forms import SIDES, WHOLE_CHAPTER, Field, Rules, Seen, Side, TitleRule, UrlLayout
from serialist.core.rules.projection import Aside, Projection, project
from serialist.core.rules.url_inference import shapes
from serialist.core.rules.verification import Suggestion

Obstacle = Literal["unchanged", "no_form", "unsettled"]


@dataclass(frozen=True, slots=True)
class Draft:
    """The unsaved rule and marks of one side: the title or the address."""

    rules: Rules
    """Only this side of it counts."""
    base: Rules
    """What the marks are applied to: the stored or the suggested rule, with its other layouts."""
    marks: Marks
    cuts: frozenset[tuple[int, int]] = frozenset()
    is_touched: bool = False
    has_form: bool = True
    before: "Draft | None" = None
    """Set while the side shows a suggestion: what Clear goes back to."""


@dataclass(frozen=True)
class Editor:
    host: str
    pages: tuple[Seen, ...]
    page: Seen
    stored: Rules
    opened_at: float
    drafts: Mapping[Side, Draft]
    aside: tuple[UrlLayout, ...]
    dismissed: frozenset[Side] = frozenset()
    suggestion: Suggestion | None = None
    is_adding: bool = False
    """Marks make one more layout, in front of the others."""
    restored: frozenset[UrlLayout] = field(default_factory=frozenset)
    """Shapes that the reader took back from being set aside."""

    @classmethod
    def open(
        cls, host: str, pages: tuple[Seen, ...], page: Seen, stored: Rules, now: float, dismissed: frozenset[Side]
    ) -> Self:
        drafts = {side: Draft(stored, stored, depict(stored.side(side), page) or {}) for side in SIDES}
        return cls(host, pages, page, stored, now, drafts, stored.aside, dismissed)

    @cached_property
    def rules(self) -> Rules:
        suggested = self.suggestion.aside if self.suggestion and any(map(self.is_suggested, SIDES)) else ()
        aside = tuple(shape for shape in dict.fromkeys((*self.aside, *suggested)) if shape not in self.restored)
        return Rules(self.drafts["title"].rules.title, self.drafts["url"].rules.url, aside, self.stored.mode)

    @cached_property
    def projection(self) -> Projection:
        return project(self.rules, self.pages, self.host)

    @property
    def is_suggestion_ready(self) -> bool:
        """Whether there is a suggestion that Suggest would apply, and that isn't shown."""
        offered = self._applicable(self.suggestion) if self.suggestion else {}
        return any(draft.rules.side(side) != self.rules.side(side) for side, draft in offered.items())

    def is_suggested(self, side: Side) -> bool:
        return self.drafts[side].before is not None

    def chips(self, side: Side) -> list[Chip]:
        draft = self.drafts[side]
        texts = enumerate(texts_of(side, self.page))
        return [chip for part, text in texts for chip in chips_of(text, part, draft.cuts, draft.marks, side == "title")]

    def split(self, side: Side, chip: Spot) -> Self:
        draft, text = self.drafts[side], texts_of(side, self.page)[chip.part][chip.start : chip.end]
        cuts = {(chip.part, chip.start + at) for at in (0, *finer_cuts(text), len(text))}
        return self._with(side, replace(draft, cuts=draft.cuts | cuts))

    def mark(self, side: Side, chip: Spot, as_field: Field | None) -> Self:
        text = texts_of(side, self.page)[chip.part]
        return self.set_marks(side, marked(self.drafts[side].marks, chip, as_field, text))

    def set_marks(self, side: Side, marks: Marks) -> Self:
        draft = self.drafts[side]
        rules = with_marks(draft.base, side, marks, self.page, self.pages, self.is_adding)
        cuts = draft.cuts | {(spot.part, edge) for spot in draft.marks.values() for edge in spot[1:]}
        edited = self._edited(side, Draft(rules or draft.rules, draft.base, marks, cuts, has_form=rules is not None))
        url = edited.rules.url
        if side == "title" and "work" in marks and url and url.one_work:
            return edited._without_one_work_in_url()
        return edited

    def set_one_work(self, name: str | None) -> Self:
        """Says that the site is one work of this name, or takes that back."""
        draft = self.drafts["title"]
        marks: Marks = {each: spot for each, spot in draft.marks.items() if each == "chapter"}
        base = Rules(title=None if name is None else TitleRule((WHOLE_CHAPTER,), name))
        rules = with_marks(base, "title", marks, self.page, self.pages, adding=True) or base
        edited = self._edited("title", Draft(rules, base, marks, draft.cuts))
        return edited._without_one_work_in_url() if name is None else edited

    def set_adding(self, is_adding: bool) -> Self:
        editor = replace(self, is_adding=is_adding)
        for side, draft in self.drafts.items():
            editor = editor.set_marks(side, draft.marks) if draft.is_touched and draft.marks else editor
        return editor

    def turn_to(self, page: Seen) -> Self:
        """Shows another page, on which a second layout can be marked."""

        def turned(side: Side, draft: Draft) -> Draft:
            marks = depict(draft.rules.side(side), page) or {}
            before = draft.before and turned(side, draft.before)
            return Draft(draft.rules, draft.rules, marks, is_touched=draft.is_touched, before=before)

        return replace(self, page=page, drafts={side: turned(side, draft) for side, draft in self.drafts.items()})

    def set_aside(self, page: Seen, is_aside: bool) -> Self:
        """Calls a page not a chapter, with all of its shape unless a chapter has that shape too; or takes that back."""
        address = address_of(page.url)
        if not is_aside:
            holding = {shape for shape in self.rules.aside if Aside([shape]).holds(address)}
            return replace(self, restored=self.restored | holding)
        placed = (each.page for each in self.projection.readings if each.status == "placed" and each.page != page)
        chapters = [address_of(each.url) for each in placed]
        *wide, alone = shapes(address)
        is_apart = bool(chapters) and all(
            (each.depth, each.names) != (address.depth, address.names) for each in chapters
        )
        shape = wide[0] if wide and is_apart else alone
        return replace(self, aside=(*self.aside, shape), restored=self.restored - {shape})

    def offer(self, suggestion: Suggestion, now: float) -> Self:
        """Takes an unasked suggestion. It fills only empty, untouched sides, and only just after opening."""
        editor = replace(self, suggestion=suggestion)
        if now - self.opened_at > BOUNDS.seconds_to_apply:
            return editor
        for side, draft in self._applicable(suggestion).items():
            if self.stored.side(side) is None and not self.drafts[side].is_touched and side not in self.dismissed:
                editor = editor._with(side, draft)
        return editor

    def apply(self, suggestion: Suggestion) -> Self:
        """Shows a suggestion that the reader asked for with Suggest, in place of the drafts."""
        applied = self._applicable(suggestion)
        drafts = {**self.drafts, **applied}
        return replace(self, suggestion=suggestion, drafts=drafts, dismissed=self.dismissed.difference(applied))

    def can_apply(self, suggestion: Suggestion) -> bool:
        return bool(self._applicable(suggestion))

    def clear(self, side: Side) -> Self:
        before = self.drafts[side].before
        return self if before is None else replace(self._with(side, before), dismissed=self.dismissed | {side})

    def obstacle(self, acknowledged: bool) -> Obstacle | None:
        """Why Save must wait, if it must."""
        if not all(draft.has_form for draft in self.drafts.values()):
            return "no_form"
        if self.rules == self.stored:
            return "unchanged"
        return "unsettled" if self.projection.count("unsettled") and not acknowledged else None

    def dismissed_by_saving(self) -> frozenset[Side]:
        offered = self.suggestion
        refused = (side for side in SIDES if offered and offered.side(side) not in (None, self.rules.side(side)))
        return self.dismissed.union(refused)

    def _applicable(self, suggestion: Suggestion) -> dict[Side, Draft]:
        """The suggested sides as drafts. They were verified together, so the page must depict them all."""
        rules = Rules(suggestion.title, suggestion.url)
        drafts = {}
        for side, draft in self.drafts.items():
            if rules.side(side) is None:
                continue
            if (marks := depict(rules.side(side), self.page)) is None:
                return {}
            drafts[side] = Draft(rules, rules, marks, before=draft.before or draft)
        return drafts

    def _without_one_work_in_url(self) -> Self:
        draft, url = self.drafts["url"], self.rules.url
        if url is None or not url.one_work:
            return self
        rules = Rules(url=replace(url, one_work=False) if url.layouts else None)
        return self._edited("url", Draft(rules, rules, draft.marks, draft.cuts))

    def _edited(self, side: Side, draft: Draft) -> Self:
        editor = self._with(side, replace(draft, is_touched=True))
        if not self.is_suggested(side):
            return editor
        # What the suggestion set aside stays so: the reader is mending it, not starting again.
        return replace(editor, dismissed=self.dismissed | {side}, aside=self.rules.aside)

    def _with(self, side: Side, draft: Draft) -> Self:
        return replace(self, drafts={**self.drafts, side: draft})
