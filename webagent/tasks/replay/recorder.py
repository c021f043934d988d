"""An action as a move that outlasts its refs and the values of its variables."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from webagent.browser.actions.mouse import points_in_viewport
from webagent.browser.session import Session
from webagent.browser.snapshot.evidence import proved_locator, under
from webagent.errors import ActionError
from webagent.page.structure import Structure
from webagent.targets.actions import Action
from webagent.targets.data import fill, names_in, unfill
from webagent.targets.elements import element_of
from webagent.targets.resolve import target_of
from webagent.tasks.replay.describing import Describer
from webagent.tasks.replay.fingerprints import without_changing
from webagent.tasks.replay.locators import best_locator
from webagent.tasks.replay.recording import RecordedMove
from webagent.tasks.replay.today import Today
from webagent.tasks.replay.wording import traceable

MAX_UNDER = 200  # characters that tell what lies under a point

_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|\'([^\']*)\'')


def record_move(today: Today, action: Action, wording: str) -> RecordedMove | None:
    """`wording` is that of the step, with its placeholders. None if its element could not be found again."""
    page, variables, origin, text = today.page, today.variables, today.origin, action.text
    if action.name == "click" and text:  # it picks the option for what an earlier step typed
        wording += "".join(f" {{{{{name}}}}}" for name, value in variables.items() if value == text)
        text = ""
    if action.name == "goto" and text.startswith(f"{origin}/"):
        text = text.removeprefix(origin)
    target = page.root.with_ref(action.ref)
    onto = page.root.with_ref(text) if action.name.startswith("drag") else None
    move = RecordedMove(
        action=action.name, text="" if onto else _template(text, wording, variables), enter=action.enter
    )
    # What is typed says nothing of where it is typed.
    about = wording.replace(move.text, " ", 1) if move.text else wording
    describer = Describer(today, about)
    move.target, move.onto = (describer.element(node) if node else None for node in (target, onto))
    if action.is_compared or move.may_be_compared(wording):
        move.compared = today.digest(wording)
    is_lost = (action.ref and not move.target) or (onto and not move.onto)
    return None if is_lost else move


async def with_locators(move: RecordedMove, session: Session, action: Action, today: Today) -> RecordedMove:
    for name, ref in (("target", action.ref), ("onto", action.text)):
        if target := getattr(move, name):
            locator = await proved_locator(session, ref, today.fill, partial(best_locator, target))
            setattr(move, name, replace(target, locator=locator))
    return move


async def what_lies_under(session: Session, action: Action, today: Today, wording: str) -> list[str]:
    """At the first and the last point of a move by coordinates."""
    try:
        points = await points_in_viewport(session.page, action.text)
    except ActionError:  # the action will say why
        return []
    things = []
    for point in dict.fromkeys(points[:1] + points[-1:]):
        tree, node, look = await under(session, point)
        page, thing = Structure(tree), "nothing"
        if node:
            holder = next((above for above in (node, *node.ancestors()) if above.ref), node)
            holder = holder if holder.ref and not page.control(holder).wraps else node
            thing = without_changing(str(target_of(page, element_of(page, holder))))
        thing = unfill(thing, traceable(wording, today.variables))[:MAX_UNDER]
        things.append(f"{thing} (picture {look})" if look else thing)
    return things


def _template(text: str, wording: str, variables: Mapping[str, str]) -> str:
    """`text` with the step's variables in place of their values, if that gives the very same text."""
    own = {name: variables[name] for name in names_in(wording) if name in variables}
    quotations = {match[match.lastindex or 0] for match in _QUOTED.finditer(wording)}
    fitting = [quoted for quoted in quotations if fill(quoted, own) == text]
    if len(fitting) == 1:
        return fitting[0]
    template = unfill(text, traceable(wording, variables))
    return template if fill(template, own).casefold() == text.casefold() else text
