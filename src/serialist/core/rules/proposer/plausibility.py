"""How likely it is that a span of a title is the work's name. Each sign adds or takes points; above zero is a yes."""

import re
from typing import NamedTuple

from serialist.core.rules.proposer.clues import Clue
from serialist.core.rules.proposer.credits import ROLE_BEFORE
from serialist.core.rules.proposer.evidence import Evidence
from serialist.core.rules.proposer.seo_words import PADDING_AFTER, PADDING_BEFORE
from serialist.core.rules.text import CLOSERS, OPENERS, SPACES, Span, is_balanced, overlap, squash
from serialist.core.rules.titles import TitleMarks

_NO_NAME = re.compile(
    r"(?:an? |the )?(?:連載|連載小説|コラム|特集|無料|漫画|マンガ|小説|小说|正文|試し読み|公式|read|online|free|manga"
    r"|novel|comics?|webcomic|home|blog|story|stories|archives?|chapters?|episodes?|page|english|docs|documentation"
    r"|fanfiction)|just another .*|updates? .*days?\b.*|by .*|\w+ (?:published|posted)(?: on)?"
    r"|an? (?:[\w'-]+ ){0,5}(?:serial|webcomic|web novel|fanfic)\b.*",
    re.IGNORECASE,
)
_GLUE = SPACES + ":：,，.-–—−_|｜/·#^" + OPENERS + CLOSERS
_QUOTES = ("『』", "《》")
_TAG = re.compile(r"(?:【[^】]*】|\[[^\]]*\])\s*")
_AUTHOR = ("（", "(", " by ", ", a ", ", an ")


def plausibility(clue: Clue, marks: TitleMarks, evidence: Evidence) -> float:
    if marks.work is None:
        return 0
    text = clue.title[slice(*marks.work)]
    return evidence.remembered(clue, marks.work, _name_points) + _chapter(clue, marks, text, evidence)


def is_site_name(clue: Clue, span: Span, evidence: Evidence) -> bool:
    """Whether the span is the host's name, or stands at the end of every title, apart from the rest."""
    start, end = next((each for each in clue.segments if overlap(each, span)), span)
    if any(overlap(mark, (start, end)) for mark in clue.marks if not overlap(mark, span)):
        return False
    text = clue.title[slice(*span)]
    if evidence.names_the_host(text):
        return True
    if len(evidence.sample) == 1:
        return end == len(clue.title) and len(clue.segments) > 2
    return end == len(clue.title) and len(clue.segments) > 1 and evidence.is_everywhere(text)


def _name_points(clue: Clue, span: Span, evidence: Evidence) -> float:
    text = clue.title[slice(*span)]
    slug = _in_address(clue, span, text)
    # A name seldom holds a delimiter, unless the address spells all of it.
    delimiters = 0 if slug > 3.9 else max(0, sum(overlap(segment, span) for segment in clue.segments) - 1)
    return (
        _wording(clue, span, text)
        - 2 * delimiters
        + _position(clue, span, evidence)
        + (slug if slug > 3.5 or not is_site_name(clue, span, evidence) else 0)
        + _recurrence(clue, span, text, evidence)
    )


def _wording(clue: Clue, span: Span, text: str) -> float:
    points = 0.6 * min(len(text), 30) / 30
    if _NO_NAME.fullmatch(text) or not any(map(str.isalpha, text)):
        points -= 7
    if not is_balanced(text):
        points -= 3
    if inside := [label for label in clue.labels if overlap(label, span)]:
        # `Salt Road Book 2 - Chapter 3` may well be a work of that name.
        points -= 3 if inside[-1] != clue.labels[-1] and inside[0][0] > span[0] else 7
    elif not clue.labels and any(overlap(number, span) for number in clue.numbers):
        points -= 2.5
    if PADDING_BEFORE.match(text) or PADDING_AFTER.search(text, 1):
        points -= 1.5
    if text[0] in "【[" or text[-1] == "]" or "：" in text:
        points -= 0.9
    return points


