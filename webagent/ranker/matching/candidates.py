"""The things on a page that an instruction can name: controls, what closed menus hold, cells and text."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from webagent.page.controls import Control
from webagent.page.layout import Layout
from webagent.page.structure import Piece, Structure
from webagent.page.tables import is_cell, is_header_row
from webagent.page.tree import CLOSED, Node

MAX_PIECES = 12  # a control with more texts inside it is a container, and goes by none of them
LETTER_WIDTH, MAX_ICON_WIDTH = 5, 33  # pixels
MAX_TEXT = 200  # characters; nobody names a longer text

_NAMING = (":name", "aria-label", "placeholder", "aria-placeholder", "title")


@dataclass(frozen=True, eq=False)
class Candidate:
    node: Node
    role: str  # a control's role, or "cell", "text" or "element"
    labels: tuple[str, ...]  # each text that it goes by
    asides: tuple[str, ...] = ()  # other texts that it shows, such as a dropdown's choice
    control: Control | None = None
    is_hidden: bool = False  # it lies in the closed menu that `control` opens

    @property
    def label(self) -> str:
        return next(iter(self.labels), "")

    @property
    def text(self) -> str:
        """The words to act on, if it is plain text."""
        return self.label if self.role == "text" else ""

    @property
    def is_field(self) -> bool:
        return self.control is not None and self.control.is_field and not self.is_hidden

    @property
    def states(self) -> tuple[str, ...]:
        return self.control.states if self.control and not self.is_hidden else ()

    @cached_property
    def icon(self) -> str:
        return self.control.icon if self.control and not self.is_hidden else ""

    @property
    def shows_words(self) -> bool:
        """An icon may have words that nobody sees, and for which it has no room."""
        text, box = self.node.text(), self.node.box
        has_room = box is None or box.width >= min(LETTER_WIDTH * len(text), MAX_ICON_WIDTH)
        return has_room and any(map(str.isalpha, text))

    @property
    def has_picture(self) -> bool:
        parts = islice(self.node.walk(), 6)
        return any(part.tag in ("img", "svg", "i") or "icon" in part.attrs.get("class", "") for part in parts)

    def __str__(self) -> str:
        if self.is_hidden:
            return f'"{self.label}" in the closed {self.control}'
        return str(self.control) if self.control else f'{self.role} "{self.label}"'


def controls_of(layout: Layout) -> Iterator[Candidate]:
    page = layout.structure
    for control in layout.controls.values():
        labels, asides = _texts(page, control)
        yield Candidate(control.node, control.role, labels, asides, control)
        if opens_something(control.node):
            for label in dict.fromkeys([*control.closed, *_closed_inside(control)]):
                yield Candidate(control.node, "menuitem", (label,), control=control, is_hidden=True)


def texts_of(page: Structure) -> Iterator[Candidate]:
    """Plain texts, and table cells by the names of their columns."""
    for piece in page.pieces:
        if len(piece.text) <= MAX_TEXT and not _is_part_of_control(page, piece):
            yield Candidate(piece.holder, "text", (piece.text,))
    for node in page.spans:
        if is_cell(node) and node.parent and not is_header_row(node.parent):
            yield Candidate(node, "cell", (page.column(node),))


def opens_something(node: Node) -> bool:
    """Whether a click on it only shows more, and so can do no harm."""
    attrs = node.attrs
    has_popup = attrs.get("aria-haspopup", "false") not in ("false", "dialog")
    if has_popup or "aria-expanded" in attrs or node.tag == "summary" or node.kind == "combobox":
        return True
    return node.tag not in ("a", "button", "tr") and any(
        child.tag == CLOSED for child in node.children if isinstance(child, Node)
    )


def is_open(node: Node) -> bool:
    is_open_details = node.tag == "summary" and node.parent is not None and "open" in node.parent.attrs
    return is_open_details or node.attrs.get("aria-expanded") == "true"


def _closed_inside(control: Control) -> Iterator[str]:
    parts = (child for child in control.node.children if isinstance(child, Node) and child.tag == CLOSED)
    return (str(label) for part in parts for label in part.children)


def _texts(page: Structure, control: Control) -> tuple[tuple[str, ...], tuple[str, ...]]:
    node = control.node
    labels = [control.label if control.named else "", *(node.attrs.get(name, "") for name in _NAMING)]
    shown = [] if control.typed or control.options else _own_texts(page, control)
    asides = (
        [control.value]
        if control.options or ":editor" in node.attrs or "contenteditable" in node.attrs
        else shown[1:]
    )
    title = node.attrs.get("title", "")
    if any(map(str.isalpha, "".join(shown))) and title not in (control.label, *shown):
        labels.remove(title)  # a tooltip comes after the words that a person sees
        asides.append(title)
    labels += shown[:1]
    if control.typed and not any(labels):
        labels.append(_legend_of(page, node))
    if control.is_field and not (column := page.column(node)).isdecimal():
        labels.append(column)
    return tuple(filter(None, dict.fromkeys(labels))), tuple(filter(None, asides))


def _legend_of(page: Structure, field: Node) -> str:
    """A group's name is also that of its only text field."""
    group = next((above for above in field.ancestors() if above.tag == "fieldset"), None)
    if group is None or sum(page.control(node).typed for node in group.below() if node.ref) > 1:
        return ""
    return next((child.text() for child in group.elements() if child.tag == "legend"), "")


def _own_texts(page: Structure, control: Control) -> list[str]:
    """Its texts, without those of the controls inside it."""
    pieces = page.inside(control.node)
    if control.wraps:
        pieces = [piece for piece in pieces[: 3 * MAX_PIECES] if _control_around(piece) is control.node]
    return (
        [piece.text for piece in pieces] if len(pieces) <= MAX_PIECES and control.role != "scrollable" else []
    )


def _control_around(piece: Piece) -> Node | None:
    return next((node for node in (piece.holder, *piece.holder.ancestors()) if node.ref), None)


def _is_part_of_control(page: Structure, piece: Piece) -> bool:
    node = _control_around(piece)
    return node is not None and not page.control(node).wraps and not page.control(node).typed
