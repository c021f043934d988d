"""Which variables hold passwords. Known before a step is played, they stay secret even if it fails."""

from collections.abc import Iterable, Sequence

from webagent.targets.data import names_in
from webagent.tasks.files.steps import TaskStep
from webagent.tasks.replay.recording import Recording

ROLE = "password"


def passwords_among(names: Iterable[str], recording: Recording, steps: Sequence[TaskStep] = ()) -> set[str]:
    """Those that are called so or were typed into such a field, even by way of the `vars` of `steps`."""
    moves = (move for step in recording.values() for move in step.moves)
    typed = {n for move in moves if move.target and move.target.role == ROLE for n in names_in(move.text)}
    for step in reversed(steps):
        typed |= {outer for inner in typed & step.vars.keys() for outer in names_in(step.vars[inner])}
    return {name for name in names if name in typed or name.casefold().endswith(ROLE)}
