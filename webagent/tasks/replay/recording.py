"""What a task file's steps came to, in a file beside it. The task file remains the source of truth."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from readagent.errors import InputError
from readagent.files import check_version, read_utf8, write_text
from readagent.runner import locked
from webagent.agent.verbs import VERBS
from webagent.errors import Mismatch
from webagent.extraction.lists import ListMapping
from webagent.targets.data import fill, names_in, says
from webagent.targets.elements import Element
from webagent.tasks.files.steps import TaskStep
from webagent.tasks.replay.fingerprints import digest
from webagent.tasks.replay.migration import migrated
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.today import Today
from webagent.tasks.replay.wording import compares

FORMAT_VERSION = 3
SUFFIX = ".recording.json"


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class RecordedMove(Record):
    action: str
    text: str = ""
    enter: bool = False
    target: RecordedTarget | None = None
    onto: RecordedTarget | None = None  # of a drag
    under: list[str] = Field(default=[])  # what lay under each point of a move by coordinates
    compared: str = ""  # if it was chosen by comparing, a digest of the page
    awaits: Literal["", "page", "tab", "answer"] = ""  # what it set off, for export

    def __str__(self) -> str:
        onto = f"to {self.onto}" if self.onto else ""
        return " ".join(filter(None, [self.action, str(self.target or ""), self.text, onto, *self.under]))

    @property
    def targets(self) -> list[RecordedTarget]:
        return [target for target in (self.target, self.onto) if target]

    def find(self, today: Today) -> list[Element]:
        """Raises a Mismatch if one of its targets is not there."""
        return list(map(today.find, self.targets))

    def is_on(self, today: Today) -> bool:
        try:
            return bool(self.find(today))
        except Mismatch:
            return False

    def may_be_compared(self, wording: str) -> bool:
        """Though no model said so: the step compares, and this is one of several that it could pick."""
        target = self.target
        if target is None or not compares(wording, str(self)):
            return False
        if target.scope or not target.alone:
            return self.action != "scroll"
        is_a_pick = self.action in ("click", "check") and target.role != "button"
        return self.action == "select" or (is_a_pick and not says(wording, target.name))

    def filled_text(self, variables: Mapping[str, str], origin: str) -> str:
        if self.action not in VERBS and self.text.startswith('{"'):  # the arguments of a custom action
            variables = {name: json.dumps(value)[1:-1] for name, value in variables.items()}
        is_path = self.action == "goto" and self.text.startswith("/")
        return (origin if is_path else "") + fill(self.text, variables)


class RecordedStep(Record):
    moves: list[RecordedMove] = Field(default=[])
    fields: dict[str, list[RecordedTarget]] = Field(default={})
    lists: dict[str, ListMapping] = Field(default={})
    only_for: dict[str, str] = Field(default={})  # digests of values that shaped it in ways it cannot follow
    absent: str | None = None  # an optional step did not apply to a page with these signs of it

    def bind(self, wording: str, variables: Mapping[str, str]) -> Self:
        """Tie it to the value of each variable of the step that it shows no trace of."""
        places = [place for places in self.fields.values() for place in places]
        followed = names_in(" ".join(map(str, [*self.moves, *places])))
        self.only_for |= {
            name: digest(variables[name])
            for name in names_in(wording)
            if name in variables and name not in followed and self.absent is None
        }
        return self

    def serves(self, variables: Mapping[str, str]) -> bool:
        return all(digest(variables[name]) == was for name, was in self.only_for.items() if name in variables)


Recording = dict[str, RecordedStep]  # by the step's own words, so that editing a step drops its record


def key_of(step: TaskStep, times_met: Counter[str]) -> str:
    words = str(step)
    times_met[words] += 1
    return words if times_met[words] == 1 else f"{words} ({times_met[words]})"


def keys_of(steps: Sequence[TaskStep]) -> list[str]:
    times_met: Counter[str] = Counter()
    return [key_of(step, times_met) for step in steps]


def path_of(task_file: Path) -> Path:
    return task_file.with_name(task_file.name.removesuffix(".yaml") + SUFFIX)


def as_json(recording: Recording) -> dict[str, Any]:
    return {key: step.model_dump(mode="json", exclude_defaults=True) for key, step in recording.items()}


def from_json(steps: Mapping[str, Any]) -> Recording:
    return {key: RecordedStep.model_validate(step) for key, step in steps.items()}


def load(path: Path) -> Recording:
    if not path.exists():
        return {}
    try:
        record = json.loads(read_utf8(path))
        check_version(path, record["version"], FORMAT_VERSION)
        steps = record["steps"]
        if record["version"] < FORMAT_VERSION:
            steps = {key: migrated(step) for key, step in steps.items()}
        return from_json(steps)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise InputError(f"{path} is not a recording ({cause}); restore it, or use --record") from error


def save(path: Path, recording: Recording, since: Recording | None = None) -> Recording:
    """Given what the recording was `since`, only the changes are written, and another run's are kept."""
    if since == recording:
        return recording
    with locked(path):
        if since is not None:
            changed = {key: step for key, step in recording.items() if since.get(key) != step}
            kept = {key: step for key, step in load(path).items() if key in recording or key not in since}
            merged = kept | changed
            recording = {key: merged[key] for key in (*recording, *kept) if key in merged}
        record = {"version": FORMAT_VERSION, "steps": as_json(recording)}
        write_text(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
    return recording
