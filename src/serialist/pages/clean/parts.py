"""Joins the pages over which a site spreads one chapter.

The pages' markup is our own, in which `<` always opens a tag, so patterns can take it apart.
"""

import re
from collections.abc import Sequence
from html import unescape

from serialist.model.pages import Page, Post
from serialist.model.patterns import lazy_pattern
from serialist.pages.clean.headings import beyond_title
from serialist.pages.words import clutter_words

_TAG = lazy_pattern(r"<[^>]*>")
_ID = lazy_pattern(r'( id="| href="#)')
_NOTE_MARK = lazy_pattern(r'<a role="doc-noteref"[^>]*>[^<]*</a>')
_INNER_BREAK = lazy_pattern(r"<br/>|</(?:p|li|dt|dd|td|th|h\d)>(?!$)")
_UNSPACED = lazy_pattern("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_FOOTNOTE, _AUTHOR_NOTE = '<aside role="doc-footnote"', '<aside class="author-note"'
_COMMAS = ",;，、；"
_LONGEST_SIGN = 80
_SHORTEST_PROSE = 40


def join_parts(pages: Sequence[Page | Post]) -> tuple[str, str]:
    """The chapter's markup and text, as if it had been on one page. Footnotes come last, under ids of their own."""
    if len(pages) == 1:
        return pages[0].html, pages[0].text
    story: list[str] = []
    footnotes: list[str] = []
    closing_notes: list[str] = []
    author_notes: set[str] = set()
    for part, page in enumerate(pages, 1):
        blocks = _blocks(_with_own_ids(page.html, part))
        footnotes += [block for block in blocks if block.startswith(_FOOTNOTE)]
        blocks = [block for block in blocks if not block.startswith(_FOOTNOTE) and block not in author_notes]
        author_notes.update(block for block in blocks if block.startswith(_AUTHOR_NOTE))
        end = next((at for at in range(len(blocks), 0, -1) if not blocks[at - 1].startswith(_AUTHOR_NOTE)), 0)
        closing_notes += blocks[end:]
        del blocks[end:]
        if story:
            _turn_page(story, blocks, pages[0].title)
        story += blocks
    text = "\n\n".join(filter(None, (_text(each) for each in story + footnotes if not each.startswith(_AUTHOR_NOTE))))
    return "\n".join(story + footnotes + closing_notes), text


def _with_own_ids(html: str, part: int) -> str:
    """Each page numbers its footnotes from one."""
    return _TAG.sub(lambda tag: _ID.sub(rf"\1part{part}-", tag[0]), html) if part > 1 and ' id="' in html else html


def _blocks(html: str) -> list[str]:
    """The outermost elements."""
    blocks, start, depth = [], 0, 0
    for tag in _TAG.finditer(html):
        depth += -1 if tag[0][1] == "/" else tag[0][-2] != "/"
        if not depth:
            blocks.append(html[start : tag.end()].strip())
            start = tag.end()
    return [*blocks, rest] if (rest := html[start:].strip()) else blocks


def _text(block: str) -> str:
    return unescape(_TAG.sub("", _INNER_BREAK.sub("\n", block))).strip()


def _turn_page(before: list[str], after: list[str], title: str) -> None:
    """Takes the signs of the turn off both sides, and mends a sentence that it cut."""
    while before and _is_sign(before[-1]):
        before.pop()
    for _ in range(3):
        if after and (_is_sign(after[0]) or _repeats_title(after[0], title)):
            del after[0]
    if not (before and after):
        return
    before[-1] = _without_sign(before[-1], at_end=True)
    after[0] = _without_sign(after[0], at_end=False)
    if after[0] == before[-1] and len(_text(after[0])) > _SHORTEST_PROSE:
        del after[0]
    elif _is_cut(before, after[0]):
        ending, opening = _text(before[-1])[-1], _text(after[0])[0]
        space = "" if ending in "-\xad—" or _UNSPACED.search(ending + opening) else " "
        before[-1] = before[-1].removesuffix("</p>") + space + after.pop(0).partition(">")[2]


def _is_sign(block: str) -> bool:
    text = _text(block)
    return len(text) < _LONGEST_SIGN and "<img" not in block and bool(clutter_words.PAGE_TURN.fullmatch(text.lower()))


def _repeats_title(block: str, title: str) -> bool:
    text = _text(block)
    if not 0 < len(text) < len(title) + _LONGEST_SIGN or "<img" in block:
        return False
    bare = _bare(text)
    # A number alone opens a section.
    return not bare.strip(".").isdecimal() and not beyond_title(bare, _bare(title))


def _bare(title: str) -> str:
    """`Cider (continued)` as `Cider`."""
    suffix = clutter_words.PAGE_TURN_SUFFIX.search(title)
    return title[: suffix.start()].strip() if suffix else title


def _without_sign(block: str, *, at_end: bool) -> str:
    """A paragraph less the bracketed "continued" at one end."""
    if not block.startswith("<p") or block.startswith("<pre"):
        return block
    start, _, inner = block.removesuffix("</p>").partition(">")
    pattern = r"(?:[(（\[【][^()（）\[\]<>]{2,60}[)）\]】]|--&gt;&gt;)"
    sign = re.search(f"{pattern}$", inner[-70:]) if at_end else re.match(pattern, inner)
    if sign is None or not (sign[0].startswith("--") or _is_sign(sign[0])):
        return block
    return f"{start}>{(inner.removesuffix(sign[0]) if at_end else inner.removeprefix(sign[0])).strip()}</p>"


def _is_cut(before: list[str], first: str) -> bool:
    """Whether the last paragraph stops in a sentence that the next page's first one goes on with."""
    if not all(block.startswith(("<p>", "<p ")) and "<img" not in block for block in (before[-1], first)):
        return False
    ending, opening = _text(_NOTE_MARK.sub("", before[-1])), _text(first)
    if not (ending and opening):
        return False
    if ending[-1] in _COMMAS or opening[0].islower():
        return ending[-1] not in ".!?*" and any(map(str.isalpha, ending)) and not ending.endswith((".”", '."'))
    # Some authors end no paragraph with a stop, and a short line without one may be a caption or verse.
    others = [text for block in before[-21:-1] if (text := _text(block))]
    uses_stops = sum(text[-1].isalnum() for text in others) <= 0.25 * len(others)
    is_prose = len(ending.rpartition("\n")[2].encode()) > _SHORTEST_PROSE or bool(_UNSPACED.match(ending[-1]))
    return ending[-1].isalnum() and uses_stops and is_prose
