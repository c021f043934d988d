"""An action, the arguments that its verb takes, and the names of keys."""

import re
from dataclasses import dataclass
from typing import Literal

from webagent.errors import ActionError

Need = Literal["required", "optional", "unused"]

_NAMED_KEYS = "Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown Control Shift Alt Meta"
# The browser's name for each key, by what people and models call it, in lower case.
KEYS = {
    **{key.lower(): key for key in _NAMED_KEYS.split()},
    **{
        name: f"Arrow{way.title()}"
        for way in ("up", "down", "left", "right")
        for name in (way, f"arrow{way}", f"{way}arrow")
    },
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    "esc": "Escape",
    "return": "Enter",
    "spacebar": "Space",
    "del": "Delete",
    "ctrl": "Control",
    "cmd": "Meta",
}


@dataclass(frozen=True)
class Action:
    name: str
    ref: str = ""
    text: str = ""
    enter: bool = False


@dataclass(frozen=True)
class Signature:
    """A verb as a model is told of it."""

    name: str
    help: str = ""
    ref: Need = "unused"
    text: Need = "unused"

    def __str__(self) -> str:
        marks = {"required": "", "optional": "?"}
        needs = {"ref": self.ref, "text": self.text}
        arguments = ", ".join(name + marks[need] for name, need in needs.items() if need != "unused")
        return f"{self.name}({arguments}): {self.help}" if self.help else f"{self.name}({arguments})"

    def action(self, ref: str, text: str, enter: bool) -> Action:
        """An action as a model wrote it: "[e7]" and "7" mean e7; fields that the verb lacks are dropped."""
        number = re.search(r"\be?(\d{1,9})\b", ref) if self.ref != "unused" else None
        if self.ref == "required" and not number:
            raise ActionError(f'{self.name} needs "ref"')
        if self.text == "required" and not text:
            raise ActionError(f'{self.name} needs "text"')
        return Action(
            self.name,
            ref=f"e{number[1]}" if number else "",
            text=text if self.text != "unused" else "",
            enter=enter and self.name == "type",
        )
