"""What a part of a page says, to a person who reads it."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from hashlib import sha256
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


@dataclass(frozen=True)
class Sayings:
    page: Structure
    verdicts: dict[str, bool]  # see `Agent.verdicts`

    def times_stated(self, part: Extent, words: str) -> int:
        """Neither "Mark as shipped" on a button nor "It could not be shipped" states "shipped"."""
        places = _places(self.page, part, words)
        if not re.search(r"[\d@]", words):  # a figure or an address is never what a button does
            places = [(piece, at) for piece, at in places if not self._is_in_command(piece, at, words)]
        return sum(self._is_affirmed(piece.text, at, words) for piece, at in places)

    def is_stated_in(self, message: str, words: str) -> bool:
        starts = (found.start() for found in phrase(words).finditer(message))
        return any(self._is_affirmed(message, at, words) for at in starts)

    def is_mentioned(self, part: Extent, words: str) -> bool:
        """For `absent`, only the word just before can deny them: "Could not delete Acme" mentions Acme."""
        leads = ("".join(piece.text[:at].split()[-1:]) for piece, at in _places(self.page, part, words))
        return any(self._is_affirmed(f"{lead} {words}", len(lead), words) for lead in leads)

    def _is_in_command(self, piece: Piece, at: int, words: str) -> bool:
        control = next((node for node in (piece.holder, *piece.holder.ancestors()) if node.ref), None)
        is_button = control is not None and self.page.control(control).role in _COMMANDS
        return is_button and _follows_words(piece.text, at) and not fit(piece.text, words)

    def _is_affirmed(self, text: str, at: int, words: str) -> bool:
        if not _follows_words(text, at):
            return True
        asked = sha256(ascii((words, text)).encode()).hexdigest()[:16]
        if asked not in self.verdicts:
            from webagent.instructions.judge.model import affirms  # most checks never need its network

            self.verdicts[asked] = affirms(text, words)
        return self.verdicts[asked]


def _follows_words(text: str, at: int) -> bool:
    return any(map(str.isalpha, text[:at]))
