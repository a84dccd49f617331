"""Finding texts in a page, as a model or a reader in a terminal gives them, and making rules of them."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from serialist.core.rules.addresses import Spot
from serialist.core.rules.chips import grapheme_edges
from serialist.core.rules.drafts import Marks, texts_of, with_marks
from serialist.core.rules.forms import SIDES, Rules, Seen, Side


@dataclass(frozen=True, slots=True)
class GivenTexts:
    """The texts of the work and the chapter, copied from one page's title and address. Empty means none."""

    work: str = ""
    chapter: str = ""
    url_work: str = ""
    url_sequence: str = ""


def occurrences(wanted: str, texts: Sequence[str]) -> list[Spot]:
    """Every place where whole grapheme clusters spell the text, under canonical equivalence, overlaps included."""
    needle = _clusters(wanted.strip())
    spots = []
    for part, text in enumerate(texts if needle else ()):
        clusters, edges = _clusters(text), grapheme_edges(text)
        for at in range(len(clusters) - len(needle) + 1):
            if clusters[at : at + len(needle)] == needle:
                spots.append(Spot(part, edges[at], edges[at + len(needle)]))
    return spots


def locate(answer: GivenTexts, side: Side, anchor: Seen) -> Marks:
    """Marks the given texts on one side. Each must occur exactly once, and a chapter counts only with its work."""
    wanted = (answer.work, answer.chapter) if side == "title" else (answer.url_work, answer.url_sequence)
    works, chapters = (occurrences(text, texts_of(side, anchor)) for text in wanted)
    if len(works) != 1:
        return {}
    work, chapter = works[0], chapters[0] if len(chapters) == 1 else None
    if chapter is None or (chapter.part == work.part and chapter.start < work.end and work.start < chapter.end):
        return {"work": work}
    return {"work": work, "chapter": chapter}


def assemble(answer: GivenTexts, anchor: Seen, pages: Sequence[Seen]) -> Rules | None:
    """The rules that a reader would get by marking these texts; None if neither side then says which chapter it is."""
    located = {side: locate(answer, side, anchor) for side in SIDES}
    if not any("chapter" in marks for marks in located.values()):
        return None
    rules = Rules()
    for side, marks in located.items():
        rules = with_marks(rules, side, marks, anchor, pages, adding=False) or rules
    return rules if rules.is_taught else None


def _clusters(text: str) -> list[str]:
    return [unicodedata.normalize("NFC", text[start:end]) for start, end in pairwise(grapheme_edges(text))]
