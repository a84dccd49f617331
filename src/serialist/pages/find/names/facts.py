"""What a work's own page says of it: summary, tags, status, series, dates and length.

A label such as "Status:" is believed first, then an element's name or the page's JSON, and last what merely stands
between the work's heading and its list.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from html import unescape
from itertools import dropwhile, takewhile
from typing import cast

from serialist.model.facts import Facts, Status
from serialist.model.labels.chapters import names_chapter
from serialist.model.patterns import lazy_pattern
from serialist.pages.find.dates import printed_date, with_day_first
from serialist.pages.find.names.fact_lines import Line, Run, lines_of, names_of
from serialist.pages.parse import roles
from serialist.pages.parse.boxes import Box
from serialist.pages.parse.document import Document
from serialist.pages.parse.json_data import Record, records, string
from serialist.pages.parse.text import squashed, text_of, tidy, weight
from serialist.pages.words import fact_words as words
from serialist.pages.words.fact_words import SET_OFF

_LONGEST_SUMMARY, _SHORTEST_SUMMARY = 4_000, 60
_MOST_TAGS, _LONGEST_TAG = 60, 80
_BETWEEN = lazy_pattern(rf"[{SET_OFF},;|·•、，]|\s[/–—-]\s|(?:^|\s)#(?=\w)")
_SENTENCE_END = lazy_pattern(r"[.!?…。！？][\W]{0,3}$|[。！？]")
_COUNTED = lazy_pattern(r".*[(\[]\d[\d,.]*k?[)\]]")
_WORK_TYPES = {"Book", "BookSeries", "CreativeWork", "CreativeWorkSeries", "ComicSeries", "ComicStory", "ShortStory"}
_TIMES = {"k": 1_000, "m": 1_000_000, "万": 10_000, "萬": 10_000}


@dataclass(slots=True)
class _Labelled:
    kind: str
    name: str
    line: Line
    value: str
    """What follows on the label's own line."""
    below: list[Line] = field(default_factory=list)

    @property
    def first(self) -> str:
        return self.value or (self.below[0].marked if self.below else "")


def find_facts(
    document: Document, boxes: list[Box], title: str, links: Sequence[Box], *, story: Box | None = None
) -> tuple[str | None, Facts]:
    """The summary and the rest. `links` are those of the page's list of chapters, and `story` is its one chapter."""
    heading = _heading(boxes, title)
    rows = range(min(each.index for each in links), max(each.last for each in links) + 1) if links else range(0)
    rows = range(story.index, story.last + 1) if story else rows
    lines = lines_of(boxes, heading, rows)
    start = next((at + 1 for at, line in enumerate(lines) if heading and heading.holds(line.runs[0].box)), 0)
    end = rows.start if rows and (heading is None or rows.start > heading.index) else len(boxes)
    head = [line for line in lines[start:] if line.runs[0].box.index < end and not line.is_aside]
    labelled, data = _by_kind(list(_labelled(lines)), head), _work_record(document)
    near = [line for line in head if weight(line.text) < 300 or line.box.linked > line.box.total / 2][:25]

    def values(kind: str) -> list[str]:
        return [each.first for each in labelled[kind]]

    ended = next(filter(None, map(_day, values("completed"))), None)
    series, index = _series([*values("series"), _named(data.get("isPartOf"))], near)
    facts = Facts(
        _tags(labelled["tags"], near, data),
        _status([*values("status"), string(data, "creativeWorkStatus")], near) or ("complete" if ended else None),
        None if squashed(series or "") == squashed(title) else series,
        index,
        _length([*values("words"), str(data.get("wordCount", ""))], near),
        _first_day(labelled["published"], string(data, "datePublished", "dateCreated")),
        _first_day(labelled["updated"], string(data, "dateModified")) or ended,
    )
    return _summary(labelled["summary"], lines, head, data), facts


def _heading(boxes: list[Box], title: str) -> Box | None:
    wanted = squashed(title)
    short = (box for box in boxes[:3000] if box.direct and box.total < 3 * len(title) + 20)
    named = [box for box in short if not box.zone & roles.NAVIGATION and squashed(text_of(box.node)) == wanted]
    in_headings = [box for box in named if {box.tag, *(up.tag for up in box.ancestors(2))} & roles.HEADING_TAGS]
    unlinked = [box for box in in_headings or named if not box.in_link]
    return next(iter(unlinked or in_headings or named or [box for box in boxes[:3000] if box.tag == "h1"]), None)


def _labelled(lines: list[Line]) -> Iterator[_Labelled]:
    labels = [_labels_in(line) for line in lines]
    for at, (line, found) in enumerate(zip(lines, labels, strict=True)):
        text = line.marked
        for label, following in zip(found, [*found[1:], None], strict=False):
            kind = next(name for name in words.LABELS if label[name])
            is_prose = kind == "summary" and label is found[-1]
            value = text[label.end() : following.start() if following else None].strip(f" {SET_OFF}|·•;,—–-")
            if is_prose and value:
                value = re.split("[:：]", line.text, maxsplit=1)[-1].removeprefix(label[0].strip()).strip()
            unlabelled = takewhile(
                lambda pair: not _ends_value(*pair), zip(lines[at + 1 :], labels[at + 1 :], strict=True)
            )
            yield _Labelled(
                kind, label[kind].lower(), line, value, [] if following else [each for each, _ in unlabelled]
            )


