"""JSON Lines, and the same objects saved as an array, indented, or nested in folders."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from serialist.imports.dates import DateOrder, Dates
from serialist.imports.fields import Field, locate_fields, read_row, time_text
from serialist.imports.lines import filled_lines
from serialist.imports.records import Record, Skipped, UnreadableFileError

# Numbers stay as written: a title may be 1.10.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_FIRST_VALUE = re.compile(r'^[\s\x1e]{0,80}(?:\{\s*["}]|\[\s*[{"\]])', re.MULTILINE)
_WHOLE_OBJECT_LINE = re.compile(r"^\{.*\}[ \t\r]*$", re.MULTILINE)
_KEY = re.compile(r'"([\w .-]{1,40})"\s*:')
_FORWARDER = re.compile(r"https?://[^/]+/url\?q=([^&]+)")


@dataclass(frozen=True, slots=True)
class _Row:
    where: str
    values: dict[Field, str]


def is_json(text: str) -> bool:
    """Whether the text starts as JSON does. Remarks, or one broken line, may stand first."""
    start = _FIRST_VALUE.search(text, 0, 4096)
    return start is not None and (text.lstrip()[0] in "{[" or "://" not in text[: start.start()])


def keys_in(text: str) -> set[str]:
    """The names of the members, at any depth, and in broken JSON too."""
    return {key[1] for key in _KEY.finditer(text)}


def read_json(text: str, order: DateOrder | None) -> Iterator[Record]:
    dates = Dates(order, lambda: (time_text(row.values) for row in _rows(text) if isinstance(row, _Row)))
    for row in _rows(text):
        yield read_row(row.where, row.values, dates) if isinstance(row, _Row) else row


def _rows(text: str) -> Iterator[_Row | Skipped]:
    is_array = text.lstrip().startswith("[") and text.rstrip().endswith("]")
    if is_array or not _WHOLE_OBJECT_LINE.search(text):
        try:
            for number, value in _values(text):
                yield from _objects(value, f"line {number}")
        except (json.JSONDecodeError, RecursionError) as error:
            line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise UnreadableFileError(f"its JSON is broken{line}: {_fault(error)}") from None
        return
    for number, line in filled_lines(text):
        try:
            yield from [row for _, value in _values(line) for row in _objects(value, f"line {number}")]
        except (json.JSONDecodeError, RecursionError) as error:
            yield Skipped(f"line {number}", f"it is not valid JSON: {_fault(error)}", is_broken=True)


def _fault(error: Exception) -> str:
    return (
        f"{error.msg} (column {error.colno})" if isinstance(error, json.JSONDecodeError) else "it is nested too deeply"
    )


def _values(text: str) -> Iterator[tuple[int, object]]:
    offset, counted, number = 0, 0, 1
    while (gap := _BETWEEN_VALUES.match(text, offset)) and gap.end() < len(text):
        number += text.count("\n", counted, gap.end())
        counted = gap.end()
        value, offset = _DECODER.raw_decode(text, gap.end())
        yield number, value


def _objects(value: object, where: str) -> Iterator[_Row | Skipped]:
    if isinstance(value, str):
        yield _Row(where, {"url": value})
    elif isinstance(value, list):
        for index, item in enumerate(value, 1):
            yield from _objects(item, f"{where}, item {index}")
    elif not isinstance(value, dict):
        yield Skipped(where, "it is not an object with a URL")
    elif "time_usec" in value and (value.get("destination_url") or "SUBFRAME" in str(value.get("page_transition"))):
        return  # A history's redirects and frames.
    elif isinstance(value.get("titleUrl"), str):
        yield _Row(where, _activity(value))
    elif "url" in (fields := locate_fields(value)):
        members = list(value.values())
        values = {field: members[at] for field, at in fields.items() if members[at] is not None}
        wrong = next((field for field, member in values.items() if not isinstance(member, str)), None)
        yield Skipped(where, f"its {wrong} is neither text nor a number") if wrong else _Row(where, values)
    elif folders := {name: member for name, member in value.items() if _is_folder(name, member)}:
        for name, member in folders.items():
            yield from _objects(member, f"{where}, {name[:40]}")
    else:
        yield Skipped(where, "it has no URL")


def _activity(row: dict[str, object]) -> dict[Field, str]:
    """An account's record of a visit, whose address may be wrapped in a forwarder's."""
    url, title = str(row["titleUrl"]), str(row.get("title", "")).removeprefix("Visited ")
    wrapped = _FORWARDER.match(url)
    return {"url": unquote(wrapped[1]) if wrapped else url, "title": title, "time": str(row.get("time", ""))}


def _is_folder(name: str, member: object) -> bool:
    if isinstance(member, list):
        return name == "children" or any(isinstance(item, dict) for item in member)
    return isinstance(member, dict) and (
        "url" in locate_fields(member) or any(_is_folder(*inner) for inner in member.items())
    )
