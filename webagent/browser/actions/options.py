"""The options of a dropdown that is no select: which they are, which one a name means, which are chosen."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from webagent.page.controls import describe, role_of
from webagent.page.pieces import Pieces
from webagent.page.regions import is_modal, is_popup
from webagent.page.tree import CLOSED, Node
from webagent.targets.data import plain

_OPTION_ROLES = ("option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem")
_WIDGET_DEPTH = 4  # ancestors of a dropdown's field, within which its tags stand
_CONFIRMING = re.compile(r"ok|apply|done|save|confirm", re.IGNORECASE)
_REMOVING = re.compile(r"[×✕✖x]|.*\b(remove|delete|close|clear|cancel|cross|deselect)\b.*", re.IGNORECASE)


def options_in(root: Node, shown_before: set[str], opener: Node | None) -> list[Node]:
    """Those of the list that `opener` names or holds; else the newly shown, with a role if any has one."""
    owned = f"{opener.attrs.get('aria-controls', '')} {opener.attrs.get('aria-owns', '')}" if opener else ""
    lists = [node for node in root.walk() if node.attrs.get("id") in owned.split()]
    if opener:
        lists.append(opener)
    for holder in lists:
        inside = [node for node in holder.below() if node.ref]
        declared = [node for node in inside if node.kind in _OPTION_ROLES or role_of(node) == "radio"]
        if declared:
            return declared
    if root is opener:
        return []
    new = [node for node in root.walk() if node.ref and node.ref not in shown_before]
    if not shown_before:  # it was open already
        new = [node for node in new if any(map(_is_layer, node.ancestors()))]
    declared = [node for node in new if node.kind in _OPTION_ROLES]
    return declared or [node for node in new if ":scroll" not in node.attrs and not describe(node).typed]


def option_named(options: Sequence[Node], name: str, *, by_parts: bool) -> Node | None:
    """The option whose label is `name`; else the only one that is `name` with a description after it.

    Without `by_parts`, the name must have a line to itself: a search marks "Virginia" in "Virginia Beach".
    """
    readings: list[Callable[[Node], str]] = [_label, _first_line, *([_first_text] if by_parts else [])]
    for reading in readings:
        found = [option for option in options if plain(reading(option)) == plain(name)]
        if found and (reading is _label or len(found) == 1):
            return next((option for option in found if _label(option) == name), found[0])
    return None


def is_chosen(option: Node, *, is_shown: bool = False) -> bool:
    """Unless the dropdown shows it as its value, aria-selected may only mean that it is under the mouse."""
    if any("checked" in describe(node).states for node in option.walk() if node.ref):
        return True
    takes_several = any(above.attrs.get("aria-multiselectable") == "true" for above in option.ancestors())
    return (takes_several or is_shown) and option.attrs.get("aria-selected") == "true"


def needs_confirming(options: Sequence[Node]) -> bool:
    """Whether their list has a button such as Apply, without which closing it would drop the choice."""
    layers = [above for above in options[0].ancestors() if _is_layer(above)] if options else []
    controls = (describe(node) for layer in layers[:2] for node in layer.below() if node.ref)
    return any(control.role == "button" and _CONFIRMING.fullmatch(control.label) for control in controls)


def tags_of(opener: Node, name: str) -> list[Node]:
    """What shows `name` as chosen, in the widget round `opener`."""
    widget = opener
    for above in list(opener.ancestors())[:_WIDGET_DEPTH]:
        if sum(describe(node).typed for node in above.walk() if node.ref) > 1 or _holds_other_list(
            above, widget
        ):
            break
        widget = above
    tags = (node for node in widget.below() if plain(node.text().strip("×✕✖ ")) == plain(name))
    return [tag for tag in tags if not any(map(_is_list_part, (tag, *_between(tag, widget))))]


def remover_of(opener: Node, name: str) -> Node | None:
    """The cross on the tag of a chosen option."""
    controls = (describe(node) for tag in tags_of(opener, name) for node in tag.below() if node.ref)
    crosses = (one for one in controls if _REMOVING.fullmatch(one.label) or _REMOVING.fullmatch(one.icon))
    return next((cross.node for cross in crosses), None)


def times_shown(page: Node, name: str) -> int:
    """How many texts of the page are `name` and no more, as a tag's or a new row's is."""
    texts = (piece.text for piece in Pieces(page).all if piece.holder.tag not in ("select", "textarea"))
    return sum(plain(text.strip("×✕✖: ")) == plain(name) for text in texts)


def _holds_other_list(above: Node, widget: Node) -> bool:
    others = (node for child in above.elements() if child is not widget for node in child.walk())
    return any(node.tag == "select" or node.kind == "combobox" for node in others)


def _between(node: Node, top: Node) -> Iterator[Node]:
    return takewhile(lambda above: above is not top, node.ancestors())


def _is_list_part(node: Node) -> bool:
    return node.kind in _OPTION_ROLES or _is_layer(node)


def _is_layer(node: Node) -> bool:
    return not is_modal(node) and (":floats" in node.attrs or is_popup(node))


def _label(option: Node) -> str:
    return option.text() or describe(option).label


def _first_line(option: Node) -> str:
    lines = [piece.text for piece in Pieces(option).all if not piece.is_alt]
    return re.sub(r"\s\(\d+\)$", "", lines[0]) if lines else ""


def _first_text(option: Node) -> str:
    for child in option.children:
        text = child.strip() if isinstance(child, str) else "" if child.tag == CLOSED else _first_text(child)
        if text:
            return text
    return ""
