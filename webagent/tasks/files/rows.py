"""The rows of a data file, CSV or XLSX. Each cell is text, and each row is one run of a task."""

import logging
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from readagent.csv_files import Row, column_key, read_csv
from readagent.errors import InputError

_TOTAL = re.compile(r"((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale|totaal|average)\W*", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[$€£]?\s*(\d[\d,.]*)\s*[%€]?")
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_RULE = re.compile(r"[-=_+:| ]*")
_ROW_COUNT = re.compile(r"\((\d+) [^\d()]+\)")  # a database's "(2 rows)", in any language

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DataFile:
    rows: list[dict[str, str]]
    unused: list[str]  # the titles of the columns that name no variable


def read_rows(path: Path, names: Collection[str], encoding: str | None = None) -> DataFile:
    """Each row's values for `names`. The header is the first row that names as many of them as any does."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from webagent.tasks.files.xlsx import read_xlsx

        table = read_xlsx(path, names)
    else:
        table = read_csv(path, names, encoding)
    if not table:
        wanted = f"any of the variables {', '.join(sorted(names))}" if names else "a {{variable}} of the task"
        raise InputError(f"{path} has no header that names {wanted}")
    header, known = table[0], {column_key(name): name for name in names}
    keys = [column_key(title) for title in header.cells]
    columns = {index: known[key] for index, key in enumerate(keys) if key in known}
    if len(set(columns.values())) < len(columns):
        raise InputError(f"{path}, line {header.line}: two columns have the same name")
    rows = _only_data(path, header, table[1:])
    if not rows:
        raise InputError(f"{path} has a header and no rows")
    for line, cells in rows:
        if any(cells[len(keys) :]) or len(cells) <= max(columns):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells, where the header has {len(keys)}; "
                "put quotes around a value that holds the separator"
            )
    return DataFile(
        [{name: row.cells[index] for index, name in columns.items()} for row in rows],
        [title for index, title in enumerate(header.cells) if title and index not in columns],
    )


def _only_data(path: Path, header: Row, rows: Sequence[Row]) -> list[Row]:
    """What is surely no data is left out, with a warning. What only looks so is refused."""
    kept: list[Row] = []
    for row in rows:
        if reason := _why_no_data(row, header, kept):
            log.warning("warning: %s, line %d %s, and is left out", path, row.line, reason)
        else:
            kept.append(row)
    if len(kept) > 1 and _is_units(kept[0], kept[1:]):
        raise _doubt(path, kept[0], "a row of units")
    for row in kept[1:]:
        is_labelled = _is_total(row) and any(map(_TOTAL.fullmatch, row.cells))
        if is_labelled and (row is kept[-1] or len(_filled(row)) < len(_filled(header))):
            raise _doubt(path, row, "a row of totals")
    if len(kept) > 1 and _is_a_note(kept[-1], kept[:-1]):
        raise _doubt(path, kept[-1], "a note")
    return kept


def _why_no_data(row: Row, header: Row, above: Sequence[Row]) -> str:
    """An empty string unless that is sure."""
    filled = _filled(row)
    count = _ROW_COUNT.fullmatch("".join(filled))
    if _filled(row, keys=True) == _filled(header, keys=True):
        return "repeats the header"
    if all(map(_RULE.fullmatch, filled)) and any(len(cell) > 2 for cell in filled):
        return "is a rule"
    if count and count[1] == str(len(above)):
        return "counts the rows"
    return "is a row of totals" if _is_total(row) and _adds_up(row, above) else ""


def _doubt(path: Path, row: Row, kind: str) -> InputError:
    return InputError(
        f'{path}, line {row.line}: "{", ".join(_filled(row))}" looks like {kind}; '
        "delete it, or if it is data, move it among the other rows"
    )


def _filled(row: Row, *, keys: bool = False) -> list[str]:
    return [column_key(cell) if keys else cell for cell in row.cells if cell]


def _is_total(row: Row) -> bool:
    """Whether it is only figures, with the word "Total" or a gap where the others have a name."""
    words = [cell for cell in _filled(row) if not _NUMBER.fullmatch(cell)]
    return all(map(_TOTAL.fullmatch, words)) and (bool(words) or not row.cells[0])


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    figures = {index: value for index, cell in enumerate(row.cells) if (value := _number(cell)) is not None}
    is_labelled = len(figures) < len(_filled(row))
    if not figures or not (is_labelled or (len(above) > 1 and all(other.cells[0] for other in above))):
        return False
    sums = {index: sum(_number(cell) or 0 for cell in _column(above, index)) for index in figures}
    return all(math.isclose(figures[index], sums[index], abs_tol=0.011) for index in figures)


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether it has only brackets, or short words over columns of figures."""

    def is_unit(index: int, cell: str) -> bool:
        others = list(filter(None, _column(below, index)))
        if _BRACKETED.fullmatch(cell):
            return not any(map(_BRACKETED.fullmatch, others))
        is_short_word = len(cell) <= 12 and not _NUMBER.fullmatch(cell)
        return len(row.cells) > 1 and is_short_word and bool(others) and all(map(_NUMBER.fullmatch, others))

    cells = [(index, cell) for index, cell in enumerate(row.cells) if cell not in ("", "-", "text")]
    return bool(cells) and all(is_unit(index, cell) for index, cell in cells)


def _is_a_note(row: Row, above: Sequence[Row]) -> bool:
    """As "Exported on 3 May" is: one remark, under rows that are all fuller."""
    first = row.cells[0]
    is_a_remark = len(first.split()) > 2 or bool(_BRACKETED.fullmatch(first))
    return is_a_remark and _filled(row) == [first] and all(len(_filled(other)) > 1 for other in above)


def _column(rows: Sequence[Row], index: int) -> list[str]:
    return [row.cells[index] for row in rows if index < len(row.cells)]


def _number(cell: str) -> float | None:
    found = _NUMBER.fullmatch(cell)
    try:
        return float(found[1].replace(",", "")) * (-1 if cell.startswith("-") else 1) if found else None
    except ValueError:
        return None
