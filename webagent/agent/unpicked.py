"""Text that is typed into a dropdown only filters its list. Many drop it unless its option is then picked."""

import re

from webagent.agent.trajectory import Step
from webagent.browser.actions.options import is_chosen, option_named, options_in
from webagent.page.controls import describe
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import same, says
from webagent.targets.effects import backs_out

_CREATING = re.compile(r"""(?:add|create|new)\b[^"“']*["“'](.+)["”']""", re.IGNORECASE)


def option_left_unpicked(tree: Node, last: Step, following: Action) -> Node | None:
    """The option that says just what the last step typed, if the action that follows would leave its list."""
    field = tree.with_ref(last.ref) if last.action == "type" and not last.enter else None
    target = tree.with_ref(following.ref)
    if field is None or target is None or target is field or not _is_choosing(field):
        return None
    options = [one for one in options_in(tree, set(), field) if describe(one).role in ("option", "clickable")]
    if not _goes_on_with_the_form(target, following) or any(one in options for one in target.ancestors()):
        return None
    offers = ((one, _CREATING.fullmatch(describe(one).label)) for one in options)
    creating = next((one for one, offer in offers if offer and same(offer[1], last.text)), None)
    option = option_named(options, last.text, by_parts=False) or creating
    return None if option is None or is_chosen(option) else option


def _is_choosing(field: Node) -> bool:
    """A search box suggests too, but its own text is what counts."""
    control = describe(field)
    is_open = control.role == "combobox" and "expanded" in control.states and ":focus" in field.attrs
    return is_open and not says(control.label, "search")


def _goes_on_with_the_form(target: Node, action: Action) -> bool:
    control = describe(target)
    if control.is_field:
        return action.name in ("type", "append", "select", "check", "uncheck")
    sends = control.role == "button" and bool(target.text()) and not backs_out(control.label)
    return action.name == "click" and sends and not says(control.label, "search")
