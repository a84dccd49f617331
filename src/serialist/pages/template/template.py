"""What is learned about a site from several of its chapters, as data that can be stored."""

import json
from dataclasses import asdict, dataclass, field

import msgspec
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from serialist.model.errors import InputError
from serialist.model.pages import Overrides
from serialist.pages.find.comics.pictures import Usual
from serialist.pages.parse.document import siblings
from serialist.pages.parse.selectors import frame_of

_VERSION = 2
_READABLE_VERSIONS = (1, _VERSION)


@dataclass(frozen=True, slots=True)
class Template:
    body: str | None = None
    """The selector of the story's element. A comic or a forum has none."""
    frames: tuple[str, ...] = ()
    """What surrounds that element. A redesign may keep the selector, but hardly this."""
    heading: str | None = None
    """The selector of the chapter's heading."""
    affixes: tuple[str, ...] = ()
    """The site's names, squashed, which are cut from either end of a title."""
    adverts: tuple[str, ...] = ()
    """One spelling of each line that recurs and is not story."""
    work_title: str | None = None
    language: str | None = None
    contents: tuple[str, ...] = ()
    """Where every sample says that the contents may be."""
    is_comic: bool = False
    thread_starter: str | None = None
    surroundings: dict[str, tuple[int, int]] = field(default_factory=dict, hash=False)
    """The least and the most text in each part of the page around the story. See `residual`."""
    constant: frozenset[int] = frozenset()
    """The hashes of the lines that every sample has."""
    pictures: Usual | None = None
    furniture: tuple[str, ...] = ()
    """The site's own lines at the story's edges."""
    idle: tuple[str, ...] = ()
    """The start tags of the regions that never lead to a neighbouring chapter. See `idle_regions`."""
    is_shared: bool = False
    """The story's element holds other things too, so that each page must be read in full."""

    def story_in(self, tree: LexborHTMLParser) -> LexborNode | None:
        matches = tree.css(self.body) if self.body else []
        if len(matches) != 1 or frame_of(node := matches[0]) not in self.frames:
            return None
        # A page of a manual may have two sections where the samples had one.
        after = next(siblings(node, forward=True, most=1), None)
        is_continued = after is not None and node.tag == after.tag == "section" and "class" not in after.attributes
        return None if is_continued and ":nth" in (self.body or "") else node

    def to_json(self) -> str:
        return json.dumps({"version": _VERSION, **asdict(self)}, sort_keys=True, default=sorted)

    @classmethod
    def from_json(cls, text: str) -> "Template | None":
        """None for a later version's or a damaged one, which is then learned again."""
        try:
            fields = msgspec.json.decode(text, type=dict[str, object])
            template = msgspec.convert(fields, cls)
        except (ValueError, RecursionError):
            return None
        selectors = [selector for selector in (template.body, template.heading) if selector is not None]
        is_sound = all(map(is_selector, selectors)) and all(tag[1:2].isalpha() for tag in template.idle)
        return template if fields.get("version") in _READABLE_VERSIONS and is_sound else None


def is_selector(text: str) -> bool:
    try:
        LexborHTMLParser("<p>").css(text)
    except (SelectolaxError, ValueError):
        return False
    return bool(text.strip())


def check_overrides(overrides: Overrides) -> None:
    for selector in (overrides.body, overrides.next, *overrides.drop, *overrides.keep):
        if selector is not None and not is_selector(selector):
            raise InputError(f"{selector!r} is not a CSS selector. Write one such as 'div.chapter' or '#text'.")
