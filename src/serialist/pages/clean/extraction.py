"""Turns the story's element into the chapter: cleans it, lifts its notes, and renders it."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.doubts import Doubt
from serialist.model.pages import Rendered
from serialist.model.text import counted
from serialist.pages.clean import linked_sheets, pruning, shown
from serialist.pages.clean.adverts.finder import Adverts
from serialist.pages.clean.counters import drop_counters
from serialist.pages.clean.edits import Edits
from serialist.pages.clean.lines import LineCutter, Lines
from serialist.pages.clean.looks import looks_in
from serialist.pages.clean.notes.author_notes import author_notes
from serialist.pages.clean.notes.footnotes import take_footnotes
from serialist.pages.clean.notes.note_marks import Footnotes
from serialist.pages.clean.rendering import Renderer
from serialist.pages.find.names.title import Heading
from serialist.pages.find.obstacle import notices_around
from serialist.pages.parse.document import Document
from serialist.pages.parse.styles import marked_in


@dataclass(frozen=True, slots=True)
class Extract:
    story: Rendered
    notices: list[str]
    reasons: list[str]
    doubts: tuple[Doubt, ...] = ()
    wanted_sheets: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """The adverts that were taken out."""


def extract(
    document: Document,
    node: LexborNode,
    heading: Heading,
    lines: Lines,
    neighbours: set[str],
    *,
    with_notes: bool = True,
) -> Extract:
    """The page is left as it was found."""
    styles, marked = document.full_styles, marked_in(node)
    styled = styles.inside(node, marked)
    with Edits(document) as edits:
        counts = {"Pieces of text written by CSS": shown.add_generated_text(edits, styled)}
        counts["Boxes put in the order that CSS gives"] = shown.put_in_order(edits, node, styled)
        counts["Counts of comments dropped"] = drop_counters(edits, node, marked, styled)
        size = len(text := node.text().strip())
        footnotes = take_footnotes(edits, node, text, marked, styled)
        counts["Footnotes"] = len(footnotes.notes)
        counts["Hidden elements dropped"] = shown.drop_hidden(edits, node, marked, styled, size, footnotes.bodies)
        notices = notices_around(node, size)
        before, after = (author_notes(node, after=side) if with_notes else [] for side in (False, True))
        counts["Author's notes kept"] = len(before + after)
        pruning.prune(edits, node, heading, size, neighbours)

        text = node.text(separator="\n")
        adverts = _adverts(document, lines, text)
        renderer = Renderer(document, LineCutter(lines, adverts, text), footnotes.marks)
        renderer.render(node, looks_in(node, marked, styled, styles))
        story = _with_footnotes(renderer, footnotes)
        if (before or after) and story.html:
            parts = [*(_note(edits, note) for note in before), story, *(_note(edits, note) for note in after)]
            html = "\n".join(part.html for part in parts if part.html)
            story = Rendered(html, story.text, tuple(url for part in parts for url in part.images))
        doubts = linked_sheets.doubt_about_gaps(document, node, marked)
        doubts += linked_sheets.doubt_about_decoys(document, node, marked)
        wanted = linked_sheets.wanted_sheets(document, node, marked)
    if footnotes.unfound:
        message = f"The text of {counted(footnotes.unfound, 'footnote')} is not in the page, so the book lacks it."
        doubts.append(Doubt("notes_missing", document.url, f"{message} Read it on the site."))
    dropped = tuple(adverts.dropped) if adverts else ()
    doubts += [_spliced_advert(document, line) for line in adverts.doubted[:1]] if adverts else []
    reasons = [f"{what}: {count}." for what, count in counts.items() if count]
    reasons += [f"Dropped as an advert: {line!r}" for line in dropped]
    return Extract(story, notices, reasons, tuple(doubts), wanted, dropped)


def _adverts(document: Document, lines: Lines, text: str) -> Adverts | None:
    """None if there is nothing to look for."""
    if lines.adverts is None:
        return None
    names = {document.stated("og:site_name") or "", max(lines.site.split(".")[:-1] or [""], key=len)}
    adverts = Adverts(lines.adverts, names, text)
    return None if adverts.is_idle else adverts


def _spliced_advert(document: Document, line: str) -> Doubt:
    message = f"An advert seems to be worked into the sentence “{line[:80]}”. It was kept, so that no story is lost."
    return Doubt("advert_in_text", document.url, message)


def _with_footnotes(renderer: Renderer, footnotes: Footnotes) -> Rendered:
    """Adds the notes whose marks are in the story. A mark whose note is empty stays as text."""
    if not footnotes.notes:
        return renderer.result()
    for name, note in footnotes.notes.items():
        if name in renderer.referred:
            renderer.render_aside(note, {}, f' role="doc-footnote" id="{name}"')
    story = renderer.result()
    present = set(re.findall(r'<aside role="doc-footnote" id="([^"]+)"', story.html))
    html = re.sub(
        r'<a role="doc-noteref" href="#([^"]+)">([^<]*)</a>',
        lambda match: match[0] if match[1] in present else match[2],
        story.html,
    )
    return Rendered(html, story.text, story.images)


def _note(edits: Edits, node: LexborNode) -> Rendered:
    styles, marked = edits.document.full_styles, marked_in(node)
    styled = styles.inside(node, marked)
    shown.drop_hidden(edits, node, marked, styled, len(node.text()))
    renderer = Renderer(edits.document)
    renderer.render_aside(node, looks_in(node, marked, styled, styles))
    return renderer.result()
