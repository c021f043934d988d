"""What a part of a page says, to a person who reads it."""

import re
from bisect import bisect_right
from itertools import accumulate

from webagent.agent.checks.within import Extent, controls_in
from webagent.page.structure import Piece, Structure
from webagent.page.tables import is_cell
from webagent.page.tree import Node
from webagent.targets.data import phrase
from webagent.targets.names import fit

_COMMANDS = ("button", "menuitem")


def _places(page: Structure, part: Extent, words: str) -> list[tuple[Piece, int]]:
    """Each text in which the words start, and where. They span two cells only if those say no more."""
    fixed = (one for one in controls_in(page, part) if one.typed and {"readonly", "disabled"} & {*one.states})
    pieces = [*page.pieces[slice(*part.span)], *(Piece(one.value, one.node, 0) for one in fixed)]
    starts = [0, *accumulate(len(piece.text) + 1 for piece in pieces)]

    def cell_of(piece: Piece) -> Node | None:
        holders = (piece.holder, *piece.holder.ancestors())
        return next((node for node in holders if is_cell(node) or page.is_item(node)), None)

    places = []
    for match in phrase(words).finditer("\n".join(piece.text for piece in pieces)):
        first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
        is_in_one = first == last or cell_of(pieces[first]) is cell_of(pieces[last])
        if is_in_one or match.span() == (starts[first], starts[last + 1] - 1):
            places.append((pieces[first], match.start() - starts[first]))
    return places


def times_stated(page: Structure, part: Extent, words: str) -> int:
    """Neither "Mark as shipped" on a button nor "It could not be shipped" states "shipped"."""

    def is_in_command(piece: Piece, at: int) -> bool:
        control = next((node for node in (piece.holder, *piece.holder.ancestors()) if node.ref), None)
        is_button = control is not None and page.control(control).role in _COMMANDS
        return is_button and _follows_words(piece.text, at) and not fit(piece.text, words)

    is_data = bool(re.search(r"[\d@]", words))  # a figure or an address is never what a button does
    places = _places(page, part, words)
    return sum(
        _is_affirmed(piece.text, at, words) for piece, at in places if is_data or not is_in_command(piece, at)
    )


def is_stated_in(message: str, words: str) -> bool:
    return any(_is_affirmed(message, found.start(), words) for found in phrase(words).finditer(message))


def is_mentioned(page: Structure, part: Extent, words: str) -> bool:
    """For `absent`, only the word just before can deny them: "Could not delete Acme" does mention Acme."""
    leads = ("".join(piece.text[:at].split()[-1:]) for piece, at in _places(page, part, words))
    return any(_is_affirmed(f"{lead} {words}", len(lead), words) for lead in leads)


def _is_affirmed(text: str, at: int, words: str) -> bool:
    if not _follows_words(text, at):
        return True
    from webagent.instructions.judge.model import affirms  # most checks never need its network

    return affirms(text, words)


def _follows_words(text: str, at: int) -> bool:
    return any(map(str.isalpha, text[:at]))
