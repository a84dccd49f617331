"""Draws out all of a list of chapters."""

from collections import Counter

from serialist.model.labels.chapters import names_chapter, split_label
from serialist.pages.browsing import controls
from serialist.pages.browsing.controls import Control
from serialist.pages.browsing.hands import Hands, State

MOST_STEPS = 1_000


def named_rows(shown: list[Control]) -> dict[str, Control]:
    """The rows that a script works, by name. That is the chapter's number, since a title or a date may change."""
    found, seen = {}, Counter[str]()
    for row in controls.chapter_rows(shown):
        name = (names_chapter(row.label) and split_label(row.label)[0]) or row.label
        seen[name] += 1
        found[name if seen[name] == 1 else f"{name} ~{seen[name]}"] = row
    return found


class ListOpener:
    def __init__(self, hands: Hands, until: str | None = None) -> None:
        """With `until`, it stops as soon as the row of that name is there."""
        self.rows: dict[str, Control] = {}
        """Those that a script works, as they are now."""
        self.all_rows: dict[str, Control] = {}
        """With those that have come and gone."""
        self.spent: list[Control] = []
        """The controls that have shown all that they had."""
        self.links: list[tuple[Control, str]] = []
        """Those that turned out to lead to other pages."""
        self._hands, self._until = hands, until
        self._shown: list[Control] = []
        self._links = self._steps = 0

    async def open_all(self) -> None:
        """Opens the list's tab, and then presses and scrolls for as long as that brings rows."""
        hands = self._hands
        await self._has_grown(await hands.state())
        for control in controls.list_openers(self._shown):
            if self._is_over or await self._step(control):
                break
        await hands.forget_rows()
        self._links, self.all_rows = (await hands.state()).links, dict(self.rows)
        await self._extend()
        tried: set[tuple[str, str]] = set()
        while not self._is_over:
            untried = [each for each in controls.list_sections(self._shown) if (each.kind, each.label) not in tried]
            onward = untried or [
                control for control, role in controls.steps(self._shown, "next") if role.unit != "chapter"
            ]
            tried.update((each.kind, each.label) for each in untried[:1])
            if onward and await self._step(onward[0]):
                await self._extend()
            elif not untried:
                break
        if self._steps >= MOST_STEPS:
            hands.shortfall = f"The list was still growing after the limit of {MOST_STEPS:,} steps."

    @property
    def _is_over(self) -> bool:
        return self._steps >= MOST_STEPS or self._until in self.rows

    async def _extend(self) -> None:
        idle: set[int] = set()
        while not self._is_over:
            if control := next((c for c in controls.list_extenders(self._shown) if c.number not in idle), None):
                if await self._step(control):
                    self.spent.append(control)
                else:
                    idle.add(control.number)
                    self._steps += 20  # A page may have one for each of its rows.
            elif not await self._step(None):
                return

    async def _step(self, control: Control | None) -> bool:
        """Presses the control, or else scrolls. True if that brings rows."""
        hands, refused = self._hands, len(self._hands.tab.refusals)
        self._steps += 1
        state = await (hands.press(control.number) if control else hands.scroll())
        self.links += [(control, state.destination)] if control and state.destination else []
        if not (has_grown := await self._has_grown(state)) and (refusals := hands.tab.refusals[refused:]):
            hands.shortfall = f"The rest of the list could not be loaded. {refusals[0]}"
        return has_grown

    async def _has_grown(self, state: State) -> bool:
        links, rows = self._links, len(self.all_rows)
        self._links, self._shown = state.links, await self._hands.controls()
        self.rows = named_rows(self._shown)
        self.all_rows |= self.rows
        return self._links > links or len(self.all_rows) > rows
