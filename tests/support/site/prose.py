"""Seeded prose for test chapters. Each paragraph holds one marker, a word found nowhere else."""

import re
import tomllib
from functools import cache
from pathlib import Path

_MARKER = re.compile(r"zq\d+c\d+p\d+x")
_SLOT = re.compile(r"\{(\w+)\}")


def markers_in(text):
    """Every paragraph's marker in the text, in order, repeats included."""
    return _MARKER.findall(text)


@cache
def language(code):
    """One language's phrases and navigation words."""
    return tomllib.loads((Path(__file__).parent / "languages" / f"{code}.toml").read_text(encoding="utf-8"))


def sentence(random, code="en", shape="sentence"):
    phrases = language(code)["prose"]
    text = _SLOT.sub(lambda slot: random.choice(phrases[slot[1]]), random.choice(phrases[shape]))
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)


def paragraph(random, code="en", marker=None, sentences=None):
    space = language(code).get("space", " ")
    parts = [sentence(random, code) for _ in range(sentences or random.choice((1, 2, 3, 3, 4, 5)))]
    if random.random() < 0.3:
        parts.insert(0, sentence(random, code, "speech"))
    if marker:
        parts[-1] = f"{parts[-1][:-1]} {marker}{parts[-1][-1]}"
    return space.join(parts)
