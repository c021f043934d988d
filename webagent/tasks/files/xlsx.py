"""An Excel workbook as rows of text."""

import io
import re
import warnings
from collections.abc import Collection
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange
from xlfmt import format_value

from readagent.csv_files import Row, column_key, from_header
from readagent.errors import InputError
from readagent.files import read_bytes

MAX_ROWS = 100_000
_NO_VALUE = "\0"  # stands for a formula that failed or was never worked out; no cell can hold it
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_AMOUNT = re.compile(r"[-($€£¥\s]*(\d[\d,]*(?:\.\d+)?)[)$€£¥\s]*")


def read_xlsx(path: Path, columns: Collection[str]) -> list[Row]:
    """The header and the rows under it, of the one visible sheet that names any of `columns`."""
    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it does not keep
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
                for only in (True, False)
            )
            visible = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            tables = {s.title: from_header(_rows(path, s, formulas[s.title]), columns) for s in visible}
            for title, table in tables.items():
                _fill_merged(table[1:], values[title])
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip, XML or values do
        raise InputError(f"{path} is not an XLSX workbook: {error}") from error
    fitting = [title for title, table in tables.items() if table]
    if len(fitting) > 1:
        raise InputError(f"{path} has such columns in the sheets {' and '.join(fitting)}; hide all but one")
    return _with_values(path, tables[fitting[0]], columns) if fitting else []


def _with_values(path: Path, table: list[Row], columns: Collection[str]) -> list[Row]:
    """A broken formula matters only in a column that is used."""
    used = set(map(column_key, columns))
    for line, cells in table:
        for number, (title, cell) in enumerate(zip(table[0].cells, cells, strict=True), 1):
            if cell == _NO_VALUE and column_key(title) in used:
                place = f"{get_column_letter(number)}{line}"
                raise InputError(f"{path}, cell {place}: its formula has no value; mend it and save")
    rows = (Row(line, [cell.replace(_NO_VALUE, "") for cell in cells]) for line, cells in table)
    return [row for row in rows if any(row.cells)]


def _rows(path: Path, sheet: Any, formulas: Any) -> list[Row]:
    for one in (sheet, formulas):
        one.reset_dimensions()  # some programs write a wrong size, which would cut the rows off
    rows = []
    both = zip(sheet.iter_rows(), formulas.iter_rows(), strict=True)
    for line, (cells, sources) in enumerate(islice(both, MAX_ROWS + 1), 1):
        texts = [
            _NO_VALUE if _lacks_value(cell, source) else _text(cell.value, cell.number_format or "General")
            for cell, source in zip(cells, sources, strict=True)
        ]
        if any(texts):
            rows.append(Row(line, texts))
        if line > MAX_ROWS:
            raise InputError(f"{path} has more than {MAX_ROWS:,} rows")
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _fill_merged(rows: list[Row], sheet: Any) -> None:
    """A merged cell counts in each row and column that it spans, but for a note that lies across a row."""
    with sheet._get_source() as source:  # a sheet that is read as a stream has no `merged_cells`
        ranges = _MERGED.findall(source.read())
    by_line = dict(rows)
    for left, top, right, bottom in sorted(CellRange(found.decode()).bounds for found in ranges):
        first = by_line.get(top, [])
        is_a_note = left < right and sum(map(bool, first)) == 1
        if left <= len(first) and not is_a_note:
            for cells in filter(None, map(by_line.get, range(top, bottom + 1))):
                for index in range(left - 1, min(right, len(cells))):
                    cells[index] = first[left - 1]


def _lacks_value(cell: Any, source: Any) -> bool:
    is_uncalculated = cell.value is None and source.data_type == "f" and cell.data_type == "n"
    return bool(is_uncalculated or cell.data_type == "e")


def _text(value: object, number_format: str) -> str:
    """What the cell shows, but with dates as YYYY-MM-DD."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time():
            return value.isoformat(timespec="seconds" if value.second else "minutes").replace("T", " ")
        case timedelta():
            return _number(value / timedelta(days=1), number_format)
        case int() | float():
            return _number(value, number_format)
    return unescape(str(value)).replace("\r\n", "\n").strip()


def _number(value: float, number_format: str) -> str:
    shown = str(format_value(value, number_format)).strip()
    if number_format in ("General", "@") or not any(map(str.isalnum, shown)):
        # General shortens a number to fit its column, and other formats hide one or show zero as a dash.
        return str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    if amount := _AMOUNT.fullmatch(shown):  # a form takes no currency sign, grouping, or red for a minus
        return ("-" if value < 0 else "") + amount[1].replace(",", "")
    return shown
