"""The values in a task, and the option that it speaks of most."""

import re

from readagent.lexical import terms
from webagent.page.controls import Control

NUMBER = re.compile(r"(?<![\w@.-])\d(?:[\d,./:-]*\d)?(?![\w@])")
PARTICULAR = re.compile(r"(?<=\s)(?!I\b)[A-Z]\w+|\b\w*\d\w*")  # names and numbers: one thing of many
SEARCH = re.compile(r"\b(?:search|look(?:ing)? (?:up|for))\b", re.I)


def likeliest_option(control: Control, task: str) -> tuple[str, float]:
    """The option that `task` speaks of most, and the share of its words that the task holds."""
    wanted = set(terms(task))
    options = {option: set(terms(option)) for option in control.options}

    def merit(option: str) -> tuple[float, bool]:
        shared = len(options[option] & wanted)
        overlap = shared * shared / (len(options[option]) or 1)
        is_a_change = option != control.value  # nobody asks for what is chosen already
        return overlap if is_a_change else overlap / 2, is_a_change

    best = max(options, key=merit)
    return best, len(options[best] & wanted) / (len(options[best]) or 1)
