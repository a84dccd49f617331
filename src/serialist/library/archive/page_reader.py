"""Reads one work's pages, with its site's overrides and its learned template."""

from collections.abc import Callable
from dataclasses import dataclass

from serialist.core.discovery.checkpoint import WatchedPage
from serialist.model.pages import Obstacle, Overrides, Page, Source
from serialist.model.urls import clean_url
from serialist.pages.read import read_page
from serialist.pages.template.template import Template

OBSTACLES: dict[Obstacle, str] = {
    "bot_check": "The site showed a bot check, which Serialist does not defeat. Try later, or pass --cookies.",
    "error_page": "The site showed an error page in its place.",
    "login": "The site asks for a log-in. Pass your own with --cookies FILE.",
    "paywall": "It is a paid chapter, and the site shows only a teaser.",
    "age_gate": "The site asks the reader to confirm their age. If you are of age, add --adult.",
    "placeholder": "The site shows only a notice that it is not there yet. `serialist update` fetches it once it is.",
    "scrambled": "The site scrambles its text, which Serialist does not undo.",
    "script_shell": "The page is empty even after its scripts have run.",
}
GATE_STAYS = (
    "The site's age gate could not be passed by its own link or form. Pass it in a browser, and use --cookies FILE."
)


@dataclass(frozen=True, slots=True)
class FetchedPage:
    source: Source
    page: Page
    etag: str | None = None
    last_modified: str | None = None
    moved_permanently: bool = False

    @property
    def url(self) -> str:
        return clean_url(self.source.url)

    def watched(self) -> WatchedPage:
        return WatchedPage(self.url, "", self.etag, self.last_modified)


@dataclass(slots=True)
class PageReader:
    overrides: Callable[[str], Overrides]
    template: Template | None = None
    _costly: tuple[Source, Page] | None = None

    def read(self, source: Source, *, in_full: bool = False) -> Page:
        """Parses one page. `in_full` also looks for lists and the work's details, which the template skips."""
        if self._costly and self._costly[0] == source and not (in_full and self._costly[1].fits_template):
            return self._costly[1]
        template = None if in_full else self.template
        page = read_page(source, template=template, overrides=self.overrides(source.url), may_be_contents=in_full)
        if page.is_costly:
            self._costly = source, page
        return page
