"""What a page holds, as read from its bytes."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from serialist.model.doubts import Doubt
from serialist.model.facts import Facts

PageKind = Literal["chapter", "contents", "blocked", "other"]
Obstacle = Literal[
    "bot_check", "error_page", "login", "paywall", "script_shell", "age_gate", "placeholder", "scrambled"
]
ListSource = Literal["contents", "sidebar", "dropdown", "json", "archive", "feed", "sitemap"]
LONGEST_PANEL = 12
"""A box of other works beside a page has at most this many links."""
SHEET_TYPE, SCRIPT_TYPE = "text/css", "text/javascript"
Role = Literal["work", "author"]


class Name(Struct, frozen=True):
    text: str
    role: Role
    features: tuple[tuple[str, float], ...] = ()
    """Where and how the page says it, for the weights of its role to judge."""


@dataclass(frozen=True, slots=True)
class Source:
    """A page as fetched."""

    url: str
    body: bytes
    content_type: str = ""
    sheets: tuple["Source", ...] = ()
    """Those of its linked style sheets that have been fetched, and of its scripts those that load more into it."""


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    title: str = ""
    volume: str | None = None
    locked: bool = False
    fragment: str = ""
    """The `#place` that the site's link has. It is no part of the chapter's address."""
    date: str = field(default="", compare=False)
    """When its row says that it was posted or changed."""


@dataclass(frozen=True, slots=True)
class Listing:
    """One list of chapters, in reading order, each once."""

    source: ListSource
    links: tuple[Link, ...]
    more: tuple[str, ...] = ()
    """The list's other pages, as far as this page names them, in the pager's order."""
    newest_first: bool = False
    """The site prints it newest first, so its later pages hold earlier chapters."""
    confidence: float = 1.0
    """That these links are one work's chapters, judged by this page alone."""
    is_panel: bool = False
    """It stands beside the page's matter, under a heading such as "Popular" or "Recent posts"."""
    goes_on: bool = False
    """A control such as "Load more" promises further chapters, and names no address that `more` could hold."""
    stated_count: int | None = None
    """How many chapters the page says that the work has."""


class WorkList(Struct, frozen=True):
    """What a page shows of being a list of works."""

    links: tuple[Link, ...]
    """Those whose rows say how many chapters they have, or whose they are."""
    more: tuple[str, ...] = ()
    is_owned: bool = False
    """It is somebody's page, such as an author's."""
    is_sure: bool = False
    """They can't be one work's parts."""
    goes_on: bool = False


class Post(Struct, frozen=True):
    """One of the thread starter's story posts on a forum page."""

    anchor: str
    title: str
    html: str
    text: str
    images: tuple[str, ...] = ()
    category: str | None = None
    """The forum's name for posts that stand beside the main story, such as "Side story"."""


@dataclass(frozen=True, slots=True, order=True)
class Consent:
    """What a reader sends to pass an age gate."""

    url: str
    form: tuple[tuple[str, str], ...] | None = None
    """The fields to post. Without them, the address is a link."""


@dataclass(frozen=True, slots=True)
class Overrides:
    """A reader's corrections for one site. Selectors are CSS; `drop` and `keep` also take `[text="…"]`."""

    contents_url: str | None = None
    body: str | None = None
    next: str | None = None
    drop: tuple[str, ...] = ()
    keep_repeated: bool = False
    """Keep the lines that recur across chapters, which are otherwise dropped as adverts."""
    keep: tuple[str, ...] = ()
    """What is added to the story, wherever on the page it stands."""


@dataclass(frozen=True, slots=True)
class Page:
    """All that was read from a page. Every URL is absolute, and every text is plain unless it is named `html`."""

    url: str
    kind: PageKind
    obstacle: Obstacle | None = None
    title: str = ""
    work_title: str | None = None
    author: str | None = None
    language: str | None = None
    right_to_left: bool = False
    cover: str | None = None
    description: str | None = None
    """As its `<meta>` states it, which may be the site's slogan."""
    summary: str | None = None
    facts: Facts | None = None
    """These two are of the work, on the page that stands for it."""
    published: float | None = None
    canonical: str | None = None
    html: str = ""
    """The story without its heading, as a safe XHTML fragment that is valid in an EPUB 3 body.

    An author's note is `<aside class="author-note">`. A footnote is `<a role="doc-noteref" href="#ID">` and
    `<aside role="doc-footnote" id="ID">`. A contents page has its own prose here, if it has any.
    """
    text: str = ""
    """The story as plain text, without the author's notes that stand outside it."""
    images: tuple[str, ...] = ()
    """The `src` of each image in `html`, in order."""
    is_comic: bool = False
    is_thread: bool = False
    """A page of a forum thread. Its story is in `posts`, and a page of replies alone has none."""
    posts: tuple[Post, ...] = ()
    next: str | None = None
    next_fragment: str = ""
    previous: str | None = None
    first: str | None = None
    last: str | None = None
    """Where a "Latest" or "Last" control leads."""
    forwards_to: str | None = None
    """The page is no chapter itself: a refresh, a script or an announcement's one link sends the reader there."""
    links: tuple[Link, ...] = ()
    """Every link within the site, each once, in the page's order. Empty if the page was read by its template."""
    next_is_part: bool = False
    """`next` continues this same chapter."""
    previous_is_part: bool = False
    links_by_date: bool = False
    """`next` and `previous` are a blog theme's links to neighbouring posts, which may cross into another serial."""
    links_say_chapter: bool = False
    """They are labelled as leading to a chapter."""
    contents: tuple[str, ...] = ()
    """Where the work's contents page may be, likeliest first."""
    listings: tuple[Listing, ...] = ()
    """The chapter lists on this page, best first. A chapter page may have one too."""
    works: WorkList | None = None
    is_whole_story: bool = False
    """It says that its work has this one chapter."""
    categories: tuple[Link, ...] = ()
    """The categories, series or tags that this post itself is filed under."""
    feeds: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    """Everything on the page that may name the work or its author, for sibling pages to weigh."""
    wanted_sheets: tuple[str, ...] = ()
    """Linked style sheets that could change the story, and that the source lacks."""
    scripts: tuple[str, ...] = ()
    """The addresses of the site's own scripts."""
    may_change: bool = False
    """It has scripts that could show more, and they have not been run."""
    consent: Consent | None = None
    """The way through, if it is an age gate."""
    doubts: tuple[Doubt, ...] = ()
    fits_template: bool = False
    """It was read with the template that was passed in."""
    is_costly: bool = False
    """Reading it took so long that it is neither read again in this run, nor learned from."""
    reasons: tuple[str, ...] = ()
    """Why each choice was made, in words for the reader."""

    @property
    def chapters(self) -> tuple[Link, ...]:
        return self.listings[0].links if self.listings else ()


class Rendered(Struct, frozen=True):
    html: str = ""
    text: str = ""
    images: tuple[str, ...] = ()
