"""Online-Mind2Web's list of tasks, and the folders that its judge reads."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from readagent.errors import InputError
from readagent.files import read_text, write_text
from webagent.agent.trajectory import Trajectory
from webagent.browser.guards.hosts import origin_of

_KEYS = ("task_id", "confirmed_task", "website")


def read_list(path: Path) -> Iterator[tuple[str, str, str]]:
    """The id, goal and URL of each task."""
    try:
        records = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    for number, record in enumerate(records if isinstance(records, list) else [None], 1):
        id, goal, site = (str((isinstance(record, dict) and record.get(key)) or "").strip() for key in _KEYS)
        if not (id and goal and site):
            raise InputError(f"{path}, task {number}: expected a list of objects with {', '.join(_KEYS)}")
        if not origin_of(url := site if "://" in site else f"https://{site}"):
            raise InputError(f"{path}, task {number}: {site} is not a website")
        yield id, goal, url


def write_for_judge(trajectory: Trajectory, folder: Path) -> None:
    """Actions without their reasons, and pictures in order."""
    acted = (s for s in trajectory.steps if not s.error and s.action not in ("", "done", "give_up", "read"))
    record = {
        "task_id": folder.name,
        "task": trajectory.task,
        "action_history": [step.description for step in acted],
        "final_result_response": trajectory.answer or "",
    }
    write_text(folder / "result.json", json.dumps(record, indent=1, ensure_ascii=False))
    (folder / "trajectory").mkdir(parents=True, exist_ok=True)
    for number, shot in enumerate(step.screenshot for step in trajectory.steps if step.screenshot):
        shutil.copyfile(folder / shot, folder / "trajectory" / f"{number}_screenshot.jpg")
