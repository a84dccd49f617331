"""What a rule is. Rules are data, and each side lists layouts that are tried in order.

A title layout is a row of slots with a joint between each two. That one shape holds the whole title with its ends
trimmed, segments counted from either end, and phrases. A URL layout is a row of path steps and some query names.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Side = Literal["title", "url"]
SIDES: tuple[Side, ...] = ("title", "url")
Field = Literal["work", "chapter"]
Slot = Literal["work", "chapter", "any", "nothing"]
StepKind = Literal["any", "literal", "number", "work", "chapter", "work_chapter", "chapter_work"]
Landmark = Literal["label", "number"]
Mode = Literal["serials", "articles"]


@dataclass(frozen=True, slots=True)
class Joint:
    """What stands between two slots: a text, perhaps only where a chapter label or a number touches it."""

    text: str
    before: Landmark | None = None
    """The joint comes right before this."""
    after: Landmark | None = None


@dataclass(frozen=True, slots=True)
class TitleLayout:
    slots: tuple[Slot, ...]
    joints: tuple[Joint, ...] = ()
    stretch: int = 0
    """The slot that takes what is left. Joints to its left are counted from the start, the others from the end."""


@dataclass(frozen=True, slots=True)
class TitleRule:
    layouts: tuple[TitleLayout, ...]
    one_work: str | None = None
    """The site is one work, of this name."""


@dataclass(frozen=True, slots=True)
class Step:
    """One path component or query value. `text` is a literal's text, or what parts two fields."""

    kind: StepKind
    text: str = ""


@dataclass(frozen=True, slots=True)
class UrlLayout:
    path: tuple[Step, ...]
    query: tuple[tuple[str, Step], ...] = ()
    open_end: bool = False
    """More components may follow."""


@dataclass(frozen=True, slots=True)
class UrlRule:
    layouts: tuple[UrlLayout, ...]
    one_work: bool = False


@dataclass(frozen=True, slots=True)
class Rules:
    """All that a site has been taught."""

    title: TitleRule | None = None
    url: UrlRule | None = None
    aside: tuple[UrlLayout, ...] = ()
    """The shapes of addresses that are not chapters."""
    mode: Mode = "serials"

    def side(self, side: Side) -> TitleRule | UrlRule | None:
        return self.title if side == "title" else self.url

    @property
    def is_taught(self) -> bool:
        return self.title is not None or self.url is not None


class Seen(NamedTuple):
    """A page of a site, with the title of its newest capture."""

    key: str
    url: str
    title: str


WHOLE_TITLE = TitleRule((TitleLayout(("work",)),))
WHOLE_CHAPTER = TitleLayout(("chapter",))
