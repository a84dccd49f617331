"""Walks the story's elements and keeps what a book can show. Nothing of the page's markup is copied through."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from serialist.pages.clean.images import image_url, strict_url
from serialist.pages.clean.xhtml import Fragment, LineFilter
from serialist.pages.parse import roles
from serialist.pages.parse.document import Document
from serialist.pages.parse.roles import BLOCK_TAGS, HEADING_TAGS, UNREAD_TAGS
from serialist.pages.parse.styles import emphasis_of
from serialist.pages.parse.text import escape, printable, quoted, text_of, tidy

_INLINE = {
    **{
        tag: tag
        for tag in [
            "b",
            "i",
            "u",
            "s",
            "em",
            "strong",
            "sub",
            "sup",
            "small",
            "code",
            "kbd",
            "samp",
            "var",
            "cite",
            "q",
            "mark",
            "del",
            "ins",
        ]
    },
    "strike": "s",
    "tt": "code",
    "dfn": "i",
}
_CONTAINERS = {
    **{tag: tag for tag in ["blockquote", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "figure"]},
    "menu": "ul",
    "dir": "ul",
}
_KNOWN_INLINE = frozenset(
    [
        "span",
        "font",
        "label",
        "abbr",
        "acronym",
        "big",
        "bdi",
        "bdo",
        "time",
        "data",
        "nobr",
        "wbr",
        "noscript",
        "picture",
        "source",
        "rb",
        "rt",
        "rp",
        "rtc",
        "col",
        "colgroup",
        "area",
        "param",
        "track",
        "blink",
        "marquee",
        "slot",
        "output",
    ]
)
_ALIGNED = re.compile(r"text-align\s*:\s*(center|right)|(?:\btext-|align-?)(center|right)|\b(center)(?:ed)?\b(?![-:;])")
_SENTENCE_END = tuple('.!?…"”’。！？」』')
_LOOKS = frozenset(("class", "style", "align", "dir"))
_LONGEST_PLACEHOLDER = 2000
_NOTE = ' class="author-note"'

Attributes = dict[str, str | None]


@dataclass(frozen=True, slots=True)
class Rendered:
    html: str = ""
    text: str = ""
    images: tuple[str, ...] = ()


@dataclass(slots=True)
class _Open:
    """An element being walked, and what to undo at its end."""

    children: Iterator[LexborNode]
    inline: int = 0
    outer_block: tuple[str, str] | None = None
    is_container: bool = False
    suffix: tuple[str, str] | None = None


class Renderer:
    def __init__(
        self, document: Document, drops: LineFilter | None = None, marks: Mapping[int, tuple[str, str]] | None = None
    ) -> None:
        """`marks` holds the markup and text of the footnote reference that follows an element."""
        self.out = Fragment(drops)
        self._document = document
        self._marks = marks or {}
        self._newline: str | None = None

    def result(self) -> Rendered:
        html = self.out.html()
        return Rendered(html, "\n\n".join(self.out.paragraphs), tuple(self.out.images))

    def render_aside(self, node: LexborNode, attributes: str = _NOTE) -> None:
        self.out.open_block("aside", attributes)
        self.render(node)
        self.out.close_block()

    def render(self, container: LexborNode) -> None:
        """Adds what is inside the element."""
        out = self.out
        self._newline = _paragraph_break(container)
        stack = [_Open(container.iter(include_text=True))]
        plain: list[str] = []
        while stack:
            for node in stack[-1].children:
                tag = node.tag or "-"
                # Most paragraphs are text alone, and can skip the walk.
                if tag == "p":
                    child = node.first_child
                    text = child.text_content if child is not None and child.next is None else None
                    if text is not None and _LOOKS.isdisjoint(node.attributes):
                        plain.append(text.strip())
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
                elif tag[0] != "-" and (entered := self._enter(node, tag)):
                    stack.append(entered)
                    break
            else:
                if plain:
                    out.add_plain(plain)
                    plain = []
                self._leave(stack.pop())
        out.end_paragraph()

    def _write(self, text: str) -> None:
        if self._newline is None:
            self.out.write(text)
            return
        for index, piece in enumerate(re.split(self._newline, text)):
            if index:
                self.out.end_paragraph()
            self.out.write(piece)

    def _enter(self, node: LexborNode, tag: str) -> _Open | None:
        if tag in UNREAD_TAGS:
            return None
        out, attributes = self.out, node.attributes
        if tag in ("img", "hr", "pre", "ruby", "math") and self._add_whole(node, tag, attributes):
            return None
        entered = _Open(node.iter(include_text=True))
        if self._marks and (mark := self._marks.get(node.mem_id)):
            entered.suffix = mark
            if tag == "a":
                return entered
        if tag in BLOCK_TAGS:
            self._open_block(entered, tag, attributes)
        elif tag == "a":
            self._open_link(entered, attributes)
        elif tag in _INLINE:
            self._open_inline(entered, _INLINE[tag])
        elif tag not in _KNOWN_INLINE and (prose := self._document.as_written(tag, attributes)):
            out.write(prose)
        if attributes:
            for emphasis in self._emphasis(tag, attributes):
                self._open_inline(entered, emphasis)
        return entered

    def _leave(self, entered: _Open) -> None:
        out = self.out
        for _ in range(entered.inline):
            out.close_inline()
        if entered.suffix:
            out.embed(*(entered.suffix if not out.has_inline("a") else ("", "")))
        if entered.is_container:
            out.close_block()
        if entered.outer_block is not None:
            out.end_paragraph()
            out.block = entered.outer_block

    def _open_block(self, entered: _Open, tag: str, attributes: Attributes) -> None:
        out = self.out
        out.end_paragraph()
        entered.outer_block = out.block
        if tag in _CONTAINERS:
            entered.is_container = out.open_block(_CONTAINERS[tag], _counts(tag, attributes))
        elif attributes and roles.hints_of(tag, attributes) & roles.NOTE and not out.is_in("aside"):
            entered.is_container = out.open_block("aside", _NOTE)
        look = _look(tag, attributes) if attributes or tag == "center" else ""
        name = ("h2" if tag == "h1" else tag) if tag in HEADING_TAGS else "p"
        out.block = (name, look or ("" if tag in _CONTAINERS else out.block[1]))

    def _open_inline(self, entered: _Open, tag: str, attributes: str = "") -> None:
        if not self.out.has_inline(tag):
            self.out.open_inline(tag, attributes)
            entered.inline += 1

    def _open_link(self, entered: _Open, attributes: Attributes) -> None:
        reference = attributes.get("href") or "#"
        if not reference.startswith("#") and (url := self._document.resolve(reference)) and (url := strict_url(url)):
            self._open_inline(entered, "a", f" href={quoted(url)}")

    def _emphasis(self, tag: str, attributes: Attributes) -> tuple[str, ...]:
        found = emphasis_of(style) if (style := attributes.get("style")) else ()
        if tag in ("span", "p", "font") and (classes := attributes.get("class")):
            known = self._document.styles.emphasis
            found += tuple(emphasis for name in classes.split() for emphasis in known.get(name, ()))
        return found

    def _add_whole(self, node: LexborNode, tag: str, attributes: Attributes) -> bool:
        """Adds an element that is not walked into. False if it should be after all."""
        out = self.out
        if tag == "img":
            self._add_image(node, attributes)
        elif tag == "hr":
            out.end_paragraph()
            out.add("hr", "<hr/>")
        elif tag == "pre":
            if node.css_first("p") is not None:
                return False
            out.end_paragraph()
            text = printable(
                "".join(
                    "\n" if part.tag == "br" else part.text_content or "" for part in node.traverse(include_text=True)
                )
            )
            if text.strip():
                out.add("pre", f"<pre>{escape(text.strip(chr(10)))}</pre>", text.strip("\n"))
        elif tag == "math":
            out.write(" ".join(text_of(part) for part in node.css("mi,mn,mo,mtext,ms")) or text_of(node))
        else:
            return self._add_ruby(node)
        return True

    def _add_image(self, node: LexborNode, attributes: Attributes) -> None:
        alt = tidy(attributes.get("alt"))
        if "emoji" in (attributes.get("class") or "") or "smil" in (attributes.get("class") or ""):
            self.out.write(alt)
            return
        url = image_url(self._document, attributes)
        if (
            url is None
            and (parent := node.parent)
            and parent.tag == "picture"
            and (source := parent.css_first("source"))
        ):
            url = image_url(self._document, source.attributes)
        if url:
            title = f" title={quoted(text)}" if (text := tidy(attributes.get("title"))) else ""
            self.out.embed(f"<img src={quoted(url)} alt={quoted(alt)}{title}/>", image=url)
        elif (inline := attributes.get("src") or "").startswith("data:") and len(inline) > _LONGEST_PLACEHOLDER:
            self.out.write(f"[Picture not saved: {alt}]" if alt else "[Picture not saved]")

    def _add_ruby(self, node: LexborNode) -> bool:
        html = text = base = ""
        brackets = [f"<rp>{escape(text_of(part))}</rp>" for part in node.css("rp")]
        before, after = brackets[:2] if len(brackets) > 1 else ("", "")
        for part in node.iter(include_text=True):
            if part.tag == "rt" and base:
                reading = text_of(part)
                html += f"<ruby>{escape(base)}{before}<rt>{escape(reading)}</rt>{after}</ruby>"
                text += f"{base}({reading})"
                base = ""
            elif part.tag not in ("rp", "-comment"):
                base += text_of(part)
        if html:
            self.out.embed(html + escape(base), text + base)
        return bool(html)


def read_fragment(html: str, base_url: str) -> Rendered:
    """Markup that is all story, made safe and valid. Nothing is guessed to be clutter."""
    document = Document(base_url, html if html.startswith("<?xml") else f"<body>{html}")
    renderer = Renderer(document)
    renderer.render(document.body)
    return renderer.result()


def html_to_text(html: str) -> str:
    """The plain text of a fragment, with a blank line between paragraphs."""
    return read_fragment(html, "http://localhost/").text


def _look(tag: str, attributes: Attributes) -> str:
    direction = (attributes.get("dir") or "").lower()
    look = f' dir="{direction}"' if direction in ("rtl", "ltr") else ""
    stated = f"{attributes.get('style') or ''} {attributes.get('class') or ''} align-{attributes.get('align')}".lower()
    if tag == "center" or (
        ("center" in stated or "right" in stated) and tag in ("p", "div") and _ALIGNED.search(stated)
    ):
        look += f' style="text-align: {"center" if tag == "center" or "center" in stated else "right"}"'
    return look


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
