"""Options for running task files. The command line is generated from them."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from readagent.errors import InputError
from readagent.settings import option, require_positive


@dataclass(frozen=True, kw_only=True)
class ScriptOptions:
    var: tuple[str, ...] = option((), "Set a variable; repeatable.", "NAME=VALUE")
    data: Path | None = option(None, "Run each file once for each row of this CSV or XLSX file.", "FILE")
    encoding: str | None = option(
        None, "Of the data file, or else of the task files (default: found).", "NAME"
    )
    tag: tuple[str, ...] = option((), "Run only tasks with this tag; repeatable.", "TAG")
    skip_tag: tuple[str, ...] = option((), "Leave out tasks with this tag; repeatable.", "TAG")
    retries: int | None = option(None, "Run a task that fails again (default: as its file says).", "N")
    wait: float = option(5.0, "How long a check or a replayed step waits for the page.", "SECONDS")
    frozen: bool | None = option(None, "Fail instead of healing a recorded step (default: if CI is set).")
    record: bool = option(False, "Decide every step anew, and replace the recordings.")
    resume: bool = option(False, "Keep the results in --out, and run only the tasks that have none.")
    rerun: tuple[str, ...] = option(
        (), "With --resume, run these again too: unknown or failed; repeatable.", "STATUS"
    )
    ray: str | None = option(None, "Spread the tasks over this Ray cluster.", "ADDRESS")

    def __post_init__(self) -> None:
        if self.frozen is None:  # settled here, since a cluster's nodes have environments of their own
            object.__setattr__(self, "frozen", os.environ.get("CI", "").lower() not in ("", "0", "false"))
        require_positive(self, "wait")
        if self.retries is not None and self.retries < 0:
            raise InputError(f"--retries must be 0 or more, not {self.retries}")
        if not set(self.rerun) <= {"unknown", "failed"} or (self.rerun and not self.resume):
            raise InputError("--rerun takes unknown or failed, and goes with --resume")
        for setting in self.var:
            if "=" not in setting:
                raise InputError(f"--var takes NAME=VALUE, not {setting!r}")

    def selects(self, tags: Collection[str]) -> bool:
        is_wanted = not self.tag or not set(self.tag).isdisjoint(tags)
        return is_wanted and set(self.skip_tag).isdisjoint(tags)

    @property
    def variables(self) -> dict[str, str]:
        return dict(setting.split("=", 1) for setting in self.var)