def _ends_value(line: Line, labels: list[re.Match[str]]) -> bool:
    return bool(labels) or line.box.tag in roles.HEADING_TAGS or line.box.tag in ("dt", "th")


def _labels_in(line: Line) -> list[re.Match[str]]:
    """In prose, a word such as "plot" is no label. Nor is a link, or a word with no colon that others run on to."""
    text = line.marked[:2000]
    found: list[re.Match[str]] = []
    for label in words.LABEL.finditer(text):
        before = text[: label.start()].rstrip(" ")
        is_link = line.runs[before.count(SET_OFF)].box.in_link
        is_set_off = not before or before[-1] in f"{SET_OFF}|·•;,.—–(/-"
        is_dated = label["published"] or label["updated"] or label["completed"]
        is_label = label["colon"] or (is_set_off and not is_link and (label["dated"] is None or is_dated))
        if is_label and (found or weight(before) < (150 if before[-1:] in f"{SET_OFF}|·•" else 60)):
            found.append(label)
            if label["summary"]:
                break
    return found


def _by_kind(found: list[_Labelled], head: list[Line]) -> dict[str, list[_Labelled]]:
    """Those under the heading, and for other kinds those elsewhere that are surely the work's."""
    in_head, by_kind = {id(line) for line in head}, defaultdict(list)
    for each in found:
        if id(each.line) in in_head:
            by_kind[each.kind].append(each)
    rest, stated = [each for each in found if id(each.line) not in in_head], set(by_kind)
    for each in rest:
        if each.kind not in stated and _is_the_works(each, rest):
            by_kind[each.kind].append(each)
    return by_kind


def _is_the_works(labelled: _Labelled, others: list[_Labelled]) -> bool:
    """Other works' cards repeat a label. A site has tags and an "About" of its own, but no status beside them."""
    if sum(other.name == labelled.name for other in others) > 1:
        return False
    if labelled.kind == "summary" and words.SURELY_SUMMARY.search(labelled.name):
        return not labelled.line.is_aside or len(others) > 1
    around = (other for other in others if abs(other.line.box.index - labelled.line.box.index) < 40)
    return any(other.kind not in (labelled.kind, "tags", "summary") for other in around) and labelled.kind != "summary"


def _work_record(document: Document) -> Record:
    return next((each for _, each in records(document) if str(each.get("@type")) in _WORK_TYPES), {})


def _named(value: object) -> str:
    return string(value, "name") if isinstance(value, dict) and "Series" in str(value.get("@type")) else ""


def _summary(labelled: list[_Labelled], lines: list[Line], head: list[Line], data: Record) -> str | None:
    candidates = [[each.value, *_prose(each.below)] for each in labelled]
    named = [(line, _summary_holder(line)) for line in (*head, *lines) if not (line.is_aside or _labels_in(line))]
    for holder in list(dict.fromkeys(box for _, box in named if box and not box.zone & roles.TEASER))[:2]:
        own = list({id(line): line for line, box in named if box is holder}.values())
        candidates.append(_prose(list(dropwhile(lambda line: not _is_sentence(line), own))))
    candidates.append([tidy(re.sub(r"<[^<>]*>", " ", unescape(string(data, "description"))))])
    plain = dropwhile(lambda line: weight(line.text) < _SHORTEST_SUMMARY or not _is_plain(line), head)
    candidates.append(_prose(list(takewhile(_is_plain, plain))))
    texts = ("\n".join(filter(None, each)) for each in candidates)
    found = next((text for text in texts if weight(text) > 15 and not words.SELLS_THE_SITE.search(text[:200])), None)
    return found and found[:_LONGEST_SUMMARY]


def _is_sentence(line: Line) -> bool:
    return weight(line.text) > 150 or _SENTENCE_END.search(line.text) is not None


def _is_plain(line: Line) -> bool:
    """Whether it is prose that nothing marks as anything."""
    is_marked = line.box.tag in roles.HEADING_TAGS or line.box.zone & roles.APART or _labels_in(line)
    return not is_marked and _is_sentence(line) and bool(_prose([line]))


def _summary_holder(line: Line) -> Box | None:
    around = [line.runs[0].box, *line.runs[0].box.ancestors(4)]
    return next((box for box in reversed(around) if _is_summary(box)), None)


def _is_summary(box: Box) -> bool:
    return box.total < 2 * _LONGEST_SUMMARY and bool(words.SUMMARY_NAME.search(names_of(box))) and box.tag != "body"


def _prose(lines: list[Line]) -> list[str]:
    """The first of these lines, up to one that is links or facts."""

    def is_prose(line: Line) -> bool:
        linked = sum(len(run.text) for run in line.runs if run.box.in_link)
        is_facts = weight(line.text) < 150 and (words.WORD_COUNT.search(line.text) or _status_in(line.marked))
        return linked < len(line.text) / 2 and not is_facts and line.is_aside == lines[0].is_aside

    return [line.text for line in takewhile(is_prose, lines) if not words.NOTHING.fullmatch(line.text)]


