"""Builds a fragment that is valid in an EPUB from a stream of text and tags, however they were nested."""

import re
from dataclasses import dataclass, field

from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.lines import LineCutter
from serialist.pages.clean.scene_breaks import scene_breaks
from serialist.pages.parse.roles import HEADING_TAGS
from serialist.pages.parse.text import escape, printable, weight

_SPACES = lazy_pattern(r"[ \t\r\n\f]+")
_TAG = lazy_pattern(r"(<[^>]*>)")
_EMPTY_INLINE = lazy_pattern(r"<(\w+)(?: [^>]*)?></\1>")
_CHILDREN = {"ul": ("li",), "ol": ("li",), "dl": ("dd", "dt"), "table": ("tr",), "tr": ("td", "th")}
_PARENTS = {"li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",), "tr": ("table",), "td": ("tr",), "th": ("tr",)}
_DEEPEST = 24
_PRINTABLE_ASCII = bytes(range(32, 127))


@dataclass(slots=True)
class _Frame:
    tag: str
    attributes: str = ""
    parts: list[tuple[str, str]] = field(default_factory=list)


class Fragment:
    def __init__(self, cutter: LineCutter | None = None) -> None:
        self.paragraphs: list[str] = []
        self.images: list[str] = []
        self.block = ("", "")
        """The tag and attributes for the paragraph in progress. Bare text has no tag."""
        self._cutter = cutter
        self._frames = [_Frame("")]
        self._inline: list[tuple[str, str]] = []
        self._opened = 0
        self._html: list[str] = []
        self._text: list[str] = []
        self._lines: list[tuple[str, str]] = []
        self._has_object = False
        self._kept = 0
        self._gaps: dict[int, int] = {}
        """The number of blank lines before each outermost block that has any."""
        self._gap = 0
        self._is_blank = self._is_cancelled = False

    def write(self, text: str) -> None:
        if not self._text and text.isspace():
            self._is_blank = self._is_blank or bool(text.strip(" \t\r\n\f"))
            return
        if "\n" in text or "  " in text or "\t" in text or "\r" in text:
            text = _SPACES.sub(" ", text)
        if not text.isprintable():
            text = printable(text)
            self._is_blank = self._is_blank or not (text or self._text)
        if not self._text:
            text = text.lstrip()
        elif text[:1] == " " and self._text[-1][-1:] == " ":
            text = text[1:]
        if text:
            if self._opened < len(self._inline):
                self._open_pending()
            self._html.append(escape(text))
            self._text.append(text)

    def add_plain(self, texts: list[str]) -> None:
        """Adds a run of unstyled paragraphs. Most need no cleaning, and one look at them all is the quickest."""
        self.end_paragraph()
        if not texts:
            return
        outer, self.block = self.block, ("p", self.block[1])
        whole = "|".join(texts)
        if self._inline or outer[1] or len(self._frames) > 1 or not _is_clean(whole):
            for text in texts:
                self.write(text)
                self.end_paragraph()
        else:
            cutter, parts = self._cutter, self._frames[-1].parts
            is_safe = "&" not in whole and "<" not in whole and ">" not in whole
            longest = cutter.longest if cutter else 0
            self._note_gap()
            for text in texts:
                if cutter and len(text) <= longest and (cuts := cutter.cuts(text, self._kept, False)):
                    for piece in cuts:
                        text = _without(escape(text), text, piece)[1]
                    if not text:
                        self._gaps.pop(len(parts), None)
                        self.cancel_gap()
                        continue
                self._kept += 1
                self._is_cancelled = False
                parts.append(("p", f"<p>{text if is_safe else escape(text)}</p>"))
                self.paragraphs.append(text)
        self.block = outer

    def add_gap(self, lines: int) -> None:
        """Notes empty space, which may part two scenes."""
        self._gap += lines

    def cancel_gap(self) -> None:
        """The empty space here is what an advert or a script left."""
        self._is_cancelled = True

    def _note_gap(self) -> None:
        if self._gap and not self._is_cancelled and len(self._frames) == 1:
            self._gaps[len(self._frames[0].parts)] = self._gap
        self._gap, self._is_cancelled = 0, False

    def embed(self, html: str, text: str = "", image: str | None = None) -> None:
        """Adds finished inline markup."""
        self._open_pending()
        self._html.append(html)
        self._text.append(text)
        if image:
            self.images.append(image)
            self._has_object = True

    def has_inline(self, tag: str) -> bool:
        return tag != "span" and any(name == tag for name, _ in self._inline)

    def open_inline(self, tag: str, attributes: str = "") -> None:
        self._inline.append((tag, attributes))

    def close_inline(self) -> None:
        tag, _ = self._inline.pop()
        if self._opened > len(self._inline):
            self._opened -= 1
            self._html.append(f"</{tag}>")

    def break_line(self) -> None:
        if self._html:
            self._end_line()
            return
        self._is_blank = not self._lines
        self.end_paragraph()

    def end_paragraph(self) -> None:
        if self._html:
            self._end_line()
        elif self._is_blank:
            self._gap += not self._lines
            self._is_blank = False
        if not (lines := self._lines):
            return
        self._lines = []
        tag, attributes = self.block
        if not tag or (tag in HEADING_TAGS and self.is_in("dt", "th")):
            tag = "p"
        # Many long lines with single breaks are paragraphs. Short ones are verse.
        if len(lines) == 1 or (
            len(lines) > 5 and tag == "p" and sum(weight(text) for _, text in lines) > 55 * len(lines)
        ):
            for html, text in lines:
                self.add(tag, f"<{tag}{attributes}>{html}</{tag}>", text)
        else:
            html = "<br/>".join(html for html, _ in lines)
            self.add(tag, f"<{tag}{attributes}>{html}</{tag}>", "\n".join(text for _, text in lines))

    def add(self, tag: str, html: str, text: str = "") -> None:
        """Adds a finished block."""
        self._note_gap()
        self._frames[-1].parts.append((tag, html))
        if text:
            self.paragraphs.append(text)

    def open_block(self, tag: str, attributes: str = "") -> bool:
        """Starts a list, table or quotation, or a part of one. False if it can't stand here."""
        self.end_paragraph()
        misplaced = tag in _PARENTS and self._frames[-1].tag not in _PARENTS[tag]
        if misplaced or len(self._frames) > _DEEPEST or (tag == "aside" and self.is_in("dt", "th")):
            return False
        self._frames.append(_Frame(tag, attributes))
        return True

    def close_block(self) -> None:
        self.end_paragraph()
        frame = self._frames.pop()
        parts = _as_children(frame) if frame.tag in _CHILDREN else frame.parts
        inner = "".join(html for _, html in parts)
        if frame.tag in _PARENTS and len(parts) == 1 and inner.startswith("<p>"):
            inner = inner[3:-4]
        is_blank = not inner or (frame.tag == "tr" and not re.search(r">[^<]|<img", inner))
        if not is_blank or frame.tag in ("td", "th"):
            self.add(frame.tag, f"<{frame.tag}{frame.attributes}>{inner}</{frame.tag}>")

    def html(self) -> str:
        self.end_paragraph()
        parts = self._frames[0].parts
        if self._gaps and (openers := scene_breaks(parts, self._gaps)):
            parts = [each for at, part in enumerate(parts) for each in (("hr", "<hr/>"), part)[at not in openers :]]
        kept = [index for index, (tag, _) in enumerate(parts) if tag != "hr"]
        return "\n".join([html for _, html in parts[kept[0] : kept[-1] + 1]]) if kept else ""

    def is_in(self, *tags: str) -> bool:
        return any(frame.tag in tags for frame in self._frames)

    def _open_pending(self) -> None:
        self._html.extend(f"<{tag}{attributes}>" for tag, attributes in self._inline[self._opened :])
        self._opened = len(self._inline)

    def _end_line(self) -> None:
        if self._opened:
            self._html.extend(f"</{tag}>" for tag, _ in reversed(self._inline[: self._opened]))
            self._opened = 0
        html, text = "".join(self._html).rstrip(), "".join(self._text).strip()
        self._html, self._text = [], []
        self._is_blank = False
        if text and self._cutter and not self._has_object:
            for piece in self._cutter.cuts(text, self._kept, self.is_in("blockquote", "div")):
                html, text = ("", "") if piece == text else _without(html, text, piece)
            if not text and not self._lines:
                self.cancel_gap()
        if self._has_object or text:
            self._lines.append((html, text))
            self._kept += 1
        self._has_object = False


