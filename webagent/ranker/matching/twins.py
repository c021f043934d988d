"""Controls that truly do the same thing, and the last reasons to prefer one of several that do not."""

import re
from collections.abc import Callable

from webagent.page.captions import is_editor
from webagent.page.controls import role_of
from webagent.page.regions import heading_level
from webagent.page.tables import is_table
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.names import is_action, is_destructive, markup_of
from webagent.ranker.matching.surroundings import Surroundings

_CODE_BOXES = 4  # or more, side by side, take one code


def without_twins(tied: list[Candidate], around: Surroundings) -> list[Candidate]:
    if len(tied) < 2 or _are_boxes_of_one_code(tied):
        return tied[:1]
    if len({around.record_of(one.node) for one in tied if is_action(one.label)}) < 2:
        tied = _preferring(tied, lambda one: "disabled" not in one.states)
        if not any(one.is_field for one in tied):
            tied = _preferring(tied, _is_in_focused_form)
    if len({_form_of(one.node) for one in tied}) == len(tied) and not any(map(_is_risky, tied)):
        tied = _preferring(tied, is_in_form_in_use)
    tied = _preferring(tied, lambda one: not _links_to_itself(one.node))
    if len(tied) == 2 and _are_in_repeated_bars(tied[0].node, tied[1].node, around):
        return _preferring(tied, lambda one: any(":focus" in node.attrs for node in _bar_of(one.node)))[:1]
    effects: dict[object, Candidate] = {}
    for candidate in tied:
        effects.setdefault(_effect(candidate, around), candidate)
    return list(effects.values())


def _preferring(tied: list[Candidate], is_better: Callable[[Candidate], bool]) -> list[Candidate]:
    return list(filter(is_better, tied)) or tied


def _effect(candidate: Candidate, around: Surroundings) -> object:
    node = candidate.node
    if candidate.is_hidden or candidate.control is None:
        return candidate
    record, address = around.record_of(node), node.attrs.get("href", "")
    if not re.fullmatch(r"#?!?|javascript:.*", address):
        # A script may give the same address another meaning in each row.
        depends_on_row = address.startswith("#") or is_action(candidate.label)
        return address, record if depends_on_row else None
    if candidate.control.typed and "name" in node.attrs and "search" in markup_of(candidate):
        return node.attrs["name"], candidate.label
    if _submits(node) and (form := _form_of(node)):
        return form, record, candidate.label, node.attrs.get("name"), node.attrs.get("value")
    return candidate


def _are_in_repeated_bars(upper: Node, lower: Node, around: Surroundings) -> bool:
    """Whether a table has the same bar of controls above and below it, and these are the same in each."""
    page = around.page
    bars = [
        [(str(page.control(node)), page.control(node).options) for node in _bar_of(one)]
        for one in (upper, lower)
    ]
    block = next(above for above in upper.ancestors() if above in lower.ancestors())
    branches = [
        next(part for part in block.elements() if part in (one, *one.ancestors())) for one in (upper, lower)
    ]
    first, last = map(block.elements().index, branches)
    between = [node for part in block.elements()[first + 1 : last] for node in part.walk()]
    is_one_table = sum(map(is_table, between)) == 1 and not any(map(_is_title, between))
    has_titles = any(_is_title(node) for branch in branches for node in branch.walk())
    return bars[0] == bars[1] and len(bars[0]) > 1 and is_one_table and not has_titles


def _is_title(node: Node) -> bool:
    return bool(heading_level(node) and node.text()) and node.tag != "caption"


def _bar_of(node: Node) -> list[Node]:
    """It and the controls nearest to it."""
    groups = ([inner for inner in above.walk() if inner.ref] for above in node.ancestors())
    return next((group for group in groups if len(group) > 1), [node])


def _links_to_itself(node: Node) -> bool:
    """A section's title is often a link to that section, which leads nowhere new."""
    page, _, fragment = node.attrs.get("href", "").partition("#")
    if page or not fragment or is_action(node.text()):
        return False
    return any(part.attrs.get("id") == fragment for part in (node, *node.ancestors()))


def _submits(node: Node) -> bool:
    return node.attrs.get("type", "submit" if node.tag == "button" else "") == "submit"


def _form_of(node: Node) -> Node | None:
    return next((above for above in node.ancestors() if above.tag == "form"), None)


def _is_in_focused_form(candidate: Candidate) -> bool:
    """Of two "Sign in" controls, the one in the form that is being filled in."""
    form = _form_of(candidate.node)
    return form is not None and any(":focus" in node.attrs and node.tag != "button" for node in form.walk())


def is_in_form_in_use(candidate: Candidate) -> bool:
    """Whether the cursor is in another field of its form. A page may focus an empty one by itself."""
    form = _form_of(candidate.node)
    fields = (node for node in form.walk() if ":focus" in node.attrs) if form else ()
    return any(
        node is not candidate.node and (node.tag == "select" or is_editor(node) or _is_filled(node))
        for node in fields
    )


def _is_filled(node: Node) -> bool:
    return node.tag in ("input", "textarea") and bool(node.attrs.get("value")) and role_of(node) != "button"


def _is_risky(candidate: Candidate) -> bool:
    return is_destructive(candidate.label) or _form_of(candidate.node) is None


def _are_boxes_of_one_code(tied: list[Candidate]) -> bool:
    labels = {re.sub(r"\d", "", one.label) for one in tied}
    holders = {tuple(one.node.ancestors())[1:2] for one in tied}
    are_typed = all(one.control is not None and one.control.typed for one in tied)
    boxes = [one.node.box for one in tied]
    are_small = all(box is not None and box.width < 2.5 * box.height for box in boxes)
    return len(tied) >= _CODE_BOXES and are_typed and are_small and len(labels) == len(holders) == 1
