"""The control that leads to more of a list: Next, the following page's number, or Load more."""

import re
from collections.abc import Sequence
from itertools import islice

from webagent.extraction.lists import Record
from webagent.extraction.senses import name_words, sense_of
from webagent.page.controls import Control
from webagent.page.pager import is_next
from webagent.page.structure import Structure
from webagent.page.tree import Node

_REACH = 40  # pieces of text between a list and its pager
_NUMBER = re.compile(r"(?:(?:go to )?page )?(\d{1,5})(?: \(.*\))?", re.I)
_CURRENT = re.compile(r"active|current|selected", re.I)
_ROLES = ("link", "button", "clickable", "menuitem")


def pager_of(page: Structure, records: Sequence[Record]) -> Control | None:
    """None if the list ends here."""
    own = {node for record in records for node in record}
    inside = [piece.index for node in own for piece in page.inside(node)]
    if not inside:
        return None
    start, stop = min(inside), max(inside) + 1
    regions = set(page.regions_around(records[0][0]))

    def beside(span: tuple[int, int]) -> list[Control]:
        """A sidebar's "Show more" is not the list's."""
        nodes = (node for node in page.targets_in(span) if own.isdisjoint((node, *node.ancestors())))
        near = (
            page.control(node) for node in nodes if "aside" not in set(page.regions_around(node)) - regions
        )
        return [control for control in near if control.role in _ROLES]

    after, before = beside((stop, stop + _REACH)), beside((max(start - _REACH, 0), start))[::-1]
    # An arrow may lead to the last page, so words and numbers go first.
    found = sorted(filter(_leads_on, after), key=lambda control: (is_more(control), _is_arrow(control)))
    if not found or is_more(found[0]) or _is_arrow(found[0]):
        found = [*filter(_follows_current_page, after), *found]
    found += [control for control in before if _leads_on(control) and not is_more(control)]
    return found[0] if found and not _is_disabled(found[0]) else None


def is_more(control: Control) -> bool:
    """Whether it adds items to a list, rather than opens a menu."""
    opens_menu = bool(control.closed) or not {"aria-haspopup", "aria-expanded"}.isdisjoint(control.node.attrs)
    return sense_of(control.label, "phrases") == "more" and not opens_menu


def _leads_on(control: Control) -> bool:
    names = (control.label, *(control.node.attrs.get(name, "") for name in ("aria-label", "title")))
    is_marked = _is_arrow(control) and any("next" in name_words(name) for name in _classes_round(control))
    return (
        is_next(control)
        or is_more(control)
        or is_marked
        or any(sense_of(name, "phrases") == "next" for name in names)
    )


def _is_arrow(control: Control) -> bool:
    return not any(map(str.isalnum, control.node.text()))


def _follows_current_page(control: Control) -> bool:
    number = _NUMBER.fullmatch(control.label)
    for pager in islice(control.node.ancestors(), 3):
        if shown := [node for node in pager.below() if number and node.text() == str(int(number[1]) - 1)]:
            return any(map(_is_current, shown)) or not any(node.ref for node in shown)
    return False


def _is_current(node: Node) -> bool:
    return "aria-current" in node.attrs or bool(_CURRENT.search(node.attrs.get("class", "")))


def _is_disabled(control: Control) -> bool:
    return "disabled" in control.states or any(
        name.lower().endswith("disabled") for name in _classes_round(control)
    )


def _classes_round(control: Control) -> list[str]:
    marked = (node.attrs.get("class", "") for node in (control.node, *islice(control.node.ancestors(), 1)))
    return [name for classes in marked for name in classes.split() if ":" not in name]
