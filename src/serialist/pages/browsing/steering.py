"""Takes a tab from its address to the whole page: all of its list, or all of its chapter with its neighbours.

Some books are one page, whose script shows a chapter at a time. Each such chapter is a *view*, with an address that we
make up, and the page itself is given as their contents.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from serialist.model.labels.chapters import names_chapter
from serialist.model.network.browsing import BrowsingError, Purpose, Shown, Tab
from serialist.model.pages import Link, Page, Source
from serialist.model.text import counted
from serialist.model.urls import clean_url, page_key, view_of, view_url
from serialist.pages.browsing import controls, markup
from serialist.pages.browsing.controls import Control
from serialist.pages.browsing.hands import Hands, State
from serialist.pages.browsing.lists import ListOpener, named_rows
from serialist.pages.browsing.story import StoryReader, headings_of
from serialist.pages.parse.limits import UnreadablePageError
from serialist.pages.parse.roles import words_of
from serialist.pages.words.action_words import POSTS_AN_ACT

_MOST_CHAPTER_DATA = 300_000
_MOST_VIEW_CHARACTERS = 100_000_000
_TURNED = "#"
"""Opens the name of a view that only a "next" button reaches. Its number follows."""


@dataclass(slots=True)
class ReaderSteering:
    purpose: Purpose
    read: Callable[[Source], Page]
    views: dict[str, Shown] = field(default_factory=dict)
    """Those that were passed on the way to another, by key. One download's steerings share them."""
    is_adult: bool = False

    @property
    def name(self) -> str:
        return self.purpose

    def recall(self, url: str) -> Shown | None:
        return self.views.get(page_key(url))

    def may_post(self, url: str) -> bool:
        return POSTS_AN_ACT.search(words_of(url[:500])) is None

    async def steer(self, tab: Tab) -> Shown:
        hands = Hands(tab)
        await hands.reach_in()
        return await _Tour(self, hands).run()


