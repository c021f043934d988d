"""The record of a run. It is saved after every step, so whatever ends the run, the record is whole."""

import json
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from readagent.errors import InputError
from readagent.files import check_version, write_text
from readagent.models.usage import Usage
from webagent.errors import Ending, Status

FORMAT_VERSION = 1
FILE_NAME = "trajectory.json"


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
        words = [
            self.action,
            f"{target}:" if target and text else target,
            text,
            "+ Enter" if self.enter else "",
        ]
        return " ".join(filter(None, words)) or "no action"

    deed = description  # its name in the first release

    def __str__(self) -> str:
        outcome = f"error: {self.error}" if self.error else self.result
        return f"{self.description} -> {outcome}" if outcome else self.description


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

    def summary(self) -> dict[str, Any]:
        """As JSON, without the bulk of what each step saw."""
        record = asdict(self)
        for step in record["steps"]:
            del step["chunks"], step["prompt"], step["earlier_prompts"]
        return record

    def save(self, folder: str | PathLike[str]) -> None:
        record = {"version": FORMAT_VERSION, **asdict(self)}
        write_text(Path(folder, FILE_NAME), json.dumps(record, indent=1, ensure_ascii=False))

    @staticmethod
    def load(folder: str | PathLike[str]) -> "Trajectory":
        path = Path(folder, FILE_NAME)
        try:
            record = json.loads(path.read_bytes())
            check_version(path, record["version"], FORMAT_VERSION)
            return TypeAdapter(Trajectory).validate_python(record)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not a trajectory: {str(error).splitlines()[0]}") from error
