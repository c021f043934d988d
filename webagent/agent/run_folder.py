"""Which files in a run's folder are ours. All others are a person's, and are never replaced or deleted."""

import re
from pathlib import Path

from readagent.files import trying_to
from readagent.overwriting import not_ours, require_ours

TRAJECTORY = "trajectory.json"
_CLAIM = ".webagent"
_MARKS = {
    TRAJECTORY: r'"version": \d+,\s+"task": ',
    "report.html": "default-src 'none'; img-src data:",
    "result.json": r'"task_id": .*\s+"task": ',
}
_UNMARKED = re.compile(r"screenshots/\d+\.jpg|trajectory/\d+_screenshot\.jpg|trace\.zip")


def files_of_a_run(folder: Path) -> list[Path]:
    """Those that another run would replace. It raises if a person's file has the name of one."""
    require_ours(folder, _MARKS)
    places = (file for inner in ("", "screenshots", "trajectory") for file in (folder / inner).glob("*"))
    unmarked = [file for file in places if _UNMARKED.fullmatch(file.relative_to(folder).as_posix())]
    if unmarked and not ((folder / _CLAIM).exists() or (folder / TRAJECTORY).exists()):
        raise not_ours(unmarked[0])
    return unmarked + [folder / name for name in _MARKS if (folder / name).exists()]


def claim(folder: Path) -> None:
    """Before a run writes there."""
    with trying_to("write to", folder):
        files_of_a_run(folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _CLAIM).touch()


def clear(folder: Path) -> None:
    """Delete the record of an earlier run. Its downloads stay."""
    for file in files_of_a_run(folder):
        file.unlink()
