"""Rules as plain data, for storage, sync and sharing. What is read may come from anyone, so all of it is checked."""

from typing import Annotated, Any

from msgspec import Meta, Struct, convert

from serialist.core.rules import forms
from serialist.core.rules.forms import Landmark, Mode, Rules, Slot, Step, StepKind, TitleLayout, UrlLayout
from serialist.model.errors import InputError

FORMAT = 1
StorableText = Annotated[str, Meta(max_length=8000, pattern=r"\A[^\x00\ud800-\udfff]*\Z")]
_FEW, _MANY = Meta(max_length=50), Meta(max_length=1000)


class UnreadableRulesError(InputError):
    """The data is damaged, or of a newer format."""


class _Joint(Struct):
    text: StorableText
    before: Landmark | None = None
    after: Landmark | None = None


class _TitleLayout(Struct):
    slots: Annotated[tuple[Slot, ...], _MANY]
    joints: list[_Joint]
    stretch: int

    def __post_init__(self) -> None:
        if len(self.slots) != len(self.joints) + 1 or not 0 <= self.stretch < len(self.slots):
            raise ValueError("Expected one slot more than joints, and `stretch` to be one of the slots")


class _UrlLayout(Struct):
    path: Annotated[list[tuple[StepKind, StorableText]], _MANY]
    query: Annotated[tuple[tuple[StorableText, StepKind, StorableText], ...], _MANY] = ()
    open_end: bool = False


class _TitleRule(Struct):
    layouts: Annotated[list[_TitleLayout], _FEW]
    one_work: StorableText | None = None


class _UrlRule(Struct):
    layouts: Annotated[list[_UrlLayout], _FEW]
    one_work: bool = False


class _Header(Struct):
    format: int


class _Rules(Struct):
    title: _TitleRule | None = None
    url: _UrlRule | None = None
    aside: Annotated[tuple[_UrlLayout, ...], Meta(max_length=5000)] = ()
    mode: Mode = "serials"


def encode_rules(rules: Rules) -> dict[str, Any]:
    title, url = rules.title, rules.url
    return {
        "format": FORMAT,
        "mode": rules.mode,
        "title": title and {"layouts": list(map(_encode_title, title.layouts)), "one_work": title.one_work},
        "url": url and {"layouts": list(map(_encode_url, url.layouts)), "one_work": url.one_work},
        "aside": list(map(_encode_url, rules.aside)),
    }


def decode_rules(data: object) -> Rules:
    try:
        if convert(data, _Header).format > FORMAT:
            raise UnreadableRulesError("These rules were made by a newer Serialist. Upgrade, then try again.")
        read = convert(data, _Rules)
    except ValueError as error:
        advice = "Export them again, or teach the site anew."
        raise UnreadableRulesError(f"The rules are damaged ({error}). {advice}") from None
    title, url = read.title, read.url
    return Rules(
        None if title is None else forms.TitleRule(tuple(map(_decode_title, title.layouts)), title.one_work),
        None if url is None else forms.UrlRule(tuple(map(_decode_url, url.layouts)), url.one_work),
        tuple(map(_decode_url, read.aside)),
        read.mode,
    )


def _encode_title(layout: TitleLayout) -> dict[str, Any]:
    joints = [{"text": each.text, "before": each.before, "after": each.after} for each in layout.joints]
    return {"slots": list(layout.slots), "joints": joints, "stretch": layout.stretch}


def _encode_url(layout: UrlLayout) -> dict[str, Any]:
    return {
        "path": [[step.kind, step.text] for step in layout.path],
        "query": [[name, step.kind, step.text] for name, step in layout.query],
        "open_end": layout.open_end,
    }


def _decode_title(read: _TitleLayout) -> TitleLayout:
    joints = tuple(forms.Joint(each.text, each.before, each.after) for each in read.joints)
    return TitleLayout(read.slots, joints, read.stretch)


def _decode_url(read: _UrlLayout) -> UrlLayout:
    query = tuple((name, Step(kind, text)) for name, kind, text in read.query)
    return UrlLayout(tuple(Step(*step) for step in read.path), query, read.open_end)
