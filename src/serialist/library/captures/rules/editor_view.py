"""What a front end draws of the editor: plain values, with long lists cut short."""

from collections.abc import Sequence
from dataclasses import dataclass

from serialist.core.rules.addresses import address_of
from serialist.core.rules.describing import describe_title, describe_url
from serialist.core.rules.editor import Editor
from serialist.core.rules.forms import Field, Side
from serialist.core.rules.projection import FAILURES, Projection, Reading, in_order

_WORKS_SHOWN = 50
_PAGES_SHOWN = 30


@dataclass(frozen=True, slots=True)
class ChipView:
    id: str
    text: str
    field: Field | None
    lead: str
    """What stands before it in an address, such as `/` or `?part=`."""
    is_gap: bool
    can_split: bool


@dataclass(frozen=True, slots=True)
class SideView:
    side: Side
    chips: tuple[ChipView, ...]
    rule: str | None
    is_suggested: bool
    has_form: bool


@dataclass(frozen=True, slots=True)
class PageView:
    url: str
    title: str
    chapter: str | None


@dataclass(frozen=True, slots=True)
class PageList:
    total: int
    pages: tuple[PageView, ...]
    name: str = ""


@dataclass(frozen=True, slots=True)
class ProjectionView:
    work_count: int
    works: tuple[PageList, ...]
    """The largest first, each with its pages in reading order."""
    unsettled: PageList
    """In a work, but with no chapter. Saving these needs an acknowledgement."""
    aside: PageList
    """Not a chapter."""
    unread: PageList
    """The rules can't read these."""


@dataclass(frozen=True, slots=True)
class EditorView:
    session: str
    host: str
    page: PageView
    title: SideView
    url: SideView
    one_work: str | None
    is_adding: bool
    projection: ProjectionView
    is_changed: bool
    is_waiting: bool
    """The model is still at work."""
    is_suggestion_ready: bool
    message: str | None


def view_of(session: str, editor: Editor, is_waiting: bool, message: str | None) -> EditorView:
    rules = editor.rules
    return EditorView(
        session,
        editor.host,
        PageView(editor.page.url, editor.page.title, None),
        _side(editor, "title", describe_title(rules.title)),
        _side(editor, "url", describe_url(rules.url)),
        rules.title.one_work if rules.title else None,
        editor.is_adding,
        projection_view(editor.projection),
        rules != editor.stored,
        is_waiting,
        editor.is_suggestion_ready,
        message,
    )


def projection_view(projection: Projection) -> ProjectionView:
    groups = sorted(projection.groups, key=lambda group: (-len(group.readings), group.name))
    works = (
        _listed([each for part in in_order(group.readings) for each in part], group.name)
        for group in groups[:_WORKS_SHOWN]
    )
    kinds = (("unsettled",), ("aside",), (*FAILURES, "untitled", "untaught"))
    rest = (_listed([each for each in projection.readings if each.status in kind]) for kind in kinds)
    return ProjectionView(len(groups), tuple(works), *rest)


def _listed(readings: Sequence[Reading], name: str = "") -> PageList:
    shown = (
        PageView(each.page.url, each.page.title, each.chapter or each.sequence) for each in readings[:_PAGES_SHOWN]
    )
    return PageList(len(readings), tuple(shown), name)


def _side(editor: Editor, side: Side, rule: str | None) -> SideView:
    address = address_of(editor.page.url)
    queries = (f"{'&' if index else '?'}{name}{'=' if name else ''}" for index, name in enumerate(address.names))
    leads = [""] if side == "title" else [*"/" * address.depth, *queries]
    chips = tuple(
        ChipView(
            chip.id,
            chip.text,
            chip.field,
            "" if chip.spot.start else leads[chip.spot.part],
            chip.is_gap,
            chip.can_split,
        )
        for chip in editor.chips(side)
    )
    return SideView(side, chips, rule, editor.is_suggested(side), editor.drafts[side].has_form)
