"""CSV as spreadsheets save it: any usual separator, titles above the header, empty rows. Cells stay text."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from readagent.errors import InputError
from readagent.files import read_text

MAX_TITLE_ROWS = 20  # above the header
_SEPARATORS = ",;\t|"
_AS_TEXT = re.compile(
    r'\A="([^"]*)"\Z'
)  # ="01234" is how an export keeps a spreadsheet from dropping the zero


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Parsed(NamedTuple):
    rows: list[Row]
    fault: str = ""  # why reading stopped early


def read_csv(path: Path, columns: Collection[str], encoding: str | None = None) -> list[Row]:
    """The header and the rows under it; nothing if no row names any of `columns`.

    The separator is the one under which the header names most of them.
    """
    text = read_text(path, encoding)
    readings = []
    for separator in _SEPARATORS:
        parsed = _parse(text, separator)
        if rows := from_header(parsed.rows, columns):
            readings.append(_Parsed(rows, parsed.fault))
    if not readings:
        return []
    best = max(readings, key=lambda reading: _count_named(reading.rows[0], columns))
    if best.fault:
        raise InputError(f"{path}, {best.fault}")
    return best.rows


def from_header(rows: list[Row], columns: Collection[str]) -> list[Row]:
    """`rows` from the first one that names as many of `columns` as any does; nothing if none names one."""
    named = [_count_named(row, columns) for row in rows[:MAX_TITLE_ROWS]]
    return rows[named.index(max(named)) :] if any(named) else []


def column_key(title: str) -> str:
    """What two spellings of one column share: "First name" is first_name."""
    return re.sub(r"[\s_-]+", "", title).casefold()


def _count_named(row: Row, columns: Collection[str]) -> int:
    return len(set(map(column_key, columns)) & set(map(column_key, row.cells)))


def _parse(text: str, separator: str) -> _Parsed:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append(Row(reader.line_num, [_AS_TEXT.sub(r"\1", cell.strip()) for cell in cells]))
    except csv.Error as error:
        return _Parsed(rows, f"line {reader.line_num}: cut short, or not CSV ({error})")
    return _Parsed(rows)
