"""The ways in which a reader might mark one title."""

import re
from itertools import combinations

from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.evidence import Evidence
from serialist.core.rules.proposer.seo_words import PADDING_AFTER, PADDING_BEFORE
from serialist.core.rules.text import OPENERS, SPACES, Span, brackets, is_balanced, overlap, trim
from serialist.core.rules.titles import TitleMarks

_SOFT_BREAK = re.compile(r"[:：]\s*|[,，]\s*|\u3000|(?<=[\u3000-\uffff]) | (?=[\u3000-\uffff])| by | of | from ")
_LOOSE_ENDS = SPACES + ":：,，、-–—−_|｜/"
_MOST_CUTS = 7


def work_spans(clue: Clue) -> list[Span]:
    title = clue.title
    spans: dict[Span, None] = {}
    marks = clue.marks
    for start, end in clue.segments:
        text = title[start:end]
        cuts = [mark for mark in marks if start <= mark[0] and mark[1] <= end]
        for left, right in brackets(text):
            cuts += [(start + left, start + left + 1), (start + right - 1, start + right)]
        cuts += [(start + found.start(), start + found.end()) for found in _SOFT_BREAK.finditer(text)]
        for opening, closing in combinations([(start, start), *sorted(cuts[:_MOST_CUTS]), (end, end)], 2):
            spans[opening[1], closing[0]] = None
    if clue.labels:
        spans[0, clue.labels[0][0]] = None
    found: dict[Span, None] = {}
    for span in spans:
        start, end = trim(title, span, _LOOSE_ENDS)
        if start < end and is_balanced(title[start:end]):
            found[start, end] = None
            before, after = PADDING_BEFORE.match(title, start, end), PADDING_AFTER.search(title, start + 1, end)
            found[trim(title, (before.end() if before else start, after.start() if after else end), _LOOSE_ENDS)] = None
    return [span for span in found if span[0] < span[1]]


def marks_around(clue: Clue, work: Span | None, evidence: Evidence) -> TitleMarks:
    """The work as given, and the text that is then likeliest to be the chapter."""
    title = clue.title
    pieces: list[Span] = []
    for start, end in clue.segments:
        cut = [(start, work[0]), (work[1], end)] if work and overlap(work, (start, end)) else [(start, end)]
        pieces += [piece for span in cut if (piece := _clean(title, span))]

    def is_fixed(piece: Span) -> bool:
        text = title[slice(*piece)]
        is_last_of_many = len(evidence.sample) == 1 and piece[1] == len(title) and len(clue.segments) > 2
        return is_last_of_many or evidence.names_the_host(text) or len(evidence.holders(text)) > 1

    for mark in clue.marks:
        for index, piece in enumerate(pieces):
            if overlap(mark, piece):
                start, end = piece
                if work and not any(start == segment[0] for segment in clue.segments) and mark[0] > start:
                    start = mark[0]
                following = pieces[index + 1 : index + 2]
                has_kin = work and len(evidence.holders(title[slice(*work)])) > 1
                if (
                    following
                    and has_kin
                    and not is_fixed(following[0])
                    and not overlap(work or piece, (start, following[0][1]))
                ):
                    end = following[0][1]
                elif comma := re.compile(", an? ").search(title, mark[1], end):
                    end = comma.start()
                return TitleMarks(work, (start, end))
    whole = [piece for piece in pieces if not is_fixed(piece)]
    return TitleMarks(work, max(whole, key=lambda piece: piece in clue.segments, default=None))


def _clean(title: str, span: Span) -> Span | None:
    start, end = trim(title, span, _LOOSE_ENDS)
    if start >= end:
        return None
    if not is_balanced(title[start:end]):
        start += title[start] in "】』》」)）]"
        end -= title[end - 1] in OPENERS
        start, end = trim(title, (start, end), _LOOSE_ENDS)
    return (start, end) if any(map(str.isalnum, title[start:end])) else None
