"""What a task file's steps came to, in a file beside it. The task file remains the source of truth."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from readagent.errors import InputError
from readagent.files import check_version, read_utf8, write_text
from readagent.runner import locked
from webagent.agent.expect import Expect
from webagent.agent.verbs import VERBS
from webagent.extraction.lists import ListMapping
from webagent.targets.data import fill, names_in, says
from webagent.tasks.files.steps import TaskStep
from webagent.tasks.replay.fingerprints import digest
from webagent.tasks.replay.migration import migrated
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.secrecy import stored_key

FORMAT_VERSION = 3
SUFFIX = ".recording.json"
ON_THE_WAY = frozenset(["scroll", "hover", "expand", "wait"])  # verbs that only bring something into reach

_SUPERLATIVE = re.compile(
    r"\b(most|least|best|worst|fewest"
    r"|(cheap|dear|low|high|larg|small|bigg|new|old|lat|earli|long|short|soon|fast|near)est)\b",
    re.I,
)


def compares(wording: str, found: str) -> bool:
    """Whether it asks for the most or least of something, which what was `found` does not say of itself."""
    return any(not says(found, word[0]) for word in _SUPERLATIVE.finditer(wording))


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

    @property
    def is_repeatable(self) -> bool:
        """Whether twice is the same as once."""
        return self.action in {*ON_THE_WAY, "type", "check", "uncheck", "collapse"} and not self.enter

    @property
    def is_a_password(self) -> bool:
        return self.target is not None and self.target.role == "password"

    def is_compared(self, wording: str) -> bool:
        """A model said so; or the step compares, and this is one of several that it could pick."""
        target = self.target
        if self.compared or target is None or not compares(wording, str(self)):
            return bool(self.compared)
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
    verdicts: dict[str, bool] = Field(default={})  # of a check; see `Agent.verdicts`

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


def key_of_check(check: Expect) -> str:
    """Not its words, which may spell out a password."""
    return f"check {digest(str(check))}"


def keys_of(steps: Sequence[TaskStep], recording: Collection[str] = ()) -> list[str]:
    """Given a `recording`, a step that spells out a password gets the key that it has there."""
    times_met: Counter[str] = Counter()
    return [stored_key(key_of(step, times_met), recording) for step in steps]


def typed_as_passwords(recording: Recording) -> set[str]:
    """The names of the variables and secrets."""
    moves = (move for step in recording.values() for move in step.moves)
    return {name for move in moves if move.is_a_password for name in names_in(move.text)}


def path_of(task_file: Path) -> Path:
    return task_file.with_name(task_file.name.removesuffix(".yaml") + SUFFIX)


def load(path: Path) -> Recording:
    if not path.exists():
        return {}
    try:
        record = json.loads(read_utf8(path))
        check_version(path, record["version"], FORMAT_VERSION)
        read = migrated if record["version"] < FORMAT_VERSION else dict
        return {key: RecordedStep.model_validate(read(step)) for key, step in record["steps"].items()}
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
        steps = {key: step.model_dump(mode="json", exclude_defaults=True) for key, step in recording.items()}
        record = {"version": FORMAT_VERSION, "steps": steps}
        write_text(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
    return recording
