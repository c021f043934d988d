"""One run of one task, with all that a worker needs for it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from webagent.browser.settings import BrowserSettings
from webagent.targets.data import fill
from webagent.tasks.files.taskfile import Task
from webagent.tasks.replay.recording import Recording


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

    def with_passwords(self, names: Iterable[str]) -> Self:
        return replace(self, passwords=self.passwords.union(names))
