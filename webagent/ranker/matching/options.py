"""The option of a select that a value names."""

import re
from functools import lru_cache

from webagent.page.controls import Control
from webagent.ranker.matching.names import name_key
from webagent.targets.data import plain

_AND = re.compile(r",? and |, ")
_REMARK = re.compile(r" ?\([^()]*\)$| - .*$")


def option_named(control: Control, value: str, *, is_literal: bool = True) -> str | None:
    """The one option that `value` is, give or take a remark after it. Several are joined by " | "."""
    if value in control.options:
        return value
    whole, unremarked, by_words = _keys(control.options)
    key = name_key(value)
    found = whole.get(key) or unremarked.get(key)
    if not found and not is_literal:
        key = re.sub(r"^(?:the|an?) | option$", "", key)
        found = whole.get(key) or unremarked.get(key) or by_words.get(_unpunctuated(key))
    if found:
        return found[0] if len(set(found)) == 1 else None
    parts = value.split(" | ") if is_literal or " | " in value else _AND.split(value)
    if "multiple" not in control.states or len(parts) == 1:
        return None
    several = [option_named(control, part, is_literal=is_literal) for part in parts]
    return " | ".join(filter(None, several)) if all(several) else None


@lru_cache(64)  # an instruction has many readings, and each is tried on every select
def _keys(options: tuple[str, ...]) -> tuple[dict[str, list[str]], ...]:
    tables: tuple[dict[str, list[str]], ...] = ({}, {}, {})
    for option in options:
        keys = name_key(option), _REMARK.sub("", plain(option)), _unpunctuated(plain(option))
        for table, key in zip(tables, keys, strict=True):
            table.setdefault(key, []).append(option)
    return tables


def _unpunctuated(key: str) -> str:
    """So that "price, low to high" is "Price: low to high"."""
    return " ".join(re.sub(r"[,:()]| - ", " ", key).split())
