"""Of several elements that fit alike, those that a person would mean: the ones in front and at hand."""

import re
from collections.abc import Callable, Sequence

from webagent.page.structure import Structure
from webagent.page.tables import is_table
from webagent.page.tree import Node
from webagent.targets.effects import form_of, is_grave, submits
from webagent.targets.elements import Element
from webagent.targets.scopes import regions_of, row_of, sections_of

_CODE_BOXES = 4  # or more, side by side, take one code
_SQUARISH = 2.5  # width over height


def break_tie(page: Structure, tied: Sequence[Element]) -> list[Element]:
    """More than one is left only if they would do different things."""
    found = list(tied)
    if len(found) < 2 or _are_boxes_of_one_code(found):
        return found[:1]
    found = _preferring(found, lambda one: not {"menu", "dialog"}.isdisjoint(regions_of(page, one.node)))
    found = _preferring(found, lambda one: not (one.control and one.control.shows_on_hover))
    are_of_one_row = len({row_of(page, one.node) for one in found} - {None}) < 2
    if are_of_one_row:  # that a button is disabled does not tell which row is meant
        found = _preferring(found, lambda one: "disabled" not in one.states)
    if are_of_one_row or not is_grave(found[0].name):
        found = _preferring(found, is_in_form_in_use)
    found = _preferring(found, lambda one: not _links_to_itself(one.node))
    if len(found) == 2 and _stand_round_one_table(page, *found):
        return found[:1]
    return list({_effect(page, one): one for one in reversed(found)}.values())[::-1]


def is_in_form_in_use(element: Element) -> bool:
    """Whether the cursor is in another field of its form. A page may focus an empty one by itself."""
    form = form_of(element.node)
    focused = (node for node in form.walk() if ":focus" in node.attrs) if form else ()
    return any(
        node is not element.node
        and not submits(node)
        and (node.attrs.get("value") or node.text() or not element.is_field)
        for node in focused
    )


def _preferring(tied: list[Element], is_better: Callable[[Element], bool]) -> list[Element]:
    return list(filter(is_better, tied)) or tied


def _effect(page: Structure, element: Element) -> object:
    node, row = element.node, row_of(page, element.node)
    address = node.attrs.get("href", "")
    if not re.fullmatch(r"#?!?|javascript:.*", address):
        # A script may give the same address another meaning in each row.
        return address, row if address.startswith("#") or is_grave(element.name) else None
    if submits(node):
        return form_of(node), row, element.name, node.attrs.get("name"), node.attrs.get("value")
    return element


def _stand_round_one_table(page: Structure, upper: Element, lower: Element) -> bool:
    """A long table often has the same bar of controls above and below it."""
    between = (
        node for node, span in page.spans.items() if upper.span[1] <= span[0] < span[1] <= lower.span[0]
    )
    is_one_part = sections_of(page, upper) == sections_of(page, lower) and form_of(upper.node) is form_of(
        lower.node
    )
    return is_one_part and sum(map(is_table, between)) == 1 and _bar_of(page, upper) == _bar_of(page, lower)


def _bar_of(page: Structure, element: Element) -> list[str]:
    """It and the controls nearest to it."""
    groups = ([node for node in above.walk() if node.ref] for above in element.node.ancestors())
    return [str(page.control(node)) for node in next((group for group in groups if len(group) > 1), [])]


def _links_to_itself(node: Node) -> bool:
    """A section's title is often a link to that section, which leads nowhere new."""
    address = node.attrs.get("href", "")
    return any(address == f"#{part.attrs.get('id')}" for part in (node, *node.ancestors()))


def _are_boxes_of_one_code(tied: list[Element]) -> bool:
    holders = {tuple(one.node.ancestors())[1:2] for one in tied}
    boxes = (one.node.box if one.is_typed else None for one in tied)
    are_small = all(box is not None and box.width < _SQUARISH * box.height for box in boxes)
    return len(tied) >= _CODE_BOXES and are_small and len(holders) == 1
