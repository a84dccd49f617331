"""Walks the story's elements and keeps what a book can show. Nothing of the page's markup is copied through."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.model.pages import Rendered
from serialist.pages.clean.lines import LineCutter
from serialist.pages.clean.looks import PROPERTIES, TAGS, Look, looks_in
from serialist.pages.clean.whole_elements import WHOLE_TAGS, add_whole
from serialist.pages.clean.xhtml import Fragment
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document, siblings
from serialist.pages.parse.images import full_picture, link_target
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS, UNREAD_TAGS
from serialist.pages.parse.styles import Attributes, marked_in
from serialist.pages.parse.text import quoted
from serialist.pages.words.patterns import phrases

_INLINE = {tag: tag for tag in phrases("b|i|u|s|em|strong|sub|sup|small|code|kbd|samp|var|cite|q|mark|del|ins")}
_INLINE |= {"strike": "s", "tt": "code", "dfn": "i"}
_CONTAINERS = {tag: tag for tag in phrases("blockquote|ul|ol|li|dl|dt|dd|table|tr|td|th|figure")}
_CONTAINERS |= {"menu": "ul", "dir": "ul"}
_KNOWN_INLINE = phrases(
    "span|font|label|abbr|acronym|big|bdi|bdo|time|data|nobr|wbr|noscript|picture|source|rb|rt|rp|rtc|col|colgroup",
    "area|param|track|blink|marquee|slot|output|button|template",
)
_FRAMES = {"box": ("div", ' class="boxed"'), "quote": ("blockquote", "")}
_MASKED_ADDRESS = "/cdn-cgi/l/email-protection"
_SPACER_LINES = 2
_SENTENCE_END = tuple('.!?…"”’。！？」』')
_NOTE = ' class="author-note"'

_PLAIN: Look = {}


@dataclass(slots=True)
class _Open:
    """An element being walked, and what to undo at its end."""

    children: Iterator[LexborNode]
    inline: int = 0
    outer_block: tuple[str, str] | None = None
    containers: int = 0
    keeps_lines: bool = False
    suffix: tuple[str, str, str] | None = None


class Renderer:
    def __init__(
        self,
        document: Document,
        cutter: LineCutter | None = None,
        marks: Mapping[int, tuple[str, str, str]] | None = None,
    ) -> None:
        """`marks` holds the note's name, and the markup and text, of the reference that follows an element."""
        self.out = Fragment(cutter)
        self.referred: set[str] = set()
        """The names of the notes whose marks were written."""
        self._document = document
        self._marks = marks or {}
        self._looks: Mapping[int, Look] = {}
        self._newline: str | None = None
        self._keeps_lines = 0

    def result(self) -> Rendered:
        html = self.out.html()
        return Rendered(html, "\n\n".join(self.out.paragraphs), tuple(self.out.images))

    def render_aside(self, node: LexborNode, looks: Mapping[int, Look], attributes: str = _NOTE) -> None:
        self.out.open_block("aside", attributes)
        self.render(node, looks)
        self.out.close_block()

    def render(self, container: LexborNode, looks: Mapping[int, Look]) -> None:
        """Adds what is inside the element."""
        out, self._looks = self.out, looks
        self._newline = _paragraph_break(container)
        stack = [_Open(container.iter(include_text=True))]
        plain: list[str] = []
        while stack:
            for node in stack[-1].children:
                tag = node.tag or "-"
                # Most paragraphs are text alone, and can skip the walk.
                if tag == "p":
                    child = node.first_child
                    text = (child.text_content or "").strip() if child is not None and child.next is None else None
                    if child is None and _is_blank_paragraph(node, self._document):
                        out.add_plain(plain)
                        plain = []
                        out.add_gap(1)
                        continue
                    if text and not (self._keeps_lines or ((looks or node.attributes) and self._is_set_apart(node))):
                        plain.append(text)
                        continue
                if plain:
                    if tag == "-text" and (node.text_content or "").isspace():
                        continue
                    out.add_plain(plain)
                    plain = []
                if tag == "-text":
                    self._write(node.text_content or "")
                elif tag == "br":
                    out.break_line()
                    if node.mem_id in self._document.beside_cuts:
                        out.cancel_gap()
                elif tag[0] != "-" and (entered := self._enter(node, tag)):
                    stack.append(entered)
                    break
            else:
                if plain:
                    out.add_plain(plain)
                    plain = []
                self._leave(stack.pop())
        out.end_paragraph()

    def _is_set_apart(self, paragraph: LexborNode) -> bool:
        attributes = paragraph.attributes
        return bool(
            self._looks.get(paragraph.mem_id) or "dir" in attributes or roles.hints_of("p", attributes) & roles.NOTE
        )

    def _write(self, text: str) -> None:
        if self._keeps_lines and self._newline is None and not text.isspace():
            pieces, between = text.split("\n"), self.out.break_line
        elif self._newline is not None:
            pieces, between = re.split(self._newline, text), self.out.end_paragraph
        else:
            self.out.write(text)
            return
        for index, piece in enumerate(pieces):
            if index:
                between()
            self.out.write(piece)

    def _enter(self, node: LexborNode, tag: str) -> _Open | None:
        out, attributes = self.out, node.attributes
        if tag in WHOLE_TAGS and add_whole(out, self._document, node, tag, attributes):
            return None
        mark = self._marks.get(node.mem_id) if self._marks else None
        look = self._looks.get(node.mem_id, _PLAIN) if self._looks else _PLAIN
        if "space" in look:
            out.end_paragraph()
            out.add_gap(_SPACER_LINES)
            if look["space"] == "instead":
                return None
        if (tag in UNREAD_TAGS and not mark) or (tag in ("div", "ins") and node.first_child is None):
            if tag in ("div", "ins", "iframe"):
                out.cancel_gap()
            if tag == "div":
                out.end_paragraph()
            return None
        entered = _Open(node.iter(include_text=True), suffix=mark)
        if tag in BLOCK_TAGS or "block" in look:
            self._open_block(entered, tag, attributes, look)
        elif tag == "a" and not mark:
            self._open_link(entered, node, attributes)
        elif tag in _INLINE:
            if "plain" not in look:
                self._open_inline(entered, _INLINE[tag])
        elif tag not in _KNOWN_INLINE and tag != "a" and (prose := self._document.as_written(tag, attributes)):
            out.write(prose)
        if look:
            self._open_look(entered, look)
        return entered

    def _leave(self, entered: _Open) -> None:
        out = self.out
        for _ in range(entered.inline):
            out.close_inline()
        self._keeps_lines -= entered.keeps_lines
        if entered.suffix and not out.has_inline("a"):
            name, html, text = entered.suffix
            self.referred.add(name)
            out.embed(html, text)
        for _ in range(entered.containers):
            out.close_block()
        if entered.outer_block is not None:
            out.end_paragraph()
            out.block = entered.outer_block

    def _open_block(self, entered: _Open, tag: str, attributes: Attributes, look: Look) -> None:
        out = self.out
        out.end_paragraph()
        entered.outer_block = out.block
        frame = "box" if tag == "fieldset" else look.get("frame")
        if (
            tag not in _CONTAINERS
            and attributes
            and roles.hints_of(tag, attributes) & roles.NOTE
            and not out.is_in("aside")
        ):
            entered.containers += out.open_block("aside", _NOTE)
        elif frame and not out.is_in("div", "aside", "table"):
            entered.containers += out.open_block(*_FRAMES[frame])
        if tag in _CONTAINERS:
            entered.containers += out.open_block(_CONTAINERS[tag], _counts(tag, attributes))
        own = _block_attributes(tag, attributes, look) if attributes or look or tag == "center" else ""
        name = ("h2" if tag == "h1" else tag) if tag in HEADING_TAGS else "p"
        out.block = (name, own or ("" if tag in _CONTAINERS else out.block[1]))

    def _open_inline(self, entered: _Open, tag: str, attributes: str = "") -> None:
        if not self.out.has_inline(tag):
            self.out.open_inline(tag, attributes)
            entered.inline += 1

    def _open_look(self, entered: _Open, look: Look) -> None:
        for tag in TAGS:
            if tag in look:
                self._open_inline(entered, tag)
        if style := "; ".join(f"{name}: {look[name]}" for name in PROPERTIES if name in look):
            self._open_inline(entered, "span", f' style="{style}"')
        entered.keeps_lines = "lines" in look
        self._keeps_lines += entered.keeps_lines

    def _open_link(self, entered: _Open, link: LexborNode, attributes: Attributes) -> None:
        reference = attributes.get("href") or "#"
        url = None if reference.startswith("#") or _MASKED_ADDRESS in reference else self._document.resolve(reference)
        image = link.css_first("img") if url else None
        if url and (image is None or full_picture(self._document, image) != url) and (url := link_target(url)):
            self._open_inline(entered, "a", f" href={quoted(url)}")


