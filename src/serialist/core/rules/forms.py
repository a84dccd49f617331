"""What a rule is. Rules are data, and each side lists layouts that are tried in order.

A title layout is a row of slots with a joint between each two. That one shape holds the whole title with its ends
trimmed, segments counted from either end, and phrases. A URL layout is a row of path steps and some query names.
The field names of the title side are a stored format, and its annotations are what `codec` checks.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

Side = Literal["title", "url"]
SIDES: tuple[Side, ...] = ("title", "url")
Field = Literal["work", "chapter"]
Slot = Literal["work", "chapter", "any", "nothing"]
StepKind = Literal["any", "literal", "number", "work", "chapter", "work_chapter", "chapter_work"]
Landmark = Literal["label", "number"]
Mode = Literal["serials", "articles"]
StorableText = Annotated[str, Meta(max_length=8000, pattern=r"\A[^\x00\ud800-\udfff]*\Z")]
FEW, MANY = Meta(max_length=50), Meta(max_length=1000)


@dataclass(frozen=True, slots=True)
class Joint:
    """What stands between two slots: a text, perhaps only where a chapter label or a number touches it."""

    text: StorableText
    before: Landmark | None = None
    """The joint comes right before this."""
    after: Landmark | None = None


@dataclass(frozen=True, slots=True)
class TitleLayout:
    slots: Annotated[tuple[Slot, ...], MANY]
    joints: tuple[Joint, ...] = ()
    stretch: int = 0
    """The slot that takes what is left. Joints to its left are counted from the start, the others from the end."""


@dataclass(frozen=True, slots=True)
class TitleRule:
    layouts: Annotated[tuple[TitleLayout, ...], FEW]
    one_work: StorableText | None = None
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
