"""What a task file may say. Each mistake is reported with its line, before any browser starts."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from readagent.errors import InputError
from readagent.files import check_version
from webagent.agent.checks import Expect, Text, Texts
from webagent.language.data import names_in
from webagent.reading.schemas import schema_of
from webagent.tasks.files.yaml_source import Source, Trail, suggestion

FORMAT_VERSION = 1
KINDS = ("do", "goal", "extract", "expect")

Name = Annotated[str, StringConstraints(pattern=r"^\w+$")]

_PROBLEMS = {
    "string_type": "must be text; put it in quotes",
    "string_too_short": "is empty",
    "too_short": "is empty",
    "missing": "is missing",
    "list_type": "must be a list, each item after `- `",
    "dict_type": "must be a mapping, as in {name: value}",
    "bool_parsing": "must be true or false",
    "int_parsing": "must be a whole number",
    "string_pattern_mismatch": "is not a name: use letters, digits and _",
}
_EXAMPLES = {
    "steps": "a step names its kind, as in `- do: Click Save`",
    "expect": "`expect` names its checks, as in `expect: {text: Saved}`",
    "": "a task file has `url:` or `serve:`, and `steps:`",
}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class TaskStep(_Part):
    """One step of a file."""

    do: Text | None = None
    goal: Text | None = None
    extract: dict[Name, Any] | None = Field(default=None, min_length=1)
    expect: Expect | None = None
    optional: bool = False

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError("a step is exactly one of do, goal, extract and expect; start each with `- `")
        if self.extract and not all(isinstance(part, str) and part for part in self.extract.values()):
            if list(self.extract) != ["schema"] or not isinstance(self.extract["schema"], dict):
                raise ValueError("`extract` takes fields, as in {price: The total}, or a `schema:` alone")
            from jsonschema import Draft202012Validator, SchemaError

            try:
                Draft202012Validator.check_schema(self.extract["schema"])
            except SchemaError as error:
                raise ValueError(f"the schema is wrong at {error.json_path}: {error.message}") from error
            if not self.wanted.get("properties"):
                raise ValueError("the schema needs `properties`, or `type: array`")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @property
    def wanted(self) -> dict[str, Any]:
        """What it extracts, as the JSON schema of an object."""
        return schema_of(self.extract or {})

    @property
    def wording(self) -> str:
        return _flow(self.model_dump(exclude_defaults=True)[self.kind])

    def __str__(self) -> str:
        return f"{self.kind}: {self.wording}"


class Task(_Part):
    version: int = FORMAT_VERSION
    name: Text | None = None
    url: Text | None = None
    serve: Text | None = None
    setup: Text | None = None
    vars: dict[Name, str] = Field(default={})
    secrets: Texts = Field(default=[])
    totp: Texts = Field(default=[])
    allow: Texts = Field(default=[])
    upload: Texts = Field(default=[])
    steps: list[TaskStep] = Field(min_length=1)


@dataclass(frozen=True)
class TaskFile:
    task: Task
    source: Source

    @classmethod
    def load(cls, path: Path) -> Self:
        source = Source(path)
        given = source.read()
        version = str(given.get("version")) if isinstance(given, dict) else ""
        if re.fullmatch(r"\d{1,9}", version):
            where = f"{path}, line {source.lines.get(('version',), 1)}: the task"
            check_version(where, int(version), FORMAT_VERSION)
        try:
            file = cls(Task.model_validate(given), source)
        except ValidationError as error:
            raise _explained(error, source) from error
        if file.served and not file.served.is_dir():
            raise source.mistake(("serve",), f"there is no folder {file.served}")
        if file.setup and not file.setup.is_file():
            raise source.mistake(("setup",), f"there is no file {file.setup}")
        return file

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def served(self) -> Path | None:
        return (self.path.parent / self.task.serve).resolve() if self.task.serve else None

    @property
    def setup(self) -> Path | None:
        return (self.path.parent / self.task.setup).resolve() if self.task.setup else None

    def placeholders(self) -> Iterator[tuple[Trail, str]]:
        """Each {{name}} that needs a value from outside the run, and where it stands."""
        extracted: set[str] = set()
        for key in ("name", "url"):
            yield from (((key,), name) for name in names_in(getattr(self.task, key) or ""))
        for index, step in enumerate(self.task.steps):
            yield from ((("steps", index), name) for name in names_in(str(step)) if name not in extracted)
            extracted |= set(step.wanted["properties"])

    def check_names(self, variables: Collection[str], secrets: Collection[str]) -> None:
        known = sorted({*variables, *secrets})
        for trail, name in self.placeholders():
            if trail == ("url",) and name in secrets:
                raise self.source.mistake(trail, f"the secret {name} can be typed, but not put in a URL")
            if name not in known:
                close = suggestion(name, known)
                hint = close if close.endswith("?") else "set it under `vars:` or `secrets:`, or with --var"
                raise self.source.mistake(trail, f"{{{{{name}}}}} has no value; {hint}")
        for name in secrets:
            if name in variables or any(name in step.wanted["properties"] for step in self.task.steps):
                raise self.source.mistake(("secrets",), f"{name} is both a secret and a variable; rename one")


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(part)}" for key, part in value.items()) + "}"
    if isinstance(value, list):
        return _flow(value[0]) if len(value) == 1 else f"[{', '.join(map(_flow, value))}]"
    return str(value)


def _explained(error: ValidationError, source: Source) -> InputError:
    # A misspelt key is the cause of whatever else is then missing.
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    trail = tuple(part for part in first["loc"] if part != "[key]")
    key = next((part for part in reversed(trail) if isinstance(part, str)), "")
    match first["type"]:
        case "extra_forbidden":
            owner = Task if len(trail) == 1 else TaskStep if len(trail) == 3 else Expect
            hint = suggestion(key, list(owner.model_fields))
            if owner is Expect and first["input"] == "":
                hint = "inside {...}, a value with a comma needs quotes"
            return source.mistake(trail, f"unknown key `{key}`; {hint}")
        case "model_type":
            return source.mistake(trail, _EXAMPLES[key])
        case "value_error":
            return source.mistake(trail, first["msg"].removeprefix("Value error, "))
        case kind:
            return source.mistake(trail, f"`{key}` {_PROBLEMS.get(kind) or 'is wrong: ' + first['msg']}")
