"""One run of one task, with all that a worker needs for it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from webagent.browser.settings import BrowserSettings
from webagent.tasks.files.taskfile import Task
from webagent.tasks.replay.recording import Recording


@dataclass(frozen=True)
class Job:
    id: str  # also the name of its folder
    name: str
    task: Task
    url: str
    browsing: BrowserSettings
    key: str  # a digest of what it is: its file's name, --url, and the values of --var and its row
    digest: str  # of all that the user said of it, so that an edit shows
    file: Path | None = None  # None: a task of Online-Mind2Web
    variables: dict[str, str] = field(default_factory=dict)
    row: dict[str, str] = field(default_factory=dict)  # those that a data file gave
    setup: "Job | None" = None
    is_setup: bool = False
    # Filled in just before it runs:
    recording: Recording = field(default_factory=dict)
    state: Any = None  # the cookies and storage that its setup left

    @property
    def secrets(self) -> list[str]:
        bindings = (*self.browsing.secret, *self.browsing.totp, self.browsing.basic_auth)
        return [binding.partition("@")[0] for binding in bindings if binding]
