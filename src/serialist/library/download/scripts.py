"""When one work's pages go to the browser, and what is remembered of that."""

from collections.abc import Callable
from dataclasses import dataclass, field

from serialist.core.discovery.checkpoint import Scripted
from serialist.core.discovery.events import Want
from serialist.model.network.browsing import Purpose, Shown
from serialist.model.network.fetching import Rendering, Response, Visit
from serialist.model.pages import Page, Source

NEEDS_SCRIPTS = "The site's scripts need to be run for the rest."
_OF_TEXT = frozenset(("text_by_script", "comic_in_script", "comic_on_canvas"))
_OF_LIST = frozenset(("list_absent", "list_goes_on", "list_short", "list_partial", "list_scripted"))
_GROWTH = 1.05
_SCRAP = 150


@dataclass(slots=True)
class Scripts:
    needed_for: set[Scripted] = field(default_factory=set)
    """What the site's scripts are known to add to. It is kept between runs."""
    no_browser: str | None = None
    """What to install, if the browser was wanted and there is none."""
    is_missed: bool = False
    """It was wanted because of what a page showed, and not only for want of anything else to try."""
    visit: Visit = field(default_factory=Visit)
    _views: dict[str, Shown] = field(default_factory=dict)

    def calls_for_browser(self, page: Page, want: Want) -> bool:
        """Whether the page, as the site sent it, shows that its scripts have more."""
        if page.obstacle:
            return page.obstacle == "script_shell"
        codes, is_look = {doubt.code for doubt in page.doubts}, want.why == "look"
        needs_links = is_look or want.why == "links" or want.is_walked
        if page.kind != "chapter":
            is_empty = page.kind == "other" and not is_look and not page.forwards_to
            is_known = ("list" if is_look else "text") in self.needed_for
            return "list_absent" in codes or (
                page.may_change and bool(is_empty or is_known or codes & (_OF_LIST | _OF_TEXT))
            )
        return bool(
            codes & _OF_TEXT
            or "text" in self.needed_for
            or (page.may_change and "text_cut_short" in codes)
            or (is_look and codes & {"list_scripted", "list_absent"})
            or (needs_links and ("next_scripted" in codes or "links" in self.needed_for))
        )

    def rendering(
        self, want: Want, read: Callable[[Source], Page], shell: Response | None, *, is_adult: bool
    ) -> Rendering:
        from serialist.pages.browsing.steering import ReaderSteering  # Heavy: few sites need it.

        purpose: Purpose = (
            "look" if want.why == "look" else "links" if want.is_walked or want.why == "links" else "story"
        )
        return Rendering(ReaderSteering(purpose, read, self._views, is_adult), self.visit, shell)

    def is_no_use_unrendered(self, page: Page) -> bool:
        """Whether it is a chapter whose text is known to need the scripts, or that is all but empty without them."""
        is_bare = not page.images and len(page.text) < _SCRAP and any(doubt.is_loss for doubt in page.doubts)
        return page.kind == "chapter" and (is_bare or "text" in self.needed_for)

    def note_missed(self) -> None:
        """Has later runs read the site's scripts too. Without them, a short page would show no sign of it."""
        self.is_missed = True
        self.needed_for.add("unknown")

    def learn(self, plain: Page | None, rendered: Page) -> None:
        """Notes what the scripts have added, so that pages which show no sign of that are rendered too."""
        if plain is None or plain.obstacle == "age_gate":
            return
        if rendered.kind == "contents":
            self.needed_for |= {"list"} if len(rendered.chapters) > len(plain.chapters) else set()
        elif rendered.kind == "chapter":
            if len(rendered.text) > _GROWTH * len(plain.text) + 40 or len(rendered.images) > len(plain.images):
                self.needed_for.add("text")
            if (rendered.next and not plain.next) or (rendered.previous and not plain.previous):
                self.needed_for.add("links")
