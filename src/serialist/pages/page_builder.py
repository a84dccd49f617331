"""Gathers what is found on one page into a `Page`. A full read and a read by template both use it."""

from dataclasses import replace

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.pages import Overrides, Page, Rendered
from serialist.pages.clean.extraction import Extract, extract
from serialist.pages.clean.kept import Kept
from serialist.pages.clean.lines import Lines
from serialist.pages.find import metadata
from serialist.pages.find.dropdowns import find_dropdown
from serialist.pages.find.links.navigation import complete_navigation, navigation_of
from serialist.pages.find.names.about import PageNames, describe_page
from serialist.pages.find.names.title import Heading
from serialist.pages.find.names.title_text import without_work
from serialist.pages.find.obstacle import choose_obstacle, reason_for
from serialist.pages.find.scrambling import signs_in_text
from serialist.pages.find.script_effects import may_change, own_scripts
from serialist.pages.find.signs import Signs
from serialist.pages.find.text_doubts import text_doubts
from serialist.pages.parse.by_words import selected
from serialist.pages.parse.document import Document, detach
from serialist.pages.template.edge_lines import drop_furniture
from serialist.pages.template.template import Template


class PageBuilder:
    def __init__(self, document: Document, template: Template | None, overrides: Overrides) -> None:
        self.document = document
        self.template = template or Template()
        self.has_template = template is not None
        self.overrides = overrides
        self.navigation = navigation_of(document, overrides.next)
        self.reasons: list[str] = []
        self.doubts: list[Doubt] = []
        self.wanted_sheets: tuple[str, ...] = ()
        self.categories = metadata.categories_of(document)
        for selector in overrides.drop:
            matches = selected(document.body, selector)
            self.reasons.append(f"Your selector {selector!r} dropped {len(matches)} elements.")
            for node in matches:
                detach(node)
        self.kept = Kept(document, overrides.keep)

    def settle(self, heading: Heading, story: LexborNode | None) -> Heading:
        """Completes a chapter's title from the drop-down of chapters, and its neighbours from its title."""
        document = self.document
        if heading.node is None and (listing := find_dropdown(document)):
            heading = Heading(next((link.title for link in listing.links if document.is_here(link.url)), heading.text))
        complete_navigation(document, self.navigation, heading.text, story, self.overrides.next)
        return heading

    def describe(self, heading: Heading, names: set[str], *, is_contents: bool = False) -> PageNames:
        """What the page says of its work. Extraction changes the page, so this comes first."""
        work = self.template.work_title
        if self.template.is_comic and work and not is_contents:  # Each of its pages is read in full, so this adds up.
            return PageNames(replace(heading, text=without_work(heading.text, work)), work)
        return describe_page(self.document, heading, names, self.navigation, self.categories, is_contents=is_contents)

    def drop_furniture(self, story: LexborNode) -> None:
        if self.template.furniture and not self.overrides.keep_repeated:
            lines = drop_furniture(story, self.template.furniture)
            self.reasons += [f"Dropped, since every chapter begins or ends with it: {line!r}" for line in lines]

    def extract(
        self,
        node: LexborNode,
        heading: Heading,
        names: set[str],
        *,
        with_notes: bool = True,
        document: Document | None = None,
    ) -> Extract:
        """Cleans and renders the element, and keeps what that had to say."""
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
        story = self.kept.added_to(story)
        language = self.template.language or metadata.language_of(document, story.text)
        return Page(
            url=document.url,
            kind="chapter",
            title=title,
            work_title=self.template.work_title,
            language=language,
            right_to_left=metadata.is_right_to_left(node, language),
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
            scripts=tuple(own_scripts(document)),
            may_change=may_change(document),
            doubts=(*navigation.doubts, *self.doubts),
            next_is_part=navigation.next_is_part,
            previous_is_part=navigation.previous_is_part,
            links_by_date=navigation.by_date,
            links_say_chapter=navigation.says_chapter,
            contents=tuple(dict.fromkeys([*navigation.contents, *self.template.contents])),
            categories=self.categories,
            fits_template=fits,
            reasons=(*navigation.reasons, *self.reasons),
        )


def named(page: Page, about: PageNames, known_title: str | None = None) -> Page:
    """The page with what it says of its work. `known_title` is the work's title as its other pages gave it."""
    return replace(
        page,
        work_title=known_title or about.work_title,
        author=about.author,
        cover=about.cover,
        description=about.description,
        names=about.names,
    )


def checked(document: Document, page: Page, signs: Signs, notices: list[str]) -> Page:
    """The page with its text's doubts, unless it turns out to forward the reader or to be an obstacle."""
    if page.kind == "chapter":
        signs = signs.union(signs_in_text(page.text))
    obstacle = choose_obstacle(document, page, signs, notices)
    if page.forwards_to and obstacle.value in (None, "script_shell", "placeholder"):
        reasons = (f"It forwards to {page.forwards_to}.", *page.reasons)
        return replace(page, kind="other", listings=(), doubts=(), reasons=reasons)
    if obstacle.value:
        # Its text must never be stored as the chapter, nor its links followed as a list.
        bare = replace(page, html="", text="", images=(), is_comic=False, listings=(), doubts=(), forwards_to=None)
        return replace(bare, kind="blocked", obstacle=obstacle.value, reasons=(reason_for(obstacle), *page.reasons))
    doubts = tuple(text_doubts(page, signs, obstacle, document.shortfall)) if page.kind == "chapter" else ()
    return replace(page, doubts=page.doubts + doubts) if doubts else page
