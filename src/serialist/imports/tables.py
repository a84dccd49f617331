"""CSV and TSV, with or without a header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from serialist.imports.dates import DateOrder, Dates
from serialist.imports.fields import Field, locate_fields, looks_like_url, read_row, time_text
from serialist.imports.lines import is_remark, lines_of
from serialist.imports.records import BadRowError, Record, Skipped

_DELIMITERS = "\t,;|"
_SAMPLE_ROWS = 60
_MAX_LINES_IN_ROW = 200
# Unless it is strict, the reader takes all the rows after a stray quotation mark for one cell.
_reader = partial(csv.reader, skipinitialspace=True, strict=True)


@dataclass(frozen=True, slots=True)
class Table:
    delimiter: str
    columns: dict[Field, int]
    width: int
    header_line: int = 0
    names: tuple[str, ...] = ()


def table_with_header(text: str) -> Table | None:
    """The first row that names a URL column is the header, whatever stands above it."""
    found = []
    for delimiter in _DELIMITERS:
        for number, cells in islice(_rows(text, delimiter), _SAMPLE_ROWS):
            if cells and "url" in (columns := locate_fields(cells)) and not any(map(looks_like_url, cells)):
                found.append(Table(delimiter, columns, len(cells), number, tuple(cells)))
    return min(found, key=lambda table: (-len(table.columns), table.header_line, -table.width), default=None)


def table_by_content(text: str) -> Table | None:
    """With no header that we know, the columns are told by what they hold."""
    tables = (table for delimiter in _DELIMITERS if (table := _guess_columns(text, delimiter)))
    return max(tables, key=lambda table: len(table.columns), default=None)


def read_table(text: str, table: Table, order: DateOrder | None) -> Iterator[Record]:
    dates = Dates(order, lambda: (time_text(row) for _, row in _values(text, table) if isinstance(row, dict)))
    for number, row in _values(text, table):
        where = f"line {number}"
        yield read_row(where, row, dates) if isinstance(row, dict) else Skipped(where, row, is_broken=True)


def _values(text: str, table: Table) -> Iterator[tuple[int, dict[Field, str] | str]]:
    """Each row's fields, or what is wrong with it."""
    for number, cells in _rows(text, table.delimiter):
        if number <= table.header_line and not any(map(looks_like_url, cells or ())):
            continue
        if cells is None:
            yield number, "a quotation mark is opened and never closed"
        elif any(cell.strip() for cell in cells[table.width :]):
            yield number, f"it has more cells than the {table.width} expected; quote any that holds {table.delimiter!r}"
        else:
            row = {field: cells[at] for field, at in table.columns.items() if at < len(cells)}
            is_aside = is_remark(cells[0]) and not any(map(looks_like_url, cells))
            if not is_aside and "url" not in locate_fields([row.get("url", "")]):
                yield number, row


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each filled row with its first line. A broken row is None, and costs only that line."""
    offset, number = 0, 1
    while offset < len(text):
        taken: list[str] = []
        cells: list[str] | None
        try:
            cells = next(_reader(_row_lines(text, offset, taken), delimiter=delimiter))
            if len(taken) > 1 and _swallows_a_row(taken, delimiter, len(cells)):
                raise csv.Error
        except csv.Error:
            del taken[1:]
            cells = _loosely_quoted(taken[0], delimiter)
        if cells is None or "".join(cells).strip().strip("\ufeff\x1a"):
            yield number, cells
        offset += sum(map(len, taken))
        number += len(taken)


def _row_lines(text: str, offset: int, taken: list[str]) -> Iterator[str]:
    for line in islice(lines_of(text, offset), _MAX_LINES_IN_ROW):
        taken.append(line)
        yield line.lstrip("\ufeff")


def _swallows_a_row(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether these lines are whole rows, which two stray quotation marks made pass for one long cell."""
    rows = [line.split(delimiter) for line in lines]
    return all(len(cells) >= width and any(map(looks_like_url, cells)) for cells in rows if "".join(cells).strip())


def _loosely_quoted(line: str, delimiter: str) -> list[str] | None:
    """Reads what RFC 4180 forbids and people write: `"a" ,b`, `"Run," she said` and `"a \\"b\\""`."""
    if line.count('"') % 2:
        return None
    tidy = re.sub(rf'" +(?={re.escape(delimiter)}|[\r\n]|$)', '"', line).replace('\\"', '""')
    try:
        return next(_reader([tidy], delimiter=delimiter))
    except csv.Error:
        cells = [cell.strip() for cell in line.split(delimiter)]
        return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]


def _guess_columns(text: str, delimiter: str) -> Table | None:
    sample = [(number, cells) for number, cells in islice(_rows(text, delimiter), _SAMPLE_ROWS) if cells]
    rows = [(number, cells) for number, cells in sample if any(map(_is_only_url, cells))]
    widths = [len(cells) for _, cells in rows]
    if 2 * len(rows) < sum(any(map(looks_like_url, cells)) for _, cells in sample):
        return None
    width = max(sorted(set(widths)), key=widths.count, default=0)
    if width < 2:
        return None
    columns: dict[Field, int] = {}
    for at, column in enumerate(zip(*(cells for _, cells in rows if len(cells) == width), strict=True)):
        filled = [cell.strip() for cell in column if cell.strip()]
        if 2 * sum(map(_is_only_url, filled)) > len(filled):
            columns.setdefault("url", at)
        elif 2 * sum(map(_is_time, filled)) > len(filled):
            columns.setdefault("time", at)
        elif not all(cell.isdigit() for cell in filled):
            columns.setdefault("title", at)
    names = next((cells for number, cells in sample if number == rows[0][0] - 1 and len(cells) == width), ())
    table = Table(delimiter, columns, width, rows[0][0] - 1, tuple(names))
    return table if "url" in columns and len(columns) > 1 else None


def _is_only_url(cell: str) -> bool:
    return looks_like_url(cell) and len(cell.split()) == 1


def _is_time(cell: str) -> bool:
    for order in ("dmy", "mdy"):
        try:
            return Dates(order).read(cell) is not None and not (cell.isdigit() and len(cell) < 8)
        except BadRowError:
            continue
    return False
