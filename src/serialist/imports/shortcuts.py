"""Links that Windows saves as `.url` files, and spreadsheets as `=HYPERLINK()` formulas."""

import configparser
import re
from collections.abc import Iterator
from dataclasses import replace

from serialist.imports.dates import Dates
from serialist.imports.fields import one_line, read_row
from serialist.imports.records import Record, RecordFile, UnreadableFileError
from serialist.model.captures import NewCapture

_SECTION = "InternetShortcut"
# A spreadsheet quotes the whole cell and doubles the marks inside; people don't.
_FORMULA = re.compile(
    r'("?)=\s*HYPERLINK\(\s*"\1(https?://[^"\s]+)"\1\s*(?:[,;]\s*"\1([^\r\n]{0,500}?)"\1\s*)?\)\1', re.IGNORECASE
)


def is_shortcut(text: str) -> bool:
    return text.lstrip().startswith("[") and f"[{_SECTION}]" in text[:4096]


def read_shortcut(text: str, name: str) -> RecordFile:
    """A browser names the file after the page."""
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True, delimiters="=")
    try:
        parser.read_string(text)
        row = read_row("the shortcut", {"url": parser.get(_SECTION, "url") or "", "title": name}, Dates())
    except configparser.Error:
        raise UnreadableFileError("it is a shortcut, but its address can't be found") from None
    return RecordFile("shortcut", lambda: iter([row]))


def without_formulas(text: str) -> tuple[str, dict[str, str]]:
    """The text with each formula's address in its place, and the words that each address was shown as."""
    labels: dict[str, str] = {}

    def address(formula: re.Match[str]) -> str:
        labels[formula[2]] = one_line((formula[3] or "").replace(f'""{formula[1] * 2}', '"'))
        return f'"{formula[2]}"'

    return _FORMULA.sub(address, text) if re.search("(?i)hyperlink", text) else text, labels


def with_labels(file: RecordFile, labels: dict[str, str]) -> RecordFile:
    def records() -> Iterator[Record]:
        for each in file.records():
            if isinstance(each, NewCapture) and not each.title:
                yield replace(each, title=labels.get(each.url, ""))
            else:
                yield each

    return replace(file, records=records) if labels else file
