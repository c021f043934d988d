"""What a task file's steps came to, in a file beside it. The task file remains the source of truth."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError, field_validator

from readagent.errors import InputError
from readagent.files import check_version, read_utf8, write_text
from webagent.agent.verbs import VERBS
from webagent.language.data import names_in
from webagent.tasks.files.taskfile import TaskStep
from webagent.tasks.replay.fingerprints import Fingerprint, Record, digest

FORMAT_VERSION = 1
SUFFIX = ".recording.json"


class Move(Record):
    action: str
    text: str = ""
    enter: bool = False
    target: Fingerprint | None = None
    onto: Fingerprint | None = None  # of a drag

    @field_validator("action")
    @classmethod
    def _is_a_verb(cls, action: str) -> str:
        if action not in VERBS:
            raise ValueError(f"there is no action {action!r}")
        return action

    def __str__(self) -> str:
        return " ".join(filter(None, [self.action, str(self.target or ""), self.text]))


class Take(Record):
    """What one step came to."""

    moves: list[Move] = Field(default=[])
    fields: dict[str, list[Fingerprint]] = Field(default={})
    only_for: dict[str, str] = Field(default={})  # digests of values that shaped it in ways it cannot follow
    absent: str | None = None  # an optional step did not apply to a page with these signs of it

    def bind(self, wording: str, variables: Mapping[str, str]) -> "Take":
        """Tie it to the value of each variable of the step that it shows no trace of."""
        targets = [t for move in self.moves for t in (move.target, move.onto) if t]
        targets += [place for places in self.fields.values() for place in places]
        followed = names_in(" ".join([*map(str, targets), *(move.text for move in self.moves)]))
        self.only_for |= {
            name: digest(variables[name])
            for name in names_in(wording)
            if name in variables and name not in followed and self.absent is None
        }
        return self

    def serves(self, variables: Mapping[str, str]) -> bool:
        return all(digest(variables[name]) == was for name, was in self.only_for.items() if name in variables)


Recording = dict[str, Take]  # by the step's own words, so that editing a step drops its take


def keys_of(steps: Sequence[TaskStep]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for words in map(str, steps):
        seen[words] += 1
        keys.append(words if seen[words] == 1 else f"{words} ({seen[words]})")
    return keys


def path_of(task_file: Path) -> Path:
    return task_file.with_name(task_file.name.removesuffix(".yaml") + SUFFIX)


def as_json(recording: Recording) -> dict[str, Any]:
    return {key: take.model_dump(mode="json", exclude_defaults=True) for key, take in recording.items()}


def from_json(steps: Mapping[str, Any]) -> Recording:
    return {key: Take.model_validate(take) for key, take in steps.items()}


def load(path: Path) -> Recording:
    if not path.exists():
        return {}
    try:
        record = json.loads(read_utf8(path))
        check_version(path, record["version"], FORMAT_VERSION)
        return from_json(record["steps"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else repr(error)
        raise InputError(f"{path} is not a recording ({cause}); restore it, or use --record") from error


def save(path: Path, recording: Recording) -> None:
    record = {"version": FORMAT_VERSION, "steps": as_json(recording)}
    write_text(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
