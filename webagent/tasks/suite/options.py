"""Options for running task files. The command line is generated from them."""

import os
from dataclasses import dataclass
from pathlib import Path

from readagent.errors import InputError
from readagent.settings import option, require_positive


def is_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


@dataclass(frozen=True, kw_only=True)
class ScriptOptions:
    var: tuple[str, ...] = option((), "Set a variable; repeatable.", "NAME=VALUE", list[str] | None)
    data: Path | None = option(None, "Run each file once for each row of this CSV file.", "FILE")
    wait: float = option(5.0, "How long a check or a replayed step waits for the page.", "SECONDS")
    frozen: bool = False  # the command declares this itself, since its default follows CI
    record: bool = option(False, "Decide every step anew, and replace the recordings.")
    resume: bool = option(False, "Keep the results in --out, and run only the tasks that have none.")
    ray: str | None = option(None, "Spread the tasks over this Ray cluster.", "ADDRESS")

    def __post_init__(self) -> None:
        require_positive(self, "wait")
        for setting in self.var:
            if "=" not in setting:
                raise InputError(f"--var takes NAME=VALUE, not {setting!r}")

    @property
    def variables(self) -> dict[str, str]:
        return dict(setting.split("=", 1) for setting in self.var)
