"""What a model or the local reader may do when it takes over from a recording. Each returns its objection."""

from collections.abc import Sequence

from webagent.errors import Mismatch
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import says
from webagent.targets.effects import is_open, opens_something
from webagent.targets.elements import Element, element_of
from webagent.targets.scopes import row_of
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.labels import is_a_deed
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.recording import RecordedMove
from webagent.tasks.replay.today import Today

ON_THE_WAY = frozenset(["scroll", "hover", "expand", "wait"])  # verbs that only bring something into reach
REPEATABLE = ON_THE_WAY | {"type", "check", "uncheck", "collapse"}  # twice is the same as once


def unless_recorded(today: Today, action: Action, moves: Sequence[RecordedMove], wording: str) -> str:
    """On the way to a recorded element: it may scroll and open menus, and make the recorded moves."""
    node = today.page.root.with_ref(action.ref)
    opens = action.name == "click" and node is not None and opens_something(node) and not is_open(node)
    if action.name in ON_THE_WAY or opens:
        return ""
    if any(move.action == action.name and _is_target(today, node, move, wording) for move in moves):
        return ""
    return f"{action.name} on that element is not what was recorded"


def unless_stand_in(today: Today, action: Action, move: RecordedMove, wording: str) -> str:
    """In place of one move: the same action, with the same text, on what has replaced its element."""
    assert move.target
    node = today.page.root.with_ref(action.ref)
    if node is None or action.name != move.action:
        return f"the model chose to {action.name}, which cannot stand in for it"
    text = move.filled_text(today.variables, today.origin)
    if not move.onto and (action.text, action.enter) != (text, move.enter):
        return f'the model chose to {action.name} "{action.text}", where "{text}" was recorded'
    objection = Healer(today, move.target, wording).objection(node)
    return objection and f"the model chose {today.page.control(node)}, but {objection}"


def if_altered(today: Today, action: Action, lost: RecordedMove | None, wording: str) -> str:
    """In finishing a goal: anything, but not the lost control under a label that asks for more."""
    node = today.page.root.with_ref(action.ref)
    if not (node and lost and lost.target) or action.name in ON_THE_WAY:
        return ""
    alteration = Healer(today, lost.target, wording).alteration(node)
    return alteration and f"the model chose {today.page.control(node)}, but {alteration}"


def _is_target(today: Today, node: Node | None, move: RecordedMove, wording: str) -> bool:
    wanted = move.target
    if wanted is None or node is None:
        return wanted is None and node is None
    one = element_of(today.page, node)
    if wanted.is_counted:  # "the first" is whatever is first today
        is_a_title = one.role == "link" and not (says(wording, wanted.name) or is_a_deed(one.name))
        return one.role == wanted.role and (is_a_title or today.reads(one.name, wanted.name))
    if wanted.migrated_from and _was_placed_otherwise(today, one, wanted):
        return True
    try:
        found = today.find(wanted).node
    except Mismatch:
        return False
    return found is node or (one.control is None and found in node.ancestors())


def _was_placed_otherwise(today: Today, one: Element, wanted: RecordedTarget) -> bool:
    """An earlier version cut rows, columns and texts differently. It has the name, and its row the words."""
    around = (row_of(today.page, one.node) or today.page.root).text()
    is_there = all(says(around, today.fill(scope.text)) for scope in wanted.scope)
    is_alike = any(other.node is one.node for other in today.look_alikes(wanted))
    return is_there and is_alike and bool(wanted.named or (wanted.alone and wanted.scope))
