"""What a clause comes to on one page: a move, or a doubt."""

from collections.abc import Sequence
from dataclasses import dataclass

from webagent.instructions.words import Words
from webagent.targets.actions import Action
from webagent.targets.elements import Element

TITLE = ":title"  # the root's attribute for the page's title


@dataclass(frozen=True)
class Move:
    verb: str
    element: Element | None = None
    text: str = ""
    enter: bool = False
    then: Words = ()  # what is left to do after it
    is_on_the_way: bool = False  # it only uncovers what the instruction is about
    is_compared: bool = False  # see `Action`
    confidence: float | None = None  # the judge's; None for an exact reading

    @property
    def action(self) -> Action:
        """Plain text has no ref until the browser lends it one."""
        ref = self.element.node.ref if self.element else ""
        return Action(self.verb, ref, self.text, self.enter, is_compared=self.is_compared)


@dataclass(frozen=True)
class Doubt:
    reason: str
    candidates: Sequence[Move] = ()  # the likeliest first
    is_absent: bool = False  # nothing here fits, though more of the page might


NOTHING_FITS = Doubt("no control fits the instruction", is_absent=True)
