"""What a model or the local reader may do when it takes over from a recording. Each returns its objection."""

from collections.abc import Sequence

from webagent.errors import Mismatch
from webagent.language.labels import names_an_action
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import same
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recording import Move

ON_THE_WAY = frozenset(["scroll", "hover", "expand", "wait"])  # verbs that only bring something into reach
REPEATABLE = ON_THE_WAY | {"type", "check", "uncheck", "collapse"}  # twice is the same as once


def unless_recorded(finder: Finder, action: Action, moves: Sequence[Move]) -> str:
    """On the way to a recorded element: it may scroll and open menus, and make the recorded moves."""
    node = finder.page.root.with_ref(action.ref)
    if action.name in ON_THE_WAY or (action.name == "click" and node and _opens_something(node)):
        return ""
    if any(move.action == action.name and _is_target(finder, node, move) for move in moves):
        return ""
    return f"{action.name} on that element is not what was recorded"


def unless_stand_in(finder: Finder, action: Action, move: Move, wording: str) -> str:
    """In place of one move: the same action, with the same text, on what has replaced its element."""
    assert move.target
    node = finder.page.root.with_ref(action.ref)
    if node is None or action.name != move.action:
        return f"the model chose to {action.name}, which cannot stand in for it"
    text = move.filled_text(finder.variables, finder.origin)
    if not move.onto and (action.text, action.enter) != (text, move.enter):
        return f'the model chose to {action.name} "{action.text}", where "{text}" was recorded'
    objection = Healer(finder, move.target, wording).objection(node)
    return objection and f"the model chose {finder.page.control(node)}, but {objection}"


def if_altered(finder: Finder, action: Action, lost: Move, wording: str) -> str:
    """In finishing a goal: anything, but not the lost control under a label that asks for more."""
    assert lost.target
    node = finder.page.root.with_ref(action.ref)
    if node is None or action.name in ON_THE_WAY:
        return ""
    alteration = Healer(finder, lost.target, wording).alteration(node)
    return alteration and f"the model chose {finder.page.control(node)}, but {alteration}"


def _opens_something(node: Node) -> bool:
    is_closed = node.attrs.get("aria-expanded") == "false"
    return is_closed or node.tag == "summary" or node.attrs.get("aria-haspopup", "false") != "false"


def _is_target(finder: Finder, node: Node | None, move: Move) -> bool:
    wanted = move.target
    if wanted is None or node is None:
        return wanted is None and node is None
    if wanted.position is not None:  # "the first" is whatever is first today
        control = finder.page.control(node)
        is_a_title = control.role == "link" and not names_an_action(wanted.label)
        return control.role == wanted.role and (is_a_title or same(control.label, finder.fill(wanted.label)))
    try:
        return move.find(finder)[0].node is node
    except Mismatch:
        return False
