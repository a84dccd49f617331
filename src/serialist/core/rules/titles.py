"""Reading a title with a rule."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from serialist.core.rules.forms import Landmark, TitleLayout, TitleRule
from serialist.core.rules.labels import bare_number, label_runs
from serialist.core.rules.text import SPACES, Span, brackets, segments, squash, trim


class TitleMarks(NamedTuple):
    """Where the fields stand in a tidied title."""

    work: Span | None = None
    chapter: Span | None = None


def read_title(rule: TitleRule, title: str, folders: Sequence[str] = ()) -> TitleMarks | None:
    for layout in rule.layouts:
        if (marks := read_layout(layout, title, folders)) is not None:
            return marks
    return None


def read_layout(layout: TitleLayout, title: str, folders: Sequence[str] = ()) -> TitleMarks | None:
    """Marks a title by a layout; None if it doesn't fit. The address's `folders` settle where a name ends."""
    start, end = 0, len(title)
    spans: list[Span] = [(0, 0)] * len(layout.slots)
    for index in range(layout.stretch):
        joint = layout.joints[index]
        for at in _places(joint.text, joint.before, joint.after, title):
            if at >= start and (at > start or layout.slots[index] in ("any", "nothing")):
                break
        else:
            return None
        spans[index], start = (start, at), at + len(joint.text)
    for index in range(len(layout.joints), layout.stretch, -1):
        joint = layout.joints[index - 1]
        for at in reversed(_places(joint.text, joint.before, joint.after, title)):
            if at >= start and at + len(joint.text) <= end:
                break
        else:
            return None
        spans[index], end = (at + len(joint.text), end), at
    spans[layout.stretch] = start, end
    work = chapter = None
    for slot, span in zip(layout.slots, spans, strict=False):
        if slot == "any":
            continue
        if span[0] < span[1] and (title[span[0]] in SPACES or title[span[1] - 1] in SPACES):
            span = trim(title, span)
        if (slot == "nothing") != (span[0] >= span[1]):
            return None
        if slot == "work":
            work = span
        elif slot == "chapter":
            chapter = span
    if folders and work and chapter:
        return _as_the_address_spells_it(title, work, chapter, folders)
    return TitleMarks(work, chapter)


def _as_the_address_spells_it(title: str, work: Span, chapter: Span, folders: Sequence[str]) -> TitleMarks:
    joint = title[chapter[1] : work[0]] if chapter < work else title[work[1] : chapter[0]]
    at = title.find(joint, chapter[0], chapter[1]) if joint.strip() else -1
    while at > chapter[0] and at + len(joint) < chapter[1]:
        if chapter < work:
            longer = TitleMarks((at + len(joint), work[1]), (chapter[0], at))
        else:
            longer = TitleMarks((work[0], at), (at + len(joint), chapter[1]))
        name = squash(title[slice(*longer.work or work)])
        if name != squash(title[slice(*work)]) and any(name in squash(folder) for folder in folders):
            return longer
        at = title.find(joint, at + 1, chapter[1])
    return TitleMarks(work, chapter)


@lru_cache(maxsize=1024)
def landmarks(title: str, kind: Landmark) -> tuple[Span, ...]:
    if kind == "label":
        return tuple(label_runs(title))
    found = ((start, bare_number(title[start:end])) for start, end in segments(title))
    return tuple((start + number.start, start + number.end) for start, number in found if number)


def _places(text: str, before: Landmark | None, after: Landmark | None, title: str) -> list[int]:
    """Where a joint may start."""
    if before:
        return [start - len(text) for start, _ in landmarks(title, before) if title.endswith(text, 0, start)]
    if after:
        return [end for _, end in landmarks(title, after) if title.startswith(text, end)]
    at = title.find(text)
    if at == title.rfind(text):
        return [at] if at >= 0 else []
    places = []
    while at >= 0:
        places.append(at)
        at = title.find(text, at + 1)
    if pairs := brackets(title):
        # A joint wholly inside brackets belongs to the text there, unless there is no other.
        outer = [at for at in places if not any(start < at and at + len(text) < end for start, end in pairs)]
        return outer or places
    return places
