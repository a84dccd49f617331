"""The seam between the browser, which runs a page, and the steering, which knows what a reader would do in it."""

from dataclasses import dataclass
from typing import Literal, Protocol

Purpose = Literal["look", "links", "story"]
"""What a page is rendered for: all that it has, a chapter's text and neighbours, or its text alone."""

RENDERED = "serialist:rendered"
"""The `<meta>` name that marks a rendered page. Its content says what could not be had, if anything."""


@dataclass(frozen=True, slots=True)
class Shown:
    """What a tab has come to show."""

    url: str
    html: str
    status: int = 200


class BrowsingError(Exception):
    """The page can't be had in the browser. The message is for the reader."""


class Tab(Protocol):
    asked_url: str
    loaded: list[bytes]
    """The JSON that the page's scripts have got from its own site."""
    refusals: list[str]
    """Why some data that they asked of it was not given."""

    @property
    def url(self) -> str: ...

    async def evaluate(self, function: str, argument: object = None) -> object: ...

    async def settle(self) -> None:
        """Waits until the page has stopped asking and changing."""

    async def consent(self) -> None:
        """From now on the cookies that scripts set go to the site, as the answer to an age gate must."""


class Steering(Protocol):
    @property
    def name(self) -> str:
        """Two that have one name make the same of a page."""

    def recall(self, url: str) -> Shown | None:
        """The page at this address, if an earlier tab has shown it on its way."""

    def may_post(self, url: str) -> bool: ...

    async def steer(self, tab: Tab) -> Shown: ...
