"""CSV as spreadsheets save it: any usual separator, titles above the header, empty rows. Cells stay text."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from readagent.errors import InputError
from readagent.files import read_text

MAX_TITLE_ROWS = 20  # above the header
_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 100_000  # in which the header is looked for; the csv module refuses a longer cell
# ="01234" is how an export keeps a spreadsheet from dropping the zero.
_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_csv(path: Path, columns: Collection[str], encoding: str | None = None) -> list[Row]:
    """The header and the rows under it; nothing if no row names any of `columns`.

    The separator is the one under which the header names most of them.
    """
    text = read_text(path, encoding)

    def named(separator: str) -> int:
        head = _rows(text[:_HEAD_CHARACTERS], separator, path, strict=False)
        return max((_count_named(row, columns) for row in islice(head, MAX_TITLE_ROWS)), default=0)

    separator = max(_SEPARATORS, key=named)
    return from_header(list(_rows(text, separator, path, strict=True)), columns) if named(separator) else []


def from_header(rows: list[Row], columns: Collection[str]) -> list[Row]:
    """`rows` from the first one that names as many of `columns` as any does; nothing if none names one."""
    named = [_count_named(row, columns) for row in rows[:MAX_TITLE_ROWS]]
    return rows[named.index(max(named)) :] if any(named) else []


def column_key(title: str) -> str:
    """What two spellings of one column share: "First name" is first_name."""
    return re.sub(r"[\s_-]+", "", title).casefold()


def _count_named(row: Row, columns: Collection[str]) -> int:
    return len(set(map(column_key, columns)) & set(map(column_key, row.cells)))


def _rows(text: str, separator: str, path: Path, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(reader.line_num, [_AS_TEXT.sub(r"\1", cell.strip()) for cell in cells])
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: cut short, or not CSV ({error})") from error