def read_fragment(html: str, base_url: str) -> Rendered:
    """Markup that is all story, made safe and valid. Nothing is guessed to be clutter."""
    document = Document(base_url, html if html.startswith("<?xml") else f"<body>{html}")
    renderer = Renderer(document)
    body, styles = document.body, document.styles
    marked = marked_in(body)
    renderer.render(body, looks_in(body, marked, styles.inside(body, marked), styles))
    return renderer.result()


def html_to_text(html: str) -> str:
    """The plain text of a fragment, with a blank line between paragraphs."""
    return read_fragment(html, "http://localhost/").text


def _block_attributes(tag: str, attributes: Attributes, look: Look) -> str:
    direction = (attributes.get("dir") or "").lower()
    align = "center" if tag == "center" else look.get("text-align")
    return f' dir="{direction}"' * (direction in ("rtl", "ltr")) + f' style="text-align: {align}"' * bool(align)


def _is_blank_paragraph(node: LexborNode, document: Document) -> bool:
    """An empty paragraph between two others. Elsewhere it is what a stray end tag or a script left."""
    sides = [side.tag for forward in (False, True) for side in siblings(node, forward=forward, most=1)]
    return sides == ["p", "p"] and not node.attributes and node.mem_id not in document.beside_cuts


def _counts(tag: str, attributes: Attributes) -> str:
    names = ("colspan", "rowspan") if tag in ("td", "th") else ("start",) if tag == "ol" else ()
    return "".join(
        f' {name}="{value}"' for name in names if re.fullmatch(r"[1-9][0-9]{0,2}", value := attributes.get(name) or "")
    )


def _paragraph_break(container: LexborNode) -> str | None:
    """What separates paragraphs in a story that is plain text, shown with its line ends kept."""
    if container.css_first("p,br,li,tr") is not None:
        return None
    text = container.text(deep=False).strip()
    if re.search(r"\S[ \t\r]*\n[ \t\r]*\n", text):
        return r"\n[ \t\r]*\n"
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return r"\n" if len(lines) > 1 and sum(line.endswith(_SENTENCE_END) for line in lines) > 0.6 * len(lines) else None
