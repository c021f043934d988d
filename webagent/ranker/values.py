"""The values in a task, and the option that it speaks of most."""

import re
from functools import lru_cache

from readagent.lexical import terms
from webagent.page.controls import Control

NUMBER = re.compile(r"(?<![\w@.-])\d(?:[\d,./:-]*\d)?(?![\w@])")
PARTICULAR = re.compile(r"(?<=\s)(?!I\b)[A-Z]\w+|\b\w*\d\w*")  # names and numbers: one thing of many
SEARCH = re.compile(r"\b(?:search|look(?:ing)? (?:up|for))\b", re.I)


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