def _tags(labelled: list[_Labelled], near: list[Line], data: Record) -> tuple[str, ...]:
    found = [tag for each in labelled for tag in _listed(each)]
    if not found:
        runs = [run for line in near for run in line.runs if _is_tag(run)]
        found = _unless_cloud([tag for run in runs for tag in _BETWEEN.split(run.text)], runs)
    for value in () if found else (data.get("genre"), data.get("keywords")):
        found += _BETWEEN.split(value) if isinstance(value, str) else map(str, value) if isinstance(value, list) else ()
    tags: dict[str, str] = {}
    for tag in (tidy(each).strip(" #.") for each in found):
        if len(tag) <= _LONGEST_TAG and not (
            words.NOTHING.fullmatch(tag) or _status_in(tag) or names_chapter(tag) or tag[-1] in ":：>»!"
        ):
            tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())[:_MOST_TAGS]


def _listed(labelled: _Labelled) -> list[str]:
    if labelled.value:
        return _unless_cloud(_BETWEEN.split(labelled.value), labelled.line.runs)
    first = labelled.below[:1]
    rows = first + list(
        takewhile(lambda line: line.box.tag == "li" and line.box.parent is first[0].box.parent, labelled.below[1:])
    )
    runs = [run for line in rows for run in line.runs]
    return _unless_cloud([tag for run in runs for tag in _BETWEEN.split(run.text)], runs)


def _unless_cloud(tags: list[str], runs: list[Run]) -> list[str]:
    """A cloud of the whole site's tags counts their works, or sizes them by that."""
    sizes = {style for run in runs if "font-size" in (style := run.box.node.attributes.get("style") or "")}
    return (
        [] if len(sizes) > 1 or 2 * sum(bool(_COUNTED.fullmatch(tag.strip())) for tag in tags) > len(runs) / 2 else tags
    )


def _is_tag(run: Run) -> bool:
    around = [run.box, *run.box.ancestors(2)]
    attributes = next((box.node.attributes for box in around if box.tag == "a"), {})
    if "tag" in (attributes.get("rel") or "").split() or words.TAG_ADDRESS.search(attributes.get("href") or ""):
        return True
    return any(words.TAG_NAME.search(names_of(box)) and box.total < 1000 for box in around if box.tag != "article")


def _status_in(text: str) -> Status | None:
    parts = {part.strip(" .!()[]【】").lower() for part in re.split(rf"{_BETWEEN.pattern}|[(（]", text)}
    found = {name for name, said in words.STATUSES.items() for part in parts if said.fullmatch(part)}
    return cast(Status, found.pop()) if len(found) == 1 else None


def _status(stated: list[str], near: list[Line]) -> Status | None:
    """A menu of "Ongoing" and "Completed" says both, and so neither."""
    badges = SET_OFF.join(run.text for line in near for run in line.runs if weight(run.text) < 150)
    return next(filter(None, map(_status_in, [*stated, badges])), None)


def _series(stated: list[str], near: list[Line]) -> tuple[str | None, int | None]:
    said = [line.text for line in near if len(line.text) < 150 and words.SERIES_PLACES[0].fullmatch(line.text)]
    for text in (tidy(each.replace(SET_OFF, " ")).strip(" .") for each in (*stated, *said)):
        place = next(filter(None, (form.fullmatch(text) for form in words.SERIES_PLACES)), None)
        name = re.sub(r"(?i)^the (.*) series$|^(.*) series$", r"\1\2", place["name"] if place else text).strip(' “”"')
        if len(name) < 150 and not words.NOTHING.fullmatch(name):
            return name, int(place["index"]) if place else None
    return None, None


def _length(stated: list[str], near: list[Line]) -> int | None:
    found = [words.AMOUNT.fullmatch(each.replace(SET_OFF, " ")) for each in stated]
    found += [words.WORD_COUNT.search(line.text) for line in near if weight(line.text) < 150]
    for amount, unit in (each.groups() for each in found if each):
        with suppress(ValueError):
            number = float(amount.replace(",", ".")) if unit else int(re.sub(r"\D", "", amount))
            return round(number * _TIMES.get(unit.lower(), 1)) or None
    return None


def _first_day(labelled: list[_Labelled], stated: str) -> str | None:
    texts = []
    for each in labelled:
        runs = [run for line in (each.line, *each.below[:1]) for run in line.runs if run.text in each.first]
        texts += [each.first, *(run.box.node.attributes.get("datetime") or "" for run in runs)]
    return next(filter(None, map(_day, [*texts, stated])), None)


def _day(text: str) -> str | None:
    """None for a date that could be either of two days, or has no year."""
    printed, days = printed_date(text.replace(SET_OFF, " ")), set()
    for reading in (printed.rstrip("?"), with_day_first(printed)):
        with suppress(ValueError):
            days.add(date.fromisoformat(reading))
    return day.isoformat() if len(days) == 1 and (day := days.pop()).year > 1000 else None
