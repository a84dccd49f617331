"""From marks on one title to layouts. The editor and both proposers come through here."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from serialist.core.rules.forms import Joint, Landmark, Slot, TitleLayout
from serialist.core.rules.text import Span, delimiters, name_key, overlap
from serialist.core.rules.titles import TitleMarks, landmarks, read_layout

_Row = list[Slot | Joint]
# What touches a field: its punctuation, or else the nearest word.
_EDGE = re.compile(r"\s*[^\w\s]+\s*|\s*_\s*|\s*\w+|\s+")
_LANDMARKS: tuple[Landmark, ...] = ("label", "number")


def title_layouts(title: str, marks: TitleMarks) -> list[TitleLayout]:
    """Every layout that reads this title exactly as marked, likeliest first."""
    if marks.work and marks.chapter and overlap(marks.work, marks.chapter):
        return []
    named: list[tuple[Span | None, Slot]] = [(marks.work, "work"), (marks.chapter, "chapter")]
    fields = sorted((span, slot) for span, slot in named if span)
    if not fields:
        return []
    choices: list[list[_Row]] = []
    done = 0
    for span, slot in fields:
        choices += [_gap(title, (done, span[0]), marks), [[slot]]]
        done = span[1]
    choices.append(_gap(title, (done, len(title)), marks))
    found: dict[TitleLayout, None] = {}
    for pieces in product(*choices):
        for layout in _stretched([item for piece in pieces for item in piece]):
            if layout not in found and read_layout(layout, title) == marks:
                found[layout] = None
    return list(found)


def infer_title(title: str, marks: TitleMarks, peers: Sequence[str]) -> TitleLayout | None:
    """The layout for these marks that reads most of the site's other titles, into the fewest works."""

    def merit(layout: TitleLayout) -> tuple[int, int]:
        read = [(peer, found) for peer in peers if (found := read_layout(layout, peer))]
        return len(read), -len({name_key(peer[slice(*found.work)]) for peer, found in read if found.work})

    return max(title_layouts(title, marks), key=merit, default=None)


def _gap(title: str, gap: Span, marks: TitleMarks) -> list[_Row]:
    """The ways to describe unmarked text. Delimiters and what touches a field are kept; the rest may vary."""
    start, end = gap
    is_head, is_tail = start == 0, end == len(title)
    if start == end and (is_head or is_tail):
        return [[]]
    cuts = [span for span in delimiters(title) if start <= span[0] and span[1] <= end]
    if not is_head and not (cuts and cuts[0][0] == start):
        edge = _EDGE.match(title, start, cuts[0][0] if cuts else end)
        cuts.insert(0, edge.span() if edge else (start, start))
    if not is_tail and not (cuts and cuts[-1][1] == end):
        floor = cuts[-1][1] if cuts else start
        edge = _EDGE.match(title[floor:end][::-1])
        length = edge.end() if edge else 0
        if edge and edge[0][-1].isalnum() and any(span[0] == end for span in landmarks(title, "label")):
            length = len(edge[0]) - len(edge[0].lstrip())  # the label marks the place, so the word before may vary
        cuts.append((end - length, end))
    joined: list[Span] = []
    for cut in cuts:
        if joined and joined[-1][1] == cut[0]:
            joined[-1] = joined[-1][0], cut[1]
        else:
            joined.append(cut)
    rows: list[_Row] = []
    for joints in product(*(_joints(title, cut, marks) for cut in joined)):
        row: _Row = []
        if is_head:
            row.append("any" if joined[0][0] > 0 else "nothing")
        for joint in joints:
            row += [joint, "any"]
        row.pop()
        if is_tail:
            row.append("any" if joined[-1][1] < end else "nothing")
        rows.append(row)
    literal = Joint(title[start:end])
    if literal.text.strip():
        head: _Row = ["nothing"] if is_head else []
        tail: _Row = ["nothing"] if is_tail else []
        if not rows or len(joined) > 1 or joined[0] != gap:
            rows.append([*head, literal, *tail])
    return rows


def _joints(title: str, cut: Span, marks: TitleMarks) -> list[Joint]:
    text = title[slice(*cut)]
    tied = []
    for kind in _LANDMARKS:
        spans = landmarks(title, kind)
        opens_chapter = marks.chapter is None or marks.chapter[0] == cut[1]
        if opens_chapter and any(start == cut[1] for start, _ in spans):
            tied.append(Joint(text, before=kind))
        elif marks.chapter and marks.chapter[1] == cut[0] and any(end == cut[0] for _, end in spans):
            tied.append(Joint(text, after=kind))
        if tied:
            break
    # A plain space occurs inside names too, so it needs its landmark, if it has one.
    return tied if not text or (tied and text == " ") else [*tied, Joint(text)]


def _stretched(row: _Row) -> Iterator[TitleLayout]:
    slots = tuple(item for item in row if not isinstance(item, Joint))
    joints = tuple(item for item in row if isinstance(item, Joint))
    fields = [index for index, slot in enumerate(slots) if slot in ("work", "chapter")]
    for index in sorted(fields, key=lambda index: slots[index] != "chapter"):
        yield TitleLayout(slots, joints, index)
    first, last = fields[0], fields[-1]
    if "any" in slots[last:]:
        yield TitleLayout((*slots[: last + 1], "any"), joints[: last + 1], last + 1)
    if "any" in slots[:first]:
        yield TitleLayout(("any", *slots[first:]), joints[first - 1 :], 0)
    if "any" in slots[first:last]:
        yield TitleLayout(slots, joints, slots.index("any", first))
