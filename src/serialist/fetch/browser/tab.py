"""One page in the browser, and the wait for its scripts to finish."""

import asyncio
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Self

import msgspec

from serialist.fetch.browser.traffic import Traffic
from serialist.fetch.cookies import Cookie
from serialist.model.network.browsing import BrowsingError

if TYPE_CHECKING:
    from playwright import async_api

# In milliseconds.
_LOOK_EVERY = 50
_QUIET = 150
_QUIET_AT_FIRST = 300
_QUIET_WHILE_EMPTY = 3_000
_FOR_TIMERS = 4_000
_FOR_A_STEP = 4_000
_FOR_THE_FIRST_STEP = 15_000
_FOR_A_CALL = 120_000
_ENOUGH_TEXT = 80


@cache
def _activity_script() -> str:
    return files(__package__).joinpath("activity.js").read_text(encoding="utf-8")


class BrowserTab:
    def __init__(self, page: "async_api.Page", traffic: Traffic) -> None:
        self._page, self._traffic = page, traffic
        self.asked_url, self.loaded, self.refusals = traffic.page_url, traffic.loaded, traffic.refusals
        self._has_settled = self._is_restless = False

    @classmethod
    async def open(cls, context: "async_api.BrowserContext", traffic: Traffic) -> Self:
        await context.route("**/*", traffic.serve)
        await context.add_init_script(_activity_script())
        # Scripts copy a form's token from a cookie. The reader's own cookies stay out of their reach.
        if cookies := [each for each in traffic.cookies() if each.name and not each.is_readers]:
            lines = [f"{each.name}={each.value}; path=/" for each in cookies]
            await context.add_init_script(
                f"if (window === top && !document.cookie) for (const line of {msgspec.json.encode(lines).decode()})"
                " document.cookie = line"
            )
        page = await context.new_page()
        await page.goto(traffic.page_url, wait_until="commit")
        return cls(page, traffic)

    @property
    def url(self) -> str:
        return self._page.url

    async def evaluate(self, function: str, argument: object = None) -> object:
        return await asyncio.wait_for(self._page.evaluate(function, argument), _FOR_A_CALL / 1000)

    async def settle(self) -> None:
        """Time spent on our own fetches is not counted. A page that never rests is given less time after that."""
        is_first, self._has_settled = not self._has_settled, True
        limit = _FOR_THE_FIRST_STEP if is_first else 2 * _QUIET if self._is_restless else _FOR_A_STEP
        before, quiet, spent = None, 0, 0
        while spent < limit:
            await asyncio.sleep(_LOOK_EVERY / 1000)
            await self._traffic.wait()
            if self._traffic.failure:
                raise BrowsingError(self._traffic.failure.reason)
            changes, timers, size = await self._activity()
            now, spent = (changes, self._traffic.answered), spent + _LOOK_EVERY
            quiet = quiet + _LOOK_EVERY if now == before and changes >= 0 else 0
            before, needed = now, _QUIET_AT_FIRST if is_first else _QUIET
            if is_first and size < _ENOUGH_TEXT:
                needed = _QUIET_WHILE_EMPTY
            if quiet >= needed and not (timers and spent < _FOR_TIMERS):
                return
            if size >= _ENOUGH_TEXT and changes >= 0 and spent >= _FOR_A_STEP:
                break
        self._is_restless = True

    async def _activity(self) -> tuple[int, int, int]:
        from playwright.async_api import Error  # Optional: the `browser` extra.

        try:
            reading = self._page.evaluate("serialistActivity.read()")
            return msgspec.convert(await asyncio.wait_for(reading, _FOR_THE_FIRST_STEP / 1000), tuple[int, int, int])
        except (Error, msgspec.ValidationError):  # It is on its way to another page.
            if self._page.is_closed():
                raise
            return -1, 0, 0

    async def consent(self) -> None:
        self._has_settled = False
        self._traffic.cookies_of_scripts = self._cookies

    async def _cookies(self) -> list[Cookie]:
        return [
            Cookie(each["name"], each["value"], each["domain"].lstrip("."), each["domain"][0] == ".", each["path"])
            for each in await self._page.context.cookies(self.asked_url)
        ]
