"""What a field holds, and what state a control is in."""

from collections.abc import Iterator

from webagent.agent.expect import Expect
from webagent.extraction.formats import as_boolean
from webagent.page.controls import CHECKED_ROLES, Control
from webagent.targets.data import says
from webagent.targets.effects import is_open
from webagent.targets.names import best, fit


def control_problems(expect: Expect, place: str, controls: list[Control]) -> Iterator[str]:
    if expect.field:
        name, fields = expect.field, [control for control in controls if control.is_field]
        mentioning = [one for one in fields if says(one.label, name)]
        fields = best(fields, lambda field: fit(field.label, name)) or mentioning
        if len(fields) != 1:
            yield f'{place} has {len(fields) or "no"} fields called "{expect.field}"'
        elif not has_value(fields[0], wanted := expect.value or ""):
            yield f'{fields[0]} holds "{_value_of(fields[0])}", not "{_as_tick(fields[0], wanted)}"'
    if expect.control:
        found = best(controls, lambda control: fit(control.label, expect.control or ""))
        if len(found) != 1:
            yield f'{place} has {len(found) or "no"} controls called "{expect.control}"'
        elif expect.state not in (states := _states_of(found[0])):
            yield f"{found[0]} is not {expect.state}; it is {', '.join(states)}"


def _value_of(field: Control) -> str:
    if field.role in CHECKED_ROLES:
        return "checked" if "checked" in field.states else "unchecked"
    return field.value


def _as_tick(field: Control, wanted: str) -> str:
    is_ticked = as_boolean(wanted) if field.role in CHECKED_ROLES else None
    return wanted if is_ticked is None else "checked" if is_ticked else "unchecked"


def has_value(field: Control, wanted: str) -> bool:
    return _value_of(field).split() == _as_tick(field, wanted).split()


def _states_of(control: Control) -> list[str]:
    """One that tells nothing of being selected or expanded is not the opposite either."""
    node = control.node
    classes = node.attrs.get("class", "").split()
    is_off = "disabled" in (*control.states, *classes) or any(
        above.attrs.get("aria-disabled") == "true" for above in node.ancestors()
    )
    states = ["disabled" if is_off else "enabled"]
    if {"selected", "checked", "pressed", "current"} & {*control.states}:
        states += ["selected", "checked"]
    elif control.role in CHECKED_ROLES or {"aria-selected", "aria-pressed"} & node.attrs.keys():
        states += [] if "partly checked" in control.states else ["unselected", "unchecked"]
    if "aria-expanded" in node.attrs or node.tag == "summary":
        states.append("expanded" if is_open(node) else "collapsed")
    return states
