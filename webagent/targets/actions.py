"""An action, the arguments that its verb takes, and the names of keys."""

import re
from dataclasses import dataclass
from typing import Literal

from webagent.errors import ActionError

Need = Literal["required", "optional", "unused"]

MODIFIERS = ("Control", "ControlOrMeta", "Shift", "Alt", "Meta")

_NAMED_KEYS = "Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown ContextMenu".split()
# The browser's name for each key, by what people and models call it, in lower case and without spaces.
KEYS = {
    **{key.lower(): key for key in (*_NAMED_KEYS, *MODIFIERS)},
    **{
        name: f"Arrow{way.title()}"
        for way, sign in {"up": "↑", "down": "↓", "left": "←", "right": "→"}.items()
        for name in (way, sign, f"arrow{way}", f"{way}arrow", f"cursor{way}")
    },
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    # What is Control+b on Linux and Windows is Command+b on a Mac, and a task should run on all three.
    **dict.fromkeys(["ctrl", "control", "cmd", "command", "⌘", "mod"], "ControlOrMeta"),
    "esc": "Escape",
    "return": "Enter",
    "spacebar": "Space",
    "del": "Delete",
    "ins": "Insert",
    "pgup": "PageUp",
    "pgdn": "PageDown",
    "option": "Alt",
    "plus": "+",
    "minus": "-",
    "slash": "/",
    "comma": ",",
    "period": ".",
    "selectall": "ControlOrMeta+a",
}


def key_combination(words: str) -> str:
    """Keys as Playwright names them: "ctrl + B" is "ControlOrMeta+b". Empty if a part is no key."""
    words = re.sub(r"^the\s+|\s+keys?$", "", words.strip(), flags=re.IGNORECASE)
    if len(words) == 1 and words not in KEYS:
        return words
    if whole := KEYS.get(re.sub(r"[\s-]", "", words.lower())):
        return whole
    *held, last = re.split(r"\s*[-+]\s*(?=.)|\s+and\s+", words.lower())
    modifiers = [KEYS.get(name, "") for name in held]
    key = KEYS.get(last.replace(" ", ""), last if len(last) == 1 else "")
    if "Shift" in modifiers and len(key) == 1:
        key = key.upper()
    return "+".join([*modifiers, key]) if key and set(modifiers) <= set(MODIFIERS) else ""


@dataclass(frozen=True)
class Action:
    name: str
    ref: str = ""
    text: str = ""
    enter: bool = False
    wait: float = 0  # the `wait` of the step that it is for, in seconds; 0 if there is none
    is_compared: bool = False  # a model chose it by comparing what the page shows, so it may go stale


@dataclass(frozen=True)
class PastAction:
    label: str  # of the control that it was done to
    value: str = ""  # that was typed or chosen
    verb: str = ""
    role: str = ""  # of the control


@dataclass(frozen=True)
class Signature:
    """A verb as a model is told of it."""

    name: str
    help: str = ""
    ref: Need = "unused"
    text: Need = "unused"

    @property
    def takes(self) -> str:
        """Such as "ref text?", where "?" marks what is optional. Users' prompt templates read it."""
        marks = {"required": "", "optional": "?"}
        needs = {"ref": self.ref, "text": self.text}
        return " ".join(name + marks[need] for name, need in needs.items() if need != "unused")

    def __str__(self) -> str:
        call = f"{self.name}({', '.join(self.takes.split())})"
        return f"{call}: {self.help}" if self.help else call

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
            enter=enter and self.name in ("type", "append", "insert"),
        )
