"""Rules as plain data, for storage, sync and sharing. What is read may come from anyone, so all of it is checked."""

from typing import Annotated, Any

from msgspec import Meta, Struct, convert, to_builtins

from serialist.core.rules.forms import (
    FEW,
    MANY,
    Mode,
    Rules,
    Step,
    StepKind,
    StorableText,
    TitleRule,
    UrlLayout,
    UrlRule,
)
from serialist.model.errors import InputError

FORMAT = 1


class UnreadableRulesError(InputError):
    """The data is damaged, or of a newer format."""


class _UrlLayout(Struct):
    path: Annotated[list[tuple[StepKind, StorableText]], MANY]
    query: Annotated[tuple[tuple[StorableText, StepKind, StorableText], ...], MANY] = ()
    open_end: bool = False


class _UrlRule(Struct):
    layouts: Annotated[list[_UrlLayout], FEW]
    one_work: bool = False


class _Header(Struct):
    format: int


class _Rules(Struct):
    title: TitleRule | None = None
    url: _UrlRule | None = None
    aside: Annotated[tuple[_UrlLayout, ...], Meta(max_length=5000)] = ()
    mode: Mode = "serials"


def encode_rules(rules: Rules) -> dict[str, Any]:
    url = rules.url
    return {
        "format": FORMAT,
        "mode": rules.mode,
        "title": to_builtins(rules.title),
        "url": url and {"layouts": list(map(_encode_url, url.layouts)), "one_work": url.one_work},
        "aside": list(map(_encode_url, rules.aside)),
    }


def decode_rules(data: object) -> Rules:
    try:
        if convert(data, _Header).format > FORMAT:
            raise UnreadableRulesError("These rules were made by a newer Serialist. Upgrade, then try again.")
        read = convert(data, _Rules)
        for layout in read.title.layouts if read.title else ():
            if len(layout.slots) != len(layout.joints) + 1 or not 0 <= layout.stretch < len(layout.slots):
                raise ValueError("Expected one slot more than joints, and `stretch` to be one of the slots")
    except ValueError as error:
        advice = "Export them again, or teach the site anew."
        raise UnreadableRulesError(f"The rules are damaged ({error}). {advice}") from None
    url = read.url
    return Rules(
        read.title,
        None if url is None else UrlRule(tuple(map(_decode_url, url.layouts)), url.one_work),
        tuple(map(_decode_url, read.aside)),
        read.mode,
    )


def _encode_url(layout: UrlLayout) -> dict[str, Any]:
    return {
        "path": [[step.kind, step.text] for step in layout.path],
        "query": [[name, step.kind, step.text] for name, step in layout.query],
        "open_end": layout.open_end,
    }


def _decode_url(read: _UrlLayout) -> UrlLayout:
    query = tuple((name, Step(kind, text)) for name, kind, text in read.query)
    return UrlLayout(tuple(Step(*step) for step in read.path), query, read.open_end)
