"""The control that leads to more of a list: Next, the following page's number, or Load more."""

import re
from collections.abc import Sequence
from itertools import islice

from webagent.page.controls import Control
from webagent.page.structure import Structure
from webagent.page.tree import Node

_REACH = 40  # pieces of text between a list and its pager
_NEXT = re.compile(
    r"\W*(?:(?:go to )?(?:the )?next|older)(?: (?:page|results|posts|entries|\d+))*\W*|[›>→❯»]", re.I
)
_MORE = re.compile(r"\W*(?:(?:load|show|view|see) (?:\d+ )?more(?: \w+)?|more(?: results)?)[\W\d]*", re.I)
_NUMBER = re.compile(r"(?:(?:go to )?page )?(\d{1,5})(?: \(.*\))?", re.I)
_CURRENT = re.compile(r"active|current|selected", re.I)
_ROLES = ("link", "button", "clickable", "menuitem")


def is_next(control: Control) -> bool:
    if "next" in control.node.attrs.get("rel", "").split():
        return True
    names = (control.label, control.node.attrs.get("aria-label", ""))
    return control.role in _ROLES and any(map(_NEXT.fullmatch, names))


def is_more(control: Control) -> bool:
    """Whether it adds items to a list, rather than opens a menu."""
    opens_menu = bool(control.closed) or not {"aria-haspopup", "aria-expanded"}.isdisjoint(control.node.attrs)
    return control.role in _ROLES and bool(_MORE.fullmatch(control.label)) and not opens_menu


def pager_of(page: Structure, items: Sequence[Node]) -> Control | None:
    """None if the list that has these items ends here."""
    inside = [piece.index for item in (items[0], items[-1]) for piece in page.inside(item)]
    if not inside:
        return None
    start, stop, own = inside[0], inside[-1] + 1, set(items)

    def beside(span: tuple[int, int]) -> list[Control]:
        nodes = (node for node in page.targets_in(span) if own.isdisjoint((node, *node.ancestors())))
        return [page.control(node) for node in nodes if _shares_region(page, node, items[0])]

    after, before = beside((stop, stop + _REACH)), beside((max(start - _REACH, 0), start))[::-1]
    found = [control for control in after if is_next(control) or is_more(control)]
    found += [control for control in after if _follows_current_page(control)]
    found += [control for control in before if is_next(control)]
    if not found or _is_disabled(found[0]):
        return None
    return found[0]


def _shares_region(page: Structure, node: Node, item: Node) -> bool:
    """A sidebar's "Show more" is not the list's."""
    return "aside" not in set(page.regions_around(node)) - set(page.regions_around(item))


def _follows_current_page(control: Control) -> bool:
    number = _NUMBER.fullmatch(control.label) if control.role in _ROLES else None
    if not number:
        return False
    current = str(int(number[1]) - 1)
    for pager in islice(control.node.ancestors(), 3):
        if shown := [node for node in pager.below() if node.text() == current]:
            is_marked = any(
                "aria-current" in n.attrs or _CURRENT.search(n.attrs.get("class", "")) for n in shown
            )
            return is_marked or not any(node.ref for node in shown)
    return False


def _is_disabled(control: Control) -> bool:
    marked = (node.attrs.get("class", "") for node in (control.node, *islice(control.node.ancestors(), 1)))
    names = [name for classes in marked for name in classes.split() if ":" not in name]
    return "disabled" in control.states or any(name.lower().endswith("disabled") for name in names)
