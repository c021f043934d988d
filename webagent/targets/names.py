"""The one way to tell whether a text goes by a name: whole, or without its count, rank or remark."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TypeVar

from webagent.targets.data import UNSPACED, phrase, plain, runs_on

T = TypeVar("T")

# Arrows, stars and colons round a label. A sign belongs to the name: A+ is not A, nor is -5 5.
_DECORATION = re.compile(r"^(?:[^\w$€£¥(\[+-]|[+-](?= ))+|(?:[^\w$€£¥%)\]+#-]| [+-])+$")
_COUNT = re.compile(r"^\d[\d.,]*[k+]? (?=\D)| \d[\d.,]*[k+]?$| ?[(\[]\d+\+?[)\]]")
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_DIVIDER = re.compile(r": | [-—|·•›»] ")
_GAP = re.compile(r"(?<=[a-z])[ -](?=[a-z])")
_NUMBER_IN_UNSPACED = re.compile(rf"(?<=[{UNSPACED}])\d+$")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(\w+) $"), re.compile(r" (\w+)")
_AND = re.compile(r",? and |, ")


class Fit(IntEnum):
    NONE = 0
    SHORT = 1  # "Issues" for "Issues 12", or "Express" for "Express (next day)"
    WHOLE = 2


@lru_cache(100_000)
def name_key(text: str) -> str:
    key = plain(text)
    return _DECORATION.sub("", key) or key


def without_count(label: str) -> str:
    """Gives "Basket" for "Basket (2)", and "High" for "2. High"."""
    return _COUNT.sub("", label).strip() or label


@lru_cache(100_000)
def _short_names(text: str) -> frozenset[str]:
    key = name_key(text)
    bare = _BRACKETS.sub("", key)
    remarks = (remark for remark in _BRACKETS.findall(key) if any(map(str.isalpha, remark)))
    parts = [key, bare, *remarks, *_DIVIDER.split(bare), *_NUMBER_IN_UNSPACED.findall(key)]
    return frozenset(_closed_up(name) for part in parts for name in (part, without_count(name_key(part))))


@lru_cache(100_000)
def _closed_up(text: str) -> str:
    """So that "log in" is "login", and "e-mail" is "email"."""
    return _GAP.sub("", name_key(text))


def fit(text: str, name: str) -> Fit:
    """How well `text` goes by `name`. An empty name names nothing."""
    key = _closed_up(name)
    if not key or key not in _closed_up(text):  # far quicker than the rest
        return Fit.NONE
    if name_key(text) == name_key(name):
        return Fit.WHOLE
    return Fit.SHORT if key in _short_names(text) else Fit.NONE


def best(things: Iterable[T], merit: Callable[[T], int]) -> list[T]:
    """Those with the highest merit, unless that is none."""
    rated = [(value, thing) for thing in things if (value := merit(thing))]
    highest = max((value for value, _ in rated), default=0)
    return [thing for value, thing in rated if value == highest]


def neighbours_of(name: str, text: str) -> Iterator[list[str]]:
    """Wherever `text` says `name`, the capitalised words that touch it, and so may make another name of it.

    That is none in "Ann Lee is away", and "Mary" in "Mary Ann Lee".
    """
    for found in phrase(name).finditer(text):
        sides = (_WORD_BEFORE.search(text, 0, found.start()), _WORD_AFTER.match(text, found.end()))
        if not runs_on(found):
            yield [side[1] for side in sides if side and side[1][0].isupper()]


def option_named(options: Sequence[str], name: str, *, several: bool = False) -> str:
    """The one option that goes by `name`, or "". Where `several` may be chosen, they are joined by " | "."""
    if name in options:
        return name
    found = set(best(options, lambda option: fit(option, name)))
    if found or not several:
        return found.pop() if len(found) == 1 else ""
    chosen = [
        option_named(options, part) for part in (name.split(" | ") if " | " in name else _AND.split(name))
    ]
    return " | ".join(chosen) if all(chosen) else ""
