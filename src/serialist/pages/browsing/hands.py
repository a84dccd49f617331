"""Looks into a tab and acts in it, through hands.js."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

import msgspec

from serialist.model.network.browsing import BrowsingError, Tab
from serialist.pages.browsing.controls import Control

_T = TypeVar("_T")
_MOST_SCROLL_STEPS = 600


class State(msgspec.Struct, frozen=True):
    url: str
    destination: str | None
    """Where the last press would have led."""
    size: int
    digest: int
    """These two are of the story's text and pictures."""
    links: int
    """How many different ones the page has shown."""
    headings: list[str]
    pictures: list[int]
    """The story's large ones, by their numbers as controls."""
    paragraphs: list[int]
    """The digests of its first long ones."""

    def is_like(self, other: "State") -> bool:
        """Whether both show one text, though an effect may be changing a few of its words."""
        shared = len(set(self.paragraphs) & set(other.paragraphs))
        return self.digest == other.digest or shared > max(3, 0.7 * len(self.paragraphs))


@cache
def _script() -> str:
    return files(__package__).joinpath("hands.js").read_text(encoding="utf-8")


class Hands:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.shortfall = ""
        """What could not be drawn out of the page."""

    async def reach_in(self) -> None:
        """Waits for the page, and from then on keeps it from leaving."""
        await self.tab.settle()
        await self.tab.evaluate(_script())
        await self._do("guard", True)

    async def controls(self) -> list[Control]:
        return await self._ask(list[Control], "controls")

    async def state(self) -> State:
        return await self._ask(State, "state")

    async def press(self, number: int, *, probes: bool = False) -> State:
        """With `probes`, even a move to another of the app's own routes is only noted."""
        await self._do("press", [number, probes])
        if probes and (state := await self.state()).destination:
            return state
        await self.tab.settle()
        return await self.state()

    async def agree(self, control: Control) -> None:
        """Answers an age gate, which may load the page again."""
        await self.tab.consent()
        await self._do("guard", False)
        await self._do("tick", control.number)
        await self._do("press", [control.number, False])
        await self.reach_in()

    async def destinations(self, controls: Sequence[Control]) -> list[str | None]:
        """Where each control leads. It stops after two that lead nowhere."""
        return await self._ask(list[str | None], "destinations", [each.number for each in controls])

    async def scroll(self) -> State:
        await self._do("scroll", _MOST_SCROLL_STEPS)
        await self.tab.settle()
        return await self.state()

    async def forget_rows(self) -> None:
        """Only the rows that are shown from now on belong to the list."""
        await self._do("forgetRows")

    async def keep(self, *, drops_hidden: bool = False, is_list: bool = False) -> None:
        """Copies the page as it is now. `add_part`, `link` and `drop` change that copy, and `html` gives it."""
        await self._do("keep", [drops_hidden, is_list])

    async def add_part(self) -> None:
        await self._do("addPart")

    async def link(self, targets: Iterable[tuple[Control, str]]) -> None:
        await self._do("link", [[control.number, url] for control, url in targets])

    async def drop(self, controls: Iterable[Control]) -> None:
        await self._do("drop", [each.number for each in controls])

    async def html(self) -> str:
        return await self._ask(str, "html")

    async def _do(self, action: str, argument: object = None) -> object:
        return await self.tab.evaluate(f"argument => serialistHands.{action}(argument)", argument)

    async def _ask(self, shape: type[_T], action: str, argument: object = None) -> _T:
        try:
            return msgspec.convert(await self._do(action, argument), shape)
        except (msgspec.ValidationError, UnicodeError):
            raise BrowsingError("The page's scripts keep the browser from reading it.") from None
