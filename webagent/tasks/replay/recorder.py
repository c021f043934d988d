"""An action as a move that outlasts its refs and the values of its variables."""

import re
from collections.abc import Mapping

from webagent.page.structure import Structure
from webagent.targets.actions import Action
from webagent.targets.data import fill, names_in, unfill
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.fingerprinter import Fingerprinter, traceable
from webagent.tasks.replay.recording import Move

_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|\'([^\']*)\'')


def record_move(
    page: Structure, action: Action, wording: str, variables: Mapping[str, str], origin: str
) -> Move:
    """`wording` is that of the step, with its placeholders."""
    text = action.text
    if action.name == "click" and text:  # it picks the option for what an earlier step typed
        wording += "".join(f" {{{{{name}}}}}" for name, value in variables.items() if value == text)
        text = ""
    if action.name == "goto" and text.startswith(f"{origin}/"):
        text = text.removeprefix(origin)
    target = page.root.with_ref(action.ref)
    onto = page.root.with_ref(text) if action.name.startswith("drag") else None
    move = Move(
        action=action.name, text="" if onto else _template(text, wording, variables), enter=action.enter
    )
    # What is typed says nothing of where it is typed.
    about = wording.replace(move.text, " ", 1) if move.text else wording
    fingerprinter = Fingerprinter(Finder(page, variables, origin), about)
    if target:
        move.target = fingerprinter.element(target)
    if onto:
        move.onto = fingerprinter.element(onto)
    return move


def _template(text: str, wording: str, variables: Mapping[str, str]) -> str:
    """`text` with the step's variables in place of their values, if that gives the very same text."""
    own = {name: variables[name] for name in names_in(wording) if name in variables}
    quotations = {match[match.lastindex or 0] for match in _QUOTED.finditer(wording)}
    fitting = [quoted for quoted in quotations if fill(quoted, own) == text]
    if len(fitting) == 1:
        return fitting[0]
    template = unfill(text, traceable(wording, variables))
    return template if fill(template, own).casefold() == text.casefold() else text
