"""Patterns of words. `(a|b c)` is a choice, `[a|b c]` an optional one, and a word in capitals is a slot."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webagent.instructions.words import Words


class _Part(NamedTuple):
    slot: str  # "" for fixed words
    choices: list[tuple[str, ...]]  # the longest first
    is_optional: bool


@cache
def _parts(pattern: str) -> list[_Part]:
    parts = []
    for part in re.findall(r"\([^)]*\)|\[[^]]*\]|\S+", pattern):
        inside = part.strip("()[]")
        choices = sorted((tuple(choice.split()) for choice in inside.split("|")), key=len, reverse=True)
        parts.append(_Part(inside if inside.isupper() else "", choices, part.startswith("[")))
    return parts


def first_words(pattern: str) -> set[str]:
    first = _parts(pattern)[0]
    return set() if first.slot else {choice[0] for choice in first.choices}


def fits(pattern: str, words: Words) -> Iterator[dict[str, Words]]:
    """Each way in which all of `words` fill the pattern. A slot takes one word or more."""
    keys = tuple(word.key for word in words)

    def fill(parts: Sequence[_Part], at: int) -> Iterator[dict[str, Words]]:
        if not parts:
            if at == len(words):
                yield {}
            return
        part, later = parts[0], parts[1:]
        if part.slot:
            for end in range(at + 1, len(words) + 1):
                yield from ({part.slot: words[at:end], **slots} for slots in fill(later, end))
        else:
            for choice in part.choices:
                if keys[at : at + len(choice)] == choice:
                    yield from fill(later, at + len(choice))
        if part.is_optional:
            yield from fill(later, at)

    return fill(_parts(pattern), 0)
