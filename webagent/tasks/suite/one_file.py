"""One task file, for a caller in Python: a suite of one task."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter

from readagent.errors import InputError
from readagent.settings import Settings
from webagent.agent.tab import WAIT_SECONDS, TabOptions
from webagent.agent.trajectory import FILE_NAME, Trajectory
from webagent.browser.settings import BrowserSettings
from webagent.tasks.files.taskfile import TaskFile
from webagent.tasks.suite.options import ScriptOptions, is_ci
from webagent.tasks.suite.run import run_suite
from webagent.tasks.suite.worker import Reporter, Worker


async def run_one_file(
    path: Path,
    settings: Settings | None,
    url: str | None,
    variables: Mapping[str, str] | None,
    frozen: bool | None,
    browsing: BrowserSettings | None,
    tab_options: TabOptions,
    report: Reporter,
) -> Trajectory:
    if path.is_dir() or path.suffix.lower() == ".json" or TaskFile.load(path).task.data:
        raise InputError(f"{path} is more than one task; run many with the `webagent run` command")
    options = ScriptOptions(
        var=tuple(f"{name}={value}" for name, value in (variables or {}).items()),
        wait=tab_options.get("wait", WAIT_SECONDS),
        frozen=is_ci() if frozen is None else frozen,
    )
    with TemporaryDirectory() as scratch:
        out = Path(tab_options.get("out") or scratch).absolute()
        worker = Worker(
            settings or Settings(), browsing or BrowserSettings(), options, out, tab_options, report
        )
        [result] = await run_suite([path], url, worker, lambda _: None)
        if result["steps"] and (out / result["id"] / FILE_NAME).exists():
            trajectory = Trajectory.load(out / result["id"])
            trajectory.healed = result["healed"]  # with those of its setup
            return trajectory
        return TypeAdapter(Trajectory).validate_python(result)