class _Tour:
    def __init__(self, steering: ReaderSteering, hands: Hands) -> None:
        self._steering, self._hands, self._url = steering, hands, hands.tab.asked_url
        self._story = StoryReader(hands)
        self._digests: set[int] = set()
        """Of what was shown before and after rows were pressed."""

    async def run(self) -> Shown:
        hands, steering = self._hands, self._steering
        html, page = await self._look()
        if page.obstacle == "age_gate" and steering.is_adult and (yes := controls.age_answer(await hands.controls())):
            await hands.agree(yes)
            html, page = await self._look()
        if (name := view_of(self._url)) is not None:
            return await self._view(name)
        self._url = clean_url((await hands.state()).url)
        if page.obstacle not in (None, "script_shell", "placeholder"):
            return self._shown(html)
        is_placed = page.next or page.previous or names_chapter(page.title)
        if steering.purpose != "look" or (page.kind == "chapter" and is_placed):
            return await self._chapter(page, html)
        return await self._front(page)

    async def _look(self, *, is_list: bool = False) -> tuple[str, Page]:
        await self._hands.keep(is_list=is_list)
        html = await self._hands.html()
        return html, await self._read(html)

    async def _read(self, html: str, loaded: Sequence[bytes] = ()) -> Page:
        body = markup.finished(html, "", {}, loaded).encode(errors="replace")
        source = Source(clean_url(self._hands.tab.url), body, "text/html; charset=utf-8")
        with suppress(UnreadablePageError):
            return await asyncio.to_thread(self._steering.read, source)
        return Page(self._url, "other")

    def _shown(self, html: str, **relations: str | None) -> Shown:
        loaded = self._hands.tab.loaded
        if self._steering.purpose != "look" and sum(map(len, loaded)) > _MOST_CHAPTER_DATA:
            loaded = []
        return Shown(self._url, markup.finished(html, self._hands.shortfall, relations, loaded))

    async def _chapter(self, page: Page, html: str) -> Shown:
        hands, purpose = self._hands, self._steering.purpose
        is_linked = bool(page.next or page.previous) or purpose != "look"
        rows = {} if is_linked else named_rows(await hands.controls())
        ending = await self._story.read(is_one_chapter=is_linked)
        html, is_in_turns = await hands.html(), ending.shown is not None
        if is_linked:
            previous = None if page.previous or purpose == "story" else (await self._story.go_back())[0]
            return self._shown(html, next=ending.url, prev=previous)
        previous, has_turned = await self._story.go_back()
        if not (ending.url or previous or page.chapters):
            opener = ListOpener(hands)
            await opener.open_all()
            rows = opener.all_rows or rows
            is_pager = all(name.isdecimal() for name in rows) and names_chapter(page.title)
            if rows and not is_pager and (listed := await self._rows_listed(page, html, opener, rows)):
                return listed
            if links := (await self._look(is_list=True))[1].chapters:
                return self._shown(markup.with_list(html, links))
            if (is_in_turns or has_turned) and (contents := await self._turn_through(page, html)):
                return contents
        return self._shown(html, next=ending.url, prev=previous)

    async def _rows_listed(self, page: Page, html: str, opener: ListOpener, rows: dict[str, Control]) -> Shown | None:
        """A chapter's page with its list, if a script works that list's rows."""
        if targets := await self._destinations(rows):
            links = [Link(url, row.label) for row, url in targets]
            return self._shown(markup.with_list(html, links))
        return await self._contents_of_views(page, html, opener)

    async def _front(self, page: Page) -> Shown:
        """A page that is no chapter of a series, as far as it shows at first."""
        hands, opener = self._hands, ListOpener(self._hands)
        await opener.open_all()
        html, opened = await self._look(is_list=True)
        if not (opened.chapters or opener.rows) and (start := await self._start_reading()):
            if start.destination:
                return self._shown(html, first=start.destination)
            return await self._chapter((await self._look())[1], html)
        await hands.drop(opener.spent)
        await hands.link(opener.links)
        if len(opener.all_rows) > len(opened.chapters):
            targets = await self._destinations(opener.rows)
            if not targets and (contents := await self._contents_of_views(page, html, opener)):
                return contents
            await hands.link(targets)
            listed = (await self._read(await hands.html(), hands.tab.loaded)).chapters
            if targets and (lacking := len(opener.all_rows) - len(listed)) > 0:
                hands.shortfall = f"{counted(lacking, 'row')} of the list are locked, or lead to no address."
        elif not opened.chapters and page.kind == "chapter":
            return await self._chapter(page, html)
        return self._shown(await hands.html())

    async def _start_reading(self) -> State | None:
        before = await self._hands.state()
        for control in controls.starters(await self._hands.controls()):
            after = await self._hands.press(control.number, probes=True)
            if after.destination or (after.size and after.digest != before.digest):
                return after
        return None

    async def _destinations(self, rows: dict[str, Control]) -> list[tuple[Control, str]]:
        """Each row with its address. None has one if they are views."""
        free = [row for row in rows.values() if not row.is_locked]
        self._digests = {(await self._hands.state()).digest}
        found = await self._hands.destinations(free)
        if not any(found):
            return []
        if found.count(None) == 1 and self._url not in found:  # An app doesn't go to where it is.
            found = [url or self._url for url in found]
        return [(row, url) for row, url in zip(free, found, strict=False) if url]

    async def _contents_of_views(self, page: Page, html: str, opener: ListOpener) -> Shown | None:
        """The contents, if the rows show different texts."""
        hands = self._hands
        await hands.tab.settle()
        self._digests.add((await hands.state()).digest)
        for row in [row for row in opener.rows.values() if not row.is_locked][:3]:
            self._digests |= {(await hands.press(row.number, probes=True)).digest} if len(self._digests) < 2 else set()
        if len(self._digests) < 2:
            return None
        links = [Link(view_url(self._url, name), row.label) for name, row in opener.all_rows.items()]
        return self._contents(page, html, links)

    def _contents(self, page: Page, html: str, links: list[Link]) -> Shown:
        made = markup.contents_page(html, page.work_title, links)
        return Shown(self._url, markup.finished(made, self._hands.shortfall, {}))

    async def _turn_through(self, page: Page, html: str) -> Shown | None:
        """Reads from the first chapter to the last by the "next" button. Returns their contents, or the only one."""
        links = await self._keep_every_view()
        if len(links) == 1:
            return self._shown(await self._hands.html())
        return self._contents(page, html, links)

    async def _keep_every_view(self) -> list[Link]:
        hands, views, size = self._hands, self._steering.views, 0
        await self._story.go_back()
        states = [await hands.state()]
        while True:
            ending = await self._story.read(is_view=True)
            shown = await self._as_view(view_url(self._url, f"{_TURNED}{len(states)}"))
            views[page_key(shown.url)], size = shown, size + len(shown.html)
            if ending.shown is None:
                break
            if size > _MOST_VIEW_CHARACTERS:
                hands.shortfall = f"It stops after {counted(len(states), 'chapter')}, at the limit of 100 MB."
                break
            states.append(ending.shown)
        constant = set.intersection(*(set(headings_of(each)) for each in states))
        titles = (next((each for each in headings_of(state) if each not in constant), "") for state in states)
        return [
            Link(view_url(self._url, f"{_TURNED}{number}"), title or f"Part {number}")
            for number, title in enumerate(titles, 1)
        ]

    async def _as_view(self, url: str) -> Shown:
        await self._hands.drop(controls.chapter_rows(await self._hands.controls()))
        relations = {"contents": url.partition("#")[0]}
        return Shown(url, markup.finished(await self._hands.html(), self._hands.shortfall, relations))

    async def _view(self, name: str) -> Shown:
        hands, url = self._hands, self._url
        absent = Shown(url, "", HTTPStatus.NOT_FOUND)
        if name.startswith(_TURNED) and name[1:].isdecimal():
            if not controls.steps(await hands.controls(), "next"):
                await self._start_reading()
            await self._keep_every_view()
            return self._steering.recall(url) or absent
        opener = ListOpener(hands, until=name)
        await opener.open_all()
        if not opener.all_rows and await self._start_reading():
            await opener.open_all()
        if (row := opener.rows.get(name)) is None:
            return absent
        if row.is_locked:
            raise BrowsingError("Its row is marked as locked or for sale, so it was not pressed.")
        refused, hands.shortfall = len(hands.tab.refusals), ""
        await hands.press(row.number)
        if refusals := hands.tab.refusals[refused:]:
            raise BrowsingError(f"Its text could not be loaded. {refusals[0]}")
        ending = await self._story.read(is_view=True, until=lambda _: True)
        if ending.shown and not ending.is_titled:
            # That may be its second page or the next chapter, which the next row shows.
            names = list(opener.rows)
            following = await self._press_row(names[(names.index(name) + 1) % len(names)])
            is_next = following.is_like if following else lambda _: False
            if not is_next(ending.shown) and await self._press_row(name):
                await StoryReader(hands).read(is_view=True, is_one_chapter=True, until=is_next)
        return await self._as_view(url)

    async def _press_row(self, name: str) -> State | None:
        """What it shows; None if it can't be pressed."""
        row = named_rows(await self._hands.controls()).get(name)
        return await self._hands.press(row.number) if row and not row.is_locked else None
