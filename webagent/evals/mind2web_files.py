"""Mind2Web's JSON and Multimodal-Mind2Web's parquet as one stream of steps, a task at a time in memory."""

import codecs
import gzip
import json
import logging
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from readagent.errors import InputError
from readagent.evals.benchmark import Item
from readagent.evals.records import Record, Text, checked
from readagent.files import files_under, trying_to
from webagent.page.mind2web import unshown_nodes
from webagent.targets.actions import PastAction

log = logging.getLogger(__name__)

TEST_SPLITS = ("test_task", "test_website", "test_domain")
_SUFFIXES = (".json", ".json.gz", ".parquet")
_SPLIT = re.compile("|".join([*TEST_SPLITS, "(?<![a-z])train(?![a-z])"]))
_BUFFER = 8 << 20  # the JSON parser starts a string again each time that a buffer ends inside it

# As in `[link]  Careers -> CLICK` and `[textbox]  City -> TYPE: Leeds`.
_ACTION_REPR = re.compile(r"\[(?P<role>\w*)\] *(?P<label>.*?) -> (?P<verb>[A-Z]+)(?:: (?P<value>.*))?", re.S)


def past_actions(written: Iterable[str]) -> list[PastAction]:
    found = filter(None, map(_ACTION_REPR.fullmatch, written))
    return [PastAction(one["label"], one["value"] or "", one["verb"].lower(), one["role"]) for one in found]


@dataclass(frozen=True)
class Observation:
    """All that the agent may know at a step."""

    task: str
    history: tuple[str, ...]
    cleaned_html: str
    unshown: frozenset[str]

    @property
    def performed(self) -> list[PastAction]:
        return past_actions(self.history)


@dataclass(frozen=True)
class Label:
    """What the annotator did. Any of `nodes` is right; some steps have none."""

    nodes: tuple[str, ...]
    op: str
    value: str


_Decoded = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)


class _Operation(Record):
    op: Literal["CLICK", "TYPE", "SELECT"]
    value: str | None = None


class _Candidate(Record):
    backend_node_id: str


class _Task(Record):
    actions: list[dict[str, object]] = Field(min_length=1)


class SavedStep(Record):
    """A step as the parquet has it, where nested objects are JSON strings."""

    annotation_id: str
    action_uid: str
    website: str
    split: str
    confirmed_task: Text
    action_reprs: list[str]
    target_action_index: int = Field(ge=0)
    cleaned_html: str
    unshown: frozenset[str] = frozenset()
    operation: Annotated[_Operation, _Decoded]
    pos_candidates: list[Annotated[_Candidate, _Decoded]]

    @property
    def id(self) -> str:
        return f"{self.annotation_id}_{self.action_uid}"

    @property
    def observation(self) -> Observation:
        history = tuple(self.action_reprs[: self.target_action_index])
        return Observation(self.confirmed_task, history, self.cleaned_html, self.unshown)

    @property
    def label(self) -> Label:
        nodes = tuple(candidate.backend_node_id for candidate in self.pos_candidates)
        return Label(nodes, self.operation.op, self.operation.value or "")

    @model_validator(mode="after")
    def _has_its_history(self) -> Self:
        if self.target_action_index > len(self.action_reprs):
            raise ValueError("action_reprs is shorter than the steps before this one")
        return self


def data_files(paths: Iterable[Path], leaving_out: Collection[str] = ()) -> list[Path]:
    """The files named, and the shards in the folders named.

    A download holds every split, but training and testing must not mix. Given alone, any split stays.
    """
    files = []
    for path in paths:
        if not (shards := files_under(path, *_SUFFIXES) if path.is_dir() else [path]):
            raise InputError(f"{path} holds no {', '.join(_SUFFIXES)} file")
        files += shards
    kept = [file for file in files if split_of(file) not in leaving_out] or files
    if left_out := sorted({split_of(file) for file in files if file not in kept}):
        log.warning("Left out: the files of %s. Name them alone to use them.", ", ".join(left_out))
    return kept


def split_of(file: Path) -> str:
    named = _SPLIT.search(f"{file.name} {file.absolute().parent.name}")
    return named[0] if named else "other"


def read_items(paths: Iterable[Path]) -> list[Item]:
    """This checks every record, and is quicker than reading steps."""
    items = {}
    for where, step in _steps(paths, _Slim):
        if step.id in items:
            raise InputError(f"{where}: the step {step.id} has been read already")
        items[step.id] = Item(step.id, step.annotation_id)
    return list(items.values())


def read_steps(paths: Iterable[Path], ids: Collection[str] | None = None) -> Iterator[SavedStep]:
    """Every step, or those in `ids`. The raw HTML, which marks the answer, goes no further than this."""
    steps = (step for _, step in _steps(paths, _WithBoxes))
    return steps if ids is None else islice((step for step in steps if step.id in ids), len(ids))


class _Slim(dict[str, object]):
    """A JSON object that drops its bulk while it is parsed, for one task can take hundreds of MB."""

    def __setitem__(self, key: str, value: object) -> None:
        if key not in ("raw_html", "neg_candidates"):
            super().__setitem__(key, value)


class _WithBoxes(_Slim):
    def __setitem__(self, key: str, value: object) -> None:
        if key == "raw_html" and isinstance(value, str):
            key, value = "unshown", unshown_nodes(value)
        super().__setitem__(key, value)


def _steps(paths: Iterable[Path], kept: type[_Slim]) -> Iterator[tuple[str, SavedStep]]:
    """Each with its place in its file."""
    for file in data_files(paths):
        with trying_to("read", file), file.open("rb") as stream:
            magic = stream.read(4)
        gzipped = magic.startswith(b"\x1f\x8b")
        rows = _parquet_rows(file, kept) if magic == b"PAR1" else _json_rows(file, kept, gzipped=gzipped)
        for where, row in rows:
            yield where, checked(SavedStep, row | {"split": split_of(file)}, where)


def _json_rows(file: Path, kept: type[_Slim], *, gzipped: bool) -> Iterator[tuple[str, dict[str, object]]]:
    import ijson

    number = 1
    try:
        with gzip.open(file) if gzipped else file.open("rb") as stream:
            start = stream.read(1024)
            if not start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"["):
                raise InputError(f"{file}, record 1: expected a JSON list of tasks in UTF-8, or parquet")
            stream.seek(start.index(b"["))
            for record in ijson.items(stream, "item", buf_size=_BUFFER, map_type=kept):
                task = checked(_Task, record, f"{file}, record {number}")
                for index, action in enumerate(task.actions):
                    row = {**record, "target_action_index": index, **action}
                    yield f"{file}, record {number}, action {index + 1}", row
                number += 1
    except (ijson.JSONError, EOFError, OSError, UnicodeError, zlib.error) as error:
        problem = str(error).partition("\n")[0]
        raise InputError(f"{file}, record {number}: cut short or damaged ({problem})") from error


def _parquet_rows(file: Path, kept: type[_Slim]) -> Iterator[tuple[str, dict[str, object]]]:
    from pyarrow import ArrowException, parquet

    number = 1
    try:
        with parquet.ParquetFile(file, buffer_size=_BUFFER, pre_buffer=False) as table:
            columns = [*SavedStep.model_fields, "raw_html"]  # any that the file lacks are left out
            for batch in table.iter_batches(batch_size=4, columns=columns, use_threads=False):
                for row in batch.to_pylist():
                    record = kept()
                    for key, value in row.items():
                        record[key] = value
                    yield f"{file}, row {number}", record
                    number += 1
    except (ArrowException, OSError) as error:
        raise InputError(f"{file}, row {number}: cut short or damaged ({error})") from error