def _is_clean(text: str) -> bool:
    encoded = text.encode()
    unusual = encoded.translate(None, _PRINTABLE_ASCII).decode()
    return unusual.isprintable() and b"  " not in encoded


def _as_children(frame: _Frame) -> list[tuple[str, str]]:
    allowed = _CHILDREN[frame.tag]
    wrapper = "<tr><td>{}</td></tr>" if frame.tag == "table" else f"<{allowed[0]}>{{}}</{allowed[0]}>"
    parts = [(tag, html) if tag in allowed else (allowed[0], wrapper.format(html)) for tag, html in frame.parts]
    if frame.tag == "dl" and parts:
        parts = [("dt", "<dt></dt>")] * (parts[0][0] != "dt") + parts + [("dd", "<dd></dd>")] * (parts[-1][0] != "dd")
    return parts


def _without(html: str, text: str, piece: str) -> tuple[str, str]:
    """A line's markup and text less a piece of its text, which may run across tags."""
    parts, wanted = _TAG.split(html), escape(piece)
    plain = "".join(parts[::2])
    if (start := plain.find(wanted)) < 0:
        return html, text
    has_spaces = plain[start - 1 : start] in ("", " ") and plain[start + len(wanted) :].startswith(" ")
    end = start + len(wanted) + has_spaces
    for index in range(0, len(parts), 2):
        length = len(parts[index])
        parts[index] = parts[index][: max(start, 0)] + parts[index][max(end, 0) :]
        start, end = start - length, end - length
    return _EMPTY_INLINE.sub("", "".join(parts)).strip(), text.replace(piece + " " * has_spaces, "", 1).strip()
