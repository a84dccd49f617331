"""Rules as plain data, for storage, sync and sharing. What is read may come from anyone, so all of it is checked."""

from typing import Any, TypeVar, get_args

from serialist.core.rules.forms import (
    Joint,
    Landmark,
    Mode,
    Rules,
    Slot,
    Step,
    StepKind,
    TitleLayout,
    TitleRule,
    UrlLayout,
    UrlRule,
)
from serialist.model.errors import InputError

FORMAT = 1
_MOST_LAYOUTS = 50
_MOST_SHAPES = 5000
_MOST_PARTS = 1000
_LONGEST_TEXT = 8000
_Value = TypeVar("_Value")


class UnreadableRulesError(InputError):
    """The data is damaged, or of a newer format."""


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
    fields = _expect(data, dict, "the rules")
    if _expect(fields.get("format"), int, "format") > FORMAT:
        raise UnreadableRulesError("These rules were made by a newer Serialist. Upgrade, then try again.")
    title = url = None
    if fields.get("title") is not None:
        side = _expect(fields["title"], dict, "title")
        name = None if side.get("one_work") is None else _text(side["one_work"], "one_work")
        title = TitleRule(tuple(map(_decode_title, _items(side.get("layouts"), "layouts", _MOST_LAYOUTS))), name)
    if fields.get("url") is not None:
        side = _expect(fields["url"], dict, "url")
        layouts = tuple(map(_decode_url, _items(side.get("layouts"), "layouts", _MOST_LAYOUTS)))
        url = UrlRule(layouts, _expect(side.get("one_work", False), bool, "one_work"))
    aside = tuple(map(_decode_url, _items(fields.get("aside", []), "aside", _MOST_SHAPES)))
    return Rules(title, url, aside, _choice(fields.get("mode", "serials"), Mode, "mode"))


def _encode_title(layout: TitleLayout) -> dict[str, Any]:
    joints = [{"text": each.text, "before": each.before, "after": each.after} for each in layout.joints]
    return {"slots": list(layout.slots), "joints": joints, "stretch": layout.stretch}


def _encode_url(layout: UrlLayout) -> dict[str, Any]:
    return {
        "path": [[step.kind, step.text] for step in layout.path],
        "query": [[name, step.kind, step.text] for name, step in layout.query],
        "open_end": layout.open_end,
    }


def _decode_title(data: object) -> TitleLayout:
    fields = _expect(data, dict, "layouts")
    slots = tuple(_choice(slot, Slot, "slots") for slot in _items(fields.get("slots"), "slots"))
    joints = tuple(map(_decode_joint, _items(fields.get("joints"), "joints")))
    stretch = _expect(fields.get("stretch"), int, "stretch")
    if len(slots) != len(joints) + 1 or not 0 <= stretch < len(slots):
        raise _damaged("slots")
    return TitleLayout(slots, joints, stretch)


def _decode_joint(data: object) -> Joint:
    fields = _expect(data, dict, "joints")
    before, after = (
        None if fields.get(key) is None else _choice(fields[key], Landmark, key) for key in ("before", "after")
    )
    return Joint(_text(fields.get("text"), "text"), before, after)


def _decode_url(data: object) -> UrlLayout:
    fields = _expect(data, dict, "layouts")
    path = tuple(map(_decode_step, _items(fields.get("path"), "path")))
    rows = [_items(row, "query", 3) for row in _items(fields.get("query", []), "query")]
    query = tuple((_text(row[0] if row else None, "query"), _decode_step(row[1:])) for row in rows)
    return UrlLayout(path, query, _expect(fields.get("open_end", False), bool, "open_end"))


def _decode_step(data: object) -> Step:
    if len(pair := _items(data, "path")) != 2:
        raise _damaged("path")
    return Step(_choice(pair[0], StepKind, "path"), _text(pair[1], "path"))


def _expect(value: object, kind: type[_Value], name: str) -> _Value:
    if not isinstance(value, kind):
        raise _damaged(name)
    return value


def _text(value: object, name: str) -> str:
    text = _expect(value, str, name)
    if len(text) > _LONGEST_TEXT or any(each == "\0" or "\ud800" <= each <= "\udfff" for each in text):
        raise _damaged(name)
    return text


def _items(value: object, name: str, most: int = _MOST_PARTS) -> list[Any]:
    if not isinstance(value, list) or len(value) > most:
        raise _damaged(name)
    return value


def _choice(value: object, literal: object, name: str) -> Any:
    if value not in get_args(literal):
        raise _damaged(name)
    return value


def _damaged(name: str) -> UnreadableRulesError:
    return UnreadableRulesError(f"The rules are damaged at {name!r}. Export them again, or teach the site anew.")
