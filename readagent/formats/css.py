"""Which elements of an HTML file its styles hide, as a wide screen would show it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import cssselect2
import tinycss2

_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_SKIP = {"skip_comments": True, "skip_whitespace": True}


class _Declaration(NamedTuple):
    name: str
    hides: bool
    important: bool


class Styles:
    def __init__(self, sheets: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        for sheet in sheets:
            for rule in _screen_rules(tinycss2.parse_stylesheet(sheet, **_SKIP)):
                if declarations := _declarations(rule.content):
                    with suppress(cssselect2.SelectorError):  # a browser skips such a rule too
                        for selector in cssselect2.compile_selector_list(rule.prelude):
                            self._matcher.add_selector(selector, declarations)

    def hides(self, element: cssselect2.ElementWrapper) -> bool:
        declarations = []  # from the weakest to the strongest
        for _specificity, _order, pseudo_element, declared in self._matcher.match(element):
            if pseudo_element is None:
                declarations += declared
        if inline := element.etree_element.get("style"):
            declarations += _declarations(inline)
        declarations.sort(key=lambda declaration: declaration.important)
        return any({declaration.name: declaration.hides for declaration in declarations}.values())


def is_for_wide_screens(media: str) -> bool:
    media = media.lower()
    return "max-" not in media and ("print" not in media or "screen" in media)


def _screen_rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif _is_group_for_screens(rule):
            yield from _screen_rules(tinycss2.parse_rule_list(rule.content or [], **_SKIP))


def _is_group_for_screens(rule: Any) -> bool:
    is_group = rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports")
    return is_group and is_for_wide_screens(tinycss2.serialize(rule.prelude))


def _declarations(block: Any) -> list[_Declaration]:
    """Those that can hide an element, or show it again."""
    found = []
    for item in tinycss2.parse_blocks_contents(block, **_SKIP):
        if item.type == "declaration" and item.lower_name in _HIDING:
            value = tinycss2.serialize(item.value).strip().lower()
            found.append(_Declaration(item.lower_name, value in _HIDING[item.lower_name], item.important))
    return found
