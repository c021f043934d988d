"""The record of a run. It is saved after every step, so whatever ends the run, the record is whole."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from os import SEEK_END, PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from readagent.errors import InputError
from readagent.files import check_version, trying_to, write_text
from readagent.models.usage import Usage
from webagent.agent import run_folder
from webagent.errors import Ending, Status

FORMAT_VERSION = 1
FILE_NAME = run_folder.TRAJECTORY


@dataclass(frozen=True)
class SeenChunk:
    """A chunk, or a section of them, as the reader saw it."""

    id: str
    gist: str
    open: bool


@dataclass
class Step:
    number: int
    task: str
    url: str
    action: str = ""  # a verb; empty where the reader chose none
    ref: str = ""
    target: str = ""  # the role and label of the ref
    text: str = ""
    enter: bool = False
    reason: str = ""
    note: str = ""
    confidence: float | None = None
    result: str = ""
    error: str | None = None
    mode: Literal["", "replayed", "healed", "skipped"] = ""  # of a task file's step; empty if it was decided
    seconds: float = 0.0
    usage: Usage = field(default_factory=Usage)
    tokens: int = 0  # of the context
    full_tokens: int = 0  # of the whole page
    looked_up: list[str] = field(default_factory=list)  # the ids and searches that the reader asked for
    chunks: list[SeenChunk] = field(default_factory=list)
    prompt: str = ""  # for the local model, the context alone
    screenshot: str | None = None  # taken before the action; relative to the run's folder
    box: tuple[float, float, float, float] | None = None  # the target's, in fractions of the screenshot
    earlier_prompts: list[str] = field(default_factory=list)  # those that led to a look-up
    console: list[str] = field(default_factory=list)  # the page's errors and failed requests

    @property
    def description(self) -> str:
        """The action in words that stay true when refs have changed."""
        text = f'"{self.text}"' if self.text or self.action == "type" else ""
        target = (self.target or self.ref).removeprefix(f"{self.action} ")  # not "select select"
        target = f"{target}:" if target and text else target
        words = [self.action, target, text, "+ Enter" if self.enter else ""]
        return " ".join(filter(None, words)) or "no action"

    def __str__(self) -> str:
        outcome = f"error: {self.error}" if self.error else self.result
        return f"{self.description} -> {outcome}" if outcome else self.description


class _Saved(NamedTuple):
    settled: int = 0  # lines of the file that will not change
    offset: int = 0  # where they end
    state: object = None  # to tell whether the file is still as we left it


@dataclass
class Trajectory:
    task: str
    status: Status = "failed"
    reason: str = "the run did not finish"  # why the status is not "done"
    answer: str | None = None
    url: str = ""
    model: str | None = None
    seconds: float = 0.0
    usage: Usage = field(default_factory=Usage)
    extracted: dict[str, Any] = field(default_factory=dict)
    healed: list[str] = field(default_factory=list)  # which steps of a task file were decided again, and why
    failed_step: int | None = None  # its number in the task file
    steps: list[Step] = field(default_factory=list)
    ending: Ending | None = None
    _saved = _Saved()  # no field: it is not a part of the record

    def summary(self) -> dict[str, Any]:
        """As JSON, without the bulk of what each step saw."""
        record = asdict(self)
        for step in record["steps"]:
            del step["chunks"], step["prompt"], step["earlier_prompts"]
        return record

    def save(self, folder: str | PathLike[str]) -> None:
        run_folder.claim(Path(folder))
        write_text(path := Path(folder, FILE_NAME), b"".join(_lines(self, 0)).decode())
        self._saved = _Saved(state=_state(self, path))

    def append_to(self, folder: Path) -> None:
        """Like `save`, at a cost that does not grow. Of the steps saved, only the last may have changed."""
        path, (settled, offset, state) = folder / FILE_NAME, self._saved
        if not path.exists() or state != _state(self, path):
            self.save(folder)
            return
        lines = _lines(self, settled)
        with trying_to("write", path), path.open("r+b") as file:  # in one write, padded to cover the old end
            old_length = file.seek(0, SEEK_END) - file.seek(offset)
            file.write(b"".join(lines).ljust(old_length))
        final = lines[:-2]
        self._saved = _Saved(settled + len(final), offset + sum(map(len, final)), _state(self, path))

    @staticmethod
    def load(folder: str | PathLike[str]) -> "Trajectory":
        path = Path(folder, FILE_NAME)
        try:
            with trying_to("read", path):
                record = _parsed(path.read_bytes())
            check_version(path, record["version"], FORMAT_VERSION)
            return TypeAdapter(Trajectory).validate_python(record)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a trajectory: {str(error).splitlines()[0]}") from error


def _state(run: Trajectory, path: Path) -> object:
    status = path.stat()
    return run.task, path, status.st_size, status.st_mtime_ns


def _lines(run: Trajectory, start: int) -> list[bytes]:
    """JSON with the task on its first line, a line for each step, and the totals on the last."""
    dumps = json.JSONEncoder(ensure_ascii=False).encode
    totals = asdict(replace(run, steps=[]))
    del totals["steps"]
    head = f'{{"version": {FORMAT_VERSION}, "task": {dumps(totals.pop("task"))}, "steps": ['
    lines = [] if start else [head]
    for index in range(max(start - 1, 0), len(run.steps)):
        lines.append(("," if index else "") + dumps(asdict(run.steps[index])))
    lines.append("], " + dumps(totals).removeprefix("{"))
    return [f"{line}\n".encode(errors="replace") for line in lines]


def _parsed(data: bytes) -> Any:
    """A full disk or a power cut can tear the last write, and with it the last step and the totals."""
    try:
        return json.loads(data)
    except ValueError:
        head, *lines = data.split(b"\n")
        record = json.loads(head + b"]}")
        with suppress(ValueError):
            record["steps"].extend(json.loads(line.removeprefix(b",")) for line in lines)
        return record
