"""The records of a data set, checked. Whatever is wrong, the error names the file and the record."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from readagent.csv_files import Row, column_key, read_csv
from readagent.errors import InputError
from readagent.files import read_text

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Record(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


R = TypeVar("R", bound=Record)


def checked(form: type[R], record: object, where: str) -> R:
    if not isinstance(record, dict):
        raise InputError(f"{where}: expected an object with the keys {', '.join(form.model_fields)}")
    try:
        return form.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        parts = [where, ".".join(map(str, first["loc"])), problem]
        raise InputError(": ".join(filter(None, parts))) from error


def json_lines(path: Path, form: type[R]) -> Iterator[R]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            where = f"{path}, line {number}"
            try:
                yield checked(form, json.loads(line), where)
            except (json.JSONDecodeError, RecursionError) as error:
                raise InputError(f"{where}: cut short, or not JSON Lines ({error})") from error


def csv_rows(path: Path, form: type[R]) -> Iterator[R]:
    header, *rows = read_csv(path, form.model_fields) or [Row(1, [])]
    place = {column_key(title): index for index, title in enumerate(header.cells)}
    if missing := [name for name in form.model_fields if column_key(name) not in place]:
        raise InputError(f"{path}, line {header.line}: the header lacks {', '.join(missing)}")
    for line, cells in rows:
        where = f"{path}, line {line}"
        if len(cells) != len(header.cells):
            raise InputError(f"{where}: {len(cells)} cells, where the header has {len(header.cells)}")
        yield checked(form, {name: cells[place[column_key(name)]] for name in form.model_fields}, where)
