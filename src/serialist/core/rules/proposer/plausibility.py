"""How likely it is that a span of a title is the work's name. Each sign adds or takes points; above zero is a yes."""

import re

from serialist.core.rules.proposer.evidence import Clue, Evidence
from serialist.core.rules.proposer.title_marks import PADDING_AFTER, PADDING_BEFORE
from serialist.core.rules.text import CLOSERS, OPENERS, SPACES, Span, is_balanced, overlap, squash
from serialist.core.rules.titles import TitleMarks

_NO_NAME = re.compile(
    r"(?:an? |the )?(?:連載|コラム|特集|無料|漫画|マンガ|小説|小说|正文|試し読み|公式|read|online|free|manga|novel|comics?|webcomic"
    r"|home|blog|chapters?|episodes?|page|english|docs|documentation|fanfiction)|just another .*"
    r"|an? (?:[\w'-]+ ){0,5}(?:serial|webcomic|comic|novel|story|fanfic)\b.*|updates? .*days?\b.*",
    re.IGNORECASE,
)
_GLUE = SPACES + ":：,，.-–—−_|｜/·#" + OPENERS + CLOSERS
_QUOTES = ("『』", "《》")


def plausibility(clue: Clue, marks: TitleMarks, evidence: Evidence) -> float:
    if marks.work is None:
        return 0
    text = clue.title[slice(*marks.work)]
    return (
        _wording(clue, marks.work, text)
        + _position(clue, marks.work, text, evidence)
        + _in_address(clue, marks.work, text)
        + _recurrence(clue, marks.work, text, evidence)
        + _chapter(clue, marks, evidence)
    )


def is_site_name(clue: Clue, span: Span, evidence: Evidence) -> bool:
    """It is the host's name, or it stands at one end of every title, apart from the rest."""
    start, end = next((each for each in clue.segments if overlap(each, span)), span)
    if any(overlap(mark, (start, end)) for mark in (*clue.labels, *clue.numbers) if not overlap(mark, span)):
        return False
    text = clue.title[slice(*span)]
    if evidence.names_the_host(text):
        return True
    if len(evidence.sample) == 1:
        return end == len(clue.title) and len(clue.segments) > 2
    return end == len(clue.title) and len(clue.segments) > 1 and evidence.is_everywhere(text)


def _wording(clue: Clue, span: Span, text: str) -> float:
    points = 0.0
    if _NO_NAME.fullmatch(text) or not any(map(str.isalpha, text)):
        points -= 7
    if not is_balanced(text):
        points -= 3
    inside = [label for label in clue.labels if overlap(label, span)]
    if inside:
        points -= 3 if inside[-1] != clue.labels[-1] and inside[0][0] > span[0] else 7
    elif not clue.labels and any(overlap(number, span) for number in clue.numbers):
        points -= 2.5
    if PADDING_BEFORE.match(text) or PADDING_AFTER.search(text, 1):
        points -= 1.5
    if text[0] in "【[" or text[-1] == "]":
        points -= 0.6
    return points - 2 * max(0, sum(overlap(segment, span) for segment in clue.segments) - 1)


