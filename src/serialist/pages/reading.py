"""One page being read: the steps that the quick and the thorough way have in common."""

from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.pages import Listing, Overrides, Page
from serialist.pages.clean.extraction import Extract, Lines, extract
from serialist.pages.clean.rendering import Rendered
from serialist.pages.find import metadata
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.links import find_navigation, target_of
from serialist.pages.find.neighbours import numbered_neighbour
from serialist.pages.find.obstacle import Verdict
from serialist.pages.find.title import Heading
from serialist.pages.parse.document import Document, detach
from serialist.pages.parse.json_data import embedded_neighbour
from serialist.pages.template.template import Template


class Reading:
    def __init__(self, document: Document, template: Template | None, overrides: Overrides) -> None:
        self.document = document
        self.template = template or Template()
        self.has_template = template is not None
        self.overrides = overrides
        self.navigation = find_navigation(document)
        self.reasons = self.navigation.reasons
        self.doubts = self.navigation.doubts
        self.wanted_sheets: tuple[str, ...] = ()
        self.categories = metadata.categories_of(document)
        if overrides.next:
            self._follow_override(overrides.next)
        elif not (self.navigation.next and self.navigation.previous):
            self._find_neighbours_elsewhere()
        for selector in overrides.drop:
            matches = [node for node in document.body.css(selector) if node.tag != "body"]
            self.reasons.append(f"Your selector {selector!r} dropped {len(matches)} elements.")
            for node in matches:
                detach(node)

    def extract(
        self,
        node: LexborNode,
        heading: Heading,
        names: set[str],
        *,
        with_notes: bool = True,
        document: Document | None = None,
    ) -> Extract:
        lines = Lines(heading.text, names)
        if not self.overrides.keep_repeated:
            lines.adverts, lines.site = self.template.adverts, self.document.site
        neighbours = {url for url in (self.navigation.next, self.navigation.previous) if url}
        found = extract(document or self.document, node, heading, lines, neighbours, with_notes=with_notes)
        self.reasons += found.reasons
        self.doubts += found.doubts
        self.wanted_sheets += found.wanted_sheets
        return found

    def chapter(self, title: str, story: Rendered, node: LexborNode | None, *, fits: bool = False) -> Page:
        """The page as a chapter, with all that is cheap to know."""
        document, navigation = self.document, self.navigation
        language = self.template.language or metadata.language_of(document, story.text)
        given = [self.overrides.contents_url] if self.overrides.contents_url else []
        return Page(
            url=document.url,
            kind="chapter",
            title=title,
            work_title=self.template.work_title,
            language=language,
            right_to_left=metadata.is_right_to_left(document, node, language),
            published=metadata.published_at(document, node),
            canonical=next(iter(metadata.head_urls(document, "canonical")), None),
            html=story.html,
            text=story.text,
            images=story.images,
            next=navigation.next,
            next_fragment=navigation.next_fragment,
            previous=navigation.previous,
            first=navigation.first,
            last=navigation.last,
            forwards_to=navigation.forwards_to,
            wanted_sheets=self.wanted_sheets,
            doubts=tuple(self.doubts),
            next_is_part=navigation.next_is_part,
            previous_is_part=navigation.previous_is_part,
            links_by_date=navigation.by_date,
            contents=tuple(dict.fromkeys([*given, *navigation.contents, *self.template.contents])),
            categories=self.categories,
            fits_template=fits,
            reasons=tuple(self.reasons),
        )

    def settle(self, heading: Heading) -> Heading:
        """Completes the title from the drop-down of chapters, and the neighbours from the title's number."""
        document, navigation = self.document, self.navigation
        if heading.node is None and (listing := find_dropdown(document)):
            heading = Heading(next((link.title for link in listing.links if document.is_here(link.url)), heading.text))
        labelled = {control.role.direction for control in navigation.controls}
        if not (navigation.next or "next" in labelled or self.overrides.next):
            navigation.next = numbered_neighbour(document, heading.text, 1)
            if navigation.next:
                self.reasons[0] = "The next link was known by its chapter number."
        if not (navigation.previous or "previous" in labelled):
            navigation.previous = numbered_neighbour(document, heading.text, -1)
            if navigation.previous:
                self.reasons[1] = "The previous link was known by its chapter number."
        return heading

    def _follow_override(self, selector: str) -> None:
        document = self.document
        links = (node.css_first("a[href]") or node for node in document.tree.css(selector))
        url = next((url for node in links if (url := target_of(document, node)) and not document.is_here(url)), None)
        self.navigation.next_is_part &= url == self.navigation.next
        self.navigation.next, self.navigation.next_fragment, self.navigation.by_date = url, "", False
        self.reasons[0] = f"Your selector {selector!r} gave {'the next link' if url else 'no next link'}."

    def _find_neighbours_elsewhere(self) -> None:
        document, navigation = self.document, self.navigation
        before, after = _neighbours(document, find_dropdown(document))
        where = "the drop-down of chapters"
        if not (before or after or navigation.next or navigation.previous):
            before, after = embedded_neighbour(document, "prev"), embedded_neighbour(document, "next")
            where = "the page's JSON"
        if after and not navigation.next:
            navigation.next, self.reasons[0] = after, f"The next chapter is named in {where}."
        if before and not navigation.previous:
            navigation.previous, self.reasons[1] = before, f"The previous chapter is named in {where}."


def blocked(page: Page, verdict: Verdict) -> Page:
    """The page without its text, which must never be stored as the chapter."""
    return replace(
        page,
        kind="blocked",
        obstacle=verdict[0],
        html="",
        text="",
        images=(),
        is_comic=False,
        reasons=(verdict[1], *page.reasons),
    )


def _neighbours(document: Document, listing: Listing | None) -> tuple[str | None, str | None]:
    urls = [None, *(link.url for link in listing.links), None] if listing else []
    place = next((index for index, url in enumerate(urls) if url and document.is_here(url)), None)
    return (None, None) if place is None else (urls[place - 1], urls[place + 1])