class _Setting(NamedTuple):
    """What surrounds a span in its segment, up to the nearest label or number."""

    segment: Span
    head: str
    tail: str
    earlier: Span | None
    later: Span | None

    @property
    def follows_label(self) -> bool:
        return self.earlier is not None and self.earlier[0] >= self.segment[0]

    @property
    def is_quoted(self) -> bool:
        return self.head[-1:] + self.tail[:1] in _QUOTES


def _position(clue: Clue, span: Span, evidence: Evidence) -> float:
    """Scores where a name stands. It is best when only known padding parts it from its segment's ends."""
    title, (start, end) = clue.title, span
    text = title[start:end]
    segment = next((each for each in clue.segments if each[0] <= start < each[1]), span)
    earlier = next((mark for mark in reversed(clue.labels or clue.numbers) if mark[1] <= start), None)
    later = next((mark for mark in clue.marks if mark[0] >= end), None)
    head, tail = title[segment[0] : start], title[end : min(segment[1], later[0]) if later else segment[1]]
    setting = _Setting(segment, head, tail, earlier, later)
    may_follow_brand = segment[0] == 0 and not evidence.is_everywhere(text)
    opens = bool(
        setting.is_quoted
        or not head.strip(_GLUE)
        or head.endswith("：")
        or PADDING_BEFORE.fullmatch(head)
        or _TAG.fullmatch(head)
        or (head.endswith(": ") and evidence.names_the_host(head))
        or (may_follow_brand and _is_brand(head, evidence))
    )
    has_author = tail.startswith(_AUTHOR) and bool(tail.strip(_GLUE))
    closes = setting.is_quoted or has_author or not tail.strip(_GLUE) or bool(PADDING_AFTER.match(tail))
    is_host = evidence.names_the_host(text)
    signs = (
        (setting.is_quoted, 2.5),
        (has_author, 0.7),
        (head.endswith(_AUTHOR), -2.5),
        (ROLE_BEFORE.search(head) is not None, -7),
        (not (opens or setting.follows_label or head.endswith(_AUTHOR)), -1.2),
        (not closes, -0.3 if is_host else -1.2),
        (is_host and not closes and tail.startswith(": ") and later is not None, -2.7),  # `Blog: Salt Road Chapter 3`
        (is_host and head.endswith(("[", "【")), -6),
        (may_follow_brand and " " in text and _is_brand(text.partition(" ")[0], evidence), -1.5),
        (opens and later is not None and earlier is None and segment == clue.segments[0], 1.5),
        (not clue.marks and segment != clue.segments[0], 0.15),  # titles mostly go from the part to the whole
    )
    points = sum(weight for holds, weight in signs if holds) + _after_label(clue, start, setting)
    return points + (_before_label(clue, end, setting) if closes else 0)


def _before_label(clue: Clue, end: int, setting: _Setting) -> float:
    later = setting.later
    if later is None or setting.follows_label or clue.title[end + len(setting.tail) : later[0]].strip(_GLUE):
        return 0
    if clue.is_dotted(later):
        return -3
    is_sure = later in clue.labels or clue.title[later[0]] in OPENERS
    return 2 if is_sure and later[0] < setting.segment[1] else 1


def _after_label(clue: Clue, start: int, setting: _Setting) -> float:
    """Scores a name after a label. That is the chapter's own name, unless the label is a tag or already has one."""
    title, earlier = clue.title, setting.earlier
    if earlier is None:
        return 0
    between = title[earlier[1] : start]
    if setting.follows_label and not setting.is_quoted:
        if earlier[0] == 0 and title[0] in OPENERS and not between.strip(SPACES):
            return 2
        return -0.5 if setting.head.endswith((" of ", " from ", ", ")) else -2.5
    if setting.later is None and sum(earlier[0] < each[1] <= start for each in clue.segments) == 1:
        return 0.8 if between.strip(_GLUE) else -0.4
    return 0


def _is_brand(word: str, evidence: Evidence) -> bool:
    return len(word.strip()) > 3 and evidence.is_everywhere(word)


