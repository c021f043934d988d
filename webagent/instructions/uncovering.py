"""Moves that only bring a control to light: opening the menu that holds it, or pointing at its row."""

from collections.abc import Iterator
from dataclasses import replace

from webagent.instructions.descriptions import targets
from webagent.instructions.grammar import readings
from webagent.instructions.moves import Move
from webagent.instructions.words import Word, Words, split_words, text_of
from webagent.page.layout import Layout
from webagent.page.structure import Piece, Structure
from webagent.targets.data import says
from webagent.targets.effects import is_open, opens_something
from webagent.targets.elements import Element, element_of, text_element
from webagent.targets.names import fit, name_key
from webagent.targets.resolve import resolve
from webagent.targets.scopes import keys_of, row_of
from webagent.targets.target import Target

_IN_THE_MENU = split_words("in the menu")
_CLICKING = ("click", "open", "choose")


def opening_a_menu(layout: Layout, clause: Words) -> Move | None:
    """For a control that is named exactly, but lies in a closed menu or section."""
    page = layout.structure
    for verb, target in _named(clause):
        anywhere = resolve(page, Target(scope=target.scope))
        holders = [one for one in anywhere if _is_shut(one) and _hides(layout, one, target.name)]
        if len(holders) == 1:
            return _opening(holders[0], verb, target.name, clause)
        for scope in (scope for scope in target.scope[:1] if scope.relation == "section"):
            menus = [
                one
                for one in resolve(page, Target(name=scope.text))
                if _is_shut(one) or one.role == "menuitem"
            ]
            if len(menus) == 1 and verb in _CLICKING and not is_open(menus[0].node):
                return _opening(menus[0], verb, target.name, clause)
    return None


def pointing_at_a_row(page: Structure, clause: Words) -> Move | None:
    """Many rows draw their links and buttons only while the mouse is over them."""
    key = _key_said(page, clause)
    if key is None:
        return None
    element = element_of(page, key.holder) if key.holder.ref else text_element(key)
    return Move("hover", element, then=clause, is_on_the_way=True)


def opening_a_rows_menu(page: Structure, clause: Words) -> Move | None:
    """Its "⋯", which may hold a command that the page has not drawn yet."""
    key = _key_said(page, clause)
    row = row_of(page, key.holder) if key else None
    openers = [element_of(page, node) for node in row.below() if node.ref] if row else []
    openers = [one for one in openers if _is_shut(one) and not one.is_field]
    commands = (target.name for verb, target in _named(clause) if verb in _CLICKING and target.scope)
    command = min(commands, key=len, default=clause[0].text if not readings(clause) else "")
    is_shown_in_others = any(row_of(page, one.node) for one in resolve(page, Target(name=command)))
    return (
        _opening(openers[0], "click", command, clause)
        if len(openers) == 1 and command and not is_shown_in_others
        else None
    )


def scrolling_on(page: Structure, clause: Words, exhausted: set[str]) -> Move | None:
    """Down a list that has more than it shows, in search of data that is nowhere on the page yet."""
    shown = page.root.text()
    lists = (node for node in (page.modal or page.root).walk() if ":more" in node.attrs)
    node = next((node for node in lists if node.ref not in exhausted), None)
    if node is None or all(says(shown, word.text) for word in clause[1:] if word.is_data):
        return None
    return Move(
        "scroll", element_of(page, node) if node.ref else None, "down", then=clause, is_on_the_way=True
    )


def _named(clause: Words) -> Iterator[tuple[str, Target]]:
    for reading in readings(clause):
        yield from ((reading.verb, replace(one, role="")) for one in targets(reading.target) if one.name)


def _is_shut(element: Element) -> bool:
    return opens_something(element.node) and not is_open(element.node)


def _hides(layout: Layout, opener: Element, name: str) -> bool:
    control = layout.controls.get(opener.node.ref)
    is_its_own = fit(opener.name, name)  # a dropdown shows its choice, and lists it too
    return control is not None and not is_its_own and any(fit(label, name) for label in control.closed)


def _opening(opener: Element, verb: str, name: str, clause: Words) -> Move:
    """A menu is often drawn far from its row, so what is left to do no longer names the row."""
    is_menu = "aria-haspopup" in opener.node.attrs and verb in _CLICKING
    then = (Word("click"), Word(name, "quotation"), *_IN_THE_MENU) if is_menu else clause
    return Move("expand", opener, then=then, is_on_the_way=True)


def _key_said(page: Structure, clause: Words) -> Piece | None:
    """The key of the one row that the clause names."""
    said = text_of(clause[1:])
    folded = name_key(said)
    pieces = (piece for piece in page.pieces if name_key(piece.text) in folded and says(said, piece.text))
    keys = {
        row: piece for piece in pieces if (row := row_of(page, piece.holder)) and piece in keys_of(page, row)
    }
    return next(iter(keys.values())) if len(keys) == 1 else None
