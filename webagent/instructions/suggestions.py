"""Moves put into words: the candidates of a stop, and the steps of a task that is being recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from webagent.errors import Stopped
from webagent.instructions.exact import exact_move
from webagent.instructions.moves import Move
from webagent.instructions.words import split_words
from webagent.page.structure import Structure
from webagent.targets.elements import Element
from webagent.targets.names import without_count
from webagent.targets.quotations import quote
from webagent.targets.resolve import target_of
from webagent.targets.target import Target

SENTENCES = {
    "click": "Click {target}",
    "double_click": "Double-click {target}",
    "right_click": "Right-click {target}",
    "hover": "Hover over {target}",
    "type": "Type {quoted} into {target}",
    "append": "Append {quoted} to {target}",
    "select": "Select {quoted} from {target}",
    "deselect": "Deselect {quoted} from {target}",
    "check": "Tick {target}",
    "uncheck": "Untick {target}",
    "expand": "Expand {target}",
    "collapse": "Collapse {target}",
    "upload": "Upload {quoted} to {target}",
    "select_text": "Select the text {quoted} in {target}",
}
WITHOUT_ELEMENT = {
    "press": "Press {text}",
    "insert": "Insert {quoted}",
    "goto": "Go to {text}",
    "back": "Go back",
    "forward": "Go forward",
    "reload": "Reload the page",
    "switch_tab": "Switch to tab {text}",
    "close_tab": "Close tab {text}",
    "scroll": "Scroll {text}",
    "wait_for": "Wait until {quoted} appears",
    "wait_gone": "Wait until {quoted} disappears",
}


class Suggestion(NamedTuple):
    move: Move
    instruction: str  # that makes it; "" if none was found

    def __str__(self) -> str:
        return f"{self.move.element} ({self.instruction})" if self.instruction else str(self.move.element)


class Unsure(Stopped):
    """No rung could decide a step. Whoever called may pick one of its candidates."""

    def __init__(self, reason: str, candidates: Sequence[Suggestion] = (), title: str = "they are") -> None:
        listed = f"; {title}: {'; '.join(map(str, candidates))}" if candidates else ""
        super().__init__(reason + listed, "unsure")
        self.reason, self.candidates = reason, candidates


def instruction_for(page: Structure | None, move: Move) -> str:
    """The plainest sentence whose exact reading is `move`; "" if there is none."""
    values = {"text": move.text, "quoted": quote(move.text)}
    ending = " and press Enter" if move.enter else ""
    if page is None or move.element is None:
        sentence = WITHOUT_ELEMENT.get(move.verb, "").format(**values).strip()
        return sentence and sentence + ending
    for target in _wordings(page, move.element) if move.verb in SENTENCES else ():
        sentence = SENTENCES[move.verb].format(target=target, **values)
        read = exact_move(page, split_words(sentence))
        if isinstance(read, Move) and read.element and read.element.node is move.element.node:
            return sentence + ending
    return ""


def _wordings(page: Structure, element: Element) -> Iterator[Target]:
    target = target_of(page, element)
    targets = [replace(target, role=""), target] if target.name else [target]
    # The link "Issues 24" will count otherwise next time. One with the number in its address will not.
    name, address = without_count(target.name), element.node.attrs.get("href", "")
    number = target.name.replace(name, "").strip(" ()")
    if address and number and number not in address.rpartition("/")[2]:
        yield from (replace(one, name=name) for one in targets)
    yield from targets