def _in_address(clue: Clue, span: Span, text: str) -> float:
    name = squash(text)
    if len(name) < 3:
        return 0
    if not clue.labels and any(mark[0] >= span[1] and clue.is_dotted(mark) for mark in clue.numbers):
        return 0  # an arc's name is in its posts' slugs too
    best = 0.0
    is_before_label = any(mark[0] >= span[1] for mark in clue.labels or clue.numbers)
    for part, slug in enumerate(clue.slugs):
        letters = slug.strip("0123456789")
        if name not in slug and not (len(letters) > 11 and name.startswith(letters)):
            continue
        fill = min(1, len(name) / len(letters)) if letters else 0
        is_leaf = part == clue.address.depth - 1 and not (clue.guess and clue.guess.spot.part == part)
        if not is_leaf or is_before_label:
            best = max(best, 1.5 + 2.5 * fill)
        elif not best and letters.startswith(name.strip("0123456789")):
            # A post's slug is made from its own heading, so a text that fills it is the chapter's.
            best = 1.5 if fill <= 0.9 else 3.5 if clue.labels else 0 if clue.numbers else -1.5
    return best


def _recurrence(clue: Clue, span: Span, text: str, evidence: Evidence) -> float:
    holders = evidence.holders(text)
    is_sure = clue.guess is not None and clue.guess.is_sure
    points = 0.0
    if kin := [each for each in evidence.kin.get(clue.kin, ()) if each is not clue] if clue.kin else []:
        agreeing = sum(text in each.title for each in kin) / len(kin)
        points += 1 if agreeing > 0.6 else -5 if is_sure else -1.5
    spans_works = len({each.kin for each in holders}) > 1 and (is_sure or evidence.has_sure_works)
    if evidence.is_everywhere(text):
        if spans_works:
            return points - 8
        points -= 3 * evidence.has_recurring_names
    if is_site_name(clue, span, evidence):
        return points + _site_as_work(clue, span, text, evidence)
    points += 2 * any(text in title for title in evidence.contents_titles)
    if len(holders) < 2:
        # Among many pages, a text that never recurs is a chapter's name, unless works are known to be many.
        return points + (0.5 if evidence.has_many_works or len(evidence.sample) == 1 else -1)
    if spans_works:
        return points - 1.5
    return points + (2.5 if len({each.title for each in holders}) > 1 else 0.5)


def _site_as_work(clue: Clue, span: Span, text: str, evidence: Evidence) -> float:
    is_sure = clue.guess is not None and clue.guess.is_sure
    is_host = evidence.names_the_host(text)
    points = (-2 if is_host else 0.5) if is_sure else 2.2 if is_host and not clue.kin else 1.5
    points += 6 * (is_host and evidence.counts_one_series)
    if len(clue.segments) > 2 or (clue.marks and clue.marks[0][0] > 1 and span[0]):
        points -= 4 if evidence.numbers_collide else 2.5 if evidence.has_many_works else 0
    elif evidence.has_many_works and clue.title[0] in OPENERS:
        points -= 1.5
    return points


def _chapter(clue: Clue, marks: TitleMarks, name: str, evidence: Evidence) -> float:
    if marks.chapter is None:
        if clue.labels or len({each.title for each in evidence.holders(name)}) > 1:
            return -1
        return 0.8 if evidence.labelled_share > 0.3 else 0
    start, end = marks.chapter
    inside = [mark for mark in clue.marks if overlap(mark, marks.chapter)]
    leads = any(mark[0] <= start + 1 or clue.is_dotted(mark) for mark in inside)
    points = 2.2 if leads else 1 if inside else -0.8 if clue.labels else 0.2
    if (
        marks.work
        and not clue.marks
        and not clue.title[min(end, marks.work[1]) : max(start, marks.work[0])].strip(_GLUE)
    ):
        points += 0.4
    for first, last in clue.segments:
        if start < first < end:
            points += -0.3 if len(evidence.holders(clue.title[first:last])) > 1 else 0.02
    return points
