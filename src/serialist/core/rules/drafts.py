"""Between marks and rules, in both directions: what a rule marks on one page, and the rule that marks describe."""

from collections.abc import Sequence
from dataclasses import replace

from serialist.core.rules.addresses import Spot, UrlMarks, address_of, read_url, read_url_layout
from serialist.core.rules.forms import WHOLE_CHAPTER, Field, Rules, Seen, Side, TitleRule, UrlRule
from serialist.core.rules.text import tidy, trim
from serialist.core.rules.title_inference import infer_title
from serialist.core.rules.titles import TitleMarks, read_layout, read_title
from serialist.core.rules.url_inference import infer_url

Marks = dict[Field, Spot]
_PEERS = 200


def texts_of(side: Side, page: Seen) -> tuple[str, ...]:
    """The texts that a side's spots point into."""
    return (tidy(page.title),) if side == "title" else address_of(page.url).parts


def depict(rule: TitleRule | UrlRule | None, page: Seen) -> Marks | None:
    """The marks that a rule makes on a page; None if it can't read the page."""
    if rule is None or not rule.layouts:
        return {}
    if isinstance(rule, TitleRule):
        spans = read_title(rule, tidy(page.title), address_of(page.url).folders)
        spots = UrlMarks(*(Spot(0, *span) if span else None for span in spans)) if spans else None
    else:
        spots = read_url(rule, address_of(page.url))
    if spots is None:
        return None
    named: dict[Field, Spot | None] = {"work": spots.work, "chapter": spots.chapter}
    return {name: spot for name, spot in named.items() if spot}


def with_marks(base: Rules, side: Side, marks: Marks, page: Seen, pages: Sequence[Seen], adding: bool) -> Rules | None:
    """The rules with one side taught by marks on a page; None if the marks have no form.

    The new layout takes the place of the one that read this page. When `adding`, it goes in front of them all.
    """
    if side == "title":
        title = _title_rule(base.title or TitleRule(()), marks, page, pages, adding)
        return None if title is None else replace(base, title=title if title.layouts else None)
    url = _url_rule(base.url or UrlRule(()), marks, page, pages, adding)
    return None if url is None else replace(base, url=url if url.layouts or url.one_work else None)


def _title_rule(base: TitleRule, marks: Marks, page: Seen, pages: Sequence[Seen], adding: bool) -> TitleRule | None:
    title = tidy(page.title)
    layouts = list(base.layouts)
    old = None if adding else next((each for each in layouts if read_layout(each, title)), None)
    at = layouts.index(old) if old else 0 if adding else len(layouts)
    if old:
        layouts.remove(old)
    if marks:
        spans = TitleMarks(**{name: trim(title, (spot.start, spot.end)) for name, spot in marks.items()})
        if (new := infer_title(title, spans, [tidy(peer.title) for peer in pages[:_PEERS]])) is None:
            return None
        shadowed = any(read_layout(each, title) for each in layouts[:at])
        layouts.insert(0 if shadowed else at, new)
    one_work = None if "work" in marks else base.one_work
    if one_work is not None:
        layouts.append(WHOLE_CHAPTER)
    elif base.one_work is not None:
        layouts = [each for each in layouts if "work" in each.slots]
    return TitleRule(tuple(dict.fromkeys(layouts)), one_work)


def _url_rule(base: UrlRule, marks: Marks, page: Seen, pages: Sequence[Seen], adding: bool) -> UrlRule | None:
    address = address_of(page.url)
    layouts = list(base.layouts)
    old = None if adding else next((each for each in layouts if read_url_layout(each, address)), None)
    at = layouts.index(old) if old else 0 if adding else len(layouts)
    if old:
        layouts.remove(old)
    if marks:
        whole = _widened(marks, address.parts)
        if (new := infer_url(address, whole, [address_of(peer.url) for peer in pages[:_PEERS]])) is None:
            return None
        layouts.insert(at, new)
    return UrlRule(tuple(dict.fromkeys(layouts)), base.one_work and "work" not in marks)


def _widened(marks: Marks, parts: Sequence[str]) -> UrlMarks:
    """Widens each mark to its whole component of the address, or to its side of one that both marks share."""
    wide = {name: Spot(spot.part, 0, len(parts[spot.part])) for name, spot in marks.items()}
    work, chapter = marks.get("work"), marks.get("chapter")
    if not (work and chapter and work.part == chapter.part):
        return UrlMarks(wide.get("work"), wide.get("chapter"))
    text = parts[work.part]
    if chapter.start < work.start:
        return UrlMarks(work._replace(end=len(text)), chapter._replace(start=0))
    # In `salt-road-chapter-3`, the word belongs to the separator.
    start = next((at for at in range(chapter.start, chapter.end) if text[at].isdecimal()), chapter.start)
    return UrlMarks(work._replace(start=0), Spot(chapter.part, start, len(text)))