def _position(clue: Clue, span: Span, text: str, evidence: Evidence) -> float:
    title, (start, end) = clue.title, span
    home = next((each for each in clue.segments if each[0] <= start < each[1]), span)
    head, tail = title[home[0] : start], title[end : home[1]]
    points = 0.3 * min(len(text), 30) / 30
    marks = clue.labels or clue.numbers
    later = next((mark for mark in (*marks, *clue.numbers) if mark[0] >= end), None)
    earlier = next((mark for mark in reversed(marks) if mark[1] <= start), None)
    touches_later = later is not None and not title[end : later[0]].strip(_GLUE)
    if touches_later and later and not (earlier and earlier[0] >= home[0]):
        # A name before `3.2` is more often an arc's than a work's.
        is_dotted = later not in clue.labels and "." in title[slice(*later)]
        points += -1 if is_dotted else 2 if later in clue.labels and later[0] < home[1] else 1
    if later and not earlier and not title[:start].strip(_GLUE):
        points += 1.5
    if earlier and earlier[0] >= home[0]:
        is_tag = earlier[0] == 0 and title[0] in OPENERS and not title[earlier[1] : start].strip(SPACES)
        points += 2 if is_tag else 0.5 if head.endswith((" of ", " from ")) else -2.5
    elif earlier and not later and not title[earlier[1] : start].strip(_GLUE):
        points -= 0.3
    if not marks and not later and home != clue.segments[0]:
        points += 0.25
    if head[-1:] + tail[:1] in _QUOTES:
        return points + 2.5
    if head[-1:] == "(" or head[-1:] == "（" or head.endswith(" by "):
        points -= 2.5
    elif head and not (earlier or PADDING_BEFORE.fullmatch(head) or head[-1] in "】]【["):
        points -= 1.2
    if tail.startswith(("（", "(", " by ")) and not touches_later:
        points += 0.6  # an author follows
    elif tail and not (touches_later or PADDING_AFTER.match(tail)):
        points -= 0.3 if evidence.names_the_host(text) else 1.2
    return points


def _in_address(clue: Clue, span: Span, text: str) -> float:
    name = squash(text)
    if len(name) < 3:
        return 0
    best = 0.0
    leaf = clue.address.depth - 1
    is_before_label = any(mark[0] >= span[1] for mark in clue.labels or clue.numbers)
    for part, slug in enumerate(clue.slugs):
        letters = slug.strip("0123456789")
        if name not in slug and not (len(letters) > 11 and name.startswith(letters)):
            continue
        fill = min(1, len(name) / len(letters)) if letters else 0
        if part == leaf and not is_before_label and not (clue.guess and clue.guess.spot.part == part):
            # A post's slug is made from its own heading, which comes first in the title.
            best = best or (-1.5 if fill > 0.6 and not clue.labels else 1 if letters.startswith(name) else 0)
        else:
            best = max(best, 1.5 + 2.5 * fill)
    return best


def _recurrence(clue: Clue, span: Span, text: str, evidence: Evidence) -> float:
    holders = evidence.holders(text)
    is_sure = clue.guess is not None and clue.guess.is_sure
    points = 0.0
    if kin := [each for each in evidence.kin.get(clue.kin, ()) if each is not clue] if clue.kin else []:
        agreeing = sum(text in each.title for each in kin) / len(kin)
        points += 1 if agreeing > 0.6 else -5 if is_sure else -1.5
    if is_site_name(clue, span, evidence):
        others = {each.kin for each in holders}
        if evidence.has_sure_works and len(others) > 1:
            return points - 8
        if evidence.numbers_collide and len(clue.segments) > 2:
            return points - 3
        if evidence.names_the_host(text):
            return points + (-2 if is_sure else 1.5 if clue.kin else 2.2)
        return points + (0.5 if is_sure else 1.5)
    if len(holders) < 2:
        # Among many pages, a text that never recurs is a chapter's name, unless works are known to be many.
        are_many = evidence.has_sure_works or evidence.numbers_collide
        return points + (0.5 if are_many or len(evidence.sample) == 1 else -1)
    if is_sure and len({each.kin for each in holders}) > 1:
        return points - (6 if evidence.is_everywhere(text) else 0.5)
    return points + (2.5 if len({each.title for each in holders}) > 1 else 0.5)


def _chapter(clue: Clue, marks: TitleMarks, evidence: Evidence) -> float:
    if marks.chapter is None:
        return -1 if clue.labels else 0
    start, end = marks.chapter
    points = 0.2
    inside = [mark for mark in (*clue.labels, *clue.numbers) if overlap(mark, marks.chapter)]
    if any(mark[0] <= start + 1 for mark in inside):
        points += 2
    elif inside:
        points += 0.8
    elif clue.labels:
        points -= 1
    extra = [segment for segment in clue.segments if start < segment[0] < end]
    for first, last in extra:
        points += -0.3 if len(evidence.holders(clue.title[first:last])) > 1 else 0.02
    return points
