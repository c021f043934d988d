"""From a Target to the elements that fit it, and from an element to a Target that fits it alone."""

from collections.abc import Iterator
from dataclasses import replace

from webagent.page.structure import Structure
from webagent.targets.elements import CELL, KINDS, TEXT, Element, element_of, elements_of
from webagent.targets.names import Fit, best, fit
from webagent.targets.scopes import beside, keys_of, regions_of, row_of, sections_of, within
from webagent.targets.target import Scope, Target

_MAX_SCOPE_TEXT = 80  # characters; nobody names a row by more


def resolve(page: Structure, target: Target) -> list[Element]:
    """All that fit, in page order. What lies behind a modal dialog does not."""
    found = _with_role(page, target)
    if target.name:
        least = Fit.WHOLE if target.exact else Fit.SHORT
        found = [one for one in found if _fit(one, target.name) >= least]
    found = [one for one in found if is_in_reach(page, one)]
    for scope in target.scope:
        found = within(page, found, scope, exact=target.exact) if found else []
    found = [one for one in found if one.role == target.role] or found
    if target.name:
        found = best(found, lambda one: _fit(one, target.name))
        wrappers = {above for one in found for above in one.node.ancestors()}
        found = [one for one in found if one.control is None or one.node not in wrappers]
    if target.ordinal:
        index = target.ordinal - 1 if target.ordinal > 0 else len(found) + target.ordinal
        return found[index : index + 1] if index >= 0 else []
    return found


def is_in_reach(page: Structure, element: Element) -> bool:
    """A dialog's own menus are often drawn outside it."""
    modal = page.modal
    return modal is None or modal in element.node.ancestors() or "menu" in regions_of(page, element.node)


def _fit(element: Element, name: str) -> int:
    """The name that it shows counts for more than a tooltip or a placeholder."""
    fits = [fit(own, name) for own in element.names]
    return Fit.WHOLE + 1 if fits[:1] == [Fit.WHOLE] else max(fits, default=Fit.NONE)


def _with_role(page: Structure, target: Target) -> list[Element]:
    role, marks = target.role, target.marks.items()
    if marks and not role:
        found = [element_of(page, node) for node in page.root.walk() if node.attrs or node.ref]
    elif role in (TEXT, CELL):
        found = elements_of(page, role)
    else:
        is_strict = target.exact or not target.name
        found = [one for one in elements_of(page) if not role or _looks_like(one, role, is_strict)]
    for name, mark in marks:
        found = [
            one for one in found if mark == (one.node.ref if name == "ref" else one.node.attrs.get(name))
        ]
    return found


def _looks_like(element: Element, role: str, exactly: bool) -> bool:
    """A link may be drawn as a button, and a switch as a checkbox, but neither passes for a text field."""
    if exactly or role in KINDS:
        return element.role in KINDS.get(role, [role])
    family = next((roles for roles in KINDS.values() if role in roles), None)
    return element.role in family if family else not element.is_field


def scopes_of(page: Structure, element: Element) -> Iterator[Scope]:
    """What is true of where it stands, the most telling first."""
    start, stop = element.span
    if row := row_of(page, element.node):
        for piece in dict.fromkeys([*keys_of(page, row), *page.inside(row)]):
            if not start <= piece.index < stop and not fit(element.name, piece.text):
                column = page.column(piece.holder)
                yield Scope("row", piece.text, "" if column.isdecimal() else column)
    yield from (Scope("section", name) for name in sections_of(page, element))
    yield from (Scope("region", region) for region in regions_of(page, element.node))
    if column := page.column(element.node):
        yield Scope("column", column)
    if not row:
        yield from (Scope("near", piece.text) for piece in beside(page, element))


def target_of(page: Structure, element: Element) -> Target:
    """A Target that fits it alone. It names the element's row even where there is no other row today."""
    target = Target(element.role, element.name, exact=True)
    scopes = [scope for scope in scopes_of(page, element) if len(scope.text) <= _MAX_SCOPE_TEXT]
    row = row_of(page, element.node)
    is_key = row is not None and any(piece.index in range(*element.span) for piece in keys_of(page, row))
    is_in_a_form = element.is_field and bool(element.name) and not page.column(element.node)
    found = resolve(page, target)
    for scope in scopes:
        is_its_row = scope.relation == "row" and not (target.scope or is_key or is_in_a_form)
        if is_its_row or len(found) > 1:
            fewer = within(page, found, scope, exact=True)
            if _index(element, fewer) >= 0 and (is_its_row or len(fewer) < len(found)):
                target, found = replace(target, scope=(*target.scope, scope)), fewer
    return replace(target, ordinal=_index(element, found) + 1) if len(found) > 1 else target


def _index(element: Element, found: list[Element]) -> int:
    nodes = [one.node for one in found]
    if element in found:
        return found.index(element)
    return nodes.index(element.node) if element.node in nodes else -1  # words lent a ref span their block
