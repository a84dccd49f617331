"""Turns the story's element into the chapter: cleans it, lifts its notes, and renders it."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.pages.clean.adverts import LONGEST_ADVERT, is_advert
from serialist.pages.clean.notes import author_notes, take_footnotes
from serialist.pages.clean.pruning import drop_clutter, drop_edge_links, drop_hidden, wrappers
from serialist.pages.clean.rendering import Rendered, Renderer
from serialist.pages.find.link_roles import is_navigation_label, read_label
from serialist.pages.find.obstacle import notices_around
from serialist.pages.find.title import Heading, clean_title
from serialist.pages.parse.document import Document, detach, is_inside, siblings
from serialist.pages.parse.text import squashed, text_of
from serialist.pages.words import clutter_words

ADVERT_DROPPED = "Dropped as an advert"
_LONGEST_STOCK = 130
_BAR_BREAK = re.compile(r"[|\[\]]")
_SEPARATORS = frozenset("|[]/ \xa0,")


@dataclass(slots=True)
class Lines:
    """Decides which lines of the story's element are not story, and remembers the adverts among them."""

    title: str = ""
    names: set[str] = field(default_factory=set)
    adverts: tuple[str, ...] | None = None
    """None keeps every advert."""
    site: str = ""
    """A line that promotes this host is an advert."""
    dropped: list[str] = field(default_factory=list)

    def __call__(self, line: str, kept: int) -> bool:
        if len(line) > (LONGEST_ADVERT if kept < 2 or self.site or self.adverts else _LONGEST_STOCK):
            return False
        if (
            kept < 2
            and len(line) < len(self.title) + 60
            and (self._is_heading(line) or clutter_words.DATELINE.match(line))
        ):
            return True
        if len(line) < 60 and self._is_control(line):
            return True
        if self.adverts is None:
            return False
        is_suspect = self.site or not line.isascii() or line.startswith(clutter_words.STOCK_OPENINGS)
        if (is_suspect and self._is_stock_advert(line)) or (self.adverts and is_advert(line, self.adverts)):
            self.dropped.append(line)
            return True
        return False

    def _is_stock_advert(self, line: str) -> bool:
        if len(line) < _LONGEST_STOCK and clutter_words.STOCK_NOTICE.search(line):
            return True
        return (
            "." in self.site
            and self.site in (lowered := line.lower())
            and bool(clutter_words.PROMOTION_WORDS.search(lowered))
        )

    def _is_heading(self, line: str) -> bool:
        key, title = squashed(clean_title(line, self.names)), squashed(self.title)
        if not key or not title or line[0] in '"“「':
            return False
        return key == title or (
            len(key) > 0.4 * len(title)
            and not line.endswith((".", "。"))
            and (title.startswith(key) or title.endswith(key))
        )

    def _is_control(self, line: str) -> bool:
        """What is left of a bar of links: its separators, and the label of a link that leads nowhere yet."""
        if line[-1] in '."”。」!?':
            return False
        if "|" in line and _SEPARATORS.issuperset(line):
            return True
        if line.lower().strip("-–— ") in clutter_words.ADVERT_LABELS:
            return True
        labels = [label for piece in _BAR_BREAK.split(line) if (label := piece.strip())]
        labels = labels if len(labels) > 1 and all(map(is_navigation_label, labels)) else [line]
        return any(role and role.unit == "chapter" and role.strength == 10 for role in map(read_label, labels))


@dataclass(frozen=True, slots=True)
class Extract:
    story: Rendered
    notices: list[str]
    reasons: list[str]
    doubts: tuple[Doubt, ...] = ()
    wanted_sheets: tuple[str, ...] = ()


def extract(
    document: Document,
    node: LexborNode,
    heading: Heading,
    lines: Lines,
    neighbours: set[str],
    *,
    with_notes: bool = True,
) -> Extract:
    """This changes the document, so it comes after all else that reads the page."""
    whole = node.text().strip()
    size = len(whole)
    if lines.site.encode() not in whole.encode().lower():  # Bytes are lowered several times sooner.
        lines.site = ""
    footnotes = take_footnotes(document, node)
    hidden = drop_hidden(document, node, size)
    notices = notices_around(node, size)
    before, after = (author_notes(node, after=side) if with_notes else [] for side in (False, True))
    if heading.node is not None and heading.node.mem_id != node.mem_id and is_inside(heading.node, node):
        _drop_masthead(heading.node, node)
    drop_clutter(document, node, size, neighbours)
    for level in wrappers(node, size):
        drop_edge_links(document, level)
        _drop_small_print(level)

    renderer = Renderer(document, lines, footnotes.marks)
    renderer.render(node)
    for name, note in footnotes.notes.items():
        renderer.out.open_block("aside", f' role="doc-footnote" id="{name}"')
        if isinstance(note, str):
            renderer.out.write(note)
        else:
            renderer.render(note)
        renderer.out.close_block()
    story = renderer.result()
    if footnotes.notes:
        story = Rendered(_without_dangling_references(story.html), story.text, story.images)
    if (before or after) and story.html:
        parts = [_note(document, note) for note in before] + [story] + [_note(document, note) for note in after]
        story = Rendered(
            "\n".join(part.html for part in parts if part.html),
            story.text,
            tuple(url for part in parts for url in part.images),
        )
    counts = (
        ("hidden elements dropped", hidden),
        ("footnotes", len(footnotes.notes)),
        ("author's notes kept", len(before + after)),
    )
    reasons = [f"{what.capitalize()}: {count}." for what, count in counts if count]
    return Extract(story, notices, reasons + [f"{ADVERT_DROPPED}: {line!r}" for line in lines.dropped])


def _note(document: Document, node: LexborNode) -> Rendered:
    drop_hidden(document, node, len(node.text()))
    renderer = Renderer(document)
    renderer.render_aside(node)
    return renderer.result()


def _without_dangling_references(html: str) -> str:
    present = set(re.findall(r'<aside role="doc-footnote" id="([^"]+)"', html))
    return re.sub(
        r'<a role="doc-noteref" href="#([^"]+)">([^<]*)</a>',
        lambda match: match[0] if match[1] in present else match[2],
        html,
    )


def _drop_masthead(heading: LexborNode, story: LexborNode) -> None:
    """Removes the heading, and the crumbs and menus that stand above it in the same element."""
    level: LexborNode | None = heading
    while level is not None and level.mem_id != story.mem_id:
        for above in list(siblings(level, forward=False, most=12)):
            if len(text_of(above)) < 300 and above.css_first("a[href],form,select") is not None:
                detach(above)
        level = level.parent
    if len(heading.text()) < 400:
        detach(heading)


def _drop_small_print(story: LexborNode) -> None:
    for forward, edge in ((True, story.first_child), (False, story.last_child)):
        if edge is None:
            return
        for node in [edge] * edge.is_element_node + list(siblings(edge, forward=forward, most=3)):
            text = node.text().strip()
            if len(text) < 250 and (
                clutter_words.is_small_print(text.lower()) or (node.tag == "address" and story.tag == "body")
            ):
                detach(node)
