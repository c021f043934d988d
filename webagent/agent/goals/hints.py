"""Goals that were solved before on the same site, as hints (Agent Workflow Memory, Wang et al., 2024)."""

from contextlib import suppress
from itertools import groupby
from pathlib import Path

from readagent.errors import InputError
from readagent.lexical import terms
from readagent.models.tokens import clip
from webagent.agent.goals.signatures import DONE, ENDINGS, LOOKS
from webagent.agent.trajectory import FILE_NAME, Trajectory
from webagent.browser.guards.hosts import origin_of
from webagent.page.markup import plain

MAX_HINTS = 2
MAX_RUNS = 200  # the latest
HINT_TOKENS = 110


def hints_for(goal: str, url: str, folder: Path) -> list[str]:
    """From the runs saved under `folder`: the solved goals most like `goal`, without what was typed."""
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder} to take hints from")
    files = sorted(folder.rglob(FILE_NAME), key=lambda file: file.stat().st_mtime)[-MAX_RUNS:]
    solved: dict[str, str] = {}
    for file in files:
        with suppress(InputError):  # a hint is not worth a stop
            solved |= _solved_goals(Trajectory.load(file.parent), origin_of(url))
    shared = {earlier: len(set(terms(goal)) & set(terms(earlier))) for earlier in solved}
    best = sorted(filter(shared.__getitem__, solved), key=lambda earlier: -shared[earlier])[:MAX_HINTS]
    return [clip(plain(f"{clip(earlier, 30)}: {solved[earlier]}"), HINT_TOKENS) for earlier in best]


def _solved_goals(trajectory: Trajectory, origin: str) -> dict[str, str]:
    solved = {}
    for goal, group in groupby(
        trajectory.steps if trajectory.status == "done" else [], lambda step: step.task
    ):
        steps = [step for step in group if not step.error]
        actions = [step for step in steps if step.action not in LOOKS | ENDINGS]
        if actions and steps[-1].action == DONE.name and origin_of(steps[0].url) == origin:
            solved[goal] = "; ".join(f"{step.action} {step.target}".strip() for step in actions)
    return solved
