"""A cover for a work that has none.

A bitmap shows in every e-reader's shelf, but Pillow's own font has little beyond ASCII, and the system's fonts would
make the bytes differ from one machine to the next. So other titles get an SVG, lettered by the reader's fonts.
"""

import hashlib
from io import BytesIO
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from serialist.books.book import Picture
from serialist.books.markup import XML_DECLARATION, escape, one_line

_WIDTH, _HEIGHT, _MARGIN = 600, 900, 60
_COLOURS = ((35, 61, 77), (92, 42, 52), (38, 77, 58), (66, 50, 94), (104, 66, 32), (44, 48, 58), (24, 78, 92))
_INK = (246, 240, 226)
_FRAME = (24, 24, _WIDTH - 24, _HEIGHT - 24)
_PLAIN_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})


class _Line(NamedTuple):
    text: str
    size: int
    baseline: int


def draw_cover(title: str, author: str | None) -> Picture:
    title, author = one_line(title)[:400], one_line(author or "")[:200]
    colour = _COLOURS[hashlib.sha256(title.encode()).digest()[0] % len(_COLOURS)]
    plain = [text.translate(_PLAIN_PUNCTUATION) for text in (title, author)]
    if "".join(plain).isascii():
        return _bitmap(_lay_out(*plain), colour)
    return _drawing(_lay_out(title, author), colour)


def _ems(text: str) -> float:
    """A generous estimate, since the font is not known."""
    return sum(
        0 if combining(letter) else 1 if east_asian_width(letter) in "WF" else 0.78 if letter.isupper() else 0.6
        for letter in text
    )


def _wrap(text: str, size: int) -> list[str]:
    room = (_WIDTH - 2 * _MARGIN) / size
    lines = [""]
    for word in text.split():
        if _ems(f"{lines[-1]} {word}".strip()) <= room:
            lines[-1] = f"{lines[-1]} {word}".strip()
            continue
        lines.append("")
        for letter in word:
            if _ems(lines[-1] + letter) > room:
                lines.append("")
            lines[-1] += letter
    return [line for line in lines if line]


def _block(text: str, sizes: tuple[int, ...], middle: int, height: int) -> list[_Line]:
    spaced_words = [word for word in text.split() if east_asian_width(word[0]) not in "WF"]
    longest = max(map(_ems, spaced_words), default=0)
    for size in sizes:
        lines, step = _wrap(text, size), size * 5 // 4
        if len(lines) * step <= height and longest * size <= _WIDTH - 2 * _MARGIN:
            break
    if len(lines) * step > height:
        lines = [*lines[: height // step - 1], "..."]
    top = middle - len(lines) * step // 2
    return [_Line(line, size, top + size + number * step) for number, line in enumerate(lines)]


def _lay_out(title: str, author: str) -> list[_Line]:
    return _block(title, (72, 60, 50, 42, 34), 340, 480) + _block(author, (36, 28), 740, 140)


def _bitmap(lines: list[_Line], colour: tuple[int, int, int]) -> Picture:
    from PIL import Image, ImageDraw, ImageFont  # Heavy: a rewritten book keeps its cover.

    image = Image.new("L", (_WIDTH, _HEIGHT), 0)
    pen = ImageDraw.Draw(image)
    pen.rectangle(_FRAME, outline=255, width=3)
    for line in lines:
        pen.text((_WIDTH // 2, line.baseline), line.text, fill=255, font=ImageFont.load_default(line.size), anchor="ms")
    shades = range(256)
    image.putpalette([low + (high - low) * n // 255 for n in shades for low, high in zip(colour, _INK, strict=True)])
    out = BytesIO()
    image.save(out, "PNG")
    return Picture(out.getvalue(), "png")


def _drawing(lines: list[_Line], colour: tuple[int, int, int]) -> Picture:
    paper, ink = (f"#{bytes(shade).hex()}" for shade in (colour, _INK))
    left, top, right, bottom = _FRAME
    words = "".join(
        f'<text x="{_WIDTH // 2}" y="{line.baseline}" font-size="{line.size}">{escape(line.text)}</text>'
        for line in lines
    )
    drawing = (
        f'{XML_DECLARATION}<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}"><rect width="{_WIDTH}" height="{_HEIGHT}" fill="{paper}"/>'
        f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="none" stroke="{ink}" '
        f'stroke-width="3"/><g fill="{ink}" font-family="serif" text-anchor="middle">{words}</g></svg>'
    )
    return Picture(drawing.encode(), "svg")
