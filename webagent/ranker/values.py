"""The option of a select that a task speaks of most."""

from functools import lru_cache

from readagent.lexical import terms
from webagent.page.controls import Control


def likeliest_option(control: Control, task: str) -> tuple[str, float]:
    """The option that `task` speaks of most, and the share of its words that the task holds."""
    return _likeliest(control.options, control.value, task)


@lru_cache(256)  # several signals ask, and so does each chunk that a long select runs over
def _likeliest(offered: tuple[str, ...], chosen: str, task: str) -> tuple[str, float]:
    wanted = set(terms(task))
    options = {option: set(terms(option)) for option in offered}

    def merit(option: str) -> tuple[float, bool]:
        shared = len(options[option] & wanted)
        overlap = shared * shared / (len(options[option]) or 1)
        is_a_change = option != chosen  # nobody asks for what is chosen already
        return overlap if is_a_change else overlap / 2, is_a_change

    best = max(options, key=merit)
    return best, len(options[best] & wanted) / (len(options[best]) or 1)
