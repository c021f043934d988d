"""The rows of a `--data` file, as spreadsheets save them. Each cell is text, exactly as written."""

import csv
import io
import logging
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from readagent.errors import InputError
from readagent.files import read_text

MAX_TITLE_ROWS = 20  # above the header

log = logging.getLogger(__name__)


def read_rows(path: Path, names: Collection[str]) -> list[dict[str, str]]:
    """Each row's values for `names`. The header is the first row that names as many of them as any does."""
    text, known = read_text(path), {_key(name): name for name in names}
    readings = [
        (rows, fault, start)
        for rows, fault in (_table(text, delimiter) for delimiter in ",;\t|")
        for start, (_, cells) in enumerate(rows[:MAX_TITLE_ROWS])
        if known.keys() & map(_key, cells)
    ]
    if not readings:
        wanted = f"any of the variables {', '.join(sorted(names))}" if names else "a {{variable}} of the task"
        raise InputError(f"{path} has no header that names {wanted}")
    table, fault, start = max(readings, key=lambda r: len(known.keys() & map(_key, r[0][r[2]][1])))
    (line, header), *rows = table[start:]
    if fault:
        raise InputError(f"{path}, {fault}")
    columns = {index: known[_key(title)] for index, title in enumerate(header) if _key(title) in known}
    if len(set(columns.values())) < len(columns):
        raise InputError(f"{path}, line {line}: two columns have the same name")
    for title in (title for title in header if _key(title) not in known):
        lacking = [key for key, name in known.items() if name not in columns.values()]
        for key in get_close_matches(_key(title), lacking, 1, cutoff=0.75):  # else its default would be used
            log.warning(
                "warning: %s: no variable is called `%s`; did you mean `%s`?", path, title, known[key]
            )
    if not rows:
        raise InputError(f"{path} has a header and no rows")
    for line, cells in rows:
        if any(cells[len(header) :]) or len(cells) <= max(columns):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells, where the header has {len(header)}; "
                "put quotes around a value that holds the separator"
            )
    return [{name: cells[index] for index, name in columns.items()} for _, cells in rows]


def _table(text: str, delimiter: str) -> tuple[list[tuple[int, list[str]]], str]:
    """The rows that are not empty, each with its line; and why reading stopped early, if it did."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append((reader.line_num, [cell.strip() for cell in cells]))
    except csv.Error as error:
        return rows, f"line {reader.line_num}: cut short, or not CSV ({error})"
    return rows, ""


def _key(title: str) -> str:
    """The column "First name" holds {{first_name}}."""
    return re.sub(r"[\s_-]+", "", title).casefold()
