"""The text to type or the option to select, when a task does not spell it out."""

import re
from collections.abc import Collection

from readagent.lexical import terms
from webagent.language.words import QUOTED
from webagent.page.controls import Control

NUMBER = re.compile(r"(?<![\w@.-])\d(?:[\d,./:-]*\d)?(?![\w@])")
PARTICULAR = re.compile(r"(?<=\s)(?!I\b)[A-Z]\w+|\b\w*\d\w*")  # names and numbers: one thing of many
SEARCH = re.compile(r"\b(?:search|look(?:ing)? (?:up|for))\b", re.I)
_NUMERIC_FIELD = re.compile(
    r"zip|postal|number|phone|amount|price|salary|quantity|\bage\b|year|min|max", re.I
)
_LITERAL = re.compile(r"\{\{\w+\}\}|\S+@\S+\.\w+|https?://\S*\w/?")  # a value even without quotes
_PROPER = re.compile(r"(?<=\s)(?!I\b)[A-Z][\w'’&-]*(?:\s(?:[A-Z][\w'’&-]*|\d+\b))*")
_TOPIC = re.compile(
    r"(?=\b(?:for|about|on|named|called|titled) (?:(?:the|a|an) )?(?:(?:key)?word |term )?(.+))", re.I
)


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


def likeliest_text(label: str, task: str, typed: Collection[str] = ()) -> str:
    """The part of `task` that belongs in the field called `label`, other than what was `typed` before."""
    task = task.strip().rstrip(".?!")
    marked = [quotation[1:-1] for quotation in QUOTED.findall(task)] + _LITERAL.findall(task)
    numbers = sorted(NUMBER.findall(task), key=len, reverse=True)
    topics = _TOPIC.findall(task)
    names = _PROPER.findall(task)
    if _NUMERIC_FIELD.search(label):
        found = [*numbers, *marked, *names, *topics]
    elif "mail" in label.lower():
        found = sorted([*marked, *names], key=lambda text: "@" not in text)
    else:
        codes = [number for number in numbers if len(number) > 4]
        short = [topic for topic in topics if len(topic.split()) <= 4]
        found = [*marked, *codes, *short[:1], *names, *topics, *numbers]
    return next((text for text in found if text.casefold() not in typed), "")
