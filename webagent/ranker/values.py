"""The text to type or the option to select, when a task does not spell it out."""

import re
from collections.abc import Collection
from functools import lru_cache

from readagent.lexical import terms, words
from webagent.language.instruction import LITERAL, QUOTED
from webagent.page.controls import Control

NUMBER = re.compile(r"(?<![\w@.-])\d(?:[\d,./:-]*\d)?(?![\w@])")
PARTICULAR = re.compile(r"(?<=\s)(?!I\b)[A-Z]\w+|\b\w*\d\w*")  # names and numbers: one thing of many
SEARCH = re.compile(r"\b(?:search|look(?:ing)? (?:up|for))\b", re.I)
_NUMERIC_FIELD = re.compile(
    r"zip|postal|number|phone|amount|price|salary|quantity|\bage\b|year|min|max", re.I
)
_AND = re.compile(r",? and |, ")
_PROPER = re.compile(r"(?<=\s)(?!I\b)[A-Z][\w'’&-]*(?:\s(?:[A-Z][\w'’&-]*|\d+\b))*")
_TOPIC = re.compile(
    r"(?=\b(?:for|about|on|named|called|titled) (?:(?:the|a|an) )?(?:(?:key)?word |term )?(.+))", re.I
)


def option_named(control: Control, value: str) -> str | None:
    """The one option that `value` names, in full or else in part."""
    if " | " in value:
        several = [option_named(control, part) for part in value.split(" | ")]
        return " | ".join(filter(None, several)) if all(several) else None
    if value in control.options:
        return value
    said = words(value)
    bare = [word for word in said if word not in ("the", "option")]
    options = _worded(control.options)
    found = [option for option, own in options.items() if own in (said, bare)]
    found = found or [option for option, own in options.items() if bare and set(bare) <= set(own)]
    if not found and "multiple" in control.states and _AND.search(value):
        return option_named(control, _AND.sub(" | ", value))
    return found[0] if len(found) == 1 else None


@lru_cache(64)  # an instruction has many readings, and each is tried on every select
def _worded(options: tuple[str, ...]) -> dict[str, list[str]]:
    return {option: words(option) for option in options}


def likeliest_option(control: Control, task: str) -> tuple[str, float]:
    """The option that `task` speaks of most, and the share of its words that the task holds."""
    wanted = set(terms(task))
    options = {option: set(terms(option)) for option in control.options}

    def merit(option: str) -> tuple[float, bool]:
        shared = len(options[option] & wanted)
        return shared * shared / (len(options[option]) or 1) * (
            1 - (option == control.value) / 2
        ), option != control.value

    best = max(options, key=merit)
    return best, len(options[best] & wanted) / (len(options[best]) or 1)


def likeliest_text(label: str, task: str, typed: Collection[str] = ()) -> str:
    """The part of `task` that belongs in the field called `label`, other than what was `typed` before."""
    task = task.strip().rstrip(".?!")
    marked = [match[match.lastindex or 0] for match in QUOTED.finditer(task)] + LITERAL.findall(task)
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
