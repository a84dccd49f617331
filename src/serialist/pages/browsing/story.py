"""Draws out all of a chapter: scrolls to its end, presses "read more", and turns its pages."""

from collections.abc import Callable
from dataclasses import dataclass

from serialist.model.labels.chapters import names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.model.urls import page_key
from serialist.pages.browsing import controls
from serialist.pages.browsing.controls import Control
from serialist.pages.browsing.hands import Hands, State
from serialist.pages.find.links.labels import Direction

MOST_STEPS = 300
MOST_TURNS = 5_000
_PAGE_COUNT = lazy_pattern(r"(?i)(?:page|p\.|p[aá]gina|seite)? ?\d+ ?(?:/|of|de|von) ?\d+|page \d+|第? ?\d+ ?[页頁]")


@dataclass(frozen=True, slots=True)
class Ending:
    """What comes after a chapter's last page."""

    url: str | None = None
    """The next chapter's address."""
    shown: State | None = None
    """The next chapter, which the page now shows in place of this one."""
    is_titled: bool = False


def headings_of(state: State) -> list[str]:
    return [text for each in state.headings if (text := _PAGE_COUNT.sub("", each).strip(" -–—·|:()"))]


class StoryReader:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self._seen: set[int] = set()

    async def read(
        self, *, is_view: bool = False, is_one_chapter: bool = False, until: Callable[[State], bool] | None = None
    ) -> Ending:
        """Keeps the chapter that is shown, with all its pages up to the one for which `until` holds.

        `is_view` leaves out what the page hides. With `is_one_chapter`, only a chapter's heading ends it.
        """
        hands = self._hands
        state, following = await self._extend(is_view)
        if following:
            return following
        headings = set(headings_of(state))
        self._seen.add(state.digest)
        while len(self._seen) < MOST_TURNS:
            refused = len(hands.tab.refusals)
            moved, unit = await self._turn("next", state, by_chapter=until is None)
            if moved is None or moved.destination:
                self._note_refusal(refused)
                return Ending(moved.destination if moved else None)
            fresh = [each for each in headings_of(moved) if each not in headings]
            is_titled = any(map(names_chapter, fresh)) or (bool(fresh) and unit != "page" and not is_one_chapter)
            if unit == "chapter" or is_titled or (until and until(moved)):
                return Ending(shown=moved, is_titled=is_titled)
            await hands.add_part()
            state = moved
        hands.shortfall = f"Its pages went on after the limit of {MOST_TURNS:,}."
        return Ending()

    async def go_back(self) -> tuple[str | None, bool]:
        """Turns back as far as it goes. Returns the previous chapter's address, if any, and whether it has turned."""
        state, start = await self._hands.state(), self._hands.tab.asked_url
        self._seen, has_turned = {state.digest}, False
        for _ in range(MOST_TURNS):
            moved, _unit = await self._turn("previous", state)
            if moved is None:
                break
            # The app may believe that it has gone on to the next chapter, and so first comes back to this one.
            if moved.destination and (page_key(moved.destination) != page_key(start) or has_turned):
                return moved.destination, has_turned
            state, has_turned = moved, True
        self._seen = set()
        return None, has_turned

    async def _turn(self, direction: Direction, state: State, *, by_chapter: bool = True) -> tuple[State | None, str]:
        """Presses the first control that leads somewhere new, and says whether it is for a page or a chapter."""
        shown = await self._hands.controls()
        turners = [(control.number, str(role.unit)) for control, role in controls.steps(shown, direction)]
        if direction == "next" and len(state.pictures) == 1 and all(unit == "chapter" for _, unit in turners):
            turners[:0] = [
                (each.number, "page") for each in shown if each.number in state.pictures and each.is_harmless
            ]
        for number, unit in (each for each in turners if by_chapter or each[1] != "chapter"):
            moved = await self._hands.press(number, probes=True)
            if moved.destination or (moved.size and moved.digest not in self._seen):
                self._seen.add(moved.digest)
                return moved, unit
        return None, ""

    async def _extend(self, is_view: bool) -> tuple[State, Ending | None]:
        """Scrolls and presses until the text stops growing, or the next chapter begins to come in below it."""
        hands, pressed = self._hands, list[Control]()
        state = await hands.state()
        idle: set[int] = set()
        for _ in range(MOST_STEPS):
            await hands.keep(drops_hidden=is_view)
            await hands.drop(pressed)
            refused = len(hands.tab.refusals)
            control = next((c for c in controls.text_extenders(await hands.controls()) if c.number not in idle), None)
            after = await (hands.press(control.number) if control else hands.scroll())
            has_moved = page_key(after.url) != page_key(state.url)
            fresh = [each for each in headings_of(after) if each not in headings_of(state)]
            if has_moved or (any(map(names_chapter, fresh)) and any(map(names_chapter, state.headings))):
                return state, Ending(after.url if has_moved else None)
            if after.size > state.size or (after.size == state.size and after.digest != state.digest):
                pressed += [control] if control else []
                state = after
                continue
            self._note_refusal(refused)
            if control is None or len(idle) > 3:
                return state, None
            idle.add(control.number)
        hands.shortfall = f"The text was still growing after the limit of {MOST_STEPS} steps."
        return state, None

    def _note_refusal(self, before: int) -> None:
        if refusals := self._hands.tab.refusals[before:]:
            self._hands.shortfall = f"The rest could not be loaded. {refusals[0]}"
