"""One run of one task, with all that a worker needs for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from webagent.browser.settings import BrowserSettings
from webagent.targets.data import fill
from webagent.tasks.files.taskfile import Task
from webagent.tasks.replay.recording import Recording


@dataclass(frozen=True)
class JobIdentity:
    """What a result keeps of its job, by which `--resume` knows it again. All but `file` are digests."""

    file: str  # empty for a task of Online-Mind2Web
    is_row: bool
    values: dict[str, str]  # of --var and the row. A password's is empty: a digest would let it be guessed
    sites: list[str]  # --url, and where it started. Either makes it the same site
    actions: list[str]  # each with the url and vars of its file
    edition: str  # of all in the task that bears on its result

    @property
    def names(self) -> frozenset[str]:
        """Of the values that can be compared."""
        return frozenset(name for name, digest in self.values.items() if digest)


@dataclass(frozen=True)
class Job:
    id: str  # also the name of its folder
    title: str  # with its placeholders
    task: Task
    url: str
    browsing: BrowserSettings
    given_url: str | None  # by --url
    given: dict[str, str]  # the variables that --var and its row have set
    file: Path | None = None  # None: a task of Online-Mind2Web
    is_row: bool = False
    setup: "Job | None" = None
    is_setup: bool = False
    # Filled in just before it runs:
    passwords: frozenset[str] = frozenset()  # variables whose values must be written nowhere
    recording: Recording = field(default_factory=dict)
    state: Any = None  # the cookies and storage that its setup left

    @property
    def variables(self) -> dict[str, str]:
        return self.task.vars | self.given

    @property
    def name(self) -> str:
        return fill(self.title, {n: value for n, value in self.variables.items() if n not in self.passwords})

    @property
    def secrets(self) -> list[str]:
        bindings = (*self.browsing.secret, *self.browsing.totp, self.browsing.basic_auth)
        return [binding.partition("@")[0] for binding in bindings if binding]

    @property
    def identity(self) -> JobIdentity:
        task = self.task
        actions = [step for step in task.all_steps if step.do or step.goal] or task.all_steps
        given = self.given if self.file else {"id": self.id}
        return JobIdentity(
            str(self.file.resolve()) if self.file else "",
            self.is_row,
            {name: "" if name in self.passwords else _digest(value) for name, value in given.items()},
            [_digest(self.given_url or ""), _digest(self.url)],
            sorted({_digest(f"{task.url} {task.vars} {step}") for step in actions}),
            _digest(task.model_dump_json(exclude={"name", "tags", "retries"}, exclude_defaults=True)),
        )

    def with_passwords(self, names: Iterable[str]) -> Self:
        return replace(self, passwords=self.passwords.union(names))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
